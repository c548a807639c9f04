"""Starting a request: afresh, from one that was saved unfinished, or from a copy."""

from collections.abc import Iterator
from typing import Any

from flask import Response, make_response, render_template, request, url_for

from engine.definition.compiled import Process
from engine.definition.fields.file import file_name
from engine.definition.words.parts import field_label
from engine.messages import list_of, say
from engine.operations.idempotency import KeyReused
from engine.operations.requests import unfinished
from engine.operations.requests.acting import send_start
from engine.operations.requests.last_line import last_line
from engine.operations.requests.starting import own_start_form, startable_processes
from engine.run.form.start_view import StartView
from engine.run.refusal import Refusal
from engine.run.seats.people import People
from engine.store.requests.unfinished import Entered, Unfinished, texts_among
from studio.context import actor, go_to, number_argument, site
from studio.inputs.picker import Offer
from studio.requests.forms import NewRequestForm
from studio.requests.sending import Typed, repeat_key, surroundings


def choose() -> str:
    processes, saved = startable_processes(site(), actor()), unfinished.list_unfinished(site(), actor())
    return render_template("requests/choose.html", processes=processes, unfinished=saved)


def new(key: str) -> Response:
    process, version, people, *_ = own_start_form(site(), actor(), key)
    saved_as, shown, unplaced = number_argument("unfinished"), {"entity": request.args.get("entity")}, []
    if saved_as and request.method == "GET":
        saved = unfinished.get_unfinished(site(), actor(), saved_as)
        if saved.process != process.key:
            return _go_on_with(saved)
        shown, unplaced = _inputs_of(process, saved.entered), list(_without_place(process, saved.entered))
    earlier_line, reuses = last_line(site(), actor(), process), "reuse" in request.form
    form = _form(process, people, shown, earlier_line if reuses else None)
    if reuses:
        form.validate()  # for the files that were chosen
        for each in form:
            each.errors = ()
    elif form.validate_on_submit():
        try:
            with form.showing_errors():
                return _save(form, key, saved_as) if "later" in request.form else _start(form, key, saved_as)
        except Refusal as refusal:
            form.refuse(refusal)
    unplaced += Typed().without_place({each.name for each in form}, process)
    named = {"process": process, "version": version, "form": form, "unplaced": unplaced, "saved_as": saved_as}
    signers = dict.fromkeys(name for names in earlier_line.values() for name in names)
    named["last_line"] = list_of(map(people.display, signers), "commas", most=10)
    return make_response(render_template("requests/new.html", **named), form.status)


def _form(
    process: Process, people: People, shown: dict[str, Any], line: dict[str, list[str]] | None = None
) -> NewRequestForm:
    around = surroundings(url_for("requests.new_live", key=process.key))
    form = NewRequestForm.of(StartView(process, actor().name, people, site().now()), around, shown)
    for field, names in (line or {}).items():
        form[f"data-{field}"].process_formdata(names)
    named = (name for each in form.inputs if each.field.names_people for name in each.texts)
    around.people.extend(Offer(name, people.display(name)) for name in dict.fromkeys((*named, actor().name)))
    return form


def live(key: str) -> dict[str, Any]:
    process, _, people, *_ = own_start_form(site(), actor(), key)
    return _form(process, people, {}).live_answer()


def _start(form: NewRequestForm, key: str, saved_as: int | None) -> Response:
    command = form.command(actor().name)
    command.entity = form.entity.data
    try:
        started = send_start(site(), actor(), key, command, number_argument("version") or 0, repeat_key(), saved_as).id
    except KeyReused as repeat:  # Its files were uploaded twice, so the commands differ.
        started = repeat.request_id
    return go_to(url_for("requests.show", request_id=started), say("Your request is started."))


def _save(form: NewRequestForm, key: str, saved_as: int | None) -> Response:
    """With what was typed into fields that a new version has taken away meanwhile."""
    data = Typed().data_beside(form.inputs) | form.given()
    entered = Entered(form.title.data or "", data, form.state.data or None, form.entity.data or None)
    saved = unfinished.save_unfinished(site(), actor(), key, entered, saved_as)
    return _go_on_with(saved, say("Saved for later. You find it under New request, and only you see it."))


def _go_on_with(saved: Unfinished, *news: str) -> Response:
    return go_to(url_for("requests.new", key=saved.process, unfinished=saved.id), *news)


def _inputs_of(process: Process, entered: Entered) -> dict[str, Any]:
    values = {f"data-{process.fields.respell(key)}": value for key, value in entered.data.items()}
    return values | {"title": entered.title, "state": entered.state or "", "entity": entered.entity}


def _without_place(process: Process, entered: Entered) -> Iterator[tuple[str, str]]:
    """Label and text of what this version no longer asks for."""
    if entered.title and process.spec.title:
        yield say("Title"), entered.title
    for key, value in entered.data.items():
        field, text = process.fields.find(key), ", ".join(map(file_name, texts_among(value)))
        if text and not (field and field.at_start):
            yield field_label(process, key), text


def discard(unfinished_id: int) -> Response:
    unfinished.discard_unfinished(site(), actor(), unfinished_id)
    return go_to(url_for("requests.choose"), say("The unfinished request is discarded."))


def copy(request_id: int) -> Response:
    saved = unfinished.copy_request(site(), actor(), request_id)
    return _go_on_with(saved, say("This is a copy. Check it, then start it."))
