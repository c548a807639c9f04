"""Try it. `step` in the address is how many of the run's steps to play, and acting there drops the rest."""

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from engine.operations.designs import dry_runs
from engine.operations.errors import Invalid, NotFound
from engine.scenarios.wording import step_words
from studio.context import actor, announce, go_to, htmx, number_argument, site
from studio.display import share_with_templates
from studio.process.opening import ProcessPage
from studio.trying.bench import Bench

blueprint = Blueprint("trying", __name__, url_prefix="/processes/<key>/try")
share_with_templates(blueprint, step_words=step_words)


@blueprint.get("")
def show(key: str) -> Response:
    here = ProcessPage(key)
    return Bench(here, dry_runs.kept_run(site(), actor(), here.opened), number_argument("step")).page()


@blueprint.post("/<any(act, wait, timer, people):does>")
def act(key: str, does: str) -> Response:
    here = ProcessPage(key)
    bench = Bench(here, dry_runs.kept_run(site(), actor(), here.opened), number_argument("step"), does)
    step = bench.next_step(does)
    if step is None:
        return bench.page(422)
    return _carry_on(here, dry_runs.KeptRun([*bench.replay.played, step], bench.kept.people))


def _carry_on(here: ProcessPage, kept: dry_runs.KeptRun, with_header: bool = False) -> Response:
    dry_runs.keep_run(site(), actor(), here.opened, kept)
    if not htmx or htmx.target != "run":
        return go_to(here.url("trying.show"))
    response = Bench(here, kept, None).page(with_header=with_header)
    response.headers["HX-Replace-Url"] = here.url("trying.show")
    return response


@blueprint.post("/again")
def again(key: str) -> Response:
    return _carry_on(ProcessPage(key), dry_runs.KeptRun([]))


@blueprint.post("/test")
def open_test(key: str) -> Response:
    here, name = ProcessPage(key), request.form.get("name", "")
    if name not in here.design.spec.scenarios:
        raise NotFound("This test has been deleted or renamed.")
    return _carry_on(here, dry_runs.KeptRun(list(here.design.spec.scenarios[name]), {}, name))


@blueprint.post("/finding")
def open_finding(key: str) -> Response:
    here, number = ProcessPage(key), number_argument("finding") or 0
    is_current = request.form.get("digest") == here.design.digest and number < len(here.findings)
    if not is_current or not (finding := here.findings[number]).scenario:
        raise Invalid("The draft has changed since this was found. Reload the page.")
    return _carry_on(here, dry_runs.run_showing(here.process, finding))


@blueprint.post("/save")
def save(key: str) -> ResponseReturnValue:
    here = ProcessPage(key)
    bench = Bench(here, dry_runs.kept_run(site(), actor(), here.opened), number_argument("step"))
    name = dry_runs.save_as_test(site(), actor(), key, bench.replay.played, bench.replay.people)
    bench.here = ProcessPage(key)
    return announce(
        bench.page(with_header=True), "toast", message=f"Saved as the test “{name}”. It now runs after every edit."
    )


@blueprint.post("/accept")
def accept(key: str) -> Response:
    here = ProcessPage(key)
    name = dry_runs.kept_run(site(), actor(), here.opened).test
    steps = dry_runs.accept_result(site(), actor(), key, name, number_argument("failing") or 0)
    response = _carry_on(ProcessPage(key), dry_runs.KeptRun(steps, {}, name), with_header=True)
    return announce(response, "toast", message="The test now expects this.")
