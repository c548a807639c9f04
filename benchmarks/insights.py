"""Insights and exports over many requests, from a real server whose memory is watched.

python -m benchmarks.insights [--postgresql] [REQUESTS]
"""

import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager

import psutil
import requests
from bs4 import BeautifulSoup

from benchmarks.requests import fresh, grow
from benchmarks.timing import median_seconds, print_table, shown
from engine.examples import examples
from engine.operations.data_out.exporting import FILE_NAMES
from engine.operations.people.accounts import existing_account, hash_password
from engine.scenarios.simulate import simulate
from engine.store.requests.stored import unborn
from engine.store.requests.writing import save
from tests.databases import running_postgresql
from tests.live import Live
from tests.studio.browsing import PASSWORD

KEY = "CHANGE_REQUEST"
SEEDS = 5_000
SERVER = """
import socket, sys, waitress
from studio.app import create_app
waitress.serve(create_app(), sockets=[socket.socket(fileno=int(sys.argv[1]))])
"""


def fill(site, size):
    """Simulated lives, with their loops and their many paths, are stored as real ones and then copied."""
    live = Live(site, next(each for each in examples() if KEY in each.processes), KEY)
    lives, seed = [], 0
    while len(lives) < min(SEEDS, size):
        seed += 1
        lives += simulate(live.process, seed=seed).lives
    people = lives[0][0].people
    live.set_people(people)
    with site.database.writing() as connection:
        for number, (situation, events) in enumerate(lives[:size], 1):
            save(connection, unborn(number, live.process_id, 1, live.process, people, events[0].at), situation, events)
    grow(live, size)
    return min(people.groups[next(iter(people.groups))])


@contextmanager
def serving(site):
    url = site.database.engine.url.render_as_string(hide_password=False)
    environment = {**os.environ, "WAYPOST_HOME": str(site.home.folder), "WAYPOST_DATABASE_URL": url}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-c", SERVER, str(listener.fileno())]
        with subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()]) as server:
            try:
                yield psutil.Process(server.pid), f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                server.terminate()


def signed_in(site, address, name):
    session = requests.Session()
    session.trust_env = False
    with site.database.write() as database:
        existing_account(database, name).password_hash = hash_password(PASSWORD)
    token = BeautifulSoup(session.get(f"{address}/sign-in").text, "html.parser").select_one("[name=csrf-token]")
    session.post(f"{address}/sign-in", {"name": name, "password": PASSWORD, "csrf_token": token["content"]})
    return session


def cpu_seconds(server):
    return sum(server.cpu_times()[:2])


def page_cost(server, session, url):
    """Seconds on the clock, and of the server's CPU."""

    def call():
        assert "Slowest step" in (text := session.get(url).text)
        assert "Simulated" not in text

    call()
    before = cpu_seconds(server)
    return median_seconds(call, 5), (cpu_seconds(server) - before) / 6


def export_cost(server, session, url):
    """Seconds to the first byte and to the last, the size, and the most memory that the server held meanwhile."""
    began, first, size, peak = time.perf_counter(), None, 0, 0
    with ThreadPoolExecutor(1) as pool:

        def read():
            nonlocal first, size
            with session.get(url, stream=True) as answer:
                answer.raise_for_status()
                for chunk in answer.iter_content(None):
                    first, size = first or time.perf_counter() - began, size + len(chunk)

        reading = pool.submit(read)
        while wait([reading], 0.05).not_done:
            peak = max(peak, server.memory_info().rss)
        reading.result()
    return first, time.perf_counter() - began, size, max(peak, server.memory_info().rss)


def run(size=10_000, database=None):
    with fresh(database, "NORMAL") as empty:
        site = empty.site
        approver = fill(site, size)
        with serving(site) as (server, address):
            page, admin = f"{address}/processes/{KEY}/insights", signed_in(site, address, "admin")
            times = {
                "An admin": page_cost(server, admin, page),
                "An admin, by version and period": page_cost(server, admin, f"{page}?version=1&first=2024-01-15"),
                "An approver": page_cost(server, signed_in(site, address, approver), page),
            }
        rows = [
            [name, shown(clock), shown(cpu), f"{cpu / times['An admin'][1]:.1f}"]
            for name, (clock, cpu) in times.items()
        ]
        print_table(f"The Insights page over {size:,} requests", ["", "Clock", "CPU", "Ratio"], rows)
        rows = []
        for file in FILE_NAMES:
            with serving(site) as (server, address):
                admin = signed_in(site, address, "admin")
                idle, before = server.memory_info().rss, cpu_seconds(server)
                first, last, length, peak = export_cost(
                    server, admin, f"{address}/processes/{KEY}/insights/data/{file}"
                )
                seconds = (first, last, cpu_seconds(server) - before)
            rows.append([file, *map(shown, seconds), f"{length / 1e6:.0f} MB", f"{(peak - idle) / 1e6:.0f} MB"])
        print_table(f"Exporting {size:,} requests", ["", "First byte", "Last byte", "CPU", "Size", "Above idle"], rows)


if __name__ == "__main__":
    given = [int(size) for size in sys.argv[1:] if size.isdigit()]
    with ExitStack() as servers:
        postgresql = servers.enter_context(running_postgresql()) if "--postgresql" in sys.argv else None
        run(*given or [100_000], database=postgresql)
