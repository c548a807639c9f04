"""Small processes written in line, and what the checks say of them."""

from textwrap import dedent, indent

from engine.checks.thorough import check
from engine.definition.compile import compile_document
from engine.formats.process_file import read_document
from engine.scenarios.dry_run import DryRun
from engine.scenarios.runner import first_failure


def design(text):
    content = f"format: 1\nprocesses:\n  P:\n{indent(dedent(text), '    ')}"
    return compile_document(read_document(content.encode()))["P"]


def found(process, code, **settings):
    """The findings of one check, each of whose scenarios has been seen to pass."""
    report = check(process, **settings)
    assert report.complete, report.not_covered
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
