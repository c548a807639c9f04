import pytest
from playwright.sync_api import expect

from engine.operations.designs.transfer import import_document
from engine.operations.designs.versions import publish
from engine.operations.people.members import grant_role
from tests.engine.harness import document

CLAIMS = """
fields: {amount: {type: number}}
states:
  REVIEW: {kind: start, by: manager, outcomes: {APPROVED: {next: PAID}, REJECTED: {next: REFUSED}}}
  PAID: {kind: complete}
  REFUSED: {kind: denied}
rules: [{reach: PAID, only_after: REVIEW.APPROVED}]
"""


@pytest.fixture(autouse=True)
def claims(site, owner, signed_in):
    import_document(site, owner.actor, document(CLAIMS))
    publish(site, owner.actor, "P")
    import_document(site, owner.actor, document(CLAIMS.replace("number", "number, required: true")))
    for name, role in (("second", "admin"), ("tester", "tester")):
        signed_in(name)
        grant_role(site, owner.actor, "P", role, [name])


def test_a_tester_comments_and_the_owner_resolves(browse):
    tester, owner = browse("tester"), browse("owner")
    tester.go("/processes/P/design?at=REVIEW.APPROVED")
    expect(tester.page.locator("#stage > svg")).to_be_visible()
    layouts = []
    tester.page.on("request", lambda request: "/diagram" in request.url and layouts.append(request.url))
    for place, text in (("REVIEW.APPROVED", "<b>Too easy?</b>"), ("REVIEW", "Who stands in?")):
        tester.page.locator(f'[id="node-{place}"]').click()
        tester.settle()
        tester.page.locator("#comments > summary").click()
        tester.press("Add the comment")
        expect(tester.page.get_by_role("alert")).to_have_text("Write a comment first.")
        tester.page.get_by_label("Write a comment").fill(text)
        tester.page.keyboard.press("Control+Enter")
        expect(tester.page.locator(".comment")).to_contain_text(text)
        expect(tester.page.locator(f'[data-comments-of="{place}"]')).to_have_text("1")
    assert layouts == []
    assert tester.accessibility_violations() == []

    owner.go("/processes/P/design")
    owner.page.locator('[data-comments-of="REVIEW"]').click()
    owner.page.get_by_label("Write a reply").fill("Their deputy")
    owner.page.locator(".editor").get_by_label("Name", exact=True).fill("First look")
    owner.press("Save")
    expect(owner.page.get_by_label("Write a reply")).to_have_value("Their deputy")
    expect(owner.page.locator("#board .comment-count")).to_have_count(2)
    owner.press("Resolve")
    expect(owner.page.locator(".comment").last).to_contain_text("Their deputy")
    expect(owner.page.locator(".comment-pin")).to_have_count(1)
    owner.press("1 open comment", role="link")
    owner.page.get_by_text("Resolved by owner").click()
    owner.press("Reopen")
    expect(owner.page.locator(".comment-pin")).to_have_count(2)
    owner.page.locator('[data-comments-of="REVIEW"]').click()
    expect(owner.page.get_by_role("link", name="First look", exact=True)).to_be_focused()
    owner.go("/processes/P/publish")
    expect(owner.page.locator("#review .thread h3")).to_have_text(["First look › Approved", "First look"])
    assert owner.accessibility_violations() == []


def test_a_count_stands_on_the_top_edge_of_a_lines_stack(site, owner, browse):
    import_document(site, owner.actor, document(CLAIMS.replace("by: manager", "line: managers")))
    page = browse("owner").page
    page.goto("/processes/P/design?at=REVIEW")
    page.locator("#comments > summary").click()
    page.get_by_label("Write a comment").fill("How far up?")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".comment-pin")).to_be_visible()
    top = "(selector) => document.querySelector(selector).getBoundingClientRect().top"
    assert page.evaluate(top, ".comment-pin") < page.evaluate(top, ".state[data-place=REVIEW] > .body")


def test_a_second_admin_approves_before_publishing(browse):
    owner, second = browse("owner"), browse("second")
    owner.go("/processes/P/publish")
    expect(owner.page.locator(".changes li")).to_contain_text("by owner")
    owner.page.once("dialog", lambda dialog: dialog.accept())
    owner.press("Require approval")
    owner.page.locator("#publish-note").fill("Amounts are now required")
    expect(owner.page.get_by_role("button", name="Publish version 2")).to_have_count(0)
    owner.press("Ask for approval")
    expect(owner.page.locator("#toasts")).to_contain_text("tell them yourself")
    expect(owner.page.locator("#approval")).to_contain_text("another admin must give it. It can be second.")

    second.go("/processes/P/design")
    second.press("Waiting for approval", role="link")
    expect(second.page.locator("#approval")).to_contain_text("Amounts are now required")
    assert second.accessibility_violations() == []
    second.press("Approve this draft")
    second.press("Publish version 2")
    expect(second.page.locator(".versions")).to_contain_text("Approved by second")


def test_a_comment_meant_for_a_rule_that_has_changed_is_handed_back(site, owner):
    seen = owner.page("/processes/P/tests?at=rule:1").select_one("#comments [name=seen]")["value"]
    import_document(site, owner.actor, document(CLAIMS.replace("rules: [", "rules: [{never: REFUSED}, ")))
    answer = owner.post("/processes/P/comments?at=rule:1", data={"seen": seen, "text": "Keep this"})
    assert (answer.status_code, "Keep this</textarea>" in answer.text) == (409, True)
