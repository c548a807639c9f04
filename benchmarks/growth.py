"""What a process ten times as large costs, in CPU time, with layout left aside. The target is at most 12 times."""

from itertools import count
from statistics import median

from benchmarks.peers.work import timed
from benchmarks.processes import long_process
from benchmarks.sites import empty_site
from benchmarks.timing import print_table, shown
from engine import read_document, write_document
from engine.definition.spec.places import Place
from engine.garbage_collection import collect_rarely
from engine.operations.access import CONSOLE
from engine.operations.designs.drafts import move_part
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import export_processes, import_document
from engine.operations.designs.versions import verdict_of
from engine.operations.site import Site

SIZES = (10, 100, 1_000)
REPEATS = 5


def one_life(site, key, size):
    """A new process is imported, changed, checked, and exported by a site that has nothing cached."""
    file, cold = write_document(long_process(size, key=key), "yaml"), Site(site.home, site.database)

    def process():
        return open_process(site, CONSOLE, key).design.process

    calls = {
        "Importing": lambda: import_document(site, CONSOLE, read_document(file, "yaml")),
        "Saving": lambda: (move_part(site, CONSOLE, key, Place("state", "STEP_2", "FAILED"), 0), process()),
        "Checking": lambda: verdict_of(process()),
        "Exporting": lambda: write_document(export_processes(cold, CONSOLE, [key]), "yaml"),
    }
    return {name: timed(call)[0] for name, call in calls.items()}


def run(database=None):
    collect_rarely()
    columns, numbers = [], count()
    for size in SIZES:
        with empty_site(database) as site:
            lives = [one_life(site, f"P{next(numbers)}", size) for _ in range(REPEATS)]
        columns.append({name: median(life[name] for life in lives) for name in lives[0]})
    rows = [
        [name, *(shown(each[name]) for each in columns), f"{columns[2][name] / columns[1][name]:.1f}"]
        for name in columns[0]
    ]
    print_table("By the number of states", ["", *(f"{size:,}" for size in SIZES), "1,000 to 100"], rows)
