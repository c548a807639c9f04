"""From an empty site to a finished request, past a design that would have let a large amount skip the board."""

from playwright.sync_api import expect

from engine.operations.access import CONSOLE
from engine.operations.people.members import add_members
from engine.operations.requests.opening import get_request
from tests.studio.designing import Designer


def test_an_owner_mends_a_way_round_the_board_from_its_finding(site, owner, signed_in, browse):
    designer = Designer(browse("owner"))
    visitor, page = designer.visitor, designer.page
    designer.create("Purchase")
    designer.tab("Form")
    designer.add("field:", label="Amount", type="Number", required=True)
    designer.tab("Design")
    designer.add("state:", label="Review", by="Finance")
    designer.add("state:", label="Ordered", kind="complete")
    designer.add("state:", label="Board vote", by="Board")
    designer.outcome("BOARD_VOTE", "Approved", "Ordered")
    designer.select("REVIEW.")
    designer.fill(label="Approved", **{"next-0-to": "Board vote"})
    designer.add_row("next-0-when")
    designer.fill(**{"next-0-when-0-subject": "Amount"})
    designer.fill(**{"next-0-when-0-test": "is more than", "next-0-when-0-operand": "1,000"})
    designer.add_row("next")
    designer.fill(**{"next-1-to": "Ordered"})
    designer.save(**{"next-1-otherwise": False})
    expect(designer.form.locator(".finding-error")).to_contain_text("can be skipped. This happens when Amount is 1,001")
    visitor.press("Keep Ordered for all other cases", designer.form)
    expect(designer.field("next-1-otherwise")).to_be_checked()
    expect(page.locator("#findings-menu summary")).to_have_text("No findings")
    visitor.press("Undo")

    for name, group in (("fin", "FINANCE"), ("chair", "BOARD")):
        signed_in(name)
        add_members(site, CONSOLE, "PURCHASE", group, [name])
    visitor.press("Publish", role="link")
    review = page.locator("#review")
    expect(review).to_contain_text("It cannot be published with 1 error")
    expect(review.get_by_role("button", name="Publish version 1")).to_have_count(0)

    visitor.press("This is intended…", review, role="link")
    page.get_by_label("Why is this meant?").fill("Finance may skip the board")
    assert visitor.accessibility_violations() == []
    visitor.press("Accept as intended")
    expect(review).to_contain_text("Intended: Finance may skip the board")
    visitor.press("Change or withdraw", review, role="link")
    expect(page.get_by_label("Why is this meant?")).to_have_value("Finance may skip the board")
    assert visitor.accessibility_violations() == []
    visitor.press("Withdraw")

    visitor.press("Publish", role="link")
    review.get_by_role("button", name="Keep Ordered for all other cases").click()
    visitor.press("Publish version 1")
    visitor.press("Start a request", role="link")
    page.get_by_label("Title").fill("A new roof")
    page.get_by_label("Amount").fill("1,000,000")
    page.get_by_label("Amount").press("Enter")
    page.wait_for_url("**/requests/1")
    for name, standing in (("fin", ("BOARD_VOTE", "open")), ("chair", ("ORDERED", "complete"))):
        decider = browse(name)
        decider.go(page.url)
        decider.press("Approved")
        request = get_request(site, owner.actor, 1).request
        assert (request.state, request.status) == standing
