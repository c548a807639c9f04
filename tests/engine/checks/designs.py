"""Small processes written in line, and what the checks say of them."""

from pathlib import Path
from textwrap import dedent, indent

from engine.checks.quick import quick_findings
from engine.checks.thorough import check
from engine.definition.compile import compile_document, compile_process
from engine.definition.spec.places import with_part
from engine.formats.process_file import read_document, read_file
from engine.run.seats.people import People
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure

CASES = Path(__file__).parents[2] / "cases"
# The amount can be raised after it chose the route. GATE is the state that the rule asks for.
RAISED = """
    fields: {amount: {type: number, required: true}}
    states:
      A: {kind: start, outcomes: {GO: {next: [{to: BOARD, when: {amount: {gt: 5000}}}, {to: ORDER, otherwise: true}]}}}
      BOARD: {outcomes: {GO: {next: ORDER}}}
      ORDER: {edit: amount, outcomes: {GO: {next: Z}}}
      Z: {kind: complete}
    rules: [{reach: Z, only_after: GATE, when: {amount: {gt: 5000}}}]
"""


def design(text):
    content = f"format: 1\nprocesses:\n  P:\n{indent(dedent(text), '    ')}"
    return compile_document(read_document(content.encode()))["P"]


def found(process, code, **settings):
    """The findings of one check, each of whose scenarios has been seen to pass."""
    report = check(process, **settings)
    assert report.complete, report.findings
    findings = [finding for finding in report.findings if finding.code == code]
    for finding in findings:
        if finding.scenario:
            replayed(process, finding)
    return findings


def replayed(process, finding):
    run = DryRun(process, finding.people)
    assert first_failure(run, finding.scenario) is None
    return run


def decisions(finding):
    return [step.decide for step in finding.scenario if step.decide]


def one_state(outcome="ends: complete", state="", rest=""):
    return f"states: {{A: {{kind: start, outcomes: {{GO: {{{outcome}}}}}, {state}}}}}\n{rest}"


def site(members, size=2000, **more):
    names = frozenset(f"u{number}" for number in range(size))
    return People(names, {"G": frozenset(f"u{number}" for number in members), "H": frozenset(["u0"])}, **more)


def codes(text, people=None):
    return [(finding.code, str(finding.place)) for finding in quick_findings(design(text), people)]


def fault(name):
    [process] = compile_document(read_file(CASES.with_name("faults") / name)).values()
    return process


def mended(process, finding):
    spec = process.spec
    for place, part in finding.mend.parts.items():
        spec = with_part(spec, place, part) if place.section else part
    return compile_process(process.key, spec, process.library)
