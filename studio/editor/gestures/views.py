"""A gesture is answered with the new picture and nothing else. The outline, the form and the checks follow it."""

from typing import Any

from flask import Blueprint, Response, abort, jsonify, make_response, render_template, request

from engine.definition.design import Design
from engine.definition.editing.arrows import successor
from engine.definition.editing.contexts import part_shown
from engine.definition.editing.workbench import Workbench
from engine.definition.paths import path_in
from engine.definition.spec.places import Place
from engine.messages import say, sentences, worded
from engine.operations.designs import drafts
from engine.operations.designs.processes import open_process
from engine.operations.designs.sharing import make_piece
from engine.operations.designs.shown import deletion_fingerprint, users_of
from engine.operations.errors import NotFound, OperationError
from studio.context import actor, site
from studio.display import share_with_templates
from studio.editor.forms.news import side_effects
from studio.editor.gestures.facts import facts_of
from studio.editor.gestures.forms import GESTURES, Wrap
from studio.editor.page.opening import ProcessPage
from studio.pictures.switches import view_asked
from studio.pictures.views import diagram_markup

blueprint = Blueprint("gestures", __name__, url_prefix="/processes/<key>/gestures")
share_with_templates(blueprint, gesture_form=lambda name: GESTURES[name](formdata=None))


def _picture(design: Design) -> str:
    facts = render_template("editor/gestures/facts.html", digest=design.digest, facts=facts_of(design))
    return diagram_markup(design.process, view_asked()) + facts


@blueprint.get("/picture")
def picture(key: str) -> str:
    return _picture(open_process(site(), actor(), key).design)


@blueprint.post(f"/<any({','.join(GESTURES)}):name>")
def make(key: str, name: str) -> Response:
    form = GESTURES[name]()
    if form.place.kind not in form.KINDS or form.place.is_new or not form.place.is_well_formed:
        abort(404)
    benches: list[Workbench] = []

    def change(bench: Workbench) -> Place:
        benches.append(bench)
        return form.change(bench)

    place = None
    if form.validate():
        with form.showing_errors():
            seen = form.seen.data or ""
            place = drafts.edit_draft(site(), actor(), key, form.edited, change, seen=seen, summary=form.summary)
    sharing = _shared(key, place) if place and isinstance(form, Wrap) and form.shared.data else ""
    design = open_process(site(), actor(), key).design if place is None or sharing else benches[0].result()
    answer: dict[str, Any] = {"picture": _picture(design)}
    if place is None:
        answer["errors"] = {name or "": worded(sentences(*errors)) for name, errors in form.errors.items()}
    else:
        before = benches[0].before
        news = side_effects(before.spec, design.process, place, with_states=False)
        answer |= {"place": str(place), "was": before.digest, "news": worded(sentences(*news, sharing))}
    return make_response(jsonify(answer), form.status)


def _shared(key: str, track: Place) -> str:
    try:
        make_piece(site(), actor(), key, track)
    except OperationError as error:
        return sentences(say("The track was made, but no piece."), error.args[0])
    return say("The piece is published, and other processes can use it.")


@blueprint.get("/deleting")
def deleting(key: str) -> str:
    """The question whether to delete."""
    here, place = ProcessPage(key), Place.read(request.args.get("at", ""))
    if place.kind not in GESTURES["delete"].KINDS or (part := part_shown(here.design, place)) is None:
        raise NotFound(say("This has been deleted already."))
    is_an_option = place.kind == "outcome" and len(part.next) > 1
    onward = successor(here.process.spec, place) if place.kind == "state" else None
    return render_template(
        "editor/gestures/deleting.html",
        here=here,
        place=place,
        part=part,
        is_an_option=is_an_option,
        uses=[] if is_an_option else users_of(here.design, place),
        successor=onward and path_in(place.track, onward),
        asked=deletion_fingerprint(here.design, place),
    )
