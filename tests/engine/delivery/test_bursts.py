"""Much mail at once."""

from collections import Counter
from dataclasses import replace

import pytest
from sqlalchemy import func, select, update

from engine.operations.access import CONSOLE
from engine.operations.administration.deliveries import delivery_counts
from engine.operations.background import worker_for
from engine.operations.insights import insights_of, scope_of
from engine.operations.requests.mail import telling
from engine.operations.requests.mail.telling import Teller, tell_newly_waited
from engine.operations.requests.timers import fire_due_timers
from engine.store.deliveries import crowds
from engine.store.deliveries.outbox import FEW, MAX_GATHERED, enqueue_links
from engine.store.tables.delivery import OutboxRow
from engine.store.tables.requests import HistoryRow, NewsRow
from tests.live import Live

pytest_plugins = ["tests.servers"]

PROCESS = """
activities: {TELL: {type: email, to: "group:RED", subject: Done}}
states:
  REVIEW: {kind: start, by: manager, outcomes: {LATE: {after: 1d, next: BOARD}, OK: {next: DONE, then: TELL}}}
  BOARD: {by: "group:RED", outcomes: {OK: {next: DONE}}}
  DONE: {kind: complete}
"""
CROWD = frozenset(f"member{number}" for number in range(FEW + 2))


def crowded(site):
    live = Live(site, PROCESS)
    people = live.start(title="First").people
    live.set_people(replace(people, active=people.active | CROWD, groups={"RED": CROWD}))
    return live


def rows(site, table):
    with site.database.read_connection() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def sent(mail_server):
    return Counter((message["To"].partition("@")[0], message["Subject"]) for message in mail_server.messages)


def test_a_burst_is_one_row_a_move_and_one_mail_a_person_on_one_connection(any_site, clock, mail_server, monkeypatch):
    monkeypatch.setattr(crowds, "AT_ONCE", 5)
    live = crowded(any_site)
    live.start(), live.start()
    tell_newly_waited(any_site)
    mail_server.set_up(any_site)
    clock.advance(days=1)
    fire_due_timers(any_site)
    assert (rows(any_site, NewsRow), rows(any_site, OutboxRow)) == (3, 0)
    worker_for(any_site).run_once()
    assert sent(mail_server) == {(name, "Waiting for you: 3 requests"): 1 for name in CROWD}
    assert (mail_server.goodbyes, rows(any_site, NewsRow)) == (1, 0)


@pytest.mark.parametrize("is_set_up", [True, False])
def test_an_email_to_a_crowd_is_one_row_until_the_worker_spreads_it(site, mail_server, is_set_up):
    live = crowded(site)
    stored = live.start()
    if is_set_up:
        mail_server.set_up(site)
    live.decide(stored, "boss", "OK")
    assert rows(site, OutboxRow) == 1
    worker_for(site).run_once()
    assert sent(mail_server) == {(name, "Done"): 1 for name in CROWD if is_set_up}
    assert len({message["Message-ID"] for message in mail_server.messages}) == len(mail_server.messages)
    assert delivery_counts(site, CONSOLE) == ({} if is_set_up else {"held": len(CROWD)})


def test_a_reset_goes_before_invitations_and_those_before_all_else(any_site, mail_server):
    live = crowded(any_site)
    mail_server.set_up(any_site)
    live.start(title="Desk")
    tell_newly_waited(any_site)
    for kind, name in (("invitation", "r1"), ("reset", "r2")):
        with any_site.database.write_connection() as connection:
            enqueue_links(connection, kind, [name], any_site.now())
    worker_for(any_site).run_once()
    assert [name for name, _ in sent(mail_server)] == ["r2", "r1", "boss"]


def test_mails_that_queue_up_for_one_person_go_as_one(any_site, mail_server):
    live = Live(any_site, PROCESS)
    mail_server.set_up(any_site)
    for _ in range(3):
        live.start()
        tell_newly_waited(any_site)
    worker_for(any_site).run_once()
    assert sent(mail_server) == {("boss", "Waiting for you: 3 requests"): 1}


def test_a_patient_teller_waits_for_a_lull_but_not_for_ever(site, mail_server, monkeypatch):
    live, teller = Live(site, PROCESS), Teller(site)
    mail_server.set_up(site)
    for _ in range(2):
        live.start()
        teller.tell(patiently=True)
    assert rows(site, OutboxRow) == 0
    teller.tell(patiently=True)
    assert rows(site, OutboxRow) == 1
    monkeypatch.setattr(telling, "GATHER_SECONDS", 0)
    live.start()
    teller.tell(patiently=True)
    assert rows(site, OutboxRow) == 2


@pytest.mark.parametrize(("decided", "subject"), [(0, "over 50 requests"), (MAX_GATHERED, "2 requests")])
def test_what_a_mail_has_no_room_for_is_not_forgotten(site, mail_server, decided, subject):
    live = Live(site, PROCESS.replace(", then: TELL", ""))
    mail_server.set_up(site)
    started = [live.start() for _ in range(MAX_GATHERED + 2)]
    tell_newly_waited(site)
    for stored in started[:decided]:
        live.decide(stored, "boss", "OK")
    worker_for(site).run_once()
    assert sent(mail_server) == {("boss", f"Waiting for you: {subject}"): 1}


def test_a_damaged_request_holds_up_no_others_mail_or_figures(any_site, mail_server, caplog):
    live = Live(any_site, PROCESS)
    mail_server.set_up(any_site)
    damaged, _ = live.start(), live.start(title="Desk")
    with any_site.database.write_connection() as connection:
        connection.execute(update(HistoryRow).filter_by(request_id=damaged.id).values(events="[2,"))
    worker_for(any_site).run_once()
    assert sent(mail_server) == {("boss", "Waiting for you: Desk"): 1}
    assert f"Request {damaged.id} could not" in caplog.text
    admin = live["admin"]
    assert insights_of(any_site, admin, scope_of(any_site, admin, "P")).figures.total == 1
