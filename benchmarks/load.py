"""A real server under load on loopback: many clients at once, and many timers due at once."""

import json
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection
from statistics import median, quantiles
from time import perf_counter, sleep
from unittest.mock import patch
from urllib.parse import urlsplit
from uuid import uuid4

from benchmarks.hiring import STEPS, fresh, grow, seed
from benchmarks.processes import document_of
from benchmarks.sites import cpu_seconds, megabytes, serving
from benchmarks.timing import print_table, shown
from engine.operations.access import CONSOLE
from engine.operations.people.tokens import create_token
from engine.store.requests.loading import is_any_due
from tests.live import Live

CLIENTS, STORED = 32, 10_000
EXPIRING = {
    "OPEN": {"kind": "start", "outcomes": {"EXPIRED": {"after": "1h", "next": "CLOSED"}}},
    "CLOSED": {"kind": "complete"},
}


class Client:
    """It starts a request and takes it to its end. Before each decision it reads the inbox and the request."""

    def __init__(self, address, tokens):
        self._connection, self._tokens = HTTPConnection(urlsplit(address).netloc, timeout=60), tokens
        self.times, self.decision_times = [], []

    def call(self, name, path, body=None):
        headers = {"Authorization": f"Bearer {self._tokens[name]}"}
        if body:
            headers |= {"Content-Type": "application/json", "Idempotency-Key": uuid4().hex}
        began = perf_counter()
        self._connection.request(
            "POST" if body else "GET", f"/api/v1{path}", body and json.dumps(body).encode(), headers
        )
        answer = self._connection.getresponse()
        content = answer.read()
        self.times.append(perf_counter() - began)
        assert answer.status < 300, f"{path} failed with {answer.status}: {content}"
        return json.loads(content)

    def download(self, name, path, goes_on):
        with closing(self._connection):
            self._connection.request("GET", f"/api/v1{path}", headers={"Authorization": f"Bearer {self._tokens[name]}"})
            with self._connection.getresponse() as answer:
                assert answer.status == 200, answer.read()
                while goes_on() and answer.read(65_536):
                    pass

    def work(self, goes_on):
        with closing(self._connection):
            while goes_on():
                path = f"/requests/{self.call('requester', '/requests', {'process': 'P'})['id']}"
                for name in map(str.lower, STEPS):
                    self.call(name, "/inbox")
                    revision = self.call(name, path)["revision"]
                    last = self.call(name, f"{path}/decisions", {"revision": revision, "outcome": "PASSED"})
                    self.decision_times.append(self.times[-1])
                assert last["status"] == "complete"


def under_load(live, clients, goes_on):
    """The first error ends the benchmark."""
    names = ("requester", *map(str.lower, STEPS))
    tokens = {name: create_token(live.site, CONSOLE, "Load", owner=name) for name in names}
    with serving(live.site) as (server, address), ThreadPoolExecutor(clients) as pool:
        began, crowd = perf_counter(), [Client(address, tokens) for _ in range(clients)]
        working = [pool.submit(client.work, lambda: goes_on(perf_counter() - began)) for client in crowd]
        peak, cpu = megabytes(server), cpu_seconds(server)
        while wait(working, 0.5).not_done:
            peak = max(peak, megabytes(server))
        seconds, cpu = perf_counter() - began, cpu_seconds(server) - cpu
    for each in working:
        each.result()
    times = [time for client in crowd for time in client.times]
    decisions = [time for client in crowd for time in client.decision_times]
    return seconds, [
        ["Calls, none of which failed", f"{len(times):,}"],
        ["Calls a second", f"{len(times) / seconds:,.0f}"],
        ["Decisions a second", f"{len(decisions) / seconds:,.0f}"],
        *([f"{name}, median", shown(median(each))] for name, each in (("A call", times), ("A decision", decisions))),
        ["A call, 99th percentile", shown(quantiles(times, n=100, method="inclusive")[-1])],
        ["The slowest decision", shown(max(decisions))],
        ["The server's CPU for a call", shown(cpu / len(times))],
        ["The server's peak memory", f"{peak:.0f} MB"],
    ]


def many_clients(seconds, database):
    with fresh(database) as live:
        seed(live)
        grow(live, STORED)
        _, rows = under_load(live, CLIENTS, lambda passed: passed < seconds)
    print_table(f"{CLIENTS} clients for {seconds} s", ["", ""], rows)


def many_timers(timers, database):
    with fresh(database) as live:
        site = live.site
        live.start()
        with patch.object(site, "now", return_value=site.now() - timedelta(days=1)):
            Live(site, document_of("EXPIRING", states=EXPIRING), "EXPIRING").start()
        grow(live, timers + 1)

        def some_are_due(_passed):
            sleep(0.1)
            with site.database.read_connection() as connection:
                return is_any_due(connection, site.now())

        seconds, rows = under_load(live, 1, some_are_due)
    cleared = [["All fired after", shown(seconds)], ["Timers a second", f"{timers / seconds:,.0f}"]]
    print_table(f"{timers:,} timers due at once, while one client works", ["", ""], cleared + rows)


def run(seconds=10, timers=10_000, database=None):
    many_clients(seconds, database)
    many_timers(timers, database)
