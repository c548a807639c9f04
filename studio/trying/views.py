"""Try it. `step` in the address is how many of the run's steps to play, and acting carries on from there."""

from flask import Blueprint, Response, request

from engine.operations.designs import dry_runs, saved_tests
from engine.operations.errors import Invalid
from engine.scenarios.wording import step_words
from studio.context import actor, announce, go_to, htmx, number_argument, site
from studio.display import share_with_templates
from studio.process.opening import ProcessPage
from studio.trying.bench import Bench
from studio.trying.source import Source, named_run, own_run

blueprint = Blueprint("trying", __name__, url_prefix="/processes/<key>/try")
share_with_templates(blueprint, step_words=step_words)


@blueprint.get("")
def show(key: str) -> Response:
    here = ProcessPage(key)
    if source := named_run(here):
        return Bench(here, source, number_argument("step")).page()
    checking = "The design is still being checked. Open the finding again from the header."
    return go_to(here.url("trying.show"), "The design no longer has that finding." if here.verdict else checking)


def _bench(here: ProcessPage, does: str = "") -> Bench:
    if source := named_run(here):
        return Bench(here, source, number_argument("step"), does)
    raise Invalid("The draft has changed since this was found. Reload the page.")


def _moved_to(here: ProcessPage, source: Source, with_header: bool = False, acting: str = "") -> Response:
    url = here.url("trying.show", **source.address)
    if not htmx or htmx.target != "run":
        return go_to(url)
    response = Bench(here, source, None, acting=acting).page(with_header=with_header)
    response.headers["HX-Replace-Url"] = url
    return response


@blueprint.post("/<any(act, wait, timer, people):does>")
def act(key: str, does: str) -> Response:
    """Going another way, or on from a test or a finding, makes a new run and sets aside the one before."""
    bench = _bench(here := ProcessPage(key), does)
    step = bench.next_step(does)
    if step is None:
        return bench.page(422)
    run = dry_runs.KeptRun([*bench.replay.played, step], bench.source.run.people)
    dry_runs.keep_run(site(), actor(), here.opened, run, is_another=bool(bench.replay.ahead) or not bench.source.is_own)
    # What was typed outlasts a wait in which the request stays put, so the person who typed it must too.
    return _moved_to(here, own_run(here), acting=bench.person if bench.stays_put(step) else "")


@blueprint.post("/again")
def again(key: str) -> Response:
    here = ProcessPage(key)
    dry_runs.keep_run(site(), actor(), here.opened, dry_runs.KeptRun([]), is_another=True)
    return _moved_to(here, own_run(here))


@blueprint.post("/resume")
def resume(key: str) -> Response:
    here = ProcessPage(key)
    dry_runs.resume_run(site(), actor(), here.opened, number_argument("run") or 0)
    return _moved_to(here, own_run(here))


@blueprint.post("/save")
def save(key: str) -> Response:
    bench = _bench(ProcessPage(key))
    name = saved_tests.save_as_test(site(), actor(), key, bench.replay.played, bench.replay.people)
    bench.here = ProcessPage(key)
    message = f"Saved as the test “{name}”. It now runs after every edit."
    return announce(bench.page(with_header=True), "toast", message=message)


@blueprint.post("/accept")
def accept(key: str) -> Response:
    saved_tests.accept_result(site(), actor(), key, request.args.get("test", ""), number_argument("failing") or 0)
    here = ProcessPage(key)
    response = _moved_to(here, named_run(here) or own_run(here), with_header=True)
    return announce(response, "toast", message="The test now expects this. Undo takes it back.")
