"""The What if tab."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from engine.formats.plan_file import write_plan
from engine.messages import say
from engine.operations.designs.processes import Opened, open_process
from engine.operations.errors import NotFound
from engine.operations.jobs import running
from engine.operations.jobs.running import Job
from engine.operations.what_if.planning import plan_from_history, plan_from_upload
from engine.operations.what_if.simulating import begin_simulation
from engine.simulation import words
from engine.simulation.observed import Filled
from engine.simulation.results import Results
from studio.capacity import long_work
from studio.context import actor, download, site
from studio.display import share_with_templates
from studio.editor.page.opening import ProcessPage
from studio.logs.fitting import Comparison
from studio.logs.opening import LogPage
from studio.what_if.forms import SIDES, PlansForm, first_plan

blueprint = Blueprint("what_if", __name__, url_prefix="/processes/<key>/what-if")
share_with_templates(blueprint, simulation_words=words, plan_names=SIDES)
_DRAFT = "draft"


class Designs:
    """Those that the reader may choose, and the two chosen: at first, what is published and a changed draft."""

    def __init__(self, key: str) -> None:
        self.here = here = ProcessPage(key)
        latest = here.opened.latest_version
        self.offered: dict[str, str] = {_DRAFT: say("Draft")} if here.opened.rights.test else {}
        self.offered |= {str(n): say("Version %(number)s", number=n) for n in range(latest or 0, 0, -1)}
        is_ahead = latest and here.opened.version is None and not here.is_published_as_it_is
        first = request.values.get("a") or str(here.opened.version or latest or _DRAFT)
        self.names = [first, request.values.get("b", _DRAFT if is_ahead else "")]
        self.chosen = [self._opened(name or first) for name in self.names]
        self.processes = [each.design.process for each in self.chosen]

    def _opened(self, name: str) -> Opened:
        if name not in self.offered:
            raise NotFound(say("There is no such version."))
        return open_process(site(), actor(), self.here.key, None if name == _DRAFT else int(name))

    def form(self) -> PlansForm:
        form = PlansForm.for_designs(self.processes, self.offered)
        form["a"].data, form["b"].data = self.names
        return form

    def page(self, form: PlansForm, **shown: Any) -> tuple[str, int]:
        return render_template("what_if/page.html", here=self.here, designs=self, form=form, **shown), form.status

    def sides(self, job: Job) -> list[words.Side]:
        is_simulation = isinstance(job.result, list) and all(isinstance(each, Results) for each in job.result)
        return list(zip(self.processes, job.result, strict=False)) if is_simulation else []


def _filled(designs: Designs) -> Filled | None:
    if "log" not in request.args:
        return plan_from_history(site(), actor(), designs.chosen[0])
    page = LogPage(request.args["log"])
    corrections = Comparison(page, page.upload.digest().log, designs.chosen[0]).corrections
    return plan_from_upload(page.upload, designs.chosen[0], corrections)


@blueprint.get("")
@long_work
def show(key: str) -> ResponseReturnValue:
    designs = Designs(key)
    form, filled = designs.form(), None
    with form.showing_errors():
        filled = _filled(designs)
    form.show(filled.plan if filled else first_plan(designs.processes[0]))
    return designs.page(form, filled=filled, is_new=True)


@blueprint.post("")
@long_work
def simulate(key: str) -> ResponseReturnValue:
    designs = Designs(key)
    form, job = designs.form(), None
    is_compared = form.has_second_plan or designs.names[1] not in ("", designs.names[0])
    plans = {side: plan for side in "ab"[: 1 + is_compared] if (plan := form.plan(side, designs.processes))}
    if form.status == 200 and (side := request.form.get("download")):
        return download(write_plan(plans.get(side, plans["a"])), f"{key.lower()}-plan.yaml", "application/yaml")
    if form.status == 200:
        with form.showing_errors():
            job = begin_simulation(site(), actor(), list(zip(designs.chosen, plans.values(), strict=False)))
    return designs.page(form, job=job)


@blueprint.get("/<job>")
def results(key: str, job: str) -> str:
    """What takes the place of a progress bar."""
    designs = Designs(key)
    found = running.look(site(), actor(), job)
    return render_template("what_if/results.html", here=designs.here, designs=designs, job=found)
