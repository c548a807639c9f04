"""python -m benchmarks.peers PEERS_PYTHON [RACE...]

The contestants of a race take turns, round after round, so that a busy moment slows them all. A ratio is the median
of the rounds' ratios. The last line printed holds the ratios that have a target, as JSON.
"""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from statistics import median
from typing import NamedTuple

import click

from benchmarks.timing import print_table, shown

CPU, CLOCK, PEAK = 0, 1, 2
TARGETS = {
    "stored_spiff": 3,
    "stored_viewflow": 8,
    "mail_spiff": 2.5,
    "mail_viewflow": 10,
    "full_spiff": 2,
    "full_viewflow": 5,
    "parallel_spiff": 2.5,
    "memory_spiff": 10,
    "inbox_viewflow": 5,
    "explore_woflan": 40,
    "log_pm4py": 2,
    "log_pm4py_peak": 2,
    "large_log_pm4py": 2,
    "large_log_pm4py_peak": 2,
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


PEERS_STORING = {name: f"{name}:stored NORMAL" for name in ("spiff", "viewflow")}
RACES = {
    "stored": Race(CPU, 15, *stored("NORMAL")),
    "mail": Race(CPU, 15, "waypost:mailing", {**PEERS_STORING, "with_telling": "waypost:mailing and_telling"}),
    "full": Race(CLOCK, 15, *stored("FULL")),
    "parallel": Race(CPU, 15, "waypost:parallel", {"spiff": "spiff:parallel"}),
    "memory": Race(CPU, 51, "waypost:in_memory", {"spiff": "spiff:in_memory"}),
    "inbox": Race(CPU, 15, "waypost:inbox", {"viewflow": "viewflow:inbox"}),
    "explore": Race(CPU, 5, "waypost:exploring 200", {"woflan": "woflan:exploring 200"}),
    **{
        f"{count}_tracks": Race(
            CPU, rounds, f"waypost:exploring {count} tracks", {other: f"woflan:exploring {count} tracks"}
        )
        for count, rounds, other in ((2, 5, "woflan"), (4, 1, "woflan_until_stopped"), (6, 1, "woflan_until_stopped"))
    },
    "log": Race(CPU, 5, "waypost_logs:from_a_log 1", {"pm4py": "mining:from_a_log 1"}),
    "large_log": Race(CPU, 1, "waypost_logs:from_a_log 10", {"pm4py": "mining:from_a_log 10"}),
}


@contextmanager
def contestant(peers_python, arguments):
    """A call that runs one round."""
    python = sys.executable if arguments.startswith("waypost") else peers_python
    command, environment = (
        [python, "-m", "benchmarks.peers.runner", *arguments.split()],
        os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as child:

        def one_round():
            child.stdin.write(b"\n")
            return json.loads(child.stdout.readline())

        assert child.stdout.readline() == b"ready\n", f"{arguments} did not start."
        yield one_round


def results(peers_python, name):
    """For each other contestant: our time, its time, and the ratio. Likewise the first round's peak of memory."""
    race = RACES[name]
    with ExitStack() as stack:
        calls = [stack.enter_context(contestant(peers_python, each)) for each in (race.ours, *race.others.values())]
        rounds = [[call() for call in calls] for _ in range(1 + race.rounds)]
    ours, *others = zip(*rounds[1:], strict=True)  # The first round warms up.
    found = {}
    for other, theirs in zip(race.others, others, strict=True):
        pairs = [(our[race.measure], their[race.measure]) for our, their in zip(ours, theirs, strict=True)]
        times = (shown(median(each)) for each in zip(*pairs, strict=True))
        found[f"{name}_{other}"] = (*times, median(their / our for our, their in pairs))
        if ours[-1][PEAK:]:
            our, their = rounds[0][0][PEAK], rounds[0][1 + list(race.others).index(other)][PEAK]
            found[f"{name}_{other}_peak"] = (f"{our / 1e6:,.0f} MB", f"{their / 1e6:,.0f} MB", their / our)
    return found


@click.command()
@click.argument("peers_python")
@click.argument("races", nargs=-1, type=click.Choice(list(RACES)))
def main(peers_python, races):
    rows, ratios = [], {}
    for name in races or RACES:
        print(f"Timing {name}", flush=True)
        for key, (ours, theirs, ratio) in results(peers_python, name).items():
            verdict = ""
            if key in TARGETS:
                ratios[key], verdict = (
                    round(ratio, 2),
                    f"{TARGETS[key]}, {'met' if ratio >= TARGETS[key] else 'missed'}",
                )
            rows.append([key, ours, theirs, f"{ratio:,.2f}", verdict])
    print_table("Beside the peers", ["", "Waypost", "Other", "Ratio", "Target"], rows)
    print(json.dumps(ratios))


main()
