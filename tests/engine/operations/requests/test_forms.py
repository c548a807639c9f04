"""Tables, several values and calculations in stored requests."""

import csv
import io
from datetime import date
from decimal import Decimal

import pytest
from openpyxl import load_workbook

from engine.operations.administration.verifying import verify_requests
from engine.operations.data_out.exporting import export_data
from engine.operations.errors import NotFound
from engine.operations.requests.attachments import download_file, upload_file
from engine.operations.requests.opening import open_request
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.operations.requests.redesigning.replay import replay_recent
from engine.operations.requests.searching import Filters
from engine.run.commands import Edit
from engine.run.refusal import Refusal
from engine.simulation.traffic import made_up_traffic
from engine.store.requests.attachments import read_reference
from tests.engine.harness import process
from tests.live import Live

CLAIM = """
fields:
  kind: {type: choice, choices: [Trip, Other], default: Trip}
  place: {default: Rome, shown_when: {kind: {eq: Trip}}}
  rate: {type: number, default: 1, required: true}
  tags: {type: choice, multiple: true, choices: [Red, Blue, Green]}
  team: {type: person, multiple: true}
  items:
    type: table
    columns:
      what: {}
      who: {type: person}
      day: {type: date, default: today, max: today}
      price: {type: number}
      cost: {type: number, computed: {product: [price, rate]}}
      receipt: {type: file}
  total: {type: number, computed: {sum: items.cost}}
states:
  A:
    kind: start
    edit: [kind, rate]
    outcomes:
      REDO: {stays: true, edit: items}
      GO: {next: [{to: AUDIT, when: {total: {gt: 100}}}, {to: END, otherwise: true}]}
  AUDIT: {outcomes: {GO: {next: END}}}
  END: {kind: complete}
"""
ROWS = [{"what": "Taxi", "price": "18.5", "who": "r1"}, {"what": "=Hotel", "price": 20, "day": None}]


def data_of(live, stored):
    return open_request(live.site, live["admin"], stored.id).request.data


def eventful(live):
    stored = live.start(data={"items": ROWS, "team": ["r2", "r1"]})
    live.send(stored, Edit("admin", {"kind": "Other", "rate": 2}))
    live.decide(stored, "admin", "REDO", data={"items": ROWS[::-1]})
    live.decide(stored, "admin", "GO")
    return stored


def test_what_is_stored_is_reproduced_from_its_history(any_site, clock):
    live = Live(any_site, CLAIM)
    data = data_of(live, eventful(live))
    assert (data["total"], data["team"], "place" in data) == (77, ("r2", "r1"), False)
    live.start(data={"place": None})
    assert [verdict[1:] for verdict in verify_requests(any_site)] == [([], "")] * 2


def test_a_replay_works_totals_out_by_the_draft(site, clock):
    live = Live(site, CLAIM)
    eventful(live)
    live.draft(CLAIM.replace("      what: {}\n", "      why: {required: true}\n"))
    assert replay_recent(site, live["admin"], "P") == (1, [], 0, 0)
    live.draft(CLAIM.replace("[price, rate]", "[price, rate, 2]"))
    [changed] = replay_recent(site, live["admin"], "P").changed
    assert changed.difference.would == "Now it would go to Audit."


def test_a_file_in_a_cell_belongs_to_its_request(site):
    live = Live(site, CLAIM)
    reference = upload_file(site, live["requester"], "taxi.pdf", io.BytesIO(b"receipt"))
    with pytest.raises(Refusal, match=r"taxi\.pdf"):
        live.start("other", data={"items": [{"receipt": [reference]}]})
    live.start(data={"items": [{"receipt": [reference]}]})
    assert download_file(site, live["admin"], read_reference(reference).key).name == "taxi.pdf"
    with pytest.raises(NotFound):
        download_file(site, live["other"], read_reference(reference).key)


def test_cells_totals_and_each_of_several_values_are_found(any_site):
    live = Live(any_site, CLAIM)
    wanted = live.start(data={"items": ROWS, "tags": ["Red", "Blue"], "team": ["r2", "r1"]})
    live.start(data={"tags": ["Green"], "team": ["r3"]})
    for filters in ({"tags": "Blue"}, {"team": "r1"}, {"total": "38.50"}):
        assert live.found("admin", process="P", fields=filters) == [wanted.id]
    assert live.found("admin", text="taxi blue") == [wanted.id]


def test_a_migration_converts_cells_and_works_out_the_new_versions_calculations(site, clock):
    live = Live(site, CLAIM)
    stored, unfit = (live.start(data={"items": [{"what": what, "price": 5}], "team": ["r1"]}) for what in ("7", "x"))
    clock.advance(days=3)
    live.publish(
        CLAIM.replace("what: {}", "what: {type: number}")
        .replace("[price, rate]", "[price, what]")
        .replace("eq: Trip", "eq: Other")
        .replace("person, multiple: true", "person")
        .replace("Other], default", "Other], multiple: true, default")
        .replace("eq: Other", "in: Other")
        .replace("states:", "  began: {type: date, computed: {days_after: [started, 0]}}\nstates:")
    )
    migrate_requests(site, live["admin"], "P", 1, 2, keep_votes=True)
    data = data_of(live, stored)
    assert (data["total"], data["team"], data["kind"], "place" in data) == (35, "r1", ("Trip",), False)
    assert data["began"] == data["items"][0]["day"] == date(2024, 1, 8)
    assert open_request(site, live["admin"], unfit.id).version == 1
    assert [verdict[1:] for verdict in verify_requests(site)] == [([], "")] * 2


def test_rows_get_a_sheet_of_their_own(site, clock):
    live = Live(site, CLAIM)

    def exported(file, process="P"):
        return b"".join(export_data(site, live["admin"], file, Filters(process)).chunks)

    live.start()
    assert load_workbook(io.BytesIO(exported("requests.xlsx"))).sheetnames == ["Requests"]
    live.start(title="Trip", data={"items": ROWS, "tags": ["Red", "Blue"]})
    book = load_workbook(io.BytesIO(exported("requests.xlsx")))
    header, newest, _ = book["Requests"].values
    assert [newest[header.index(name)] for name in ("Tags", "Items", "Total")] == ["Red, Blue", 2, 38.5]
    header, first, second = book["Rows"].values
    assert header[-8:] == ("Table", "Row", "What", "Who", "Day", "Price", "Cost", "Receipt")
    assert (first[0], first[-8:-4], first[-4].date()) == (2, ("Items", 1, "Taxi", "r1"), date(2024, 1, 8))
    assert second[-8:] == ("Items", 2, "=Hotel", None, None, 20, 20, None)
    rows = list(csv.DictReader(io.StringIO(exported("rows.csv").decode("utf-8-sig"))))
    assert [(row["What"], Decimal(row["Cost"])) for row in rows] == [("Taxi", 18.5), ("'=Hotel", 20)]
    assert "What: Taxi\nWho: r1" in exported("rows.csv", "").decode()


def test_made_up_traffic_fills_in_such_a_form():
    lives = made_up_traffic(process(CLAIM), 20).lives
    assert 10 < len(lives) < 30
    assert all("total" in situation.request.data for situation, _ in lives)
