"""A decision in memory, beside 0.1.0's. The two take turns, each in a process of its own."""

import os
import subprocess
import sys
from contextlib import ExitStack
from statistics import median

from benchmarks.released import ROOT, checkout
from benchmarks.timing import print_table, shown

ROUNDS = 9
OPTIONS = {
    "Plain": '"CLOSED"',
    "With a condition": '[{"to": "BOARD", "when": {"amount": {"gt": 1000}}}, {"to": "CLOSED", "otherwise": True}]',
}
# It uses only what both have. Each line that it reads gives the options of an outcome.
_DECIDING = """
import ast, sys
from benchmarks.engine import NOW, least_seconds, started
from engine import Decide, Start, step

for line in sys.stdin:
    states = {
        "REVIEW": {"by": "group:STAFF", "outcomes": {"OK": {"next": ast.literal_eval(line)}}},
        "BOARD": {"by": "group:STAFF", "outcomes": {"OK": {"next": "CLOSED"}}},
    }
    process, people, _ = started(states, {"STAFF": frozenset({"kim"})}, fields={"amount": {"type": "number"}})
    request = step(process, None, Start("requester", data={"amount": "20"}), people, NOW).request
    decide = lambda: step(process, request, Decide("kim", "OK"), people, NOW)
    assert decide().request.status == "complete"
    print(least_seconds(decide, tries=10, batch=200), flush=True)
"""


def seconds(program, options):
    print(options, file=program.stdin, flush=True)
    return float(program.stdout.readline())


def run():
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        programs = [
            stack.enter_context(subprocess.Popen([sys.executable, "-c", _DECIDING], cwd=folder, env=settings, **pipes))
            for folder, settings in ((ROOT, os.environ), stack.enter_context(checkout()))
        ]
        rows = []
        for name, options in OPTIONS.items():
            rounds = [[seconds(program, options) for program in programs] for _ in range(ROUNDS)]
            today, then = map(median, zip(*rounds, strict=True))
            rows.append([name, shown(today), shown(then), f"{today / then:.2f}"])
    print_table("A decision in memory", ["", "Today", "0.1.0", "Ratio"], rows)
