"""A burst of timers that moves requests to a large group, on a real server with a real mail server."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta
from statistics import median, quantiles
from time import perf_counter, sleep
from unittest.mock import patch

from sqlalchemy import func, select, update

from benchmarks.hiring import fresh, grow
from benchmarks.load import Client
from benchmarks.processes import document_of
from benchmarks.sites import serving
from benchmarks.timing import print_table, shown
from engine.delivery.worker import POLL_SECONDS
from engine.operations.access import CONSOLE
from engine.operations.people.tokens import create_token
from engine.store.deliveries.outbox import enqueue_links
from engine.store.requests.loading import is_any_due
from engine.store.tables.delivery import OutboxRow
from engine.store.tables.requests import RequestRow
from tests.live import Live
from tests.servers import eventually, running_mail_server

ESCALATING = {
    "OPEN": {"kind": "start", "by": "requester", "outcomes": {"LATE": {"after": "1h", "next": "BOARD"}}},
    "BOARD": {"by": "group:CROWD", "outcomes": {"DONE": {"next": "CLOSED"}}},
    "CLOSED": {"kind": "complete"},
}
PAUSE_SECONDS, IDLE_DECISIONS, MAILS_WATCHED = 0.05, 60, 300


def overdue_requests(live, timers, members):
    """The worker is kept from them until `wake_at` is set. Gives when that is."""
    site, crowd = live.site, frozenset(f"member{number}" for number in range(members))
    live.start()
    escalating = Live(site, document_of("LATE", states=ESCALATING, groups=["CROWD"]), "LATE")
    with patch.object(site, "now", return_value=site.now() - timedelta(days=1)):
        first = escalating.start()
    escalating.set_people(replace(first.people, active=first.people.active | crowd, groups={"CROWD": crowd}))
    with site.database.write_connection() as connection:
        connection.execute(update(RequestRow).values(wake_at=None))
    grow(live, timers + 1)
    return first.request.wake_at


def decision_times(client, goes_on):
    """Someone in another process starts a request and decides it, over and over."""
    times = []
    while goes_on(len(times)):
        path = f"/requests/{client.call('requester', '/requests', {'process': 'P'})['id']}/decisions"
        sleep(PAUSE_SECONDS)
        client.call("received", path, {"revision": 1, "outcome": "PASSED"})
        times.append(client.times[-1])
    return times


def run(timers=2_000, members=5_000, database=None):
    with fresh(database) as live, running_mail_server() as mail:
        site, wake_at = live.site, overdue_requests(live, timers, members)
        mail.set_up(site)
        tokens = {name: create_token(site, CONSOLE, "Load", owner=name) for name in ("requester", "received")}

        def some_are_due(_done):
            with site.database.read_connection() as connection:
                return is_any_due(connection, site.now())

        def crowds_mails():
            return [to for (to,) in mail.recipients if to.startswith("member")]

        with serving(site) as (_, address):
            client = Client(address, tokens)
            times = {"Idle": decision_times(client, lambda done: done < IDLE_DECISIONS)[IDLE_DECISIONS // 4 :]}
            with site.database.write_connection() as connection:
                connection.execute(update(RequestRow).filter_by(state="OPEN").values(wake_at=wake_at))
            began = perf_counter()
            times["While the timers fire"] = decision_times(client, some_are_due)
            fired = perf_counter() - began
            sleep(2 * POLL_SECONDS)  # The lull that ends the burst.
            times["While mail is queued and sent"] = decision_times(
                client, lambda _: len(crowds_mails()) < MAILS_WATCHED
            )
            with site.database.write_connection() as connection:
                enqueue_links(connection, "reset", ["outsider"], site.now())
            asked = len(mail.recipients)
            eventually(lambda: ["outsider@example.org"] in mail.recipients)
        with site.database.read_connection() as connection:
            rows = connection.scalar(select(func.count()).where(OutboxRow.recipient.startswith("member")))
    idle = median(times["Idle"])
    table = [
        [name, len(each), shown(median(each)), f"{median(each) / idle:.1f}", shown(quantiles(each, n=10)[-1])]
        for name, each in times.items()
    ]
    title = f"Another user's decision by the API, beside {timers:,} timers for a group of {members:,}"
    print_table(title, ["", "Decisions", "Median", "To idle", "90th percentile"], table)
    facts = [
        ["Timers a second", f"{timers / fired:,.0f}"],
        ["Outbox rows for the group, so far", f"{rows:,}"],
        ["Most mails to one member", max(Counter(crowds_mails()).values())],
        ["Mails between asking for a reset and its own", mail.recipients.index(["outsider@example.org"]) - asked],
        ["Connections made, and mails sent", f"{mail.goodbyes}, {len(mail.recipients)}"],
    ]
    print_table("The burst", ["", ""], facts)
