"""What the checks say of approval lines."""

from dataclasses import replace

import pytest

from engine.checks.quick import quick_findings
from engine.checks.thorough import check
from engine.definition.editing.renaming import with_key_changed, with_user_replaced
from engine.definition.spec.places import Place
from engine.scenarios.playing.cast import made_up_people
from engine.scenarios.playing.dry_run import DryRun
from tests.engine.harness import one_state, process

SIGN = "SIGN: {next: [next_in_line, {to: B, otherwise: true}]}"


def said(subject, code, people=None):
    return [finding.message for finding in quick_findings(subject, people) if finding.code == code]


@pytest.mark.parametrize(
    ("outcomes", "state", "settings", "code", "words"),
    [
        (SIGN, "line: group:RED", "", "bad_setting", "has Red in its line"),
        (SIGN, "line: [manager, turn]", "", "bad_setting", "in its line"),
        (SIGN, "line: field:amount", "", "bad_setting", "not a person field"),
        (SIGN, "line: field:nobody", "", "unknown_reference", "nobody"),
        (SIGN, "", "", "bad_setting", "leads to the next in line, but there is no line"),
        ("GO: {next: B}", "by: turn", "", "bad_setting", "asks whose turn it is"),
        ("GO: {next: B, when: {turn: {empty: true}}}", "", "", "bad_setting", "asks whose turn it is"),
        ("GO: {next: B}", "", "everywhere: {SKIP: {next: next_in_line}}", "bad_setting", "no line"),
        (SIGN, "line: manager", "started_by: managers", "bad_setting", "not known until a request exists"),
        (SIGN, "line: manager", "rules: {never: next_in_line}", "unknown_reference", "Next in line"),
        (SIGN, "line: field:owner", "", "too_few_people", "can be empty"),
    ],
)
def test_a_fault_is_found(outcomes, state, settings, code, words):
    [message] = said(process(one_state(outcomes, settings, state)), code)
    assert words in message


@pytest.mark.parametrize(
    ("outcomes", "state"),
    [
        (SIGN, "line: [managers, field:owner, user:other]"),
        (SIGN + ", NOBODY: {after: 0, when: {turn: {empty: true}}, next: B}", "line: [manager, field:owner]"),
    ],
)
def test_a_sound_line_has_no_finding(outcomes, state):
    report = check(process(one_state(outcomes, "groups: {}\ntest_people: {}", state)))
    assert [finding.code for finding in report.findings] == []


def test_a_chain_of_managers_outside_a_line_is_proved_too():
    assert check(process(one_state("GO: {next: B}", state="by: managers"))).complete


def test_real_people_without_a_manager_or_in_a_circle_are_named():
    subject = process(one_state(SIGN, "test_people: {ann: {manager: bob}, bob: {manager: ann}}", "line: managers"))
    people = DryRun(subject).people
    people = replace(people, managers={**people.managers, "admin": "ann"})
    empty, circle = (each for each in said(subject, "too_few_people", people) if each.startswith("A "))
    assert "when requester is the requester" in empty
    assert "circle (ann and bob)" in circle


def test_a_dry_run_gets_a_chain_to_climb():
    made = made_up_people(process(one_state(SIGN, "test_people: {}", "line: managers")))
    assert (made["requester"].manager, made["manager"].manager) == ("manager", "director")


def test_renaming_follows_a_line_and_a_key_that_is_a_newer_word():
    spec = process(one_state(SIGN, state="line: [field:owner, user:other]")).spec
    renamed = with_user_replaced(with_key_changed(spec, Place("field", "owner"), "lead"), "other", "r1")
    assert renamed.states["A"].line == ("field:lead", "user:r1")
    old = process(one_state("GO: {next: B, when: {Turn: {eq: x}}}", "fields: {turn: {}}"))
    assert not said(old, "bad_setting")
    renamed = with_key_changed(old.spec, Place("field", "turn"), "go")
    assert renamed.states["A"].outcomes["GO"].when == ({"go": {"eq": ("x",)}},)
