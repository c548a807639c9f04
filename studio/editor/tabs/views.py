"""One address serves a tab whole, and to htmx its panel together with a fresh board and header."""

from typing import Any

from flask import Blueprint, Response, abort, jsonify, make_response, render_template, request

from engine.definition.changes.designs import changes
from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.definition.words.parts import place_words
from engine.messages import say, sentences, worded
from engine.operations.designs import drafts, library, planted_faults, saved_tests
from engine.operations.designs.processes import open_process
from engine.operations.designs.shown import copy_fingerprint, form_fingerprint
from engine.operations.errors import NotFound
from engine.operations.people.accounts import search_users
from engine.operations.requests.redesigning.usage import reorder_by_usage
from engine.operations.seen import Outdated
from studio.context import actor, announce, htmx, number_argument, site
from studio.display import url_with
from studio.editor.forms.news import side_effects
from studio.editor.forms.offers import CHOICES, SOURCES, TARGET_SOURCES, Offers
from studio.editor.page.opening import ProcessPage, address_of
from studio.editor.tabs.boards import BOARDS, what_was_written
from studio.editor.tabs.editor import Editor, can_show
from studio.editor.tabs.form import form_preview
from studio.editor.tabs.table import other_design, row_at
from studio.editor.tabs.table_forms import NewRowForm, RowForm
from studio.inputs.picker import user_offer

blueprint = Blueprint("editor", __name__, url_prefix="/processes/<key>")

TAB = "<any(design,table,form,people,tests):tab>"


def _selection(here: ProcessPage, tab: str) -> Place | None:
    """The place in the address. Without one, the Design tab shows the process itself."""
    if "at" in request.args and can_show(here, place := Place.read(request.args["at"])):
        return place
    return Place() if tab == "design" else None


def screen(here: ProcessPage, tab: str, place: Place | None, **more: Any) -> Response:
    """`more` may hold `with_panel=False`, which leaves the panel as it is, and things for the board."""
    more.setdefault("with_panel", htmx.target != "board")
    has_form = tab != "table" and more["with_panel"]
    editor = Editor(here, place, formdata=None) if place is not None and has_form else None
    context = {"here": here, "tab": tab, "selected": place, "at": address_of(place), "editor": editor}
    template = "editor/tabs/update.html" if htmx else "editor/tabs/page.html"
    return make_response(render_template(template, **context | BOARDS[tab](here, place) | more))


def _moved_to(here: ProcessPage, tab: str, place: Place | None, message: str) -> Response:
    response = screen(here, tab, place)
    response.headers["HX-Replace-Url"] = here.tab_url(tab, place, q=request.args.get("q"))
    return announce(response, "toast", message=message)


def _panel(editor: Editor, tab: str) -> Response:
    html = render_template("editor/tabs/panel.html", here=editor.here, tab=tab, editor=editor)
    return make_response(html, editor.form.status)


@blueprint.get(f"/{TAB}")
def tab(key: str, tab: str) -> Response:
    here = ProcessPage(key)
    place = _selection(here, tab)
    if place is not None and "in_dialog" in request.args:
        return _panel(Editor(here, place, in_dialog=True, formdata=None), tab)
    response = screen(here, tab, place)
    if htmx:
        response.headers["HX-Replace-Url" if htmx.target == "board" else "HX-Push-Url"] = url_with(at=address_of(place))
    return response


@blueprint.post(f"/{TAB}")
def submit(key: str, tab: str) -> Response:
    here, place = ProcessPage(key), Place.read(request.args.get("at", ""))
    if not place.is_well_formed:
        abort(404)
    editor = Editor(here, place, in_dialog="in_dialog" in request.args and place.kind in ("action", "activity"))
    command, _, argument = request.form.get("do", "save").partition(":")
    editor.is_changed = command not in ("ask", "keep", "delete", "open", "close") or "changed" in request.form
    if command == "try":
        return _trial(editor)
    if command == "save" and (saved := editor.save()) is not None:
        return _after_saving(ProcessPage(key), tab, saved, editor)
    if command == "delete" and editor.delete(request.form.get("asked")):
        message = say("Deleted %(part)s. Undo brings it back.", part=place_words(here.process, place))
        return _moved_to(ProcessPage(key), tab, _around(here, place) if tab == "design" else None, message)
    if command not in ("save", "delete"):
        editor.form.obey(command, argument)
        editor.asks_to_delete = command == "ask"
    return _panel(editor, tab)


def _around(here: ProcessPage, place: Place) -> Place:
    track = here.process.tracks.get(place.key) if place.section == "track" else None
    return Place("state", track.holder) if track else place.parent


def _saved_message(before: Process, after: Process, saved: Place) -> str:
    return sentences(say("Saved."), *side_effects(before.spec, after, saved))


def _after_saving(here: ProcessPage, tab: str, saved: Place, editor: Editor) -> Response:
    message = _saved_message(editor.here.process, here.process, saved)
    if not editor.in_dialog:
        return _moved_to(here, tab, saved, message)
    response = screen(here, tab, Place.read(request.args["in_dialog"]), with_panel=False)
    label = getattr(here.process, "actions" if saved.kind == "action" else "activities")[saved.key].label
    announce(response, "toast", message=message)
    return announce(response, "part-saved", value=saved.key, label=label, is_new=editor.place.is_new)


def _trial(editor: Editor) -> Response:
    context: dict[str, Any] = {"editor": editor, "here": editor.here, "findings": []}
    if tried := editor.trial():
        design, place, context["findings"] = tried
        context["read_back"] = editor.read_back(design, place)
        context |= form_preview(design.process) if place.kind == "field" else {}
    return make_response(render_template("editor/tabs/trial.html", **context))


