"""Fields as columns of the inbox, and saved filters."""

from playwright.sync_api import expect

from tests.studio.requests.office import words


def test_a_column_sorts_and_the_list_can_be_saved_under_a_name(office, browse):
    for amount in (900, 25, 4000):
        office.purchase(amount)
    page = browse("manager").page
    page.goto("/requests")
    amounts = page.locator(".request-list .request-fields > :first-child dd")
    expect(amounts).to_have_text(["4,000", "25", "900"])
    page.get_by_role("link", name="Sort by Amount").click()
    expect(amounts).to_have_text(["25", "900", "4,000"])
    page.get_by_role("link", name="Sorted by Amount, smallest first").click()
    page.get_by_text("Save this filter").click()
    page.get_by_label("Name of the filter").fill("Largest <first>")
    page.keyboard.press("Enter")
    page.wait_for_selector(".list-tools .chips")
    page.goto("/requests")
    page.get_by_role("link", name="Largest <first>").click()
    expect(amounts).to_have_text(["4,000", "900", "25"])
    assert words(office["requester"].page("/requests"), ".list-tools .chips") == "", "It is the manager's own."
    page.get_by_label("Remove the filter Largest <first>").click()
    expect(page.locator(".list-tools .chips")).to_have_count(0)


def test_columns_can_be_chosen(office):
    office.purchase()
    page = office["manager"].page("/requests?columns=category,nothing")
    assert words(page, ".request-heads a") == "Category"
    assert "columns=amount,category" in page.select_one("#columns a")["href"]
