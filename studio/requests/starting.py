"""The start form of a published process."""

from flask import Response, make_response, render_template, request, url_for

from engine.definition.words.parts import targets_words
from engine.operations.errors import Forbidden
from engine.operations.requests.acting import send_start
from engine.operations.requests.repeats import KeyReused
from engine.operations.requests.starting import start_form
from engine.run.refusal import Refusal
from studio.context import actor, go_to, number_argument, site
from studio.requests.forms import NewRequestForm
from studio.requests.sending import Typed, repeat_key, surroundings


def start_page(key: str) -> Response:
    process, version, _, may_start = start_form(site(), actor(), key)
    if not may_start:
        raise Forbidden(f"{process.label} is started by {targets_words(process, process.started_by)}, not by you.")
    form = NewRequestForm.of(process, surroundings(), data={"entity": request.args.get("entity")})
    if form.validate_on_submit():
        command = form.command(actor().name)
        command.entity = form.entity.data
        try:
            filled_in = number_argument("version") or 0
            return _started(send_start(site(), actor(), key, command, filled_in, repeat_key()).id)
        except KeyReused as repeat:  # Its files were uploaded twice, so the commands differ.
            return _started(repeat.request_id)
        except Refusal as refusal:
            form.refuse(refusal)
    unplaced = Typed().without_place({each.name for each in form}, process)
    html = render_template("requests/new.html", process=process, version=version, form=form, unplaced=unplaced)
    return make_response(html, form.status)


def _started(request_id: int) -> Response:
    return go_to(url_for("requests.show", request_id=request_id), "Your request is started.")
