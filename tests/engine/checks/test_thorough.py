import pickle
from decimal import Decimal
from pathlib import Path

import pytest

from benchmarks.explore import chain, conditional, parallel
from engine.checks.thorough import DEFAULT_BUDGET, check
from engine.definition.compile import compile_document, compile_process
from engine.definition.process import RuleSpec
from engine.examples import examples
from engine.formats.process_file import read_file
from engine.scenarios.explore.search import explore
from tests.engine.checks.designs import decisions, design, found, replayed

CASES = Path(__file__).parents[2] / "cases"
AMOUNT = "fields: {amount: {type: number, required: true}}"


@pytest.mark.parametrize(("key", "length"), [("STANDARD_JOB_APPLICATION", 5), ("TECHNICAL_JOB_APPLICATION", 2)])
def test_someone_can_be_hired_without_an_offer(key, length):
    document = read_file(CASES / "job-applications.yaml")
    rule = RuleSpec(reach="APPLICATION_CLOSED.HIRED", only_after="MAKE_OFFER.ACCEPTED")
    process = compile_process(key, document.processes[key].model_copy(update={"rules": (rule,)}), document.library)
    [finding] = pickle.loads(pickle.dumps(found(process, "rule_broken")))
    assert len(decisions(finding)) == length
    assert replayed(process, finding).request.outcome == "HIRED"


def test_no_error_in_the_examples_and_cases():
    for document in (*examples(), *map(read_file, CASES.glob("*.yaml"))):
        for process in compile_document(document).values():
            report = check(process)
            assert report.complete
            assert [finding for finding in report.findings if finding.severity == "error"] == []


def test_a_trap_that_only_5000_reaches_is_shown_from_inside_and_withdrawing_is_no_way_out():
    process = design(f"""
        {AMOUNT}
        states:
          A:
            kind: start
            outcomes: {{GO: {{next: [{{to: B, when: {{amount: {{ge: 5000}}}}}}, {{to: Z, otherwise: true}}]}}}}
          B: {{outcomes: {{GO: {{when: {{amount: {{gt: 5000}}}}, next: Z}}}}}}
          Z: {{kind: complete}}
        everywhere: {{WITHDRAW: {{by: requester, ends: cancelled}}}}
    """)
    [finding] = found(process, "stuck")
    request = replayed(process, finding).request
    assert (request.state, request.data) == ("B", {"amount": Decimal(5000)})
    assert "when Amount is 5000" in finding.message


def test_a_loop_with_no_way_out_is_one_finding():
    [finding] = found(
        design("""
            states:
              A: {kind: start, outcomes: {DONE: {ends: complete}, ASK: {next: B}}}
              B: {outcomes: {ASK: {next: C}}}
              C: {outcomes: {ASK: {next: B}}}
        """),
        "stuck",
    )
    assert "go round B and C for ever" in finding.message


def test_a_process_that_rightly_never_closes_is_stuck_only_where_it_cannot_move():
    text = """
        fields: {spare: {type: boolean, required: true}}
        states:
          USE: {kind: start, outcomes: {BROKE: {next: SHOP}}}
          SHOP: {outcomes: {MENDED: {WHEN next: USE}}}
        everywhere: {SCRAP: {ends: cancelled}}
    """
    assert check(design(text.replace("WHEN", ""))).findings == []
    [finding] = found(design(text.replace("WHEN", "when: {spare: {eq: true}},")), "stuck")
    assert str(finding.place) == "SHOP"


RAISED = """
    fields: {amount: {type: number, required: true}}
    states:
      A: {kind: start, outcomes: {GO: {next: [{to: BOARD, when: {amount: {gt: 5000}}}, {to: ORDER, otherwise: true}]}}}
      BOARD: {outcomes: {GO: {next: ORDER}}}
      ORDER: {edit: amount, outcomes: {GO: {next: Z}}}
      Z: {kind: complete}
    rules: [{reach: Z, only_after: GATE, when: {amount: {gt: 5000}}}]
"""


def test_an_amount_raised_after_its_approval():
    process = design(RAISED.replace("GATE", "BOARD"))
    for code in ("bypass_by_edit", "rule_broken"):
        [finding] = found(process, code)
        assert (
            Decimal(finding.scenario[0].start.data["amount"])
            <= 5000
            < replayed(process, finding).request.data["amount"]
        )


