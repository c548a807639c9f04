import csv
import json
from collections import Counter
from datetime import date
from html import unescape
from pathlib import Path

import pytest
from click.testing import CliRunner

from engine.operations.access import CONSOLE
from engine.operations.people.accounts import add_user
from engine.operations.people.tokens import create_token
from studio.cli import main
from studio.insights.board import trend_of
from tests.small_history import PROCESS, pay_more, small_history
from tests.studio.browsing import PASSWORD

PAGE = "/processes/P/insights"


@pytest.fixture
def admin(signed_in, site, clock):
    client = signed_in("admin")
    client.live = small_history(site, clock)
    return client


def words(element):
    return " ".join(element.get_text(" ").split())


def listed(client, url):
    return [int(link.text.split()[1]) for link in client.page(url).select(".request-title")]


def test_each_figure_leads_to_its_requests(admin, clock):
    page = admin.page(PAGE)
    assert words(page.select_one(".tile")) == "Slowest step Too early to tell No state has 10 finished stays yet"
    links = {
        f"{link.find_parent('section').get('aria-labelledby', '')} {words(link)}": link["href"]
        for link in page.select("#figures a[href^='/requests']")
    }
    expected = {
        " 1": [4],
        "times Pay": [6, 2, 1],
        "open Review": [7, 4],
        "endings Rejected: Far too dear": [3],
        "loops Review → Rework → Review": [4, 2],
        "paths Review → Pay → Done": [1],
        "traffic Review › Approved": [6, 5, 2, 1],
    }
    assert {name: listed(admin, links[name]) for name in expected} == expected
    pay_more(admin.live, clock)
    page = admin.page(PAGE)
    assert words(page.select_one(".tile-slowest")).startswith("Slowest step Pay Half of its 10 stays took up to 10 h")
    rows = page.select("[aria-labelledby=times] tbody tr")
    assert list(map(words, rows[:2])) == ["Pay 10 h 10 h 10 –", "Review few stays 2.5 h 10 h 8 1"]
    assert page.select(".is-slowest") == rows[:1]


def test_the_filters_carry_over_to_the_inbox_and_the_downloads(admin):
    page = admin.page(f"{PAGE}?version=1&first=2024-01-09&last=")
    url = page.select_one("a.tile-value")["href"]
    assert listed(admin, url) == [6, 5, 4]
    inbox = admin.page(url)
    assert "Version 1 · Started from 2024-01-09" in words(inbox.select_one("#found .notice"))
    assert len(listed(admin, inbox.select_one("#found .notice a")["href"])) == 7
    for source in (page, inbox):
        answer = admin.get(source.select_one("a[href*='requests.csv']")["href"])
        assert answer.is_streamed
        assert "Content-Length" not in answer.headers
        assert answer.headers["Content-Disposition"] == "attachment; filename=p-requests.csv"
        assert [row[0] for row in csv.reader(answer.text.splitlines())][1:] == ["6", "5", "4"]


@pytest.mark.parametrize(
    ("query", "heading"),
    [
        ("", "All versions"),
        (
            "version=1&first=2024-01-09&last=2024-02-01",
            "Version 1 · Started from 2024-01-09 · Started up to 2024-02-01",
        ),
        ("simulated=1", "Simulated requests"),
    ],
)
def test_an_exported_picture_is_headed_by_what_was_counted(admin, query, heading):
    page = admin.page(f"{PAGE}?{query}")
    url, marks = page.select_one("#export-menu a[href*='export.svg']")["href"], page.select_one("#marks")
    exported = admin.post(url, data={"marks": marks["data-marks"], "notes": marks["data-notes"]}).text
    assert (heading in unescape(exported), "Version 2" in exported) == (True, False)


def test_someone_who_sees_no_request_gets_the_same_page_whether_or_not_there_are_any(signed_in, site, clock):
    outsider = signed_in("outsider")
    live = small_history(site, clock)
    quiet = outsider.page(PAGE).select_one("#figures")
    live.start()
    assert outsider.page(PAGE).select_one("#figures") == quiet
    assert "Simulated figures, not real requests" in quiet.text
    assert not quiet.select("a[href*='requests']")


def test_a_draft_is_simulated_for_its_owner_and_hidden_from_others(owner, import_case, signed_in):
    key = import_case("purchase").processes[0].design.key
    assert "not published yet" in owner.page(f"/processes/{key}/insights").text
    outsider = signed_in("outsider")
    assert outsider.get(f"/processes/{key}/insights").status_code == 404
    assert outsider.post(f"/processes/{key}/insights/diagram").status_code == 404


