"""python -m benchmarks.peers PEERS_PYTHON [RACE...]

The contestants of a race take turns, round after round, so that a busy moment slows them all. A ratio is the median
of the rounds' ratios. The last line printed holds the ratios that have a target, as JSON.
"""

import json
import os
import select
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from statistics import median
from typing import NamedTuple

import click

from benchmarks.diagram import against_default, only_process
from benchmarks.processes import long_process
from benchmarks.timing import print_table, shown

CPU, CLOCK = 0, 1
PATIENCE_SECONDS = 60
TARGETS = {
    "stored_spiff": 2.5,
    "stored_viewflow": 8,
    "full_spiff": 2,
    "full_viewflow": 5,
    "memory_spiff": 10,
    "inbox_viewflow": 5,
    "explore_woflan": 20,
    "diagram_default": 50,
}


class Race(NamedTuple):
    """A contestant is written as the arguments of `runner`."""

    measure: int
    rounds: int
    ours: str
    others: dict[str, str]


def stored(synchronous):
    others = {name: f"{name}:stored {synchronous}" for name in ("spiff", "viewflow", "bare")}
    return f"waypost:stored {synchronous}", others | {"no_key": f"waypost:stored {synchronous} without"}


RACES = {
    "stored": Race(CPU, 15, *stored("NORMAL")),
    "full": Race(CLOCK, 15, *stored("FULL")),
    "memory": Race(CPU, 51, "waypost:in_memory", {"spiff": "spiff:in_memory"}),
    "inbox": Race(CPU, 15, "waypost:inbox", {"viewflow": "viewflow:inbox"}),
    "explore": Race(CPU, 5, "waypost:exploring chain 200", {"woflan": "woflan:exploring chain 200"}),
    "approvals": Race(CLOCK, 0, "waypost:exploring parallel 12", {"woflan": "woflan:exploring parallel 12"}),
}


@contextmanager
def contestant(peers_python, arguments):
    """A call that runs one round. If patience runs out first, it gives that as a lower bound."""
    python = sys.executable if arguments.startswith("waypost") else peers_python
    command, environment = (
        [python, "-m", "benchmarks.peers.runner", *arguments.split()],
        os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as child:

        def one_round():
            child.stdin.write(b"\n")
            if select.select([child.stdout], [], [], PATIENCE_SECONDS)[0]:
                return json.loads(child.stdout.readline())
            child.terminate()
            return PATIENCE_SECONDS, PATIENCE_SECONDS

        assert child.stdout.readline() == b"ready\n", f"{arguments} did not start."
        yield one_round


def results(peers_python, name):
    """For each other contestant: our time, its time, the ratio, and whether it finished."""
    if name == "diagram":
        ours, default, finished = against_default(only_process(long_process(200)), cap=100)
        return {"diagram_default": (ours, default, default / ours, finished)}
    race = RACES[name]
    with ExitStack() as stack:
        calls = [stack.enter_context(contestant(peers_python, each)) for each in (race.ours, *race.others.values())]
        rounds = [[call()[race.measure] for call in calls] for _ in range(1 + race.rounds)]
    ours, *others = zip(*rounds[1:] or rounds, strict=True)  # The first round warms up, unless it is the only one.
    return {
        f"{name}_{other}": (
            median(ours),
            median(times),
            median(their / our for our, their in zip(ours, times, strict=True)),
            max(times) < PATIENCE_SECONDS,
        )
        for other, times in zip(race.others, others, strict=True)
    }


@click.command()
@click.argument("peers_python")
@click.argument("races", nargs=-1, type=click.Choice([*RACES, "diagram"]))
def main(peers_python, races):
    rows, ratios = [], {}
    for name in races or (*RACES, "diagram"):
        print(f"Timing {name}", flush=True)
        for key, (ours, theirs, ratio, finished) in results(peers_python, name).items():
            at_least, verdict = "" if finished else "over ", ""
            if key in TARGETS:
                ratios[key], verdict = (
                    round(ratio, 2),
                    f"{TARGETS[key]}, {'met' if ratio >= TARGETS[key] else 'missed'}",
                )
            rows.append([key, shown(ours), at_least + shown(theirs), f"{at_least}{ratio:,.2f}", verdict])
    print_table("Beside the peers", ["", "Waypost", "Other", "Ratio", "Target"], rows)
    print(json.dumps(ratios))


main()
