import pytest

from engine.definition.compile import compile_process
from engine.scenarios.faults.fault import Faulty
from engine.scenarios.faults.planting import planted
from engine.scenarios.faults.report import judge
from engine.scenarios.writing.generate import generate
from tests.engine.checks.designs import design

STATES = "states: {S: {kind: start, outcomes: {OK: {edit: [%s], ends: complete}}}}"
DATES = "a: {type: date}, b: {type: date, min: {field: a}}, n: {type: number, min: %s, computed: {days: [a, b]}}"
SUM = "a: {type: number, min: %s}, b: {type: number, min: 0}, n: {type: number, min: 0, computed: {sum: [a, b]}}"
KIND = "kind: {type: choice, choices: [A, B], required: true}"
ROWS = "rows: {type: table, columns: {n: {type: number, decimals: 0}, why: {required: %s}}}"


def harmless_and_missed(text):
    """In words, once tests are written."""
    process = design(text)
    words = {fault.id: Faulty(process).words(fault) for fault in planted(process)}
    unnoticed = {each.id for each in judge(process).missed}
    covered = judge(compile_process("P", generate(process).added_to(process.written), process.library))
    assert covered.harmless == len(words) - len(unnoticed)
    return [each for key, each in words.items() if key not in unnoticed], [each.message for each in covered.missed]


@pytest.mark.parametrize(
    ("form", "edited", "redundant", "needed", "fault"),
    [
        (DATES, "", 1, 0, "Field B. At least: no longer set"),
        (SUM, "", 0, -1, "Field N. At least: no longer set"),
        ("a: {type: number, max: 5, at_start: %s}", "", "false", "true", "Field A. At most: no longer set"),
        ("a: {}, b: {required: true, at_start: false, shown_when: %s}", "a", "[]", "{a: {eq: X}}", "Required: no"),
        (
            KIND + ", why: {shown_when: {kind: {eq: %s}}, required: {kind: {in: A}}}",
            "",
            "A",
            "B",
            "Field Why. Required: yes",
        ),
        (
            KIND + ", why: {at_start: false, shown_when: {kind: {in: [%s]}}}",
            "why",
            "A, B",
            "B",
            "Field Why. Shown only if: no longer set",
        ),
    ],
)
def test_a_fault_in_a_field_is_harmless_only_where_the_rest_of_the_form_says_the_same(
    form, edited, redundant, needed, fault
):
    for setting, is_harmless in ((redundant, True), (needed, False)):
        harmless, missed = harmless_and_missed(f"fields: {{{form % setting}}}\n{STATES % edited}")
        assert any(fault in each for each in harmless) == is_harmless
        assert missed == []


def test_a_fault_in_a_columns_condition_is_worded_by_its_table():
    process = design(f"fields: {{{ROWS % '[{n: {gt: 3}}, {n: {empty: false}}]'}}}\n{STATES % ''}")
    assert any("Required: if N is filled in (was" in Faulty(process).words(fault) for fault in planted(process))


def test_what_no_request_in_a_running_track_can_meet_is_harmless():
    harmless, missed = harmless_and_missed("""
        fields: {amount: {type: number, required: true}}
        states:
          CHECKS:
            kind: start
            tracks:
              LEGAL:
                when: {amount: {gt: 50}}
                states:
                  READ: {kind: start, outcomes: {OK: {when: {amount: {gt: 10}}, ends: complete}}}
            outcomes:
              ALL: {after: 0, when: {tracks: {all: complete}}, ends: complete}
              ANY: {after: 0, when: {tracks: {any: denied}}, ends: denied}
    """)
    assert missed == []
    assert {"Legal › Read › Ok", "Checks › Any"} == {each.partition(".")[0] for each in harmless}
    assert any("more than 11" in each for each in harmless)
    assert not any("more than 100" in each for each in harmless)


def test_no_option_is_planted_that_only_repeats_where_previous_leads():
    states = """
        states:
          ORDER: {kind: start, outcomes: {OK: {next: FIT}}}
          FIT: {outcomes: {OK: {ends: complete}, BACK: {next: previous}}}"""
    assert harmless_and_missed(states)[1] == []
