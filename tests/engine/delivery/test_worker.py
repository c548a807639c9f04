import json
from contextlib import ExitStack

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from engine.delivery import worker
from engine.delivery.courier import BACKOFF
from engine.operations.access import CONSOLE
from engine.operations.administration.deliveries import (
    delivery_counts,
    discard_deliveries,
    list_deliveries,
    retry_deliveries,
)
from engine.operations.administration.endpoints import SECRETS_OVERLAP, move_endpoint, renew_secret
from engine.operations.administration.site_setup import set_up_mail, turn_off_mail
from engine.operations.administration.trial_mail import send_test_mail
from engine.operations.background import worker_for, worker_is_alive
from engine.operations.errors import Forbidden
from engine.operations.people.profile import Profile, update_profile
from engine.operations.people.users import Details, update_user
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.store.deliveries import leases
from engine.store.deliveries.outbox import enqueue, webhook_lane
from engine.store.site.settings import SiteSettings
from tests.accounts import person, statements, timerless_worker
from tests.live import Live
from tests.servers import eventually, running_mail_server

pytest_plugins = ["tests.servers"]

PROCESS = """
fields: {amount: {type: number}}
activities:
  TELL: {type: email, to: requester, subject: "Approved: {title}", text: Well done}
  NUDGE: {type: email, to: waiting, subject: "Still waiting: {title}"}
  ERP: {type: webhook, endpoint: erp}
  CHAT: {type: webhook, endpoint: chat}
states:
  REVIEW:
    kind: start
    by: manager
    reminders: [{after: 1d, run: NUDGE}]
    outcomes:
      MAILED: {next: DONE, then: TELL}
      ORDERED: {next: DONE, then: ERP}
      POSTED: {next: DONE, then: CHAT}
  DONE: {kind: complete}
test_people: {requester: {manager: boss}, boss: {}}
"""


def decided(live, outcome):
    return live.decide(live.start(title="노트북", data={"amount": "0.10"}), "boss", outcome)


def sent(mail_server):
    return [(message["To"], message["Subject"]) for message in mail_server.messages]


def test_a_running_worker_tells_who_is_waited_for_reminds_and_calls(any_site, clock, mail_server, receiver):
    live = Live(any_site, PROCESS)
    mail_server.set_up(any_site)
    secret = receiver.set_up(any_site, "ERP").secret
    with worker_for(any_site, poll_seconds=0.01):
        request = live.start(title="노트북", data={"amount": "0.10"})
        # Until it is recorded as sent, a jump of the clock would end its lease, and it would go again.
        eventually(lambda: mail_server.messages and not delivery_counts(any_site, CONSOLE))
        clock.advance(days=1)
        eventually(lambda: len(mail_server.messages) == 2)
        live.decide(request, "boss", "ORDERED")
        [call] = eventually(lambda: receiver.calls)
    url = f"https://waypost.test/requests/{request.id}"
    assert sent(mail_server) == [("boss@example.org", f"{s}: 노트북") for s in ("Waiting for you", "Still waiting")]
    assert all(url in message.get_content() for message in mail_server.messages)
    data = Webhook(secret).verify(call.body, call.headers)["data"]
    assert (data["request"], data["url"], data["data"]) == (request.id, url, {"amount": "0.10"})
    assert delivery_counts(any_site, CONSOLE) == {}


def test_turning_waiting_mail_off_leaves_a_processs_own_emails_on(site, clock, mail_server):
    live = Live(site, PROCESS)
    mail_server.set_up(site)
    update_profile(site, live["boss"], Profile("", "boss@example.org", wants_waiting_mail=False))
    live.start(title="Desk")
    clock.advance(days=1)
    worker_for(site).run_once()
    assert sent(mail_server) == [("boss@example.org", "Still waiting: Desk")]
    assert delivery_counts(site, CONSOLE) == {}


def test_nothing_to_send_takes_no_statement(site):
    with statements(site) as seen, site.database.write_connection() as connection:
        enqueue(connection, 1, "Desk", [], SiteSettings())
    assert seen == []


