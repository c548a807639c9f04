"""A timer that goes by a date can fire at once, later, or never while the date is blank."""

import pytest

from engine.checks.thorough import check
from engine.scenarios.writing.generate import generate
from tests.engine.checks.designs import design, found, replayed

REQUIRED = "fields: {day: {type: date, required: true}}"
DUE = "due_in: {field: day, before: 3bd}"


def with_states(*states, rest=REQUIRED):
    lines = [rest, "states:", *(f"  {state}" for state in (*states, "Z: {kind: complete}"))]
    return design("\n".join(lines))


def codes(process):
    return [each.code for each in check(process).findings if each.code != "requester_sets_timer"]


def test_a_sound_design_is_proved():
    first = f"A: {{kind: start, edit: day, {DUE}, outcomes: {{GO: {{next: Z}}, LATE: {{after: due, next: B}}}}}}"
    assert codes(with_states(first, "B: {outcomes: {GO: {next: Z}}}")) == []


def test_a_blank_date_that_nobody_can_give_is_stuck():
    first = f"A: {{kind: start, {DUE}, outcomes: {{LATE: {{after: due, next: Z}}}}}}"
    assert codes(with_states(first)) == []
    process = with_states(first, rest="fields: {day: {type: date}}")
    [finding] = found(process, "stuck")
    assert replayed(process, finding).request.data == {}


@pytest.mark.parametrize(("edit", "count"), [("[]", 1), ("day", 0)])
def test_a_date_that_has_passed_stays_passed_until_it_is_changed(edit, count):
    process = with_states(
        f"A: {{kind: start, {DUE}, outcomes: {{GO: {{next: Z}}, LATE: {{after: due, next: B}}}}}}",
        f"B: {{edit: {edit}, outcomes: {{AGAIN: {{next: A}}}}}}",
    )
    assert len(found(process, "stuck")) == count


def test_a_timer_that_leads_back_to_its_state_circles():
    first = f"A: {{kind: start, {DUE}, outcomes: {{GO: {{next: Z}}, LATE: {{after: due, next: A}}}}}}"
    assert len(found(with_states(first), "automatic_loop")) == 1


def test_it_can_beat_a_timer_of_0_and_lose_to_a_long_one():
    outcomes = "{{LATE: {{after: due, next: B}}, OLD: {{after: {}, next: Z}}}}"
    for after, never in (("0", "B"), ("30d", "A.OLD"), ("30d", "B")):
        process = with_states(
            f"A: {{kind: start, {DUE}, outcomes: {outcomes.format(after)}}}",
            "B: {outcomes: {GO: {next: Z}}}",
            rest=f"{REQUIRED}\nrules: {{never: {never}}}",
        )
        assert len(found(process, "rule_broken")) == 1


def test_the_date_can_pass_while_the_request_is_elsewhere():
    process = with_states(
        f"A: {{kind: start, {DUE}, outcomes: {{LATE: {{after: due, ends: denied}}, GO: {{next: B}}}}}}",
        "B: {outcomes: {GO: {next: C}}}",
        "C: {due_in: {field: day}, outcomes: {LATE: {after: due, next: Z}, ON: {after: 0, ends: complete}}}",
        rest=f"{REQUIRED}\nrules: {{never: Z}}",
    )
    [finding] = found(process, "rule_broken")
    assert any(step.wait for step in finding.scenario)


def test_a_later_deadline_cannot_pass_before_an_earlier_one():
    process = with_states(
        f"A: {{kind: start, {DUE}, outcomes: {{LATE: {{after: due, ends: denied}}, ON: {{after: 0, next: C}}}}}}",
        "C: {due_in: {field: day}, outcomes: {LATE: {after: due, next: Z}, ON: {after: 0, ends: complete}}}",
        rest=f"{REQUIRED}\nrules: {{never: Z}}",
    )
    assert found(process, "rule_broken") == []


def test_a_date_that_an_activity_sets_to_today_is_followed():
    process = with_states(
        "A: {kind: start, on_enter: NOW, due_in: {field: day, after: 2bd}, outcomes: {LATE: {after: due, next: Z}}}",
        rest="fields: {day: {type: date, at_start: false}}\nrules: {never: Z}\n"
        "activities: {NOW: {type: set_field, field: day, value: today}}",
    )
    assert codes(process) == ["rule_broken"]


def test_a_date_that_is_worked_out_is_not_passed_off_as_proved():
    fields = "fields: {own: {type: date, required: true}, day: {type: date, computed: {days_after: [own, 9]}}}"
    process = with_states(f"A: {{kind: start, {DUE}, outcomes: {{LATE: {{after: due, next: Z}}}}}}", rest=fields)
    assert codes(process) == ["not_proved"]


def test_written_tests_cover_the_timer_and_the_reminder():
    process = with_states(
        f"A: {{kind: start, {DUE}, reminders: {{before_due: 4bh, run: PING}},"
        " outcomes: {GO: {next: Z}, LATE: {after: due, ends: denied}}}",
        rest=f"{REQUIRED}\nactivities: {{PING: {{type: email, to: waiting}}}}",
    )
    assert generate(process)[2] == []
