"""waypost check"""

import json
import shutil
import sys
from pathlib import Path
from time import monotonic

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
    reports = [(process, _checked(process)) for process in read_processes(files, choices)]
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


def _checked(process: Process) -> thorough.Report:
    """On a terminal, one line says how far the search has come, and is wiped when it ends."""
    if not sys.stderr.isatty():
        return thorough.check(process)
    began, width = monotonic(), shutil.get_terminal_size().columns - 1
    states = sum(not state.disabled for state in process.states.values())

    def show(progress: thorough.Progress) -> None:
        errors = say_count("%(count)s error", "%(count)s errors", len(thorough.Report(progress.findings).errors))
        line = f"{monotonic() - began:.0f} s, {progress.states_reached} of {states} states, {errors} so far"
        click.echo(f"\r{f'Checking {process.key}: {line}':{width}.{width}}", nl=False, err=True)

    try:
        return thorough.check(process, on_progress=show)
    finally:
        click.echo(f"\r{' ' * width}\r", nl=False, err=True)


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
