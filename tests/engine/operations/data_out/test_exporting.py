import csv
import io
from datetime import datetime

import pytest
from lxml import etree
from openpyxl import load_workbook

from engine.formats.tables import workbooks
from engine.operations.data_out.exporting import FILE_NAMES, export_data
from engine.operations.errors import Invalid
from engine.operations.requests import searching
from engine.operations.requests.searching import Filters
from tests.live import Live
from tests.small_history import PROCESS, small_history

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", '=HYPERLINK("http://example.org")']


def content(live, file, name="admin", process="P", **filters):
    return b"".join(export_data(live.site, live[name], file, Filters(process, **filters)).chunks)


def records(*arguments, **settings):
    return list(csv.DictReader(io.StringIO(content(*arguments, **settings).decode("utf-8-sig"), newline="")))


def attributes(element):
    return {each.get("key"): each.get("value") for each in element if each.get("key")}


def test_a_row_for_each_request_with_the_fields_of_every_version(any_site, clock, monkeypatch):
    monkeypatch.setattr(searching, "MAX_PAGE_SIZE", 3)
    rows = records(small_history(any_site, clock), "requests.csv")
    assert [row["Request"] for row in rows] == list("7654321")
    assert (rows[0]["Project"], rows[0]["Due (UTC)"], rows[0]["Closed (UTC)"]) == ("Apollo", "2024-01-12 20:00:00", "")
    assert list(rows[4].values()) == [
        *("3", "Expenses", "1", "Claim 3", "requester", "", "Refused", "denied", "Rejected", "Far too dear"),
        *("2024-01-08 09:00:00", "2024-01-08 10:00:00", "", "2024-01-08 10:00:00", "1.0", "", "30.50", "", ""),
    ]
    assert list(rows[0])[-3:] == ["Amount", "Project", "Memo"]


def test_a_row_for_each_visit(any_site, clock):
    rows = records(small_history(any_site, clock), "visits.csv")
    shown = ("Visit", "State", "Hours", "Outcome", "Qualifier", "Decided by", "Next state")
    assert len(rows) == 21
    assert [[row[name] for name in shown] for row in rows if row["Request"] in "67"] == [
        ["1", "Review", "", "", "", "", ""],
        ["1", "Review", "2.0", "Approved", "", "r1", "Pay"],
        ["2", "Pay", "4.0", "Bounced", "No account", "b1", "Filed"],
        ["3", "Filed", "0.0", "Unpaid", "", "", ""],
    ]


def test_a_workbook_has_real_dates_and_numbers_and_goes_on_in_further_sheets(site, clock, monkeypatch):
    monkeypatch.setattr(workbooks, "ROWS_A_SHEET", 4)
    book = load_workbook(io.BytesIO(content(small_history(site, clock), "requests.xlsx")))
    ids = {sheet.title: [row[0] for row in sheet.values][1:] for sheet in book}
    assert ids == {"Requests": [7, 6, 5], "Requests 2": [4, 3, 2], "Requests 3": [1]}
    first = dict(zip(*book["Requests 3"].values, strict=False))
    assert (first["Started (UTC)"], first["Amount"]) == (datetime.fromisoformat("2024-01-08 09:00"), 10.5)


def test_a_trace_for_each_request_and_an_event_for_each_visit(any_site, clock):
    traces = etree.fromstring(content(small_history(any_site, clock), "history.xes")).findall("{*}trace")
    assert [len(trace.findall("{*}event")) for trace in traces] == [1, 3, 2, 5, 2, 5, 3]
    assert attributes(traces[1]).items() >= {"concept:name": "6", "qualifier": "No account"}.items()
    assert traces[1].find("{*}float").attrib == {"key": "field_amount", "value": "60.50"}
    assert attributes(traces[2].find("{*}event")) == {
        "concept:name": "Review",
        "lifecycle:transition": "complete",
        "time:timestamp": "2024-01-09T19:00:00.000+00:00",
        "start_timestamp": "2024-01-09T09:00:00.000+00:00",
        "org:resource": "r1",
        "state": "REVIEW",
        "outcome": "Approved",
    }
    assert attributes(traces[0].find("{*}event"))["lifecycle:transition"] == "start"


def test_only_what_the_actor_may_see_goes_out(site, clock):
    live = small_history(site, clock)
    for file in ("requests.csv", "visits.csv"):
        assert {row["Request"] for row in records(live, file, "b1")} == set("1256")
    assert len(etree.fromstring(content(live, "history.xes", "other")).findall("{*}trace")) == 1
    assert records(live, "requests.csv", "boss") == []
    assert [row["Data"] for row in records(live, "requests.csv", "other", process="")] == ["Project: Apollo"]


@pytest.mark.parametrize("text", FORMULAS)
def test_text_like_a_formula_stays_text(site, text):
    live = Live(site, PROCESS.replace("memo: {}", f"memo: {{label: '{text}'}}"))
    stored = live.start(title=text, entity=text, data={"memo": text, "amount": -5})
    live.decide(stored, "r1", "APPROVED", note=text)
    (row,) = records(live, "requests.csv")
    assert [row[name] for name in ("Title", "Outside record", f"'{text}", "Amount")] == [f"'{text}"] * 3 + ["-5"]
    assert records(live, "visits.csv")[0]["Note"] == f"'{text}"
    for file, times in (("requests.xlsx", 4), ("visits.xlsx", 3)):
        cells = [cell for row in load_workbook(io.BytesIO(content(live, file))).active for cell in row]
        assert [cell.data_type for cell in cells if cell.value == text] == ["s"] * times


def test_any_text_survives_in_the_log(site):
    live = Live(site, PROCESS)
    live.start(title='"/><a>&amp; 한글', data={"memo": "one\ntwo\x0b\uffff!"})
    trace = attributes(etree.fromstring(content(live, "history.xes")).find("{*}trace"))
    assert (trace["title"], trace["field_memo"]) == ('"/><a>&amp; 한글', "one\ntwo\ufffd\ufffd!")


@pytest.mark.parametrize(("file", "status"), [("requests.pdf", None), (FILE_NAMES[0], "lost")])
def test_a_refusal_comes_before_the_first_byte(site, file, status):
    with pytest.raises(Invalid):
        export_data(site, Live(site, PROCESS)["admin"], file, Filters(status=status))
