from decimal import Decimal

from engine.checks.thorough import check
from tests.engine.checks.designs import design, found, one_state, replayed

AMOUNT = "fields: {amount: {type: number, required: true}}"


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
    assert "when Amount is 5,000" in finding.message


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


def test_a_blank_that_traps_a_request_is_to_be_required():
    text = one_state("ends: complete, when: {amount: {ge: 0}}", rest="fields: {amount: {type: number, min: 0}}")
    [finding] = found(design(text), "stuck")
    assert finding.fix.startswith("Make Amount required on the form")