def test_a_rule_notices_a_change_that_no_condition_could_tell():
    process = design(RAISED.replace("GATE", "A").replace("required: true", "required: true, min: 6000"))
    [finding] = found(process, "rule_broken")
    assert finding.message.startswith("Amount can be changed after A")


def test_making_a_choice_again_discards_those_after_it():
    text = """
        fields: {amount: {type: number, required: true}}
        states:
          A: {kind: start, outcomes: {GO: {next: [{to: B, when: {amount: {gt: 10}}}, {to: Z, otherwise: true}]}}}
          B: {outcomes: {GO: {next: [{to: C, when: {amount: {gt: 20}}}, {to: Z, otherwise: true}]}}}
          C: {outcomes: {GO: {next: Z}, BACK: {edit: amount, next: A}}}
          Z: {kind: complete}
    """
    assert found(design(text), "bypass_by_edit") == []
    assert found(design(text.replace("next: A", "next: B")), "bypass_by_edit")


def test_an_edit_on_the_spot_closes_a_gap():
    text = """
        fields: {amount: {type: number}}
        states: {A: {kind: start, EDIT outcomes: {GO: {next: {to: Z, when: {amount: {gt: 1}}}}}}, Z: {kind: complete}}
    """
    assert found(design(text.replace("EDIT", "")), "condition_gap")
    assert check(design(text.replace("EDIT", "edit: amount,"))).findings == []


@pytest.mark.parametrize(
    "when",
    [
        "{requester: {in: group:G}}",
        "{requester: {in: admins}}",
        "{manager: {in: group:G}}",
        "{manager: {empty: true}}",
        "{group:G: {empty: true}}",
        "{field:owner: {in: requester}}",
        "{field:owner: {in: group:G}}",
        "{decider:A: {in: group:G}}",
        "{owner: {eq: someone}}",
        "{day: {gt: 2030-01-01, lt: 2030-01-03}}",
    ],
)
def test_both_answers_to_a_condition_are_explored(when):
    process = design(f"""
        groups: [G]
        fields: {{owner: {{type: person, required: true}}, day: {{type: date, required: true}}}}
        states:
          A: {{kind: start, outcomes: {{GO: {{next: B}}}}}}
          B: {{outcomes: {{GO: {{next: [{{to: Y, when: {when}}}, {{to: Z, otherwise: true}}]}}}}}}
          Y: {{kind: complete}}
          Z: {{kind: complete}}
        rules: [never: Y, never: Z]
    """)
    assert len(found(process, "rule_broken")) == 2


def test_a_timer_that_would_circle_is_shown_parked():
    process = design("""
        states:
          A: {kind: start, outcomes: {DONE: {ends: complete}, LATE: {after: 2d, next: B}}}
          B: {outcomes: {AGAIN: {after: 0, next: B}}}
    """)
    [finding] = check(process).findings
    assert (finding.code, str(finding.place)) == ("automatic_loop", "B")
    assert replayed(process, finding).request.parked


def test_what_the_search_cannot_foresee_is_said_and_proves_nothing():
    report = check(
        design("""
            fields: {word: {at_start: false}}
            activities: {COPY: {type: set_field, field: word, value: "{note}"}}
            states:
              A:
                kind: start
                outcomes: {GO: {when: {word: {eq: please}}, ends: complete}, SAY: {stays: true, then: COPY}}
        """)
    )
    assert (report.findings, report.complete) == ([], False)
    assert "Copy can copy into Word" in report.not_covered


def test_50_states_with_10_condition_fields_fit_the_default_budget():
    assert check(conditional(50, 10)) == ([], True, "")


@pytest.mark.parametrize("budget", [0, 30, 300, 3000, 9000])
def test_a_search_cut_short_says_so_and_claims_nothing(budget):
    for process in (chain(200), conditional(50, 10)):
        report = check(process, budget=budget)
        assert (report.findings, report.complete) == ([], False)
        assert "budget" in report.not_covered


def test_voters_and_unread_fields_add_no_states():
    fields = ", ".join(f"f{number}" for number in range(500))
    unread = design(
        f"fields: [{fields}]\nstates: {{A: {{kind: start, edit: [{fields}], outcomes: {{GO: {{ends: complete}}}}}}}}"
    )
    for process in (parallel(12), unread):
        assert len(explore(process, DEFAULT_BUDGET).edges()) == 2
