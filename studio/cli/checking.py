"""waypost check"""

import json
from pathlib import Path

import click

from engine.checks import thorough
from engine.checks.finding import Finding
from engine.checks.intended import can_be_intended, entry_for
from engine.definition.compiled import Process
from engine.definition.words.steps import step_words
from engine.formats.catalog import ImportChoices
from engine.messages import say_count
from studio.cli.files import FILE, read_processes, with_choices


@click.command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@with_choices
def check(files: tuple[Path, ...], as_json: bool, choices: ImportChoices) -> None:
    """Check process files, exploring every run."""
    reports = [(process, thorough.check(process)) for process in read_processes(files, choices)]
    findings = [(process, finding) for process, report in reports for finding in report.findings]
    errors = sum(finding.severity == "error" for _, finding in findings)
    if as_json:
        rows = [{"process": process.key, **finding.plain()} for process, finding in findings]
        click.echo(json.dumps({"complete": all(report.complete for _, report in reports), "findings": rows}))
    else:
        for process, finding in findings:
            _print_finding(process, finding)
        warnings = say_count("%(count)s warning", "%(count)s warnings", len(findings) - errors)
        click.echo(f"{say_count('%(count)s error', '%(count)s errors', errors)}, {warnings}")
    raise SystemExit(1 if errors else 0)


def _print_finding(process: Process, finding: Finding) -> None:
    severity = click.style(finding.severity, fg="red" if finding.severity == "error" else "yellow")
    click.echo(f"{severity} {finding.code} in {process.key} {finding.place}".rstrip())
    click.echo(f"  {finding.message}")
    if finding.why:
        click.echo(f"  Intended: {finding.why}")
        return
    click.echo(f"  Fix: {finding.fix}")
    if can_be_intended(finding):
        entry = {name: value for name, value in entry_for(finding, "YOUR REASON").items() if value}
        click.echo(f"  If you mean it, list under intended: {json.dumps(entry, ensure_ascii=False)}")
    for number, step in enumerate(finding.scenario or (), 1):
        click.echo(f"    {number}. {step_words(process, step)}")
