from decimal import Decimal

import pytest

from engine.checks.thorough import check
from tests.engine.checks.designs import RAISED, design, fault, found, mended, replayed


def test_an_amount_raised_after_its_approval():
    process = design(RAISED.replace("GATE", "BOARD"))
    [finding] = found(process, "bypass_by_edit")
    assert Decimal(finding.scenario[0].start.data["amount"]) <= 5000 < replayed(process, finding).request.data["amount"]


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


def test_it_is_an_error_that_a_read_only_field_mends():
    process = design(RAISED.replace("GATE", "BOARD"))
    [finding] = found(process, "bypass_by_edit")
    assert (finding.severity, finding.mend.label) == ("error", "Make Amount read-only in Order")
    assert check(mended(process, finding)).findings == []


def test_leaving_a_skippable_approval_by_its_button_makes_the_choice_again():
    assert check(fault("shapes/skippable-2.json")).findings == []


def test_an_amount_chooses_by_keeping_the_clock_from_escalating():
    process = design("""
        fields: {amount: {type: number, required: true}}
        states:
          A: {kind: start, outcomes: {UP: {after: 0, when: {amount: {gt: 10}}, next: BOARD}, GO: {next: PAY}}}
          BOARD: {outcomes: {GO: {ends: complete}}}
          PAY: {edit: amount, outcomes: {GO: {ends: complete}}}
    """)
    [finding] = found(process, "bypass_by_edit")
    assert replayed(process, finding).request.data["amount"] > 10


def test_an_edit_that_must_keep_to_the_chosen_route_bypasses_nothing():
    text = """
        fields: {amount: {type: number, required: true}}
        states:
          A: {kind: start, outcomes: {GO: {next: [{to: BOARD, when: {amount: {gt: 10}}}, {to: PAY, otherwise: true}]}}}
          BOARD: {outcomes: {GO: {ends: complete}}}
          PAY: {edit: amount, outcomes: {GO: {when: {amount: {le: LIMIT}}, ends: complete}, BACK: {next: A}}}
    """
    assert found(design(text.replace("LIMIT", "5")), "bypass_by_edit") == []
    assert found(design(text.replace("LIMIT", "11")), "bypass_by_edit")


def test_each_field_and_each_state_that_changes_it_has_its_own_finding():
    process = design("""
        fields: {a: {type: boolean, required: true}, b: {type: boolean, required: true}}
        states:
          A: {kind: start, outcomes: {GO: {when: {a: {eq: true}, b: {eq: true}}, next: B}, NO: {ends: denied}}}
          B: {outcomes: {GO: {when: {a: {eq: true}}, next: C}}}
          C: {edit: [a, b], outcomes: {GO: {next: D}}}
          D: {outcomes: {GO: {edit: b, ends: complete}}}
    """)
    assert {(str(finding.place), *finding.about) for finding in found(process, "bypass_by_edit")} == {
        ("C", "field:a", "A", "B"),
        ("C", "field:b", "A"),
        ("D", "field:b", "A"),
    }


OWNED = """
    fields: {centre: {type: choice, choices: [Sales, Labs, Legal], required: true}}
    groups: {OWNERS: {per: centre}}
    actions: {SIGN: {by: "group:OWNERS"}}
    states:
      BUDGET: {kind: start, outcomes: {OK: {needs: SIGN, next: PAY}}}
      PAY: {outcomes: {PAID: {ends: complete}, BACK: {next: REWORK}}}
      REWORK: {by: requester, edit: centre, outcomes: {AGAIN: {next: PAY}}}
    test_people: {sales: {groups: {OWNERS: {centre: Sales}}}, labs: {groups: {OWNERS: {centre: [Sales, Labs]}}}}
"""
REAPPROVED = OWNED.replace("AGAIN: {next: PAY}", "AGAIN: {next: BUDGET}")


@pytest.mark.parametrize("count", ["1", "2", "all"])
def test_a_cost_centre_changed_after_its_owner_approved(count):
    counted = ('"group:OWNERS"}', f'"group:OWNERS", count: {count}}}')
    process = design(OWNED.replace(*counted))
    [finding] = found(process, "bypass_by_edit")
    [start] = (step.start for step in finding.scenario if step.start)
    run = replayed(process, finding)
    assert (finding.place.key, finding.about, run.request.status) == ("REWORK", ("field:centre", "BUDGET"), "complete")
    assert run.request.data["centre"] != start.data["centre"]
    assert found(design(REAPPROVED.replace(*counted)), "bypass_by_edit") == []


def test_a_cost_centre_changed_by_its_owner_with_the_approval():
    text = REAPPROVED.replace("kind: start,", "kind: start, edit: centre,")
    process = design(text)
    [finding] = found(process, "bypass_by_edit")
    assert finding.place.key == "BUDGET"
    assert [list(step.data) for step in finding.scenario if step.decide == "OK"] == [["centre"]]
    assert found(mended(process, finding), "bypass_by_edit") == []
    passed_on = "OK: {needs: SIGN, next: PAY}, NOT_MINE: {needs: SIGN, edit: centre, next: BUDGET}"
    assert found(design(REAPPROVED.replace("OK: {needs: SIGN, next: PAY}", passed_on)), "bypass_by_edit") == []


def test_a_cost_centre_changed_after_its_owner_skipped_the_approval():
    skip = 'SKIP: {after: 0, when: {requester: {in: "group:OWNERS"}}, next: PAY}, OK: {by: admins, next: PAY}'
    process = design(OWNED.replace("OK: {needs: SIGN, next: PAY}", skip))
    assert [finding.place.key for finding in found(process, "bypass_by_edit")] == ["REWORK"]
