"""Unfinished requests, and copies."""

from io import BytesIO

import pytest

from engine.delivery.tidying import tidy
from engine.operations.errors import Forbidden, Invalid, NotFound
from engine.operations.requests import unfinished
from engine.operations.requests.acting import send_start
from engine.operations.requests.attachments import download_file, upload_file
from engine.run.commands import Start
from engine.run.refusal import Refusal
from engine.store.requests.attachments import read_reference
from engine.store.requests.unfinished import Entered
from tests.engine.harness import one_state
from tests.live import Live

FIELDS = """
fields:
  amount: {type: number, required: true}
  twice: {type: number, computed: {product: [amount, 2]}}
  papers: {type: file}
  order_no: {at_start: false}
  why: {shown_when: {order_no: {empty: false}}}
  items: {type: table, columns: {n: {type: number}, sum: {type: number, computed: {sum: [n, 1]}}, slip: {type: file}}}
"""
DESIGN = one_state("GO: {edit: [order_no, why], next: B}", FIELDS)


@pytest.fixture
def live(site):
    return Live(site, DESIGN)


def upload(live, content=b"quote"):
    return upload_file(live.site, live["requester"], "quote.pdf", BytesIO(content))


def read(live, reference, by="requester"):
    return b"".join(download_file(live.site, live[by], read_reference(reference).key).chunks)


def save(live, over=None, by="requester", **data):
    return unfinished.save_unfinished(live.site, live[by], "P", Entered("Desk", data), over)


def finish(live, saved, by="requester"):
    return send_start(
        live.site, live[by], "P", Start(by, saved.entered.title, saved.entered.data), None, None, saved.id
    )


def saved_by(live, name="requester"):
    return [each.id for each in unfinished.list_unfinished(live.site, live[name])]


def test_it_keeps_what_does_not_fit_yet_and_goes_only_once_it_is_started(any_site):
    live = Live(any_site, DESIGN)
    saved = save(live, amount="lots\0", papers=[paper := upload(live)])
    with pytest.raises(Refusal):
        finish(live, saved)
    assert unfinished.get_unfinished(any_site, live["requester"], saved.id).entered.data["amount"] == "lots\0"
    live.publish(DESIGN.replace("order_no: {at", "new: {}\n  order_no: {at"))
    started = finish(live, save(live, saved.id, amount="5", papers=[paper]))
    assert (started.version, started.request.title, saved_by(live)) == (2, "Desk", [])
    assert read(live, paper, "admin") == b"quote"


def test_only_its_author_sees_changes_or_removes_it(live):
    saved = save(live, papers=[paper := upload(live)])
    assert saved_by(live, "admin") == []
    for verb in (unfinished.get_unfinished, unfinished.discard_unfinished):
        with pytest.raises(NotFound):
            verb(live.site, live["admin"], saved.id)
    theirs = save(live, saved.id, "admin", amount="1", papers=[paper])
    with pytest.raises(NotFound):
        read(live, paper, "admin")
    finish(live, saved._replace(entered=Entered(data={"amount": 1})), "admin")
    assert theirs.id != saved.id
    assert unfinished.get_unfinished(live.site, live["requester"], saved.id) == saved


def test_it_is_kept_with_its_files_for_90_days_after_it_was_last_saved(any_site, clock):
    live = Live(any_site, DESIGN)
    kept, dropped = upload(live), upload(live)
    saved = save(live, papers=[dropped], items=[{"slip": [kept]}])
    clock.advance(days=60)
    tidy(any_site.database, any_site.home, clock.now)
    assert read(live, dropped) == b"quote"
    save(live, saved.id, items=[{"slip": [kept]}])
    for days, left, gone in ((90, [saved.id], dropped), (1, [], kept)):
        assert read(live, kept) == b"quote"
        clock.advance(days=days)
        tidy(any_site.database, any_site.home, clock.now)
        assert saved_by(live) == left
        with pytest.raises(NotFound):
            read(live, gone)


def test_limits_and_the_right_to_start_hold(live, monkeypatch):
    monkeypatch.setattr(unfinished, "MAX_UNFINISHED", 1)
    saved = save(live)
    with pytest.raises(Invalid, match="limit"):
        save(live)
    with pytest.raises(Invalid, match="2 MB"):
        save(live, saved.id, amount="9" * 2**21)
    assert saved_by(live) == [save(live, saved.id).id]
    live.publish(f"started_by: admins\n{DESIGN}")
    with pytest.raises(Forbidden):
        save(live, saved.id)


@pytest.fixture
def original(live):
    data = {"amount": "5.50", "papers": [upload(live)], "items": [{"n": 1, "slip": [upload(live, b"slip")]}]}
    started = live.start(title="Desk", data=data, entity="asset:1")
    return live.decide(started, "admin", "GO", data={"order_no": "7", "why": "So"})


def test_a_copy_takes_what_may_be_given_at_the_start_with_files_of_its_own(live, original):
    copy = unfinished.copy_request(live.site, live["admin"], original.id)
    assert (copy.entered.entity, set(copy.entered.data)) == ("asset:1", {"amount", "papers", "items"})
    data = finish(live, copy, "admin").request.data
    assert (data["amount"], data["items"][0]["sum"]) == (original.request.data["amount"], 2)
    assert data["papers"] != original.request.data["papers"]
    assert (read(live, data["papers"][0], "admin"), read(live, data["items"][0]["slip"][0], "admin")) == (
        b"quote",
        b"slip",
    )


def test_a_copy_takes_only_what_its_reader_may_see(site):
    live = Live(site, DESIGN.replace("papers: {type: file}", "papers: {type: file, visible_to: requester}"))
    original = live.start(data={"amount": 5, "papers": [upload(live)]})
    with pytest.raises(NotFound):
        unfinished.copy_request(site, live["other"], original.id)
    for reader, keys in (("admin", {"amount"}), ("requester", {"amount", "papers"})):
        assert set(unfinished.copy_request(site, live[reader], original.id).entered.data) == keys