def test_what_was_written_before_setting_up_waits_for_an_admins_word(any_site, mail_server, receiver):
    live = Live(any_site, PROCESS)
    decided(live, "MAILED"), decided(live, "ORDERED")
    assert retry_deliveries(any_site, CONSOLE, "held") == 0
    mail_server.set_up(any_site)
    worker_for(any_site).run_once()
    assert (sent(mail_server), delivery_counts(any_site, CONSOLE)) == ([], {"held": 2})
    assert retry_deliveries(any_site, CONSOLE, "held") == 1
    worker_for(any_site).run_once()
    assert sent(mail_server) == [("requester@example.org", "Approved: 노트북")]
    assert discard_deliveries(any_site, CONSOLE, "held", 10**30) == 0
    assert discard_deliveries(any_site, CONSOLE, "held") == 1


def test_turning_mail_off_holds_what_was_on_its_way(site, mail_server):
    mail_server.set_up(site)
    Live(site, PROCESS).start(title="Desk")
    turn_off_mail(site, CONSOLE)
    worker_for(site).run_once()
    assert delivery_counts(site, CONSOLE) == {"held": 1}


def test_a_retry_waits_as_long_as_the_receiver_asks(site, clock, receiver):
    receiver.set_up(site, "erp")
    receiver.statuses, receiver.headers = [429], {"Retry-After": "3600"}
    decided(Live(site, PROCESS), "ORDERED")
    for minutes, calls in ((0, 1), (59, 1), (1, 2)):
        clock.advance(minutes=minutes)
        worker_for(site).run_once()
        assert len(receiver.calls) == calls


def test_retries_back_off_then_fail_and_keep_one_id_throughout(any_site, clock, receiver):
    receiver.set_up(any_site, "erp")
    receiver.statuses += [503] * (len(BACKOFF) + 1)
    decided(Live(any_site, PROCESS), "ORDERED")
    for tries, wait in enumerate(BACKOFF, 1):
        worker_for(any_site).run_once()
        clock.now += wait / 2
        worker_for(any_site).run_once()
        assert len(receiver.calls) == tries
        clock.now += wait / 2
    worker_for(any_site).run_once()
    [failed] = list_deliveries(any_site, CONSOLE, "failed").items
    assert (failed.attempts, failed.last_error) == (13, "127.0.0.1 answered with the status 503.")
    assert retry_deliveries(any_site, CONSOLE, "failed", failed.id) == 1
    worker_for(any_site).run_once()
    assert (len(receiver.calls), delivery_counts(any_site, CONSOLE)) == (14, {})
    assert len({(call.headers["webhook-id"], call.body) for call in receiver.calls}) == 1


def test_mail_for_someone_without_an_address_fails_visibly_and_can_be_retried(site, mail_server):
    live = Live(site, PROCESS)
    mail_server.set_up(site)
    update_user(site, CONSOLE, "requester", Details(manager="boss"))
    decided(live, "MAILED")
    worker_for(site).run_once()
    assert [d.last_error for d in list_deliveries(site, CONSOLE, "failed").items] == ["requester has no email address."]
    update_user(site, CONSOLE, "requester", Details(email="found@example.org"))
    retry_deliveries(site, CONSOLE, "failed")
    worker_for(site).run_once()
    assert sent(mail_server)[-1] == ("found@example.org", "Approved: 노트북")


def test_a_dead_workers_message_is_taken_over_and_its_late_word_ignored(any_site, clock, receiver):
    receiver.set_up(any_site, "erp")
    decided(Live(any_site, PROCESS), "ORDERED")
    with any_site.database.write_connection() as connection:
        abandoned = leases.claim(connection, webhook_lane("erp"), clock.now)
    worker_for(any_site).run_once()
    assert receiver.calls == []
    clock.now += leases.LEASE
    worker_for(any_site).run_once()
    with any_site.database.write_connection() as connection:
        leases.settle(connection, abandoned, "pending", clock.now)
    assert [call.headers["webhook-id"] for call in receiver.calls] == [f"msg_{abandoned.message_id}"]
    assert delivery_counts(any_site, CONSOLE) == {}


