"""Designing a process, by its size: pages from a real server as a browser asks for them, and the commands."""

import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median
from time import perf_counter, sleep

from benchmarks.processes import long_process, tangled_process
from benchmarks.sites import PASSWORD, WAYPOST, Browser, empty_site, environment_of, megabytes, serving
from benchmarks.timing import median_seconds, print_table, seconds_of, shown
from engine import write_document
from engine.operations.access import CONSOLE
from engine.operations.designs.transfer import import_document
from engine.operations.people.accounts import add_user
from tests.studio.forms import HTMX, Panel, values_of

SIZES = (10, 50, 200, 1000)
TABS = ("design", "table", "form", "people", "tests", "try", "versions", "publish")
RUN = {"HX-Request": "true", "HX-Target": "run"}
REPEATS, ENOUGH_SECONDS = 5, 10


def designer(site, address, name, document):
    import_document(site, add_user(site, CONSOLE, name, PASSWORD, designer=True), document)
    return Browser(site, address, name)


def renaming(browser, key, do="save"):
    """A call that gives a state a label that it never had, so that no cache knows the result."""
    form = Panel(browser, key, "STEP_2").html
    values = [*values_of(form).items(multi=True), ("do", do)]
    sent = [(name, f"Step {perf_counter():.6f}" if name == "label" else value) for name, value in values]
    return partial(browser.post, form["hx-post"], sent, HTMX)


def drawn(browser, key):
    """On a slow machine a large layout may be given up, and its time is then the limit."""
    answer = browser.get(f"/processes/{key}/diagram").text
    assert "<svg" in answer or "seconds to lay out" in answer


def checked(browser, key):
    while browser.get(f"/processes/{key}/status").status_code != 200:
        sleep(0.02)


def edit_times(browser, key):
    times = defaultdict(list)
    while len(taken := times["A save with its diagram"]) < REPEATS and sum(taken) < ENOUGH_SECONDS:
        save, diagram = seconds_of(renaming(browser, key)), seconds_of(partial(drawn, browser, key))
        taken.append(save + diagram)
        times["The save alone"].append(save)
        times["Findings as you type"].append(seconds_of(renaming(browser, key, "try")))
    times["Checks and tests after a save"].append(seconds_of(partial(checked, browser, key)))
    return {name: median(each) for name, each in times.items()}


def page_times(browser, key):
    process = f"/processes/{key}"
    browser.post(f"{process}/try/act", {"title": "A dry run"}, RUN)
    calls = {
        "A selection": partial(browser.get, f"{process}/design?at=STEP_3.PASSED", HTMX),
        "A dry-run step": partial(browser.post, f"{process}/try/act", {"outcome": "PASSED"}, RUN),
        **{f"Page: {tab}": partial(browser.get, f"{process}/{tab}") for tab in TABS},
    }
    return {name: median_seconds(call, REPEATS) for name, call in calls.items()}


def command_times(site, size):
    """From the start of the program to its end. Each import brings a process that is new to the site."""
    folder = site.home.folder

    def waypost(*arguments):
        call = partial(subprocess.run, [WAYPOST, *arguments], cwd=folder, env=environment_of(site), check=True)
        return seconds_of(partial(call, capture_output=True))

    times = defaultdict(list)
    for key in (f"FILE_{size}_{number}" for number in range(2)):
        (folder / "in.yaml").write_bytes(write_document(long_process(size, key=key), "yaml"))
        for name in ("test", "check", "import"):
            times[f"waypost {name}"].append(waypost(name, "in.yaml"))
        times["waypost export"].append(waypost("export", key))
        times["waypost convert, to JSON"].append(waypost("convert", "in.yaml", "out.json"))
    times["waypost convert, to SVG"].append(waypost("convert", "in.yaml", "out.svg"))
    return {name: min(each) for name, each in times.items()}


def print_hold_up(site, address):
    small = designer(site, address, "quick", long_process(10, key="QUICK"))
    large = designer(site, address, "slow", tangled_process(600, 3))

    def save():
        return seconds_of(renaming(small, "QUICK")) + seconds_of(partial(drawn, small, "QUICK"))

    alone, meanwhile = [save() for _ in range(REPEATS)], []
    with ThreadPoolExecutor(1) as pool:
        layout = pool.submit(seconds_of, partial(drawn, large, "TANGLED"))
        while not layout.done():
            meanwhile.append(save())
    rows = [
        [name, len(each), shown(median(each)), shown(max(each))]
        for name, each in (("Alone", alone), (f"During another's layout of {shown(layout.result())}", meanwhile))
    ]
    print_table("A save with its diagram, at 10 states", ["", "Saves", "Median", "Slowest"], rows)


def run(sizes=SIZES, database=None):
    with empty_site(database) as site:
        columns = {}
        with serving(site) as (server, address):
            Browser(site, address, add_user(site, CONSOLE, "first", PASSWORD).name)
            memory = [["Idle, after a sign-in", f"{megabytes(server):.0f} MB"]]
            for size in sizes:
                key = f"LONG_{size}"
                browser = designer(site, address, key.lower(), long_process(size, key=key))
                columns[size] = edit_times(browser, key) | page_times(browser, key)
                memory.append([f"After work on {size:,} states", f"{megabytes(server):.0f} MB"])
            print_hold_up(site, address)
        print_table("The server's memory, with its children", ["", "Resident"], memory)
        for size in sizes:
            columns[size] |= command_times(site, size)
    rows = [[name, *(shown(column[name]) for column in columns.values())] for name in columns[sizes[0]]]
    print_table("The studio, by the number of states", ["", *(f"{size:,}" for size in sizes)], rows)
