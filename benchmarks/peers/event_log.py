"""The log that both miners are given. It imports only the standard library.

It is made up, in the size and shape of the BPI Challenge 2020's domestic declarations. Set WAYPOST_BENCH_LOG to the
path of a gzipped XES file to use that instead.
"""

import gzip
import os
import random
import re
import resource
import sys
from datetime import UTC, datetime, timedelta

from benchmarks.peers.work import timed

CASES = 10_000
NEXT = {
    "Submitted by Employee": {"Checked by Office": 70, "Approved by Supervisor": 21, "Rejected by Office": 9},
    "Checked by Office": {"Approved by Supervisor": 64, "Approved by Budget owner": 33, "Rejected by Supervisor": 3},
    "Approved by Budget owner": {"Approved by Supervisor": 99, "Rejected by Supervisor": 1},
    "Approved by Supervisor": {"Requested by System": 99, "Rejected by Office": 1},
    "Rejected by Office": {"Returned by Employee": 1},
    "Rejected by Supervisor": {"Returned by Employee": 1},
    "Returned by Employee": {"Submitted by Employee": 80, "": 20},
    "Requested by System": {"Paid by System": 1},
    "Paid by System": {"": 1},
}


def _made_up():
    chance = random.Random(1)
    for number in range(CASES):
        activity, moment = next(iter(NEXT)), datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=number)
        lines = ["<trace>", f'<string key="concept:name" value="claim {number}"/>']
        while activity:
            moment += timedelta(seconds=chance.randrange(200_000))
            values = {"concept:name": activity, "lifecycle:transition": "complete", "org:resource": "Staff member"}
            values |= {"org:role": activity.partition(" by ")[2], "id": f"step {number}_{len(lines)}"}
            values |= {name: f"{name} {number}" for name in ("amount", "budget", "declaration", "claim")}
            lines += ["<event>", f'<date key="time:timestamp" value="{moment.isoformat(timespec="milliseconds")}"/>']
            lines += [*(f'<string key="{key}" value="{value}"/>' for key, value in values.items()), "</event>"]
            (activity,) = chance.choices([*NEXT[activity]], NEXT[activity].values())
        yield "\n".join([*lines, "</trace>\n"])


def _lines(copy):
    """Each copy has its own names for the cases."""
    if not (given := os.environ.get("WAYPOST_BENCH_LOG")):
        yield from (trace.replace('value="claim', f'value="{copy} claim', 1) for trace in _made_up())
        return
    with gzip.open(given, "rt", encoding="utf-8") as file:
        inside = ""
        for line in file:
            inside = tag[1] if (tag := re.match(r"\s*<(trace|event|/log)>", line)) else inside
            if inside in ("trace", "event"):
                yield (
                    line.replace('"concept:name" value="', f'"concept:name" value="{copy} ')
                    if inside == "trace"
                    else line
                )


def mining(folder, copies, mine):
    """A round that goes from the file to a model and its fit. It also gives the process's peak memory, in bytes."""
    with gzip.open(path := folder / "log.xes.gz", "wt", 1, encoding="utf-8") as file:
        file.write('<log xes.version="1.0" xmlns="http://www.xes-standard.org">\n')
        for copy in range(int(copies)):
            file.writelines(_lines(copy))
        file.write("</log>")

    def one_round():
        times = timed(lambda: mine(path))
        return *times, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    return one_round