def test_a_message_that_is_slow_to_send_stays_with_its_living_worker(any_site, clock, receiver):
    receiver.set_up(any_site, "erp", "/slow")
    decided(Live(any_site, PROCESS), "ORDERED")
    with worker_for(any_site, poll_seconds=0.01) as sending:
        eventually(lambda: receiver.calls)
        for _ in range(3):
            clock.now += leases.LEASE / 2
            sending._beat()
        with any_site.database.write_connection() as connection:
            assert leases.claim(connection, webhook_lane("erp"), clock.now) is None
        receiver.release.set()
        eventually(lambda: not delivery_counts(any_site, CONSOLE))
    assert len(receiver.calls) == 1


def test_a_replaced_secret_signs_for_one_more_day(site, clock, receiver):
    live, old = Live(site, PROCESS), receiver.set_up(site, "erp").secret
    renew_secret(site, CONSOLE, "erp")
    for _ in range(2):
        decided(live, "ORDERED")
        worker_for(site).run_once()
        clock.now += SECRETS_OVERLAP
    during, after = receiver.calls
    new = site.settings().endpoint("erp").secret
    for secret, call in ((old, during), (new, during), (new, after)):
        assert Webhook(secret).verify(call.body, call.headers)["type"] == "request.activity"
    with pytest.raises(WebhookVerificationError):
        Webhook(old).verify(after.body, after.headers)


def test_a_receiver_that_is_gone_gets_no_more_calls_until_its_address_is_saved(site, receiver):
    live, endpoint = Live(site, PROCESS), receiver.set_up(site, "erp")
    receiver.statuses.append(410)
    decided(live, "ORDERED"), decided(live, "ORDERED")
    worker_for(site).run_once()
    decided(live, "ORDERED")
    assert retry_deliveries(site, CONSOLE, "held") == 0
    assert (len(receiver.calls), delivery_counts(site, CONSOLE)) == (1, {"failed": 1, "held": 2})
    move_endpoint(site, CONSOLE, "erp", endpoint.address)
    assert retry_deliveries(site, CONSOLE, "held") == 2
    worker_for(site).run_once()
    assert len(receiver.calls) == 3


def test_three_workers_send_each_message_once(any_site, receiver):
    live = Live(any_site, PROCESS)
    receiver.set_up(any_site, "erp")
    ids = [decided(live, "ORDERED").id for _ in range(30)]
    with ExitStack() as workers:
        for _ in range(3):
            workers.enter_context(worker_for(any_site, poll_seconds=0.01))
        eventually(lambda: not delivery_counts(any_site, CONSOLE))
    assert sorted(json.loads(call.body)["data"]["request"] for call in receiver.calls) == ids


def test_all_workers_and_a_test_mail_together_open_three_connections(any_site, mail_server):
    live, admin = Live(any_site, PROCESS), person(any_site, "root", admin=True)
    mail_server.set_up(any_site)
    mail_server.pause, mail_server.holds_until_connections = 0.1, 3
    for _ in range(18):
        decided(live, "MAILED")
    with ExitStack() as workers:
        for _ in range(3):
            workers.enter_context(worker_for(any_site, poll_seconds=0.01))
        eventually(lambda: mail_server.most_connections >= 3)
        send_test_mail(any_site, admin)
        eventually(lambda: not delivery_counts(any_site, CONSOLE))
    assert (len(mail_server.messages), mail_server.most_connections) == (19, 3)


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_waits_out_a_wrong_password_and_then_goes_encrypted(site, clock, authority, security):
    authority.trust()
    with running_mail_server(security, authority.server_context(), ("waypost", "right")) as server:
        server.set_up(site)
        set_up_mail(site, CONSOLE, server.smtp.model_copy(update={"password": "wrong"}))
        Live(site, PROCESS).start(title="Desk")
        worker_for(site).run_once()
        [waiting] = list_deliveries(site, CONSOLE, "pending").items
        assert "user name or password" in waiting.last_error
        server.set_up(site)
        clock.now += BACKOFF[0]
        worker_for(site).run_once()
    assert sent(server) == [("boss@example.org", "Waiting for you: Desk")]


