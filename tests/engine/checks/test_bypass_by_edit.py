from decimal import Decimal

from tests.engine.checks.designs import RAISED, design, found, replayed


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
