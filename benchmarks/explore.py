"""Checking every run of a process. The chain and the parallel approvals are the shapes that WOFLAN is timed on."""

import sys
from multiprocessing import get_context
from resource import RUSAGE_SELF, getrusage
from time import process_time

from benchmarks.processes import document_of, long_process
from benchmarks.timing import median_seconds, print_table, shown
from engine.checks.quick import quick_findings
from engine.checks.thorough import check
from engine.definition.compile import compile_document


def _compiled(**process):
    return compile_document(document_of("P", **process))["P"]


def chain(size):
    """Each state may go on or be rejected to the end, and every third may be sent back."""
    end = f"S{size - 1}"
    states = {}
    for number in range(size - 1):
        outcomes = {"PASSED": {"next": f"S{number + 1}"}, "REJECTED": {"next": end}}
        if number and number % 3 == 0:
            outcomes["RETURNED"] = {"next": f"S{number - 1}"}
        states[f"S{number}"] = {"kind": "normal" if number else "start", "outcomes": outcomes}
    return _compiled(states={**states, end: {"kind": "complete"}})


def parallel(size):
    """One state that needs an approval from each of so many groups."""
    keys = [f"G{number}" for number in range(size)]
    states = {"SIGN": {"kind": "start", "outcomes": {"SIGNED": {"needs": keys, "next": "DONE"}}}}
    actions = {key: {"by": f"group:{key}"} for key in keys}
    return _compiled(groups=keys, actions=actions, states={**states, "DONE": {"kind": "complete"}})


def conditional(size, fields, editable=True):
    """Each state routes on two numbers and may send the request back, so no field is ever finished with."""
    keys = [f"f{number}" for number in range(fields)]
    steps = [*(f"S{number}" for number in range(size - 3)), "DONE", "DONE"]
    states = {}
    for number, step in enumerate(steps[:-2]):
        when = {
            keys[number % fields]: {"gt": 100 * (1 + number // fields % 2)},
            keys[(number + 3) % fields]: {"le": 100},
        }
        options = [{"to": steps[number + 2], "when": when}, {"to": steps[number + 1], "otherwise": True}]
        outcomes = {"PASSED": {"next": options}, "RETURNED": {"next": "REWORK"}, "REJECTED": {"next": "REFUSED"}}
        states[step] = {"kind": "normal" if number else "start", "outcomes": outcomes}
    states["REWORK"] = {"by": "requester", "edit": keys if editable else [], "outcomes": {"SENT": {"next": "S0"}}}
    states |= {"DONE": {"kind": "complete"}, "REFUSED": {"kind": "denied"}}
    rules = [{"reach": "DONE", "only_after": "S0.PASSED", "when": {"f0": {"gt": 100}}}]
    return _compiled(fields={key: {"type": "number", "required": True} for key in keys}, states=states, rules=rules)


def _check_seconds(process):
    """All the checks, the quick ones included."""
    report = check(process)
    assert report.complete and not any(finding.severity == "error" for finding in report.findings)
    return median_seconds(lambda: check(process), repeats=5)


def past_the_budget():
    """For a process of its own, whose peak memory is then the search's."""
    began, report = process_time(), check(conditional(1000, 300))
    assert not report.complete and "budget" in report.findings[0].message
    megabytes = getrusage(RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return shown(process_time() - began), f"{megabytes:.0f} MB"


def run():
    long = compile_document(long_process(1000))["LONG"]
    times = {
        **{f"chain of {size} states": _check_seconds(chain(size)) for size in (200, 10, 50, 1000)},
        **{f"{size} approvals in one state": _check_seconds(parallel(size)) for size in (4, 12, 50)},
        "50 states, 10 condition fields": _check_seconds(conditional(50, 10)),
        "1,000 states, quick checks only": median_seconds(lambda: quick_findings(long)),
    }
    base = next(iter(times.values()))
    rows = [(name, shown(seconds), f"{seconds / base:.2f}") for name, seconds in times.items()]
    print_table("Checks", ("process", "time", "ratio to the first"), rows)
    with get_context("forkserver").Pool(1) as pool:
        row = ["1,000 states, 300 condition fields", *pool.apply(past_the_budget)]
    print_table("A search that hits its budget", ("process", "CPU", "peak memory"), [row])
