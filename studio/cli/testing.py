"""waypost test"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.definition.compiled import Process
from engine.formats.catalog import ImportChoices
from engine.scenarios.covering.coverage import coverage
from engine.scenarios.playing.runner import ScenarioResult, run_scenarios
from studio.cli.files import FILE, read_processes, reporting_problems, with_choices

if TYPE_CHECKING:
    from engine.scenarios.faults.report import FaultReport

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@click.command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@click.option("--junit", type=FILE, metavar="PATH", help="Also write a JUnit XML report.")
@click.option("--coverage", "with_coverage", is_flag=True, help="Also show what no scenario covers.")
@click.option("--faults", "with_faults", is_flag=True, help="Also show the planted faults that no test notices.")
@with_choices
def test(
    files: tuple[Path, ...],
    as_json: bool,
    junit: Path | None,
    with_coverage: bool,
    with_faults: bool,
    choices: ImportChoices,
) -> None:
    """Run the scenarios in process files."""
    processes = read_processes(files, choices)
    results = [(process, run_scenarios(process)) for process in processes]
    everything = [result for _, of_process in results for result in of_process]
    failed = sum(not result.passed for result in everything)
    reports = list(_judged(processes)) if with_faults else []
    if junit:
        with reporting_problems(junit):
            junit.parent.mkdir(parents=True, exist_ok=True)
            junit.write_bytes(_junit(results))
    if as_json:
        rows = [{"process": r.process, "name": r.name, "passed": r.passed, "message": r.message} for r in everything]
        covered = {"coverage": list(map(_coverage_as_data, processes))} if with_coverage else {}
        faults = {"faults": _faults_as_data(reports)} if with_faults else {}
        click.echo(json.dumps({"scenarios": rows, **covered, **faults}))
    else:
        for process, of_process in results:
            _print_results(process, of_process, with_coverage)
            for report in (report for each, report in reports if each is process):
                _print_faults(report)
        click.echo(f"{len(everything) - failed} passed, {failed} failed")
    raise SystemExit(1 if failed else 0)


def _print_results(process: Process, results: list[ScenarioResult], with_coverage: bool) -> None:
    click.secho(process.key if results else f"{process.key} has no scenarios", bold=True)
    for result in results:
        verdict = click.style("ok  ", fg="green") if result.passed else click.style("FAIL", fg="red")
        click.echo(f"  {verdict} {result.name}" + (f"\n       {result.message}" if result.message else ""))
    if with_coverage:
        covered = coverage(process)
        shares = (f"{len(share.covered)} of {share.total} {name}" for name, share in covered._asdict().items())
        click.echo(f"  Covered: {', '.join(shares)}")
        for item in covered.uncovered:
            click.echo(f"    not covered: {item.label}")


def _judged(processes: list[Process]) -> Iterator[tuple[Process, "FaultReport"]]:
    # Imported here, since the search is slow to import and most runs need none.
    from engine.scenarios.faults.report import judge
    from studio.cli.progress import shown_progress

    for process in processes:
        with shown_progress(f"Planting faults in {process.key}") as progress:
            report = judge(process, progress)
        if not report.complete:
            raise click.Abort
        yield process, report


def _print_faults(report: "FaultReport") -> None:
    click.echo(f"  Faults: {report.noticed} of {report.counted} noticed, and {report.harmless} more are harmless")
    for fault in report.missed:
        click.echo(f"    missed: {fault.message}")


def _faults_as_data(reports: list[tuple[Process, "FaultReport"]]) -> dict[str, object]:
    counts = {name: sum(getattr(report, name) for _, report in reports) for name in ("planted", "harmless", "noticed")}
    missed = [
        {"process": process.key, "id": fault.id, "where": str(fault.place), "message": fault.message}
        for process, report in reports
        for fault in report.missed
    ]
    return {**counts, "missed": missed}


def _coverage_as_data(process: Process) -> dict[str, object]:
    return {"process": process.key} | {
        name: {"covered": len(share.covered), "total": share.total, "uncovered": [item.key for item in share.uncovered]}
        for name, share in coverage(process)._asdict().items()
    }


def _junit(results: list[tuple[Process, list[ScenarioResult]]]) -> bytes:
    from xml.etree.ElementTree import Element, SubElement, tostring

    suites = Element("testsuites")
    for process, of_process in results:
        failures = sum(not result.passed for result in of_process)
        suite = SubElement(suites, "testsuite", name=process.key, tests=str(len(of_process)), failures=str(failures))
        for result in of_process:
            case = SubElement(suite, "testcase", classname=process.key, name=_NOT_IN_XML.sub(" ", result.name))
            if not result.passed:
                SubElement(case, "failure", message=_NOT_IN_XML.sub(" ", result.message))
    report: bytes = tostring(suites, encoding="utf-8", xml_declaration=True)
    return report
