"""What is wider than a phone is made to fit, or is scrolled to the part that matters."""

from playwright.sync_api import expect

from tests.studio.editor.parts.claims import Draft

PHONE = {"width": 375, "height": 720}
WIDE = "format: 1\nprocesses:\n  WIDE:\n    states:\n      ASK: {kind: start, outcomes: {DONE: {next: [%s]}}}\n%s"
ENDS = [f"ENDING_NUMBER_{number}" for number in range(5)]


def lies_within(inner, outer):
    inner, outer = inner.bounding_box(), outer.bounding_box()
    return outer["x"] <= inner["x"] and inner["x"] + inner["width"] <= outer["x"] + outer["width"] + 1


def test_the_tabs_of_a_process_take_one_line_and_the_current_admin_page_is_in_view(site, owner, signed_in, browse):
    signed_in("root", admin=True)
    Draft(site, owner)
    phone = browse("root", viewport=PHONE)
    phone.go("/processes/CLAIM/table")
    assert len({tab.bounding_box()["y"] for tab in phone.page.locator(".process-tabs .tabs a").all()}) == 1
    phone.go("/admin/audit")
    expect(phone.page.locator(".side-nav [aria-current]")).to_be_in_viewport(ratio=0.95)


def test_a_wide_diagram_is_shown_whole(owner, browse):
    phone = browse("owner", viewport=PHONE)
    page = phone.page
    phone.go("/import")
    text = WIDE % (", ".join(ENDS), "".join(f"      {end}: {{kind: denied}}\n" for end in ENDS))
    page.locator("[type=file]").set_input_files({"name": "wide.yaml", "mimeType": "text/yaml", "buffer": text.encode()})
    page.get_by_role("button", name="Preview").click()
    assert lies_within(page.locator(".import-diagram > svg"), page.locator(".import-diagram"))
    with page.expect_navigation():
        page.get_by_role("button", name="Import", exact=True).click()
    phone.go("/processes/WIDE/design")
    page.locator(".canvas-frame").scroll_into_view_if_needed()
    expect(page.locator("#stage svg.diagram")).to_be_in_viewport(ratio=0.99)
