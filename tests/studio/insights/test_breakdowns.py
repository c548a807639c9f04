import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from lxml import etree

from engine.operations import counting
from engine.operations.access import CONSOLE
from engine.operations.people.accounts import add_user
from engine.operations.people.tokens import create_token
from studio.cli import main
from studio.insights import views
from tests.engine.harness import one_state
from tests.engine.insights.test_against_the_export import PROCESS as WITH_TRACKS
from tests.live import Live
from tests.small_history import small_history
from tests.studio.browsing import PASSWORD
from tests.studio.insights.test_insights_page import PAGE, admin, listed, words  # noqa: F401


def rows(client, query, table="breakdown"):
    """Each row's words, with the requests that each of its links lists."""
    found = client.page(f"{PAGE}?{query}").select(f"[aria-labelledby={table}] tbody tr")
    return {words(row): [listed(client, link["href"]) for link in row.select("a")] for row in found}


def test_each_row_leads_to_its_requests(admin):  # noqa: F811
    assert rows(admin, "by=field:amount&sum=amount") == {
        "10 – 20 1 10.5 12 h 100% – –": [[1]],
        "20 – 50 3 91.5 16 h 100% – –": [[4, 3, 2]],
        "50 – 100 2 111.0 6 h 50% 1 2 h": [[6, 5], [5]],
        "Blank 1 0.0 – – – –": [[7]],
    }
    assert rows(admin, "by=person&first=2024-01-09&time=working") == {
        "r1 3 3.5 h 75% 1 0 s": [[6, 5, 4], [5]],
        "b1 1 4 h – – –": [[6]],
        "requester 1 2 h – – –": [[4]],
    }


def test_each_track_has_its_figures_and_its_holder_is_never_the_slowest(signed_in, site, clock):
    client, live = signed_in("admin"), Live(site, WITH_TRACKS)
    started = [live.start(title=f"Hire {number}") for number in range(1, 12)]
    for name, outcome, some in (("r1", "APPROVED", 11), ("b1", "KIT/ORDERED", 2), ("b1", "DESK/NONE", 10)):
        for stored in started[:some]:
            live.decide(stored, name, outcome)
        clock.advance(hours=2)
    page = client.page(PAGE)
    assert words(page.select_one(".tile-slowest .tile-value")) == "Desk › Order"
    assert rows(client, "", "open")["Kit › Order 1 – 6 h"] == [[11]]
    assert rows(client, "", "times")["Kit › Order 4 h 4 h 10 –"] == [list(range(10, 0, -1))]
    assert rows(client, "", "traffic")["Kit › Order › Ordered → Fit 2"] == [[2, 1]]
    notes = json.loads(page.select_one("#marks")["data-notes"])
    assert (notes["KIT/ORDER.ORDERED>KIT/FIT"], notes["DESK/ORDER.NONE"]) == ("2 times", "10 times")
    visits = csv.DictReader(client.get(f"{PAGE}/data/visits.csv").data.decode("utf-8-sig").splitlines())
    assert [(row["Track"], row["Hours"], row["Outcome"]) for row in visits if row["Request"] == "1"][1:5] == [
        ("", "4.0", "Failed"),
        ("Kit", "2.0", "Ordered"),
        ("Desk", "4.0", "None"),
        ("Kit", "2.0", "Stopped with its track"),
    ]
    events = etree.fromstring(client.get(f"{PAGE}/data/history.xes").data).iterfind(".//{*}string[@key='state']")
    assert {"KIT/ORDER", "DESK/ORDER"} < {each.get("value") for each in events}


