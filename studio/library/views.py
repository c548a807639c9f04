"""One page: the items of a level on the left, and the selected one on the right."""

from collections import defaultdict
from typing import Any

from flask import (
    Blueprint,
    Response,
    flash,
    get_flashed_messages,
    make_response,
    redirect,
    render_template,
    request,
    url_for,
)

from engine.definition.keys import fold_for_search, label_from_key
from engine.definition.spec.library import CHILD_LEVEL, LEVEL_WORDS, Level, Library
from engine.messages import say, worded
from engine.operations.designs import library as operations
from engine.operations.designs import library_edits
from studio.context import actor, announce, htmx, number_argument, site
from studio.display import page_of, url_with
from studio.library.forms import ChildForm, ItemForm, WordingForm

blueprint = Blueprint("library", __name__, url_prefix="/library")

ITEMS_A_PAGE = 40
LEVEL = "<any(state,outcome,qualifier):level>"
PARENT_LEVEL = "<any(state,outcome):level>"


def _page(level: Level, key: str | None, status: int = 200, **forms: Any) -> Response:
    library = operations.read_library(site(), actor())
    items, wanted = library.items_at(level), fold_for_search(request.args.get("q", "").strip())
    if key is not None:
        operations.require_item(library, level, key)
    labels = ((fold_for_search(item.label or label_from_key(name)), name) for name, item in items.items())
    keys = [name for label, name in sorted(labels) if wanted in label or wanted in fold_for_search(name)]
    page = page_of(keys, ITEMS_A_PAGE, keys.index(key) if key in keys else None)
    undo, redo = operations.reversible_edits(site(), actor())
    context = {
        "redrawn": bool(htmx) and ("library" if status == 200 else "item"),
        "undo": undo,
        "redo": redo,
        "library": library,
        "level": level,
        "level_words": LEVEL_WORDS[level],
        "child_level": CHILD_LEVEL.get(level),
        "key": key,
        "page": page,
        "counts": operations.process_counts(site(), level, page.items),
        "new_form": ItemForm(formdata=None),
        **(_item(library, level, key) if key else {}),
        **forms,
    }
    if key:
        own = (each for each in context["drafts"] if each.rights.edit)
        context["child_form"].ticked.choices = {each.key: each.label for each in own}
    response = make_response(render_template("library/page.html", **context), status)
    if htmx and status == 200:
        response.headers["HX-Push-Url" if htmx.boosted else "HX-Replace-Url"] = url_with()
        for message in get_flashed_messages():
            announce(response, "toast", message=message)
    return response


def _item(library: Library, level: Level, key: str) -> dict[str, Any]:
    usages = operations.usages(site(), actor(), level, key)
    item = library.item(level, key)
    wording = {"label": library.label(level, key), "description": item.description}
    wording["seen"] = library_edits.wording_seen(library, level, key)
    parents = (
        (above, name)
        for above, below in CHILD_LEVEL.items()
        if below == level
        for name, each in library.items_at(above).items()
        if key in each.children
    )
    labels = {usage.process_id: usage.process.label for usage in usages if usage.process}
    disabled_in: defaultdict[str, list[str]] = defaultdict(list)
    for child, process_id in sorted(operations.disabled_children(site(), level, key) if level in CHILD_LEVEL else ()):
        disabled_in[child] += [labels[process_id]] if process_id in labels else []
    return {
        "disabled_in": disabled_in,
        "usages": [usage for usage in usages if usage.process],
        "hidden": len({usage.process_id for usage in usages if not usage.process}),
        "is_used": any(usage.standing != "inherited" for usage in usages),
        "drafts": list(dict.fromkeys(u.process for u in usages if u.process and u.standing != "inherited")),
        "parents": list(parents),
        "wording_form": WordingForm(formdata=None, data=wording),
        "child_form": ChildForm(formdata=None),
    }


def _show(level: Level, key: str | None, message: str = "") -> Response:
    """htmx follows the redirect too, and keeps the focus where it is."""
    if message:
        flash(worded(message))
    return make_response(redirect(url_for("library.show", level=level, key=key, q=request.args.get("q")), 303))


@blueprint.get("/")
@blueprint.get(f"/{LEVEL}s/")
@blueprint.get(f"/{LEVEL}s/<key>")
def show(level: Level = "state", key: str | None = None) -> Response:
    return _page(level, key)


@blueprint.post(f"/{LEVEL}s/")
def add(level: Level) -> Response:
    form = ItemForm()
    if form.validate():
        with form.showing_errors():
            key = library_edits.add_item(site(), actor(), level, form.name.data)
            return _show(level, key, say("It is in the library."))
    return _page(level, None, form.status, new_form=form)


@blueprint.post(f"/{LEVEL}s/<key>")
def reword(level: Level, key: str) -> Response:
    form = WordingForm()
    if form.validate():
        with form.showing_errors():
            wording = form.label.data, form.description.data
            library_edits.reword_item(site(), actor(), level, key, *wording, form.seen.data or "")
            return _show(level, key, say("Saved."))
    if form.status == 409:
        library = operations.read_library(site(), actor())
        form.seen.data = library_edits.wording_seen(library, level, key)
        name = library.label(level, key)
        form.add_error(say("It is now “%(name)s”. Save again to replace that with what you typed.", name=name))
    return _page(level, key, form.status, wording_form=form)


@blueprint.post(f"/{PARENT_LEVEL}s/<key>/children")
def add_child(level: Level, key: str) -> Response:
    form = ChildForm()
    if form.validate():
        with form.showing_errors():
            library_edits.add_child(site(), actor(), level, key, form.name.data, form.ticked.data or ())
            return _show(level, key, say("Added."))
    return _page(level, key, form.status, child_form=form)


@blueprint.post(f"/{PARENT_LEVEL}s/<key>/remove")
def remove_child(level: Level, key: str) -> Response:
    library_edits.move_child(site(), actor(), level, key, request.values.get("child", ""), None)
    return _show(level, key, say("Taken out. The item itself stays in the library."))


@blueprint.post(f"/{PARENT_LEVEL}s/<key>/move")
def move_child(level: Level, key: str) -> Response:
    child, position = request.form.get("item", ""), number_argument("position") or 0
    library_edits.move_child(site(), actor(), level, key, child, position)
    return _show(level, key)


@blueprint.post(f"/{LEVEL}s/<key>/delete")
def delete(level: Level, key: str) -> Response:
    library_edits.delete_item(site(), actor(), level, key)
    return _show(level, None, say("Deleted from the library. Undo brings it back."))


@blueprint.post("/<any(undo,redo):verb>")
def reverse(verb: str) -> Response:
    edit = number_argument("edit") or 0
    return _show(*library_edits.reverse_library_edit(site(), actor(), edit, redo=verb == "redo"))
