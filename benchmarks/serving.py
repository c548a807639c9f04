"""`waypost serve` beside release 0.1.0's, with the same clients in turns, and a decision while exports run."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from statistics import median, quantiles
from time import perf_counter, sleep

import psutil

from benchmarks.load import Client
from benchmarks.released import ROOT, checkout
from benchmarks.sites import cpu_seconds
from benchmarks.timing import print_table, shown

CLIENTS, EXPORTS, TURNS = 16, 8, 3

# It runs in either checkout, and serves until its input closes.
_SERVING = """
import json, sys, tempfile
from pathlib import Path
from benchmarks.hiring import STEPS, grow, hiring, seed
from benchmarks.sites import serving, site_in
from engine.operations.access import CONSOLE
from engine.operations.people.tokens import create_token
from tests.live import Live

with tempfile.TemporaryDirectory() as folder:
    live = Live(site_in(Path(folder), sys.argv[2] or None), hiring())
    seed(live)
    grow(live, int(sys.argv[1]))
    names = ("requester", *map(str.lower, STEPS))
    tokens = {name: create_token(live.site, CONSOLE, "Load", owner=name) for name in names}
    live.site.database.engine.dispose()
    with serving(live.site) as (server, address):
        print(json.dumps([server.pid, address, tokens]), flush=True)
        sys.stdin.read()
"""


class Served:
    def __init__(self, pid, address, tokens):
        self.process, self.address, self.tokens = psutil.Process(pid), address, tokens
        self.times, self.seconds, self.cpu = [], 0, 0

    def crowd(self, clients, seconds):
        began, crowd = perf_counter(), [Client(self.address, self.tokens) for _ in range(clients)]
        with ThreadPoolExecutor(clients) as pool:
            list(pool.map(lambda client: client.work(lambda: perf_counter() - began < seconds), crowd))
        return crowd

    def take_turn(self, seconds):
        began, cpu = perf_counter(), cpu_seconds(self.process)
        self.times += [time for client in self.crowd(CLIENTS, seconds) for time in client.times]
        self.seconds, self.cpu = self.seconds + perf_counter() - began, self.cpu + cpu_seconds(self.process) - cpu

    def idle_megabytes(self):
        """Of the largest process, and of all together with shared pages counted once."""
        sizes = [each.memory_full_info() for each in (self.process, *self.process.children(recursive=True))]
        return max(size.rss for size in sizes) / 1e6, sum(getattr(size, "pss", size.rss) for size in sizes) / 1e6


@contextmanager
def served(folder, stored, database):
    with ExitStack() as stack:
        url = database.url(stack.enter_context(database.database())) if database else ""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", _SERVING, str(stored), url]
        environment = {**os.environ, "PYTHONPATH": str(folder)}
        script = stack.enter_context(subprocess.Popen(command, cwd=folder, env=environment, **pipes))
        yield Served(*json.loads(script.stdout.readline()))


def beside_the_release(then, now, seconds):
    for server in (then, now):
        server.crowd(CLIENTS, 1)
    for server in (then, now) * TURNS:
        server.take_turn(seconds)
    figures = {
        "Calls a second": (lambda server: len(server.times) / server.seconds, "{:,.0f}".format),
        "The server's CPU for a call": (lambda server: server.cpu / len(server.times), shown),
        "A call, median": (lambda server: median(server.times), shown),
        "A call, 99th percentile": (lambda server: quantiles(server.times, n=100)[-1], shown),
        "Idle, the largest process": (lambda server: server.idle_megabytes()[0], "{:.0f} MB".format),
        "Idle, all processes": (lambda server: server.idle_megabytes()[1], "{:.0f} MB".format),
    }
    rows = [[name, show(of(then)), show(of(now)), f"{of(now) / of(then):.2f}"] for name, (of, show) in figures.items()]
    print_table(f"{CLIENTS} clients of the API", ["", "0.1.0", "Now", "Ratio"], rows)


def during_exports(server, seconds):
    def decisions():
        times = server.crowd(1, seconds)[0].decision_times
        return median(times), quantiles(times, n=20)[-1]

    def export():
        client = Client(server.address, server.tokens)
        while is_exporting:
            client.download("requester", "/processes/P/data?file=visits.csv", lambda: is_exporting)

    idle, is_exporting = decisions(), True
    with ThreadPoolExecutor(EXPORTS) as pool:
        exports = [pool.submit(export) for _ in range(EXPORTS)]
        try:
            sleep(1)
            busy = decisions()
        finally:
            is_exporting = False
    for each in exports:
        each.result()
    names = ("Median", "95th percentile")
    rows = [[name, shown(a), shown(b), f"{b / a:.2f}"] for name, a, b in zip(names, idle, busy, strict=True)]
    print_table(f"A decision during {EXPORTS} exports", ["", "Idle", "Meanwhile", "Ratio"], rows)


def run(seconds=3, stored=10_000, database=None):
    with checkout() as (folder, _), served(folder, stored, database) as then, served(ROOT, stored, database) as now:
        beside_the_release(then, now, seconds)
        during_exports(now, seconds)
