"""Where tables, files and dated deadlines meet lines, titles and migration."""

from io import BytesIO

import pytest

from engine.operations.administration.verifying import verify_requests
from engine.operations.requests import acting
from engine.operations.requests.attachments import upload_file
from engine.operations.requests.opening import open_request
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.run.history.events import Email
from tests.engine.harness import play
from tests.live import Live

CLAIM = """
title: "Claim {quote}"
fields:
  quote: {type: file}
  kept: {type: file, at_start: false}
  needed: {type: date}
  items:
    type: table
    columns:
      remark: {}
      price: {type: number}
      cost: {type: number, computed: {product: [price, 2]}}
      slip: {type: file}
activities:
  TELL: {type: email, to: turn, text: "{items}"}
  KEEP: {type: set_field, field: kept, value: "{quote}"}
states:
  A:
    kind: start
    line: ["user:r1", "user:r2"]
    edit: items
    due_in: {field: needed, after: 3bd}
    on_enter: [TELL, KEEP]
    outcomes: {OK: {next: [next_in_line, {to: END, otherwise: true}]}}
  END: {kind: complete}
"""


@pytest.mark.parametrize(("price", "turn"), [(5, "r2"), (6, "r1")])
def test_giving_the_same_rows_without_a_dropped_column_undoes_no_signature(site, price, turn):
    live = Live(site, CLAIM)
    stored = live.decide(live.start(data={"items": [{"remark": "Taxi", "price": 5}]}), "r1", "OK")
    live.publish(CLAIM.replace("remark: {}", ""))
    migrate_requests(site, live["admin"], "P", 1, 2, keep_votes=True)
    acting.edit(site, live["r2"], stored.id, {"items": [{"price": price}]})
    assert [name for name in ("r1", "r2") if live.found(name, "waiting")] == [turn]
    assert [verdict[1:] for verdict in verify_requests(site)] == [([], "")]


def test_a_title_and_a_mail_call_a_file_by_its_name_and_a_copy_keeps_the_file(site):
    live = Live(site, CLAIM)
    quote, slip = (upload_file(site, live["requester"], name, BytesIO(b"x")) for name in ("quote.pdf", "slip.pdf"))
    stored = live.start(data={"quote": [quote], "items": [{"slip": [slip]}]})
    (mail,) = (each for each in open_request(site, live["r1"], stored.id).history if isinstance(each, Email))
    assert (stored.request.title, mail.text) == ("Claim quote.pdf", "Slip: slip.pdf")
    assert stored.request.data["kept"] == (quote,)


@pytest.mark.parametrize(("needed", "due"), [("9999-12-31", "2999-12-31 17:00"), ("0024-01-08", "1900-01-04 17:00")])
def test_a_deadline_from_a_far_year_is_one_that_a_test_can_expect(needed, due):
    play(CLAIM, f'start: {{data: {{needed: {needed}}}}}\nexpect: {{due: "{due}"}}')
