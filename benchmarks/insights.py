"""Insights on a small and a large site, and exports beside release 0.1.0's, from real servers."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import product
from statistics import median

from benchmarks.hiring import fresh, grow
from benchmarks.released import checkout
from benchmarks.sites import Browser, cpu_seconds, megabytes, serving
from benchmarks.timing import print_table, shown
from engine.examples import examples
from engine.simulation.traffic import made_up_traffic
from engine.store.requests.stored import before_start
from engine.store.requests.writing import save
from tests.live import Live

KEY = "CHANGE_REQUEST"
SEEDS = 5_000
PAGE = f"/processes/{KEY}/insights"
PAGES = {
    "An admin": ("admin", ""),
    "By version and period": ("admin", "version=1&first=2024-01-15"),
    "By person, in working time": ("admin", "by=person&time=working"),
}
OF_VISITS = ("visits.csv", "visits.xlsx", "history.xes")

# It runs in the release's checkout, on a site that its own benchmark fills. Each line that it reads names a file,
# or is empty for an approver's page.
_RELEASED = """
import sys
from benchmarks.insights import KEY, fill, fresh
from benchmarks.sites import Browser, cpu_seconds, serving

with fresh(None, "NORMAL") as empty:
    approver = fill(empty.site, int(sys.argv[1]))
    with serving(empty.site) as (server, address):
        admin, approver = Browser(empty.site, address, "admin"), Browser(empty.site, address, approver)
        for file in sys.stdin:
            before = cpu_seconds(server)
            if file.strip():
                admin.get(f"/processes/{KEY}/insights/data/{file.strip()}")
            pages = [] if file.strip() else [approver.get(f"/processes/{KEY}/insights") for _ in range(5)]
            print((cpu_seconds(server) - before) / (len(pages) or 1), flush=True)
"""


def fill(site, size):
    """Simulated lives, with their loops and their many paths, are stored as real ones and then copied."""
    live = Live(site, next(each for each in examples() if KEY in each.processes), KEY)
    lives, seed = [], 0
    while len(lives) < min(SEEDS, size):
        seed += 1
        lives += made_up_traffic(live.process, seed=seed).lives
    people = lives[0][0].people
    live.set_people(people)
    with site.database.write_connection() as connection:
        for number, (situation, events) in enumerate(lives[:size], 1):
            save(
                connection,
                before_start(number, live.process_id, 1, live.process, people, events[0].at),
                situation,
                events,
            )
    grow(live, size)
    return min(people.groups[next(iter(people.groups))])


def page_seconds(server, browser, query):
    """Of the server's CPU, which is counted too coarsely for one call."""
    before, calls = cpu_seconds(server), 0
    while (spent := cpu_seconds(server) - before) < 0.4:
        assert "Slowest step" in (text := browser.get(f"{PAGE}?{query}").text)
        assert "Simulated" not in text
        calls += 1
    return spent / calls


def compare_pages(sites, approver, sizes):
    with ExitStack() as stack:
        served = [(site, *stack.enter_context(serving(site))) for site in sites]
        rows = []
        for name, (reader, query) in {**PAGES, "An approver, who sees most of them": (approver, "")}.items():
            browsers = [(server, Browser(site, address, reader)) for site, server, address in served]
            # The sites take turns, and the first round warms up.
            rounds = [[page_seconds(*each, query) for each in browsers] for _ in range(4 if reader == "admin" else 2)]
            small, large = map(median, zip(*rounds[1:], strict=True))
            rows.append([name, shown(small), shown(large), f"{large / small:.1f}"])
    print_table(
        "The CPU of the Insights page, by the number of requests", ["", *map("{:,}".format, sizes), "Ratio"], rows
    )


def export_cost(server, browser, file):
    """Seconds of CPU, and the most megabytes that the server held meanwhile."""

    def read(query=""):
        with browser.get(f"{PAGE}/data/{file}{query}", stream=True) as answer:
            return sum(map(len, answer.iter_content(None)))

    read("?last=2000-01-01")  # It starts the process that exports.
    idle, before, peak = megabytes(server), cpu_seconds(server), 0
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(read)
        while wait([reading], 0.2).not_done:
            peak = max(peak, megabytes(server))
        assert reading.result()
    return cpu_seconds(server) - before, max(peak, megabytes(server)) - idle


def compare_with_the_release(site, approver, size):
    with checkout() as (folder, environment), serving(site) as (server, address):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(
            [sys.executable, "-c", _RELEASED, str(size)], cwd=folder, env=environment, **pipes
        ) as old:
            admin, rows = Browser(site, address, "admin"), []

            def then(file):
                print(file, file=old.stdin, flush=True)
                return float(old.stdout.readline())

            reader = Browser(site, address, approver)
            before, now = map(min, zip(*((then(""), page_seconds(server, reader, "")) for _ in range(3)), strict=True))
            rows.append(["An approver's Insights", shown(before), shown(now), f"{before / now:.1f}"])
            for file in (*OF_VISITS, "requests.csv"):
                before, now = map(
                    min, zip(*((then(file), export_cost(server, admin, file)[0]) for _ in range(2)), strict=True)
                )
                rows.append([file, shown(before), shown(now), f"{before / now:.1f}"])
    print_table(f"The CPU of reading {size:,} requests", ["", "0.1.0", "Now", "Times as fast"], rows)


def compare_memory(sites, sizes):
    rows = [[file] for file in OF_VISITS]
    for site, row in product(sites, rows):
        with serving(site) as (server, address):
            seconds, held = export_cost(server, Browser(site, address, "admin"), row[0])
        row += shown(seconds), f"{held:.0f} MB"
    header = ["", *(name for size in sizes for name in (f"{size:,}", "Above idle"))]
    print_table("The CPU and memory of an export, by the number of requests", header, rows)


def run(sizes=(10_000, 40_000), database=None):
    with ExitStack() as stack:
        sites = [stack.enter_context(fresh(database, "NORMAL")).site for _ in sizes]
        (approver,) = set(map(fill, sites, sizes))
        compare_pages(sites, approver, sizes)
        if not database:
            compare_with_the_release(sites[0], approver, sizes[0])
        compare_memory(sites, sizes)
