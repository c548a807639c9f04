"""From a save to its findings, through a real server: against release 0.1.0, and beside others' slow searches."""

from functools import partial
from statistics import median
from time import sleep

from benchmarks.processes import document_of, long_process
from benchmarks.released import released_save
from benchmarks.shapes import skippable
from benchmarks.sites import empty_site, megabytes, serving
from benchmarks.studio import checked, designer, renaming
from benchmarks.timing import print_table, seconds_of, shown

SIZES = (10, 50, 200)
REPEATS = 9
SLOW_SEARCHES = 4


def save(browser, key):
    return seconds_of(renaming(browser, key)) + seconds_of(partial(checked, browser, key))


def print_against_the_release(browsers):
    """The two take turns, so that a busy moment slows both. The first round warms up."""
    rows = []
    with released_save("checked") as released:
        for size, browser in browsers.items():
            rounds = [(released(size)[0], save(browser, f"LONG_{size}")) for _ in range(1 + REPEATS)]
            before, now = map(median, zip(*rounds[1:], strict=True))
            rows.append([size, shown(before), shown(now), f"{now / before:.2f}"])
    print_table("A save with its findings. At 50 states the goal is 0.20", ["States", "0.1.0", "Now", "Ratio"], rows)


def print_hold_up(site, server, address, browser):
    def row(name):
        calls = partial(save, browser, "LONG_50"), partial(seconds_of, partial(browser.get, "/health"))
        return [name, *(shown(median(call() for _ in range(REPEATS))) for call in calls), f"{megabytes(server):.0f} MB"]

    rows, keys = [row("Alone")], [f"SLOW_{number}" for number in range(SLOW_SEARCHES)]
    owners = {key: designer(site, address, key.lower(), document_of(key, **skippable(200, "previous"))) for key in keys}
    for key, owner in owners.items():
        owner.get(f"/processes/{key}/status")
    while "waiting for others" not in "".join(
        each.get(f"/processes/{key}/status").text for key, each in owners.items()
    ):
        sleep(0.5)
    rows.append(row(f"Beside {SLOW_SEARCHES} slow searches"))
    assert all(owner.get(f"/processes/{key}/status").status_code == 202 for key, owner in owners.items())
    print_table("At 50 states", ["", "A save with its findings", "/health", "Memory, with children"], rows)


def run():
    with empty_site() as site, serving(site) as (server, address):
        browsers = {n: designer(site, address, f"long_{n}", long_process(n, key=f"LONG_{n}")) for n in SIZES}
        print_against_the_release(browsers)
        print_hold_up(site, server, address, browsers[50])
