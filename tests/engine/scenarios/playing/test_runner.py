from pathlib import Path

import pytest

from engine.definition.compile import compile_document
from engine.formats.process_file import read_file
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure, run_scenarios
from tests.engine.harness import one_state, play, process, steps

CASES = [
    pytest.param(each, name, id=f"{each.key}: {name}")
    for path in sorted((Path(__file__).parents[3] / "cases").glob("*.yaml"))
    for each in compile_document(read_file(path)).values()
    for name in each.spec.scenarios
]
SIMPLE = one_state("GO: {by: manager, next: END}", "activities: {TELL: {type: email, to: manager}}", "on_enter: TELL")


@pytest.mark.parametrize(("case", "name"), CASES)
def test_the_scenario_passes(case, name):
    assert first_failure(DryRun(case), case.spec.scenarios[name]) is None


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("decide: GO", "it was refused as not_allowed. Go is decided by"),
        ("as: boss, decide: GO, refused: not_allowed", "expected the refusal not_allowed, but it was accepted"),
        ("decide: GO, refused: stale", "expected the refusal stale, but it was refused as not_allowed"),
        ("as: bos, decide: GO", "There is no test person called bos. Did you mean boss?"),
        ("join: {boss: GREEN}", "There is no group GREEN"),
        ("expect: {state: B}", "expected state B, but it is A"),
        ("expect: {status: complete}", "expected status complete, but it is open"),
        ("expect: {stuck: true}", "expected stuck true, but it is false"),
        ("expect: {outcome: GO}", "expected outcome GO, but it is null"),
        ("expect: {qualifier: WHY}", "expected qualifier WHY, but it is null"),
        ("expect: {offered: []}", "expected offered [], but it is [GO]"),
        ("expect: {waiting_for: [boss, r1]}", "expected waiting_for [boss, r1], but it is [boss]"),
        ("expect: {stakeholders: boss}", "expected stakeholders [boss], but it is []"),
        ("expect: {data: {amount: null}}", "expected data {amount: null}, but it is {amount: 1}"),
        ("expect: {data: {amont: null}}", "There is no field amont"),
        ("expect: {due: 2024-01-09}", "expected due 2024-01-09, but it is null"),
        ("expect: {path: [A, A]}", "expected path [A, A], but it is [A]"),
        ("expect: {ran: []}", "expected ran [], but it is [TELL]"),
        ("expect: {sent: {TELL: []}}", "expected sent {TELL: []}, but it is {TELL: [boss]}"),
    ],
)
def test_a_step_that_goes_otherwise_fails_the_scenario_and_says_how(step, message):
    failure = first_failure(DryRun(process(SIMPLE)), steps(f"start: {{data: {{amount: 1}}}}\n{step}"))
    assert str(failure).startswith(f"Step 2: {message}")


def test_each_scenario_starts_afresh():
    scenarios = "scenarios: {One: [{start: {}}, {join: {r1: BLUE}}], Two: [{expect: {state: A}}]}"
    results = run_scenarios(process(SIMPLE + scenarios))
    assert [result.message[:35] for result in results] == ["", "Step 1: No request has been started"]


def test_the_clock_starts_on_a_monday_morning_in_the_calendars_zone_unless_start_has_at():
    seoul = f"calendar: {{timezone: Asia/Seoul}}\n{SIMPLE}"
    assert play(seoul).now.isoformat() == "2024-01-08T00:00:00+00:00"
    assert play(seoul, "start: {at: 2025-05-05T12:00}").now.isoformat() == "2025-05-05T03:00:00+00:00"


def test_ran_is_what_the_last_step_other_than_an_expectation_ran():
    play(SIMPLE, "start: {}\nexpect: {ran: TELL}\nexpect: {ran: TELL}\nwait: 1h\nexpect: {ran: [], sent: {TELL: []}}")


def test_a_process_with_errors_runs_as_far_as_it_goes():
    play(
        one_state("GO: {next: NOWHERE}, SIGN: {needs: NOBODY, next: B}, ON: {next: B, then: NOTHING}"),
        """start: {}
        decide: GO, refused: no_route
        decide: SIGN, refused: not_allowed
        decide: ON
        expect: {state: B}""",
    )
