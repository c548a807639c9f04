"""Which run the address names: a saved test, the run of a finding, or else one of the person's own.

Looking at a test or a finding stores nothing, so it leaves the person's own run as it is.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from flask import request

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.scenario import Step
from engine.messages import say
from engine.operations.designs.checking import checker
from engine.operations.designs.dry_runs import KeptRun, OtherRun, kept_runs
from engine.operations.errors import NotFound
from engine.scenarios.playing.cast import Cast, made_up_people
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure
from engine.scenarios.writing.accepting import as_it_goes
from engine.scenarios.writing.seating import already_joined
from studio.context import actor, site
from studio.editor.page.opening import ProcessPage


class Source(NamedTuple):
    run: KeptRun
    earlier: list[OtherRun] = []
    test: str | None = None
    finding: Finding | None = None

    @property
    def is_own(self) -> bool:
        return self.test is None and self.finding is None

    @property
    def address(self) -> dict[str, Any]:
        return {"test": self.test, "finding": self.finding.id if self.finding else None, "run": self.run.id}


def own_run(here: ProcessPage, run_id: str | None = None) -> Source:
    return Source(*kept_runs(site(), actor(), here.opened, run_id))


def named_run(here: ProcessPage) -> Source | None:
    """None for a finding that the design does not have, as far as is known."""
    if "test" in request.args:
        name = request.args["test"]
        if name not in here.design.spec.scenarios:
            raise NotFound(say("This test has been deleted or renamed."))
        return Source(KeptRun(list(here.design.spec.scenarios[name]), {}), test=name)
    if "finding" in request.args:
        here.verdict = checker.ask(here.design, here.opened.version)
        found = (each for each in here.findings if each.scenario and each.id == request.args["finding"])
        return next((Source(run_showing(here.process, each), finding=each) for each in found), None)
    return own_run(here, request.args.get("run"))


def run_showing(process: Process, finding: Finding) -> KeptRun:
    return staffed_run(process, finding.scenario or (), finding.people or {})


def staffed_run(process: Process, found: Sequence[Step], acting: Cast) -> KeptRun:
    """The search seats only those who act. Other groups get people too, or the request would look stuck."""
    steps, people = already_joined(found, acting)
    first_failure(run := DryRun(process, people), steps)
    filled = dict(people)
    for name, person in made_up_people(process).items():
        if person.groups and name not in people and not any(map(run.people.groups.get, person.groups)):
            filled[name] = person
    failure = first_failure(run := DryRun(process, filled), steps)
    if failure and failure.step == len(steps) and [each.setting for each in failure.mismatches] == ["stuck"]:
        steps[-1], failure = as_it_goes(run, steps[-1]), None
    return KeptRun(steps, people if failure else filled)
