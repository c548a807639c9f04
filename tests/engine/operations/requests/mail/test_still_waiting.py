"""No mail says "Waiting for you" of what no longer does."""

from dataclasses import replace

import pytest

from engine.operations.access import CONSOLE
from engine.operations.administration.deliveries import delivery_counts, retry_deliveries
from engine.operations.administration.site_setup import turn_off_mail
from engine.operations.background import worker_for
from engine.operations.requests import acting, judging
from engine.operations.requests.mail import telling
from engine.operations.requests.mail.telling import tell_newly_waited
from engine.store.deliveries.outbox import Waiting, enqueue_waiting
from engine.store.requests.stuck import Verdicts
from tests.live import Live

pytest_plugins = ["tests.servers"]

PROCESS = """
label: Leave
actions: {TWO: {by: "group:RED", count: 2}}
states:
  REVIEW:
    kind: start
    by: manager
    outcomes: {APPROVED: {next: DONE}, RETURNED: {next: REWORK}, RAISED: {next: BOARD}, LATE: {after: 7d, next: DONE}}
  REWORK: {by: requester, outcomes: {SENT: {next: REVIEW}}}
  BOARD: {outcomes: {APPROVED: {needs: TWO, next: DONE}}}
  DONE: {kind: complete}
"""


@pytest.fixture
def live(any_site, clock, mail_server):
    live = Live(any_site, PROCESS)
    mail_server.set_up(any_site)
    return live


def sent(live, mail_server):
    worker_for(live.site).run_once()
    assert delivery_counts(live.site, CONSOLE) == {}
    return [(message["To"].partition("@")[0], message["Subject"]) for message in mail_server.messages]


@pytest.mark.parametrize("status", ["failed", "held", "pending"])
def test_of_two_late_mails_only_the_one_that_is_still_true_goes_out(live, mail_server, status):
    def late(title):
        stored = live.start(title=title)
        if status == "held":
            turn_off_mail(live.site, CONSOLE)
        mail_server.refusals.append("550 No such user" if status == "failed" else "451 Later")
        worker_for(live.site).run_once()
        mail_server.refusals.clear()
        mail_server.set_up(live.site)
        return stored

    closed, _ = late("Closed"), late("Open")
    live.decide(closed, "boss", "APPROVED")
    assert retry_deliveries(live.site, CONSOLE, status) == 2
    assert sent(live, mail_server) == [("boss", "Waiting for you: Open")]


@pytest.mark.parametrize("minutes", [0, 1])
def test_a_request_that_came_back_is_told_of_once(live, clock, mail_server, minutes):
    stored = live.start(title="Trip")
    live.decide(stored, "boss", "RETURNED")
    clock.advance(minutes=minutes)
    live.decide(stored, "requester", "SENT", note="Mended")
    assert sent(live, mail_server) == [("boss", "Waiting for you: Trip")]
    assert "Mended" in mail_server.messages[0].get_content()


def test_someone_who_has_voted_meanwhile_is_not_told(live, mail_server):
    stored = live.start(title="Trip")
    live.decide(stored, "boss", "RAISED")
    live.decide(stored, "r1", "APPROVED")
    assert {name for name, _ in sent(live, mail_server)} == {"r2", "r3", "both"}


def test_a_timer_that_is_due_counts_before_it_has_fired(live, clock, mail_server, monkeypatch):
    live.start(title="Trip")
    clock.advance(days=8)
    monkeypatch.setattr("engine.operations.background.fire_due_timers", lambda site, limit: 0)
    assert sent(live, mail_server) == []


@pytest.mark.parametrize(("decided", "subjects"), [(1, ["2 requests"]), (2, ["C"]), (3, [])])
def test_a_mail_about_several_lists_those_that_still_wait(live, mail_server, decided, subjects):
    turn_off_mail(live.site, CONSOLE)
    started = [live.start(title=title) for title in "ABC"]
    mail_server.set_up(live.site)
    with live.site.database.write_connection() as connection:
        enqueue_waiting(connection, {Waiting.about(stored.id for stored in started): ["boss"]}, live.site.now())
    for stored in started[:decided]:
        live.decide(stored, "boss", "APPROVED")
    assert sent(live, mail_server) == [("boss", f"Waiting for you: {subject}") for subject in subjects]
    text = "".join(message.get_content() for message in mail_server.messages)
    assert [f"/requests/{stored.id}" in text for stored in started] == [n >= decided for n in range(3)]


def start_without_a_manager(live, *titles):
    people = live.start(title="First").people
    worker_for(live.site).run_once()
    live.set_people(replace(people, managers={}))
    return [live.start(title=title) for title in titles]


def test_the_admins_are_told_of_a_request_that_becomes_stuck(live, mail_server):
    (stuck,) = start_without_a_manager(live, "Trip")
    acting.comment(live.site, live["requester"], stuck.id, "Anyone?")
    assert sent(live, mail_server)[1:] == [("admin", "Stuck: Trip")]
    text = mail_server.messages[1].get_content()
    assert "is stuck in Review. Nobody can move it on" in text and f"/requests/{stuck.id}" in text


def test_the_admins_are_not_told_once_it_is_no_longer_stuck(live, mail_server):
    (stuck,) = start_without_a_manager(live, "Trip")
    tell_newly_waited(live.site)
    live.set_people(replace(stuck.people, managers={"requester": "boss"}))
    assert sent(live, mail_server)[1:] == []


def test_a_mail_about_several_says_which_are_stuck(live, mail_server):
    turn_off_mail(live.site, CONSOLE)
    started = start_without_a_manager(live, "A", "B")
    mail_server.set_up(live.site)
    with live.site.database.write_connection() as connection:
        enqueue_waiting(connection, {Waiting.about(each.id for each in started): ["admin"]}, live.site.now())
    assert sent(live, mail_server) == [("admin", "Waiting for you: 2 requests")]
    assert mail_server.messages[0].get_content().count("is stuck in Review") == 2


@pytest.mark.parametrize("work", [judging, telling], ids=["judging", "telling"])
def test_a_slow_worker_takes_no_later_news_for_what_it_had_read(live, mail_server, monkeypatch, work):
    def once_it_has_read(*arguments):
        monkeypatch.setattr(work, "Verdicts", Verdicts)
        tell_newly_waited(live.site)
        later.append(live.start("boss", title="Nobody decides this").id)
        return Verdicts(*arguments)

    later = []
    live.start(title="First")
    monkeypatch.setattr(work, "Verdicts", once_it_has_read)
    tell_newly_waited(live.site)
    assert sorted(sent(live, mail_server)) == [
        ("admin", "Stuck: Nobody decides this"),
        ("boss", "Waiting for you: First"),
    ]
    assert live.found("admin", stuck=True) == later
