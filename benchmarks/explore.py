"""Checking every run of a process. The chain and the tracks are the shapes that WOFLAN is timed on."""

import json
import sys
from collections import Counter
from multiprocessing import get_context
from pathlib import Path
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from subprocess import DEVNULL
from subprocess import run as run_command
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks import shapes
from benchmarks.owners_shapes import OWNERS_SHAPES
from benchmarks.processes import document_of, long_process
from benchmarks.timing import median_seconds, print_table, shown
from engine.checks.quick import quick_findings
from engine.checks.thorough import check
from engine.definition.compile import compile_document

# With the codes of the errors that each must give.
SHAPES = {
    "chain of 200 states": (shapes.chain(200), ()),
    "chain of 1,000 states": (shapes.chain(1000), ()),
    "50 approvals in one state": (shapes.parallel(50), ()),
    "50 states, 10 condition fields": (shapes.conditional(50, 10), ()),
    "30 skippable approvals, a rule for each": (shapes.skippable(30), ()),
    "the same, with a bypass": (shapes.skippable(30, "previous"), ("rule_broken", "bypass_by_edit")),
    "30 signers who all differ": (shapes.different_signers(30), ()),
    "the same, from one group": (shapes.different_signers(30, one_group=True), ()),
    "15 states, any to any, with Back": (shapes.any_to_any(15), ()),
    "100 states, any to any": (shapes.any_to_any(100, back=False), ()),
    "20 states with 7 timers each": (shapes.timers(20), ()),
    "600 cost centres to 300 approvers": (shapes.centres(600, 300), ()),
    "a choice of 40,000 values": (shapes.centres(40_000, 2), ()),
    "12 tracks of 5 states": (shapes.tracks(12), ()),
    "the same, with conditions, timers and rules": (shapes.tracks(12, varied=True), ()),
    "the same, with a join left out": (shapes.tracks(12, varied=True, forgotten=True), ("stuck",)),
    "a trap for 1 of 2^30 forms": (shapes.trap(30), ("stuck",)),
}


def compiled(settings):
    return compile_document(document_of("P", **settings))["P"]


def _megabytes():
    return getrusage(RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _checked(settings):
    """For a process of its own, whose peak memory is then the search's."""
    process, seconds = compiled(settings), []
    while len(seconds) < 5 and sum(seconds) < 3:
        began, report = process_time(), check(process)
        seconds.append(process_time() - began)
    return min(seconds), _megabytes(), Counter(finding.code for finding in report.errors)


def _command_seconds(settings):
    """The CPU time of `waypost check`, with starting Python and reading the file."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "shape.json")
        file.write_text(json.dumps({"format": 1, "processes": {"P": settings}}))
        before = sum(getrusage(RUSAGE_CHILDREN)[:2])
        done = run_command([Path(sys.executable).with_name("waypost"), "check", file], stdout=DEVNULL)
    assert done.returncode in (0, 1)
    return sum(getrusage(RUSAGE_CHILDREN)[:2]) - before


def _rows(named_shapes, base):
    for name, (settings, expected) in named_shapes.items():
        with get_context("forkserver").Pool(1) as pool:
            seconds, megabytes, errors = pool.apply(_checked, [settings])
        assert set(errors) == set(expected), (name, errors)
        command = _command_seconds(settings)
        yield name, shown(seconds), shown(command), f"{command / base:.1f}", f"{megabytes:.0f} MB", errors.total()


def run():
    base = min(_command_seconds(shapes.chain(200)) for _ in range(3))
    columns = "process", "checks", "waypost check", "ratio to the chain of 200", "peak memory", "errors"
    print_table("Checks", columns, list(_rows(SHAPES, base)))
    more = {name: (settings, ()) for name, settings in OWNERS_SHAPES.items()}
    print_table("Shapes that the search was not tuned on", columns, list(_rows(more, base)))
    one, twelve = (_checked(shapes.tracks(count))[0] for count in (1, 12))
    row = shown(one), shown(twelve), f"{twelve / one:.1f}"
    print_table("Independent tracks of 5 states", ("one", "twelve", "ratio (at most 15)"), [row])
    long = compile_document(long_process(1000))["LONG"]
    print_table(
        "Quick checks only",
        ("process", "time"),
        [("1,000 states", shown(median_seconds(lambda: quick_findings(long))))],
    )
