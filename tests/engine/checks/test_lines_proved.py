"""The search through approval lines."""

from dataclasses import replace

import pytest

from engine.checks.quick import quick_findings
from engine.checks.thorough import check
from engine.scenarios.playing.cast import made_up_people
from engine.scenarios.playing.dry_run import DryRun
from tests.engine.checks.designs import decisions, design, found, replayed

LIMIT = "{to: PAID, when: [{total: {le: 1000}}, {turn: {in: group:DIRECTORS}}]}, {to: next_in_line, otherwise: true}"
ONWARD = "SIGN: {next: [next_in_line, {to: PAID, otherwise: true}]}"
REFUSE = "REFUSE: {ends: denied}"


def signing(outcomes, line="managers", states="", rest=""):
    return design(f"""
    fields:
      total: {{type: number, required: true}}
      remark: {{}}
      signers: {{type: person, multiple: true, required: true}}
    groups: [DIRECTORS]
    states:
      SIGNING: {{kind: start, line: {line}, outcomes: {{{outcomes}}}}}
      PAID: {{kind: complete}}
      {states}
    {rest}
    """)


@pytest.mark.parametrize("line", ["managers", "field:signers"])
def test_a_line_so_short_that_a_large_amount_skips_the_director(line):
    rule = "rules: {reach: PAID, only_after: SIGNING.RELEASE, when: {total: {gt: 1000}}}"
    release = "RELEASE: {when: {turn: {in: group:DIRECTORS}}, next: PAID}"
    subject = signing(f"{ONWARD}, {release}", line, rest=rule)
    [finding] = found(subject, "rule_broken")
    run = replayed(subject, finding)
    assert (decisions(finding), run.request.state) == (["SIGN"], "PAID")
    assert run.request.data["total"] > 1000
    small = "SIGN: {next: [next_in_line, {to: PAID, when: {total: {le: 1000}}}]}"
    assert not found(signing(f"{small}, {release}", line, rest=rule), "rule_broken")


def test_a_last_person_who_cannot_even_refuse_is_stuck_and_an_empty_line_is_not():
    [finding] = found(signing(f"SIGN: {{next: [{LIMIT}]}}"), "stuck")
    assert "Total is" in finding.message
    assert not found(signing(f"SIGN: {{next: [{LIMIT}]}}, {REFUSE}"), "stuck")


def test_going_along_a_line_is_no_loop_but_starting_it_again_is():
    skip = "SKIP: {after: 0, next: [next_in_line, {to: %s, otherwise: true}]}"
    assert not found(signing(skip % "PAID"), "automatic_loop")
    assert found(signing(skip % "SIGNING"), "automatic_loop")


def test_passing_it_on_is_not_going_through():
    outcomes = "SIGN: {next: [next_in_line, {to: PAID, otherwise: true}]}, HURRY: {when: %s, next: PAID}"
    subject = signing(
        outcomes % "{decider:SIGNING: {empty: false}}", rest="rules: {reach: PAID, only_after: SIGNING.SIGN}"
    )
    [finding] = found(subject, "rule_broken")
    assert decisions(finding) == ["SIGN", "HURRY"]


def test_one_persons_answers_agree():
    both = (
        "ODD: {when: [{turn: {in: group:DIRECTORS, not_in: group:DIRECTORS}}, {turn: {not_in: managers}}], next: PAID}"
    )
    assert [str(finding.place) for finding in found(signing(f"{ONWARD}, {both}"), "unreachable")] == ["SIGNING.ODD"]


def test_a_field_in_a_line_chose_a_route():
    later = "ORDER: {outcomes: {PLACE: {edit: signers, next: %s}, KEEP: {next: PAID}}}"
    sign = "SIGN: {edit: signers, next: [next_in_line, {to: ORDER, otherwise: true}]}"
    [finding] = found(signing(sign, "field:signers", later % "PAID"), "bypass_by_edit")
    assert str(finding.place) == "ORDER"
    assert not found(signing(sign, "field:signers", later % "SIGNING"), "bypass_by_edit")


