"""A newcomer's first minutes on a fresh site: a dry run, and docs/tutorial.md to its end."""

import pytest
from playwright.sync_api import expect

from engine.operations.designs.transfer import install_examples
from engine.operations.people.first_admin import issue_setup_token
from tests.studio.browsing import PASSWORD
from tests.studio.designing import Designer

EXPLORED = 30_000  # milliseconds


@pytest.fixture
def newcomer(site, browse):
    install_examples(site)
    visitor = browse(None)
    visitor.go(f"/setup/{issue_setup_token(site)}")
    visitor.page.get_by_label("User name").fill("first")
    visitor.page.get_by_label("Password").fill(PASSWORD)
    visitor.page.keyboard.press("Enter")
    visitor.page.wait_for_selector(".cards")
    return visitor


def test_a_first_dry_run_is_finished_within_five_clicks(newcomer):
    newcomer.press("Try it: Purchase request", role="link")
    newcomer.page.get_by_label("Amount").click()
    newcomer.page.keyboard.type("90")
    newcomer.press("Start")
    newcomer.press("Approved")
    expect(newcomer.page.locator(".standing")).to_have_text("Ordered Complete")


def test_the_tutorial_works_to_its_end(newcomer):
    page, designer = newcomer.page, Designer(newcomer)
    badge = page.locator("#findings-menu summary")

    newcomer.press("Technical job application", role="link")
    designer.start_dry_run()
    designer.choose("Accepted")
    designer.choose("Passed")
    expect(page.locator(".canvas-key li:visible")).to_have_text(["• Path so far", "► Now here"])

    designer.tab("Tests")
    designer.add("rule:", reach="Application closed › Hired", only_after="Make offer › Accepted")
    expect(badge).to_have_text("1 error", timeout=EXPLORED)
    badge.click()
    newcomer.press("Show the run", role="link")
    finding = page.url
    expect(page.locator(".line", has_text="chose")).to_have_text(["admin chose Rejected", "admin chose Hired"])

    designer.tab("Design")
    newcomer.press("Table", role="link")
    closing = page.locator('.item[data-value="APPLICATION_CLOSED"]')
    expect(closing).to_have_count(8)
    for name in [row.get_attribute("id") for row in page.locator("tr", has=closing).all()]:
        page.locator(f"#{name}").locator(closing).locator(".remove").click()
        newcomer.settle()
        newcomer.pick(page.locator(f"#{name} select"), "Application closed › Not hired")
    for name in ("TEST_APTITUDE", "INTERVIEW"):
        page.locator(f'#row-{name}-PASSED .item[data-value="SEEK_REFERENCES"] .remove').click()
        newcomer.settle()
    expect(badge).to_have_text("No findings", timeout=EXPLORED)
    newcomer.go(finding)
    expect(page.get_by_text("The design no longer has that finding")).to_be_visible()
    expect(page.locator(".line", has_text="chose")).to_have_text(["admin chose Accepted", "admin chose Passed"])

    designer.tab("Tests")
    page.locator("#failing li", has_text="A qualifier says why").get_by_role("link").click()
    expect(page.locator(".notice-error tbody td").first).to_have_text("Accepted")
    newcomer.press("Accept the new result")
    expect(page.locator(".notice-good")).to_contain_text("passes")
    expect(page.locator("#status")).not_to_contain_text("failing")
    designer.tab("Tests")
    newcomer.press("Write tests for the rest")
    expect(page.locator("#cover")).to_have_count(0, timeout=60_000)

    newcomer.press("Publish", role="link")
    page.get_by_role("button", name="Publish").click()
    expect(page.locator(".process-title")).to_contain_text("Published as version 1")
    page.get_by_role("link", name="Requests", exact=True).click()
    for link in ("New request", "Technical job application"):
        page.get_by_role("link", name=link).click()
    newcomer.press("Start the request")
    newcomer.press("Rejected")
    expect(page.locator(".standing")).to_have_text("Application closed › Not hired Denied")
