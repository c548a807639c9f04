from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.recording import with_expectations
from engine.scenarios.playing.runner import first_failure
from tests.engine.checks.designs import design
from tests.engine.harness import steps

TICKET = """
    calendar: {timezone: America/New_York}
    fields: {owner: {type: person}}
    groups: [DESK]
    activities:
      FOLLOW: {type: add_stakeholders, to: "field:owner"}
      FREE: {type: set_field, field: owner, value: null}
    states:
      WORK:
        kind: start
        by: group:DESK
        due_in: 1d
        outcomes: {FREED: {stays: true, then: [FOLLOW, FREE]}, SOLVED: {ends: complete}}
    test_people: {agent: {groups: DESK}}
"""


def recorded(script):
    scenario = with_expectations(DryRun(design(TICKET)), steps(script))
    assert first_failure(DryRun(design(TICKET)), scenario) is None
    return scenario


def test_a_saved_run_expects_its_due_date_and_what_activities_did():
    _, started, _, freed = recorded("start: {data: {owner: agent}}\nas: agent, decide: FREED")
    here = {"state": "WORK", "waiting_for": ["agent"]}
    assert started.expect.plain() == here | {"due": "2024-01-09 09:00", "ran": []}
    assert freed.expect.plain() == here | {
        "ran": ["FOLLOW", "FREE"],
        "stakeholders": ["agent"],
        "data": {"owner": None},
    }


def test_a_quiet_wait_and_a_change_of_people_are_followed_by_an_expectation():
    scenario = recorded("join: {admin: DESK}\nstart: {}\nwait: 6d\nleave: {agent: DESK}")
    assert [step.verb for step in scenario] == ["join", "start", "expect", "wait", "expect", "leave", "expect"]
    assert scenario[-1].expect.waiting_for == ("admin",)


def test_a_due_date_in_the_hour_that_comes_twice_keeps_its_offset():
    _, started = recorded('start: {at: "2024-11-02T02:30"}')
    assert started.expect.due == "2024-11-03T01:30:00-05:00"