def test_mail_that_met_a_daily_quota_goes_out_the_next_day(site, clock, mail_server):
    mail_server.set_up(site)
    Live(site, PROCESS).start(title="Desk")
    mail_server.text_refusals.append("550 5.4.5 Daily user sending limit exceeded.")
    worker_for(site).run_once()
    assert delivery_counts(site, CONSOLE) == {"pending": 1}
    clock.advance(hours=23)
    worker_for(site).run_once()
    assert sent(mail_server) == [("boss@example.org", "Waiting for you: Desk")]


def test_what_was_queued_goes_out_after_its_request_moves_to_another_version(any_site, clock, mail_server, receiver):
    live = Live(
        any_site, PROCESS.replace("MAILED: {next: DONE, then: TELL}", "NOTED: {next: REVIEW, then: [TELL, ERP]}")
    )
    mail_server.set_up(any_site), receiver.set_up(any_site, "erp")
    decided(live, "NOTED")
    live.start(title="Desk")
    live.publish("states: {REVIEW: {kind: start, by: admins, outcomes: {DONE: {next: END}}}, END: {kind: complete}}")
    migrate_requests(any_site, CONSOLE, "P", 1, 2, keep_votes=True)
    worker_for(any_site).run_once()
    [call] = receiver.calls
    assert json.loads(call.body)["data"]["outcome"] == "NOTED"
    assert sorted(sent(mail_server)) == [
        ("admin@example.org", "Waiting for you: 2 requests"),
        ("requester@example.org", "Approved: 노트북"),
    ]
    [waiting] = [mail.get_content() for mail in mail_server.messages if mail["To"] == "admin@example.org"]
    assert "Desk" in waiting and "노트북" in waiting


def test_a_slow_receiver_holds_up_nothing_else(site, clock, mail_server, receiver):
    live = Live(site, PROCESS)
    receiver.set_up(site, "erp", "/slow"), receiver.set_up(site, "chat", "/quick")
    for _ in range(2 * worker.SENDERS_PER_LANE):
        decided(live, "ORDERED")
    with worker_for(site, poll_seconds=0.01):
        eventually(lambda: len(receiver.calls) == worker.SENDERS_PER_LANE)
        mail_server.set_up(site)
        live.start(title="Desk")
        clock.advance(days=1)
        decided(live, "POSTED")
        eventually(lambda: ("boss@example.org", "Still waiting: Desk") in sent(mail_server))
        eventually(lambda: any(call.path == "/quick" for call in receiver.calls))
        assert len(receiver.calls) == worker.SENDERS_PER_LANE + 1
        receiver.release.set()


def test_a_worker_outlives_a_failure(site, monkeypatch, caplog):
    monkeypatch.setattr(worker, "PAUSE_AFTER_ERROR_SECONDS", 0)
    calls = []

    def fire_timers(limit):
        calls.append(limit)
        raise OSError("The database is away")

    with timerless_worker(site, fire_timers):
        eventually(lambda: len(calls) > 1)
    assert "The database is away" in caplog.text


def test_a_worker_is_alive_until_it_stops_or_falls_silent(any_site, clock):
    assert not worker_is_alive(any_site)
    with worker_for(any_site):
        assert worker_is_alive(any_site)
    assert not worker_is_alive(any_site)
    worker_for(any_site)._beat()
    clock.now += worker.PRESUMED_DEAD_AFTER
    assert not worker_is_alive(any_site)


def test_sent_messages_are_forgotten_and_held_ones_are_not(site, clock, receiver):
    live = Live(site, PROCESS)
    receiver.set_up(site, "erp")
    decided(live, "ORDERED"), decided(live, "POSTED")
    worker_for(site).run_once()
    assert list_deliveries(site, CONSOLE, "sent").total == 1
    clock.advance(days=31)
    worker_for(site).run_once()
    assert (list_deliveries(site, CONSOLE, "sent").total, delivery_counts(site, CONSOLE)) == (0, {"held": 1})


@pytest.mark.parametrize("action", [list_deliveries, retry_deliveries, discard_deliveries])
def test_only_site_admins_handle_deliveries(site, action):
    with pytest.raises(Forbidden):
        action(site, Live(site, PROCESS)["boss"], "held")