@blueprint.post(f"/{TAB}/move")
def move(key: str, tab: str) -> Response:
    drafts.move_part(site(), actor(), key, Place.read(request.form.get("item", "")), number_argument("position") or 0)
    here = ProcessPage(key)
    return screen(here, tab, _selection(here, tab), with_panel=False)


@blueprint.post("/table/row")
def save_row(key: str) -> Response:
    here, place = ProcessPage(key), Place.read(request.args.get("row", ""))
    if place.kind != "outcome" or not place.is_well_formed:
        abort(404)
    if not can_show(here, place):
        raise NotFound(say("This row has been deleted or renamed. Reload the page."))
    if "discard" in request.form:
        return _row(here, place, RowForm.of(here.offers, place, formdata=None))
    form = RowForm.of(here.offers, place)
    with form.showing_errors():
        drafts.edit_draft(
            site(), actor(), key, place, lambda bench: form.save_to(bench, place), seen=form.seen.data or ""
        )
        now = ProcessPage(key)
        response = _row(now, place, RowForm.of(now.offers, place, formdata=None))
        return announce(response, "toast", message=_saved_message(here.process, now.process, place))
    return _row(ProcessPage(key), place, form)


def _row(here: ProcessPage, place: Place, form: RowForm) -> Response:
    other = other_design()
    context = {"here": here, "tab": "table", "row": row_at(here, other, place), "form": form, "other": other}
    form.seen.data = form_fingerprint(here.design, place)
    return make_response(render_template("editor/tabs/table_update.html", **context), form.status)


@blueprint.post("/table/rows")
def add_row(key: str) -> Response:
    """The form stays as it is in the browser, where the next row may be being typed."""
    before, unnamed = ProcessPage(key), Place("state", "", "")
    form = NewRowForm.of(before.offers, unnamed)
    with form.showing_errors():
        added = drafts.edit_draft(site(), actor(), key, unnamed, form.add_to)
        here = ProcessPage(key)
        response = screen(here, "table", None, with_panel=False)
        return announce(response, "toast", message=_saved_message(before.process, here.process, added))
    return make_response(render_template("editor/tabs/row_refused.html", form=form), form.status)


@blueprint.get("/offers/<source>")
def offers(key: str, source: str) -> Response:
    if source not in SOURCES and not source.startswith(CHOICES):
        abort(404)
    text = request.args.get("q", request.args.get("label", ""))
    found = Offers(ProcessPage(key).design, request.args.get("level", ""), request.args.get("holder", "")).matching(
        source, text
    )
    if source in TARGET_SOURCES and text.strip():
        found += (user_offer(user, "user:") for user in search_users(site(), text, 8))
    if htmx:
        return make_response(render_template("editor/tabs/suggestions.html", offers=found))
    return jsonify([{name: worded(text) for name, text in offer._asdict().items()} for offer in found])


@blueprint.get("/states/<state>/elsewhere")
def elsewhere(key: str, state: str, notice: str = "") -> str:
    """The other processes that use a state, and what copying its settings from the chosen one would change."""
    here = ProcessPage(key)
    uses = library.usages(site(), actor(), "state", state) if state in here.process.states else []
    others = [use.process for use in uses if use.process and use.process.key != here.key and not use.place.track]
    context: dict[str, Any] = {"here": here, "state": state, "others": others, "notice": notice}
    if chosen := next((other for other in others if other.key == request.args.get("source")), None):
        copied = drafts.try_copying(site(), actor(), key, state, open_process(site(), actor(), chosen.key).design)
        seen = copy_fingerprint(here.design, copied, Place("state", state))
        context |= {"chosen": chosen, "changes": changes(here.design, copied), "seen": seen}
    return render_template("editor/tabs/elsewhere.html", **context)


@blueprint.post("/states/<state>/copy")
def copy_context(key: str, state: str) -> Response:
    source = open_process(site(), actor(), request.args.get("source", "")).design
    try:
        drafts.copy_context(site(), actor(), key, state, source, request.args.get("seen"))
    except Outdated as outdated:
        notice = sentences(str(outdated), say("Nothing has been copied. Look at it again first."))
        return make_response(elsewhere(key, state, notice), 409, {"HX-Retarget": "#elsewhere"})
    message = say("Copied from %(process)s.", process=source.process.label)
    return _moved_to(ProcessPage(key), "design", Place("state", state), message)


@blueprint.post("/states/<state>/order-by-use")
def order_by_use(key: str, state: str) -> Response:
    before = ProcessPage(key).design.digest
    reorder_by_usage(site(), actor(), key, state)
    here = ProcessPage(key)
    is_same = here.design.digest == before
    message = say("The order already follows real use.") if is_same else say("The most used now come first.")
    return _moved_to(here, "design", Place("state", state), message)


@blueprint.post("/tests/cover")
def cover(key: str) -> Response:
    """Writing that takes long is followed on the tab, which comes back here once it is `written`."""
    fault, seen = request.args.get("fault") or None, request.args.get("seen")
    if not ("written" in request.args or saved_tests.begin_writing(site(), actor(), key, fault, seen).is_over):
        return screen(ProcessPage(key), "tests", None)
    generated = saved_tests.keep_written(site(), actor(), key, fault)
    if generated.scenarios and (fault or generated.missed):  # So that the list of those still missed is at hand.
        planted_faults.plant(site(), actor(), ProcessPage(key).opened)
    message = what_was_written(generated)
    return _moved_to(ProcessPage(key), "tests", None, message)
