"""Insights and exports over many requests, from a real server whose memory is watched."""

import time
from concurrent.futures import ThreadPoolExecutor, wait

from benchmarks.hiring import fresh, grow
from benchmarks.sites import Browser, cpu_seconds, serving
from benchmarks.timing import median_seconds, print_table, shown
from engine.examples import examples
from engine.operations.data_out.exporting import FILE_NAMES
from engine.scenarios.playing.simulate import simulate
from engine.store.requests.stored import before_start
from engine.store.requests.writing import save
from tests.live import Live

KEY = "CHANGE_REQUEST"
SEEDS = 5_000


def fill(site, size):
    """Simulated lives, with their loops and their many paths, are stored as real ones and then copied."""
    live = Live(site, next(each for each in examples() if KEY in each.processes), KEY)
    lives, seed = [], 0
    while len(lives) < min(SEEDS, size):
        seed += 1
        lives += simulate(live.process, seed=seed).lives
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


def page_cost(server, browser, path):
    """Seconds on the clock, and of the server's CPU."""

    def call():
        assert "Slowest step" in (text := browser.get(path).text)
        assert "Simulated" not in text

    call()
    before = cpu_seconds(server)
    return median_seconds(call, 5), (cpu_seconds(server) - before) / 6


def export_cost(server, browser, path):
    """Seconds to the first byte and to the last, the size, and the most memory that the server held meanwhile."""
    began, first, size, peak = time.perf_counter(), None, 0, 0
    with ThreadPoolExecutor(1) as pool:

        def read():
            nonlocal first, size
            with browser.get(path, stream=True) as answer:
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
            page, admin = f"/processes/{KEY}/insights", Browser(site, address, "admin")
            times = {
                "An admin": page_cost(server, admin, page),
                "An admin, by version and period": page_cost(server, admin, f"{page}?version=1&first=2024-01-15"),
                "An approver": page_cost(server, Browser(site, address, approver), page),
            }
        rows = [
            [name, shown(clock), shown(cpu), f"{cpu / times['An admin'][1]:.1f}"]
            for name, (clock, cpu) in times.items()
        ]
        print_table(f"The Insights page over {size:,} requests", ["", "Clock", "CPU", "Ratio"], rows)
        rows = []
        for file in FILE_NAMES:
            with serving(site) as (server, address):
                admin = Browser(site, address, "admin")
                idle, before = server.memory_info().rss, cpu_seconds(server)
                first, last, length, peak = export_cost(server, admin, f"/processes/{KEY}/insights/data/{file}")
                seconds = (first, last, cpu_seconds(server) - before)
            rows.append([file, *map(shown, seconds), f"{length / 1e6:.0f} MB", f"{(peak - idle) / 1e6:.0f} MB"])
        print_table(f"Exporting {size:,} requests", ["", "First byte", "Last byte", "CPU", "Size", "Above idle"], rows)
