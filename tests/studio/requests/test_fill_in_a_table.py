"""Tables, defaults and fields that come and go, as the server takes and shows them."""

import json
from decimal import Decimal
from io import BytesIO

import pytest

from engine.operations.requests.opening import get_request
from tests.studio.requests.office import Filled, html, words

ORDER = """
fields:
  kind: {type: choice, choices: [Goods, Travel], default: Goods}
  miles: {type: number, shown_when: {kind: {eq: Travel}}}
  items:
    type: table
    columns:
      what: {required: true}
      price: {type: number, unit: EUR, decimals: 2}
      count: {type: number, default: 1}
      cost: {type: number, computed: {product: [price, count]}}
      quote: {type: file}
  total: {type: number, unit: EUR, computed: {sum: items.cost}, section: Totals}
  margin: {type: number, computed: {product: [total, 0.777]}, visible_to: [group:SALES]}
groups: {SALES: {}}
test_people: {requester: {manager: manager}, manager: {}, seller: {groups: SALES}}
states:
  REVIEW: {kind: start, by: manager, edit: [items], outcomes: {APPROVED: {next: ORDERING}}}
  ORDERING: {by: group:SALES, edit: [items], outcomes: {DONE: {ends: complete}}}
"""


@pytest.fixture
def office(office_for):
    return office_for(ORDER)


def typed(*rows):
    return json.dumps([{key: [] if text is None else [text] for key, text in row.items()} for row in rows])


def start(office, **changes):
    client = office["requester"]
    return Filled(client, client.page("/requests/new/P"), "start").send(**changes)


def data(office, reader="requester"):
    return get_request(office.site, office.live[reader], 1).request.data


def rows_of(page, within):
    return [[words_of(cell) for cell in row.select("th, td")] for row in page.select(f"{within} .read-rows tbody tr")]


def words_of(element):
    return " ".join(element.get_text(" ").split())


def test_a_cleared_default_stays_blank_and_a_field_that_has_gone_is_not_judged(office):
    sent = start(office, data_kind="", data_miles="far", data_items=typed({"what": "Ink", "count": None}))
    assert sent.status_code == 303
    assert data(office) == {"items": ({"what": "Ink"},)}


def test_a_thousand_rows_are_taken_and_one_more_comes_back_whole(office):
    row = {"what": "Ink", "price": "1.50"}
    refused = start(office, data_items=typed(*[row] * 1001))
    assert words(html(refused), "#data-items-error") == "Items: It has 1,001 rows, and the limit is 1,000."
    assert len(json.loads(html(refused).select_one("[name=data-items]")["value"])) == 1001
    start(office, data_items=typed(*[row] * 1000))
    assert data(office)["total"] == 1500


@pytest.mark.parametrize(("price", "problem"), [("1,5", "is not a number"), ("1.505", "at most 2 decimals")])
def test_a_cell_is_named_by_the_row_in_which_it_was_typed(office, price, problem):
    refused = html(start(office, data_items=typed({}, {"what": "Ink", "price": price})))
    assert words(refused, "#data-items-error").startswith("Price in row 2 of Items")
    assert problem in words(refused, "#data-items-error")
    assert json.loads(refused.select_one("[name=data-items]")["value"])[1]["price"] == [price]


@pytest.mark.parametrize("text", ["rows", "{}", "[1]", '[{"what": "Ink"}]', '[{"what": ["\\ud800"]}]', "[" * 100_000])
def test_what_no_page_wrote_is_refused(office, text):
    assert "takes a list of rows" in words(html(start(office, data_items=text)), "#data-items-error")
    live = office["requester"].post("/requests/new/P/live", data={"data-items": text})
    assert "takes a list of rows" in live.json["fields"]["items"]["problem"]


def test_each_file_goes_to_its_own_cell(office):
    rows = [{"what": ["A"], "quote+": ["a.pdf", "b.pdf"]}, {"what": ["B"]}, {"what": ["C"], "quote+": ["c.pdf"]}]
    start(office, data_items=[json.dumps(rows), *((BytesIO(n.encode()), f"{n}.pdf") for n in "abc")])
    links = [row.select("a") for row in office["manager"].page("/requests/1").select("#details tbody tr")]
    assert [[office["manager"].get(a["href"]).text for a in row] for row in links] == [["a", "b"], [], ["c"]]


def test_a_live_answer_has_only_what_its_reader_may_see(office):
    sent = {"data-items": typed({"what": "Ink", "price": "100"})}
    at_the_start = office["requester"].post("/requests/new/P/live", data=sent)
    stored = office.live.start(data={"items": [{"what": "Ink", "price": 5}]})
    deciding = office["manager"].post("/requests/1/live", data=sent)
    for answer in (at_the_start, deciding):
        assert answer.json["fields"]["total"] == {"value": "100 EUR"}
        assert "margin" not in answer.text.lower()
        assert "77.7" not in answer.text
    office.live.decide(stored, "manager", "APPROVED")
    assert office["seller"].post("/requests/1/live", data=sent).json["fields"]["margin"] == {"value": "77.700"}


def test_pages_show_which_rows_changed(office):
    first = [{"what": name, "price": 2} for name in ("Ink", "Pens", "Tape")] + [
        {"what": "Desk", "price": 90, "count": 2}
    ]
    stored = office.live.start(data={"items": first})
    office.form("manager", stored).send(outcome="APPROVED")
    assert not office.page("seller", stored).select("#story .bi-pencil"), "a table that was left alone is no change"
    later = [first[2], first[0], first[1] | {"count": 3}, {"what": "Lamp", "price": 30}]
    office.form("seller", stored).send(data_items=typed(*({k: str(v) for k, v in row.items()} for row in later)))
    assert data(office)["total"] == Decimal(40)
    marked = [
        ["1 Moved", "Tape", "2.00", "1", "2"],
        ["2", "Ink", "2.00", "1", "2"],
        ["3 Changed", "Pens", "2.00", "3 Before: 1", "6 Before: 2"],
        ["4 Added", "Lamp", "30.00", "1", "30"],
        ["4 Removed", "Desk", "90.00", "2", "180"],
    ]
    page = office.page("seller", stored)
    assert rows_of(page, "#details") == rows_of(office["seller"].page("/requests/1/record"), "#details") == marked
    assert rows_of(page, "#story .line-words >") == [marked[0], *marked[2:]]
    assert words(page, "#details thead") == "Row What Price (EUR) Count Cost"
    assert words(page, "#details .facts-section") == "Totals"
    assert "The marked rows changed after manager chose Approved." in words(page, "#details")


def test_on_a_phone_no_cell_is_cut_off_and_each_has_its_heading(office, browse):
    stored = office.live.start(data={"items": [{"what": "Accommodation", "price": 12_500_000, "count": 1_000}]})
    approver = browse("manager", viewport={"width": 320, "height": 720})
    approver.go(f"/requests/{stored.id}")
    rows = approver.page.locator("#details .read-rows")
    assert rows.evaluate("box => box.scrollWidth <= box.clientWidth")
    assert "Price (EUR)" in rows.locator("td").nth(1).evaluate("cell => getComputedStyle(cell, '::before').content")
    assert approver.accessibility_violations() == []
