"""The reference and the title that a start gives."""

import pytest

from engine.run.history.events import Email, Webhook
from engine.scenarios.playing.runner import first_failure
from tests.engine.harness import events, one_state, play, steps

GO = "GO: {next: END}"


@pytest.mark.parametrize(
    ("pattern", "first"),
    [("EXP-{year}-{number:4}", "EXP-2024-0001"), ("{YEAR}{month}/{number}", "202401/1"), ("稟議{number:2}", "稟議01")],
)
def test_a_dry_run_shows_the_first_reference(pattern, first):
    play(one_state(GO, f"numbering: '{pattern}'"), f"start: {{}}\nstart: {{}}\nexpect: {{reference: '{first}'}}")


def test_the_year_is_that_of_the_calendars_zone():
    design = one_state(GO, "numbering: '{year}-{number}'\ncalendar: {timezone: Asia/Seoul}")
    play(design, "start: {at: '2024-12-31T16:00:00Z'}\nexpect: {reference: 2025-1}")


def test_the_reference_reaches_texts_and_webhooks_unless_a_field_has_that_key():
    settings = """
        numbering: R{number}
        activities: {TELL: {type: email, to: admins, subject: "{Reference}!"}, CALL: {type: webhook, endpoint: x}}
    """.replace("        ", "")
    run = play(one_state(GO, settings, "on_enter: [TELL, CALL]"))
    assert (events(run, Email)[0].subject, events(run, Webhook)[0].payload["reference"]) == ("R1!", "R1")
    own = one_state(GO, settings + "\nfields: {reference: {}}", "on_enter: TELL").replace("    \n", "\n")
    run = play(own, "start: {data: {reference: Theirs}}\nexpect: {reference: R1}")
    assert events(run, Email)[0].subject == "Theirs!"


def test_the_title_is_filled_in_at_the_start_in_place_of_a_given_one_and_then_stays():
    play(
        one_state(GO, "numbering: R{number}\ntitle: '{reference} {memo} ({amount}) of {requester}'", "edit: memo"),
        """
        start: {title: Mine, data: {memo: "Two\\n {lines}", amount: 5}}
        edit: {memo: Other}
        expect: {title: "R1 Two {lines} (5) of requester"}
        """,
    )


def test_amounts_have_separators_where_people_read_them_but_not_in_a_year_or_a_copy():
    settings = (
        "title: '{year}: {cost}, {heads}'\n"
        "fields: {year: {type: number}, cost: {type: number, unit: 원}, heads: {type: number}, copy: {}}\n"
        "activities: {COPY: {type: set_field, field: copy, value: '{cost}'}}"
    )
    play(
        f"{settings}\nstates: {{A: {{kind: start, on_enter: COPY, outcomes: {{GO: {{ends: complete}}}}}}}}",
        """
        start: {data: {year: 2024, cost: 1500, heads: 12000}}
        expect: {title: "2024: 1,500원, 12,000", data: {copy: 1500원}}
        """,
    )


def test_a_blank_title_is_the_processs_name_and_a_long_one_is_cut():
    design = one_state(GO, "label: Trips\ntitle: '{memo}'")
    play(design, "start: {}\nexpect: {title: Trips, reference: null}")
    assert play(design, f"start: {{data: {{memo: {'x' * 900}}}}}").request.title == "x" * 499 + "…"


@pytest.mark.parametrize("expected", ["title: desk", "reference: R2", "reference: null"])
def test_an_expectation_is_held_to_the_letter(expected):
    run = play(one_state(GO, "numbering: R{number}"), "start: {title: Desk}")
    assert first_failure(run, steps(f"expect: {{{expected}}}"))
