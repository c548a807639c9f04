from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import func, select, update

from engine.operations.requests import timers
from engine.operations.requests.timers import fire_due_timers
from engine.store.tables.delivery import OutboxRow
from engine.store.tables.requests import RequestRow
from tests.engine.harness import one_state
from tests.live import Live

EXPIRING = one_state("LATE: {after: 1d, next: END, then: TELL}", "activities: {TELL: {type: email, to: requester}}")


def test_several_workers_fire_each_timer_once_within_their_limits(any_site, clock, monkeypatch):
    monkeypatch.setattr(timers, "BATCH", 3)
    live = Live(any_site, EXPIRING)
    for _ in range(30):
        live.start()
    assert fire_due_timers(any_site) == 0
    clock.advance(days=1)
    assert fire_due_timers(any_site, 4) == 4
    with ThreadPoolExecutor(4) as workers:
        assert sum(workers.map(fire_due_timers, [any_site] * 4)) == 26
    with any_site.database.read_connection() as connection:
        assert connection.scalar(select(func.count(OutboxRow.id))) == 30
    assert live.found("admin", status="open") == []


def test_a_damaged_request_holds_up_no_other(site, clock, caplog):
    live = Live(site, EXPIRING)
    damaged, sound = live.start(), live.start()
    with site.database.write_connection() as connection:
        connection.execute(update(RequestRow).filter_by(id=damaged.id).values(data="{secret"))
    clock.advance(days=1)
    assert (fire_due_timers(site), fire_due_timers(site)) == (2, 0)
    assert live.found("admin", status="complete") == [sound.id]
    assert f"request {damaged.id} failed" in caplog.text and "secret" not in caplog.text
