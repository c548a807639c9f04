"""One page: the items of a level on the left, and the selected one on the right."""

from typing import Any

from flask import Blueprint, Response, make_response, render_template, request, url_for

from engine.definition.keys import fold, label_from_key
from engine.definition.library import CHILD_LEVEL, Level, Library
from engine.operations.designs import library as operations
from engine.operations.errors import NotFound
from studio.context import actor, go_to, number_argument, site
from studio.display import page_of
from studio.library.forms import NameForm, WordingForm

blueprint = Blueprint("library", __name__, url_prefix="/library")

ITEMS_A_PAGE = 40
LEVEL = "<any(state, outcome, qualifier):level>"


def _page(level: Level, key: str | None, status: int = 200, **forms: Any) -> Response:
    library = operations.read_library(site(), actor())
    items, wanted = library.items_at(level), fold(request.args.get("q", "").strip())
    if key is not None and key not in items:
        raise NotFound(f"The library has no {level} {key[:60]}.")
    labels = ((fold(item.label or label_from_key(name)), name) for name, item in items.items())
    keys = [name for label, name in sorted(labels) if wanted in label or wanted in fold(name)]
    page = page_of(keys, ITEMS_A_PAGE, keys.index(key) if key in keys else None)
    context = {
        "library": library,
        "level": level,
        "child_level": CHILD_LEVEL.get(level),
        "key": key,
        "page": page,
        "counts": operations.process_counts(site(), level, page.items),
        "new_form": NameForm(formdata=None),
        **(_item(library, level, key) if key else {}),
        **forms,
    }
    if key:
        own = (each for each in context["drafts"] if each.rights.edit)
        context["child_form"].ticked.choices = {each.key: each.label for each in own}
    return make_response(render_template("library/page.html", **context), status)


def _item(library: Library, level: Level, key: str) -> dict[str, Any]:
    usages = operations.usages(site(), actor(), level, key)
    item = library.item(level, key)
    wording = {"label": library.label(level, key), "description": item.description}
    wording["seen"] = operations.wording_seen(library, level, key)
    parents = (
        (above, name)
        for above, below in CHILD_LEVEL.items()
        if below == level
        for name, each in library.items_at(above).items()
        if key in each.children
    )
    return {
        "usages": [usage for usage in usages if usage.process],
        "hidden": len({usage.process_id for usage in usages if not usage.process}),
        "is_used": any(usage.standing != "not configured" for usage in usages),
        "drafts": list(dict.fromkeys(u.process for u in usages if u.process and u.standing != "not configured")),
        "parents": list(parents),
        "wording_form": WordingForm(formdata=None, data=wording),
        "child_form": NameForm(formdata=None),
    }


def _show(level: Level, key: str | None, message: str) -> Response:
    return go_to(url_for("library.show", level=level, key=key), message)


@blueprint.get("/")
@blueprint.get(f"/{LEVEL}s/")
@blueprint.get(f"/{LEVEL}s/<key>")
def show(level: Level = "state", key: str | None = None) -> Response:
    return _page(level, key)


@blueprint.post(f"/{LEVEL}s/")
def add(level: Level) -> Response:
    form = NameForm()
    if form.validate():
        with form.showing_errors():
            return _show(level, operations.add_item(site(), actor(), level, form.name.data), "It is in the library.")
    return _page(level, None, form.status, new_form=form)


@blueprint.post(f"/{LEVEL}s/<key>")
def reword(level: Level, key: str) -> Response:
    form = WordingForm()
    if form.validate():
        with form.showing_errors():
            operations.reword_item(
                site(), actor(), level, key, form.label.data, form.description.data, form.seen.data or ""
            )
            return _show(level, key, "Saved.")
    if form.status == 409:
        library = operations.read_library(site(), actor())
        form.seen.data = operations.wording_seen(library, level, key)
        form.add_error(f"It is now “{library.label(level, key)}”. Save again to replace that with what you typed.")
    return _page(level, key, form.status, wording_form=form)


@blueprint.post("/<any(state, outcome):level>s/<key>/children")
def add_child(level: Level, key: str) -> Response:
    form = NameForm()
    if form.validate():
        with form.showing_errors():
            operations.add_child(site(), actor(), level, key, form.name.data, form.ticked.data or ())
            return _show(level, key, "Added.")
    return _page(level, key, form.status, child_form=form)


@blueprint.post("/<any(state, outcome):level>s/<key>/remove")
def remove_child(level: Level, key: str) -> Response:
    operations.remove_child(site(), actor(), level, key, request.values.get("child", ""))
    return _show(level, key, "Taken out. The item itself stays in the library.")


@blueprint.post("/<any(state, outcome):level>s/<key>/move")
def move_child(level: Level, key: str) -> Response:
    operations.move_child(site(), actor(), level, key, request.form.get("item", ""), number_argument("position") or 0)
    return make_response("", 204)


@blueprint.post(f"/{LEVEL}s/<key>/delete")
def delete(level: Level, key: str) -> Response:
    operations.delete_item(site(), actor(), level, key)
    return _show(level, None, "Deleted from the library.")