def test_real_figures_are_drawn_on_the_published_version(admin):
    admin.live.draft(PROCESS.replace("PAY", "TRANSFER"))
    assert admin.page(PAGE).select_one("#stage")["hx-get"].endswith("?version=2")


@pytest.mark.parametrize(
    ("url", "status", "says"),
    [
        (f"{PAGE}?first=2024-02-01&last=2024-01-01", 422, "ends before it begins"),
        (f"{PAGE}?first=soon", 422, "Not a valid date"),
        (f"{PAGE}?version=9", 404, "no version 9"),
        (f"{PAGE}?first=2030-01-01", 200, "No requests here"),
        (f"{PAGE}/data/requests.csv?last=soon", 422, "like 2024-01-31"),
        (f"{PAGE}/data/requests.pdf", 422, "one of requests.csv"),
        ("/requests?path=99999999999999999999", 422, "link from Insights"),
        ("/requests?since=0001-01-01T00:00:00%2B09:00", 422, "between the years"),
        ("/requests?left=%00", 422, "link from Insights"),
    ],
)
def test_bad_addresses_say_what_is_wrong(admin, url, status, says):
    answer = admin.get(url)
    assert (answer.status_code, says in answer.text) == (status, True)


def test_the_api_and_the_command_line(admin, app, site, monkeypatch, tmp_path):
    headers = {"Authorization": f"Bearer {create_token(site, CONSOLE, 'Test', owner='b1')}"}
    figures = app.test_client().get(f"/api/v1{PAGE}?last=2024-01-08", headers=headers).json
    assert (figures["requests"], figures["slowest"]) == ({"complete": 2}, None)
    assert figures["states"]["PAY"]["seconds"] == {"median": 15 * 3_600, "p90": 20 * 3_600}
    served = app.test_client().get("/api/v1/processes/P/data?file=visits.csv&last=2024-01-08", headers=headers).data
    monkeypatch.setenv("WAYPOST_HOME", str(Path(site.database.engine.url.database).parent))
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["data", "P", "visits.csv", "--as", "b1", "--to", "2024-01-08"]).exit_code == 0
    assert (tmp_path / "p-visits.csv").read_bytes() == served
    assert served.count(b"\n") == 9


@pytest.mark.parametrize(
    ("last", "unit", "first", "columns"),
    [
        ("2024-02-02", "day", date(2024, 1, 31), 3),
        ("2024-04-01", "week", date(2024, 1, 29), 10),
        ("2025-12-31", "month", date(2024, 1, 1), 24),
        ("2031-01-01", "year", date(2024, 1, 1), 8),
    ],
)
def test_the_trend_takes_a_unit_that_fits(last, unit, first, columns):
    chosen, counts = trend_of({date(2024, 1, 31): Counter(complete=2), date.fromisoformat(last): Counter(open=1)})
    assert (chosen, min(counts)) == (unit, first)
    assert [sum(each.values()) for each in counts.values()] == [2, *[0] * (columns - 2), 1]


def test_in_a_browser(site, clock, browse):
    add_user(site, CONSOLE, "admin", PASSWORD)
    pay_more(small_history(site, clock), clock)
    visitor = browse("admin")
    page = visitor.page
    visitor.go("/processes/P/versions")
    visitor.press("Insights", role="link")
    assert "median 10 h" in page.locator("#stage .state.mark-slowest").text_content()
    assert visitor.accessibility_violations() == []
    page.locator("#export-menu summary").click()
    with page.expect_download() as download:
        page.locator("#export-menu a[href*='export.svg']").click()
    exported = Path(download.value.path()).read_text("utf-8")
    notes = json.loads(page.locator("#marks").get_attribute("data-notes")).values()
    assert all(line in exported for note in (*notes, "Slowest step") for line in note.splitlines())
    page.set_viewport_size({"width": 360, "height": 740})
    tab = page.get_by_role("link", name="Insights", exact=True).bounding_box()
    assert tab["x"] + tab["width"] <= 360
    page.locator("#stage .state.mark-slowest").click()
    page.wait_for_url("**/requests?*")
    assert page.locator(".request-title").all_text_contents() == ["Claim 5"]
