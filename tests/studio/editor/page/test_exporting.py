"""Exports match what is on screen."""

import json
from xml.etree.ElementTree import fromstring

import pytest
from playwright.sync_api import expect

from engine.formats.catalog import WRITABLE
from engine.formats.process_file import read_file
from engine.operations.designs.transfer import import_document

URL = "/processes/TECHNICAL_JOB_APPLICATION/export"


def test_every_format_downloads(owner, import_case):
    import_case("job-applications")
    for extension in WRITABLE:
        response = owner.get(f"{URL}.{extension}")
        assert response.headers["Content-Disposition"] == f"attachment; filename=technical_job_application.{extension}"
        assert len(response.data) > 500
    assert owner.get(f"{URL}.exe").status_code == 422


def test_a_picture_carries_the_title_switches_and_marks(owner, import_case):
    import_case("job-applications")
    plain = owner.get(f"{URL}.dot").text
    switches = {"direction": "right", "around": "INTERVIEW", "notes": json.dumps({"INTERVIEW": "3 open"})}
    chosen = owner.post(f"{URL}.dot", data=switches).text
    assert all("Technical job application" in dot and "Draft" in dot for dot in (plain, chosen))
    assert ["rankdir=LR" in dot for dot in (plain, chosen)] == [False, True]
    assert ["Candidate cancelled" in dot for dot in (plain, chosen)] == [True, False]
    assert ["3 open" in dot for dot in (plain, chosen)] == [False, True]
    names = [owner.post(f"{URL}.{each}", data=switches).headers["Content-Disposition"] for each in ("dot", "csv")]
    assert [name.partition("application")[2] for name in names] == ["-around_interview.dot", ".csv"]


def test_the_image_is_copied_to_the_clipboard(import_case, browse):
    import_case("purchase")
    visitor = browse("owner", permissions=["clipboard-read", "clipboard-write"])
    visitor.go("/processes/PURCHASE/design")
    visitor.page.locator("#export-menu summary").click()
    visitor.press("Copy image")
    visitor.page.get_by_text("The diagram is on the clipboard.").wait_for()
    assert visitor.page.evaluate("async () => (await navigator.clipboard.read())[0].types") == ["image/png"]


def test_one_phase_is_chosen_on_screen_and_exported_under_its_name(site, owner, browse):
    import_document(site, owner.actor, read_file("tests/engine/diagram/mortgage.yaml"))
    visitor = browse("owner")
    visitor.go("/processes/MORTGAGE/design")
    visitor.page.get_by_label("Phase to show").select_option(label="Overview")
    expect(visitor.page.locator("#stage .state:has(.caption)")).to_have_count(7)
    expect(visitor.page.get_by_label("Left to right")).to_be_checked()
    visitor.page.get_by_label("Phase to show").select_option("Offer")
    expect(visitor.page.locator("#stage .state")).to_have_count(4)
    expect(visitor.page.get_by_label("Top to bottom")).to_be_checked()
    visitor.page.locator("#export-menu summary").click()
    with visitor.page.expect_download() as download:
        visitor.press("SVG picture", role="link")
    picture = download.value.path().read_text("utf-8")
    assert "Mortgage application: Offer" in picture
    assert "Title search" not in picture

    visitor.page.locator("#export-menu summary").click()
    with visitor.page.expect_download() as download:
        visitor.press("PNG picture for print", role="link")
    pixels_across = int.from_bytes(download.value.path().read_bytes()[16:20])
    points_across = float(fromstring(picture).get("viewBox").split()[2])
    assert download.value.suggested_filename == "mortgage-offer.png"
    assert pixels_across == pytest.approx(4 * points_across * 96 / 72, rel=0.01)


def test_a_proxys_error_page_is_not_shown_as_the_reason(import_case, browse):
    import_case("purchase")
    visitor = browse("owner")
    visitor.go("/processes/PURCHASE/design")
    visitor.page.route("**/export.*", lambda route: route.fulfill(status=409, content_type="text/html", body="<h1>No"))
    visitor.page.locator("#export-menu summary").click()
    visitor.page.locator("[data-exports]").first.click()
    expect(visitor.page.locator(".toast-note")).to_contain_text("The server answered with error 409.")
