"""Judging planted faults beside rerunning every test for each, and writing tests for large shapes. In CPU time."""

from time import process_time

from benchmarks import shapes
from benchmarks.explore import compiled
from benchmarks.timing import print_table, shown
from engine.checks.thorough import check
from engine.definition.compile import compile_document, compile_process
from engine.examples import examples
from engine.scenarios.faults.fault import Faulty
from engine.scenarios.faults.judging import is_noticed
from engine.scenarios.faults.planting import planted
from engine.scenarios.faults.report import judge
from engine.scenarios.faults.suite import Suite
from engine.scenarios.playing.runner import run_scenarios
from engine.scenarios.writing.generate import generate


def detours(size):
    """Each state of a chain may be rejected, or sent back."""
    process = shapes.chain(size)
    for number in range(size - 1):
        process["states"][f"S{number}"]["outcomes"]["RETURNED"] = {"next": f"S{max(number - 1, 0)}"}
    return process


SHAPES = {
    "A chain of 300 states with 600 detours": detours(301),
    "20 approvals that may be skipped": shapes.skippable(20),
    "14 of them, with rework by previous": shapes.skippable(14, "previous"),
    "10 different signers": shapes.different_signers(10),
    "Any to any, 8 states, with a way back": shapes.any_to_any(8),
    "Any to any, 100 states": shapes.any_to_any(100, back=False),
    "20 states with conditional timers": shapes.timers(20),
    "600 cost centres to 200 approvers": shapes.centres(600, 200),
    "A choice of 40,000 values": shapes.centres(40_000, 4),
}


def timed(work, *arguments):
    began, result = process_time(), work(*arguments)
    return process_time() - began, result


def _only_where_they_pass(process):
    suite, faulty = Suite(process), Faulty(process)
    return [is_noticed(suite, fault, faulty(fault)) for fault in planted(process)]


def _all_for_each(process):
    """Each faulty design is compiled, and all its tests are run."""
    faulty = Faulty(process)
    return [not all(each.passed for each in run_scenarios(faulty.whole(fault))) for fault in planted(process)]


def _judging(process):
    _only_where_they_pass(process)  # Calendars and patterns are loaded on first use.
    (ours, verdicts), (plain, expected) = timed(_only_where_they_pass, process), timed(_all_for_each, process)
    assert verdicts == expected, process.key
    whole, report = timed(judge, process)
    noticed = f"{report.noticed} of {report.counted}"
    return process.label, len(process.spec.scenarios), noticed, shown(ours), f"{ours / plain:.2f}", shown(whole)


def _writing(name, process):
    (checking, _), (writing, written) = timed(check, process), timed(generate, process)
    counts = len(written.scenarios), len(written.left), len(written.missed)
    return name, *counts, shown(writing), f"{writing / checking:.0f}"


def _covered(process):
    return compile_process(process.key, generate(process).added_to(process.written), process.library, process.pieces)


def run():
    processes = [process for document in examples() for process in compile_document(document).values()]
    columns = "process", "tests", "noticed", "judging", "ratio to all tests for each", "with the search for harmless"
    print_table("The examples' own tests", columns, [_judging(each) for each in processes if each.spec.scenarios])
    print_table("With written tests too", columns, [_judging(_covered(each)) for each in processes])
    columns = "process", "tests", "not covered", "missed", "time", "ratio to the checks"
    print_table("Writing tests", columns, [_writing(name, compiled(each)) for name, each in SHAPES.items()])