@pytest.mark.parametrize(("edit", "is_reached"), [("[]", False), ("remark", True)])
def test_any_real_change_voids_the_signatures(edit, is_reached):
    again = "AGAIN: {when: {turn: {in: manager, not_in: user:chief}, decider:SIGNING: {in: user:chief}}, next: PAID}"
    ask = "ASK: {when: {turn: {in: user:chief}}, next: QUESTION}"
    question = f"QUESTION: {{by: requester, outcomes: {{ANSWER: {{edit: {edit}, next: previous}}}}}}"
    subject = signing(f"{ONWARD}, {ask}, {again}", "[manager, user:chief]", question)
    assert bool(found(subject, "unreachable")) != is_reached


def test_three_lines_that_each_need_another_kind_of_manager():
    def line(when, to):
        go = f"GO: {{when: {when}, next: {to}}}"
        return f"line: managers, outcomes: {{PASS: {{next: next_in_line}}, {REFUSE}, {go}}}"

    subject = design(f"""
    groups: [G, H]
    states:
      A: {{kind: start, {line("{turn: {in: group:G, not_in: group:H}}", "B")}}}
      B: {{{line("{turn: {in: group:H, not_in: group:G}}", "C")}}}
      C: {{{line("{turn: {not_in: [group:G, group:H]}}", "Z")}}}
      Z: {{kind: complete}}
    rules: {{never: Z}}
    """)
    assert found(subject, "rule_broken")


@pytest.mark.parametrize(
    ("line", "when"),
    [
        ("field:signers", "{decider:SIGNING: {in: group:DIRECTORS}, turn: {in: group:DIRECTORS}}"),
        ("managers", "{manager: {not_in: group:DIRECTORS}, turn: {in: group:DIRECTORS}}"),
        ("[managers, user:chief]", "{turn: {in: group:DIRECTORS}}"),
    ],
)
def test_a_line_is_long_enough_for_what_is_asked(line, when):
    assert not found(signing(f"{ONWARD}, ODD: {{when: {when}, next: [next_in_line, PAID]}}", line), "unreachable")


def test_a_line_whose_turns_are_counted_is_not_proved():
    subject = design("""
    fields: {a: {at_start: false}, b: {at_start: false}}
    activities: {SHIFT: {type: set_field, field: b, value: "{a}"}, MARK: {type: set_field, field: a, value: x}}
    states:
      SIGNING:
        kind: start
        line: managers
        outcomes:
          SIGN: {then: [SHIFT, MARK], next: next_in_line}
          CLOSE: {when: {b: {empty: true}}, ends: complete}
    """)
    assert [finding.about for finding in check(subject).errors] == [("search:line",)]


def test_a_dry_run_gets_the_people_that_a_line_needs():
    made = made_up_people(signing(f"SIGN: {{next: [{LIMIT}]}}"))
    assert list(made[made[made["requester"].manager].manager].groups) == ["DIRECTORS"]
    assert len(made_up_people(signing(ONWARD, "field:signers"))) == 2


def test_real_people_whose_chain_ends_too_soon_are_named():
    cast = "test_people: {ann: {manager: bob}, bob: {manager: eve}, eve: {groups: DIRECTORS}, cy: {manager: di}}"

    def said(outcomes):
        subject = signing(outcomes, rest=cast)
        people = replace(DryRun(subject).people, managers={"ann": "bob", "bob": "eve", "cy": "di"})
        return [f.message for f in quick_findings(subject, people) if "before anyone" in f.message]

    [message] = said(f"SIGN: {{next: [{LIMIT}]}}, {REFUSE}")
    assert "when cy is the requester" in message and "Total is 1" in message
    assert not said(f"SIGN: {{next: [{LIMIT}, {{to: PAID, otherwise: true}}]}}")