def test_what_a_reader_gets_does_not_depend_on_a_field_hidden_from_them(signed_in, site, clock):
    client = signed_in("admin")
    field = "fields: {pay: {type: number, visible_to: requester}}"
    live = Live(site, one_state("GO: {next: END}, SET: {stays: true, by: requester, edit: pay}", field))
    live.start("admin", title="Claim 1", data={"pay": 7})
    secret, query = live.start(title="Claim 2"), "by=field:pay&sum=pay"
    urls = [f"{PAGE}/charts/breakdown.{extension}?{query}" for extension in ("svg", "csv")]
    seen = []
    for pay in (8, 123_456, None):
        live.decide(secret, "requester", "SET", data={"pay": pay})
        behind = [listed(client, f"/requests?process=P&under=field:pay&heading={each}") for each in ("", "5 – 10")]
        seen.append((rows(client, query), behind, [client.get(url).data for url in urls]))
    assert seen[0] == seen[1] == seen[2]
    assert seen[0][:2] == ({"5 – 10 1 7 –": [[1]], "Not shown to you 1 0 –": []}, [[], [1]])
    assert "The sums leave out 1 request" in client.get(f"{PAGE}?by=month&sum=pay").text


def test_charts_download_as_pictures_and_as_rows(admin):  # noqa: F811
    admin.live.start(data={"project": "=<b>&\x0b"})
    links = [link["href"] for link in admin.page(f"{PAGE}?by=field:project&time=working").select(".downloads a")]
    files = {Path(url.partition("?")[0]).name: admin.get(url).data for url in links}
    assert len(files) == 8
    texts = {name: list(etree.fromstring(data).itertext()) for name, data in files.items() if name.endswith("svg")}
    assert all("Expenses · All versions · Working time" in each for each in texts.values())
    assert {"=<b>&", "Apollo"} < set(texts["breakdown.svg"])
    assert "'=<b>&,1," in files["breakdown.csv"].decode()
    assert files["deadlines.csv"].decode("utf-8-sig").split() == ["Project,In", "time,Late", "Blank,7,1"]


@pytest.mark.parametrize(
    ("query", "says"),
    [("by=field:none", "one of month, version"), ("sum=memo", "Only a number field"), ("time=x", "Not a valid")],
)
def test_what_cannot_be_counted_is_named(admin, query, says):  # noqa: F811
    answer = admin.get(f"{PAGE}?{query}")
    assert (answer.status_code, says in answer.text) == (422, True)
    assert admin.get(f"{PAGE}/charts/times.svg?{query}").status_code == 422


def test_the_page_shows_no_figure_until_all_is_counted(admin, monkeypatch):  # noqa: F811
    monkeypatch.setattr(counting, "BATCH", 4)
    monkeypatch.setattr(views, "PATIENCE_SECONDS", -1)
    page = admin.page(PAGE)
    assert ("still being counted" in page.text, page.select(".tile")) == (True, [])
    assert words(admin.page(PAGE).select_one("a.tile-value")) == "7"


def test_the_api_and_the_command_line_agree(admin, app, site, monkeypatch):  # noqa: F811
    headers = {"Authorization": f"Bearer {create_token(site, CONSOLE, 'Test', owner='b1')}"}
    served = app.test_client().get(f"/api/v1{PAGE}/breakdown?by=group&sum=amount&time=working", headers=headers).json
    assert [(row["heading"], row["stays"], row["sum"]) for row in served["rows"]] == [
        ("BLUE", 3, "142"),
        ("RED", 5, "142"),
    ]
    monkeypatch.setenv("WAYPOST_HOME", str(Path(site.database.engine.url.database).parent))

    def printed(more):
        return CliRunner().invoke(main, f"insights P --as b1 {more}").output

    assert json.loads(printed("--by group --sum amount --working --json")) == served
    assert printed("").splitlines()[1].split()[:6] == ["Pay", "10", "h", "20", "h", "3"]
    assert printed("--by month --sum amount").splitlines()[1].split() == ["2024-01", "4", "16", "h", "5", "1", "142"]


def test_in_a_browser(site, clock, browse):
    add_user(site, CONSOLE, "admin", PASSWORD)
    small_history(site, clock)
    visitor = browse("admin")
    page = visitor.page
    visitor.go(f"{PAGE}?version=1")
    page.get_by_label("Break down by").select_option(label="Person who decided")
    page.get_by_label("Add up").select_option(label="Amount")
    visitor.press("Break down")
    page.wait_for_url("**version=1*by=person&sum=amount#breakdown")
    assert visitor.accessibility_violations() == []
    with page.expect_download() as download:
        page.get_by_label("Download SVG: Broken down by").click()
    assert "Sum of Amount" in Path(download.value.path()).read_text("utf-8")
