"""Try it. The address names the run and how many of its steps to play, and acting carries on from there."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, request

from engine.definition.words.steps import step_words
from engine.messages import say
from engine.operations.designs import dry_runs, saved_tests
from engine.operations.designs.checking import in_child
from engine.operations.errors import Invalid
from engine.scenarios.writing.reaching import run_reaching
from studio.context import actor, announce, go_to, htmx, number_argument, site
from studio.deciding.preview import preview_form
from studio.display import share_with_templates
from studio.editor.page.opening import ProcessPage
from studio.trying.bench import Bench
from studio.trying.source import Source, named_run, own_run, staffed_run

blueprint = Blueprint("trying", __name__, url_prefix="/processes/<key>/try")
share_with_templates(blueprint, step_words=step_words)

_NO_LONGER_KEPT = say("That run is no longer kept, since newer ones took its place. Reload the page.")


@blueprint.get("")
def show(key: str) -> Response:
    here = ProcessPage(key)
    if source := named_run(here):
        return Bench(here, source, number_argument("step")).page()
    checking = say("The design is still being checked. Open the finding again from the header.")
    return go_to(here.url("trying.show"), say("The design no longer has that finding.") if here.verdict else checking)


def _bench(here: ProcessPage, does: str = "") -> Bench:
    source, step = named_run(here), number_argument("step")
    if source is None:
        raise Invalid(say("The draft has changed since this was found. Reload the page."))
    if step and not source.run.steps:
        raise Invalid(_NO_LONGER_KEPT)
    return Bench(here, source, step, does)


def _moved_to(here: ProcessPage, source: Source, with_header: bool = False, acting: str = "") -> Response:
    url = here.url("trying.show", **source.address)
    if not htmx or htmx.target != "run":
        return go_to(url)
    response = Bench(here, source, None, acting=acting).page(with_header=with_header)
    response.headers["HX-Replace-Url"] = url
    return response


@blueprint.post("/<any(act, wait, timer, people):does>")  # not a message
def act(key: str, does: str) -> Response:
    """Going another way, or on from a test or a finding, makes a new run and sets aside the one before."""
    bench = _bench(here := ProcessPage(key), does)
    step = bench.next_step(does)
    if step is None:
        return bench.page(422)
    carried_on = None if bench.replay.ahead else bench.source.run.id
    run = dry_runs.KeptRun([*bench.replay.played, step], bench.source.run.people, carried_on)
    kept = own_run(here, dry_runs.keep_run(site(), actor(), here.opened, run))
    # What was typed outlasts a wait in which the request stays put, so the person who typed it must too.
    return _moved_to(here, kept, acting=bench.person if bench.stays_put(step) else "")


@blueprint.post("/live")
def live(key: str) -> dict[str, Any]:
    return _bench(ProcessPage(key), "act").form.live_answer()


@blueprint.post("/preview")
def preview(key: str) -> dict[str, Any]:
    """The live answer of a `preview_form`."""
    state, person = request.args.get("state", ""), request.args.get("as", "")
    return preview_form(ProcessPage(key).process, state, person, is_sent=True).live_answer()


@blueprint.post("/again")
def again(key: str) -> Response:
    here = ProcessPage(key)
    return _moved_to(here, own_run(here, dry_runs.keep_run(site(), actor(), here.opened, dry_runs.KeptRun([]))))


@blueprint.post("/from")
def from_state(key: str) -> Response:
    """A run that has come this far by the shortest way."""
    here, state = ProcessPage(key), request.form.get("state", "")
    found = state in here.process.states and in_child(partial(run_reaching, state), here.design)
    if not found:
        raise Invalid(say("No run was found in which a request stops at this state."))
    run = staffed_run(here.process, *found)
    return _moved_to(here, own_run(here, dry_runs.keep_run(site(), actor(), here.opened, run)))


@blueprint.post("/resume")
def resume(key: str) -> Response:
    here = ProcessPage(key)
    source = own_run(here, request.args.get("run"))
    if not source.run.steps or "run" not in request.args:
        raise Invalid(_NO_LONGER_KEPT)
    dry_runs.keep_run(site(), actor(), here.opened, source.run)
    return _moved_to(here, source)


@blueprint.post("/save")
def save(key: str) -> Response:
    bench = _bench(ProcessPage(key))
    name = saved_tests.save_as_test(site(), actor(), key, bench.replay.played, bench.replay.people)
    bench.here = ProcessPage(key)
    message = say("Saved as the test “%(name)s”. It now runs after every edit.", name=name)
    return announce(bench.page(with_header=True), "toast", message=message)


@blueprint.post("/accept")
def accept(key: str) -> Response:
    saved_tests.accept_result(
        site(), actor(), key, request.args.get("test", ""), number_argument("failing") or 0, request.args.get("seen")
    )
    here = ProcessPage(key)
    response = _moved_to(here, named_run(here) or own_run(here), with_header=True)
    return announce(response, "toast", message=say("The test now expects this. Undo takes it back."))


@blueprint.post("/fill-in")
def fill_in(key: str) -> Response:
    done = saved_tests.fill_in_tests(site(), actor(), key)
    return go_to(ProcessPage(key).url("editor.tab", tab="tests"), done)
