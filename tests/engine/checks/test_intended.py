import pytest

from engine.checks.support.evidence import MAX_FINDINGS
from engine.checks.thorough import check
from engine.definition.editing.renaming import with_key_changed
from engine.definition.spec.places import Place
from engine.formats.errors import FileError
from tests.engine.checks.designs import design, mended

TWO_FIELDS = """
    fields: {a: {type: boolean, required: true}, b: {type: boolean, required: true}}
    states:
      A: {kind: start, outcomes: {GO: {next: [{to: B, when: {a: {eq: true}, b: {eq: true}}}, Z]}}}
      B: {edit: [a, b], outcomes: {ON: {next: Z}}}
      Z: {kind: complete}
"""


def listing(*entries):
    return design(f"{TWO_FIELDS}    intended: [{', '.join(entries)}]")


def errors(process):
    return [(each.code, *each.about) for each in check(process).findings if each.severity == "error"]


def test_a_listed_finding_is_a_warning_with_its_reason():
    process = listing(
        "{finding: condition_overlap, at: a.go, why: Either}", "{finding: bypass_by_edit, at: B, why: So}"
    )
    assert [(each.severity, each.why) for each in check(process).findings] == [
        ("warning", "Either"),
        ("warning", "So"),
        ("warning", "So"),
    ]


def test_accepting_one_field_leaves_the_other_an_error():
    process = listing("{finding: bypass_by_edit, at: B, about: ['field:a', A], why: So}")
    assert errors(process) == [("condition_overlap", "B", "Z"), ("bypass_by_edit", "field:b", "A")]


def test_an_entry_for_another_place_or_code_accepts_nothing_and_can_be_withdrawn():
    process = listing("{finding: bypass_by_edit, at: A.GO, why: So}", "{finding: not_proved, at: process, why: Big}")
    assert len(errors(process)) == 3
    first, _ = (finding for finding in check(process).findings if finding.code == "unused")
    assert [entry.finding for entry in mended(process, first).spec.intended] == ["not_proved"]


def test_no_error_hides_behind_many_that_are_intended():
    numbers = range(MAX_FINDINGS + 2)
    states = (
        f"S{n}: {{outcomes: {{GO: {{next: [{{to: S{n + 1}, when: {{a: {{eq: true}}}}}}, Z]}}}}}}" for n in numbers
    )
    entries = (f"{{finding: condition_overlap, at: S{n}.GO, why: Free}}" for n in numbers[:-1])
    process = design(f"""
        fields: {{a: {{type: boolean, required: true}}}}
        states:
          {{A: {{kind: start, outcomes: {{GO: {{next: S0}}}}}}, {", ".join(states)},
          S{len(numbers)}: {{kind: complete}}, Z: {{kind: complete}}}}
        intended: [{", ".join(entries)}]
    """)
    assert errors(process) == [("condition_overlap", f"S{len(numbers)}", "Z")]


@pytest.mark.parametrize(
    "entry", ["{finding: stuck, why: So}", "{finding: not_proved}", "{finding: not_proved, why: ' '}"]
)
def test_only_three_codes_can_be_listed_and_only_with_a_reason(entry):
    with pytest.raises(FileError):
        listing(entry)


def test_an_entry_follows_a_change_of_key():
    spec = listing("{finding: condition_overlap, at: A.GO, about: [B, Z], why: B}").spec
    for place, key in (
        (Place("state", "A", "GO"), "SEND"),
        (Place("state", "A"), "ASK"),
        (Place("state", "B"), "BOARD"),
    ):
        spec = with_key_changed(spec, place, key)
    assert spec.intended[0].plain() == {
        "finding": "condition_overlap",
        "at": "ASK.SEND",
        "about": ["BOARD", "Z"],
        "why": "B",
    }
