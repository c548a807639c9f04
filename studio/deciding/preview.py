"""A request's form as a test person would get it, with no run that leads there."""

from typing import Any

from flask import url_for

from engine.definition.compiled import Process
from engine.definition.spec.scenario import REQUESTER
from engine.run.form.start_view import StartView
from engine.scenarios.playing.cast import made_up_people
from engine.scenarios.playing.dry_run import DryRun
from studio.deciding.forms import DecisionForm, StartForm
from studio.deciding.request_form import Surroundings
from studio.inputs.picker import Offer


def among_test_people(run: DryRun, live_url: str) -> Surroundings:
    """Files are only names there."""
    people = [Offer(name, name) for name in run.cast]
    return Surroundings(lambda upload: upload.filename or "", people, live_url=live_url)


def preview_form(
    process: Process, state: str = "", person: str = "", is_sent: bool = False
) -> StartForm | DecisionForm:
    """The start form, or that of a state, for a request that has only its defaults. `data_fields` draws it."""
    run = DryRun(process, made_up_people(process))
    state, person = process.states.spelling(state) or "", run.cast.spelling(person) or REQUESTER
    asked: dict[str, Any] = {"state": state or None, "as": person}
    around = among_test_people(run, url_for("trying.preview", key=process.key, **asked))
    sent: dict[str, Any] = {} if is_sent else {"formdata": None}
    if not state:
        return StartForm.of(StartView(process, person, run.people, run.now), around, **sent)
    return DecisionForm.of(StartView(process, REQUESTER, run.people, run.now).placed_in(state, person), around, **sent)
