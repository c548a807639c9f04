"""Looking through a group's grid, and changing it. Each answer is the grid again."""

from typing import Any

from flask import Blueprint, Response, make_response, render_template, request

from engine.definition.keys import fold
from engine.definition.matrix import Matrix
from engine.formats.tables.member_grid import EVERY_VALUE
from engine.messages import say, say_count, say_number, sentences
from engine.operations.errors import Invalid
from engine.operations.people import members
from engine.operations.people.groups.pasting import paste_members
from studio.context import actor, announce, number_argument, site
from studio.editor.page.opening import ProcessPage
from studio.people.grid import Grid, View

blueprint = Blueprint("grid", __name__, url_prefix="/processes/<key>/people/grid/<group>")


def _drawn(key: str, group: str, message: str = "", status: int = 200, **more: Any) -> Response:
    given, rows, columns = request.values, number_argument("rows") or 1, number_argument("columns") or 1
    view = View(given.get("find", "")[:100], given.get("lacking", "")[:1], rows, columns)
    matrix, people = members.open_matrix(site(), actor(), key, group), members.roster(site(), actor(), key).people
    grid = Grid(matrix, people, members.placed_in(site(), actor(), key)[fold(matrix.key)], view)
    response = make_response(
        render_template("people/grid_update.html", here=ProcessPage(key), grid=grid, **more), status
    )
    return announce(response, "toast", message=message) if message else response


def _values(matrix: Matrix) -> dict[str, list[str]]:
    """Of the cell that the address names."""
    return {field: [value] for at, field in enumerate(matrix.fields) if (value := request.args.get(f"value{at}"))}


@blueprint.get("")
def show(key: str, group: str) -> Response:
    fields = range(len(members.open_matrix(site(), actor(), key, group).fields))
    opened = tuple(request.args.get(f"value{at}") for at in fields) if "open" in request.args else None
    return _drawn(key, group, opened=opened)


@blueprint.post("/add")
def add(key: str, group: str) -> Response:
    values = _values(members.open_matrix(site(), actor(), key, group))
    members.add_members(site(), actor(), key, group, [request.values.get("name", "")], values)
    return _drawn(key, group, focused=request.args.get("focus"))


@blueprint.post("/remove")
def remove(key: str, group: str) -> Response:
    matrix, name = members.open_matrix(site(), actor(), key, group), request.values.get("name", "")
    members.remove_member(site(), actor(), key, group, name, _values(matrix))
    return _drawn(key, group, say("Removed %(name)s.", name=name), focused=request.args.get("focus"))


@blueprint.post("/paste")
def paste(key: str, group: str) -> Response:
    form = request.form
    choices = {"replace": form.get("how") == "replace", "add_choices": "add_choices" in form}
    try:
        done = paste_members(site(), actor(), key, group, form.get("cells", ""), **choices)
    except Invalid as error:
        return _drawn(key, group, status=422, pasted=form, refusal=str(error))
    counts = {"added": say_number(done.added), "removed": say_number(done.removed)}
    grown = say_count("The draft has %(count)s new choice.", "The draft has %(count)s new choices.", done.new_choices)
    message = sentences(
        say("Pasted: %(added)s added, %(removed)s removed.", **counts), grown if done.new_choices else ""
    )
    return _drawn(key, group, message)


@blueprint.post("/stray")
def settle(key: str, group: str) -> Response:
    cell = request.args.get("cell", "")
    if "drop" in request.args:
        members.settle_stray(site(), actor(), key, group, cell, None)
        return _drawn(key, group, say("Removed."))
    fields = members.open_matrix(site(), actor(), key, group).fields
    typed = ((field, request.form.get(f"to{at}", "").strip()) for at, field in enumerate(fields))
    members.settle_stray(site(), actor(), key, group, cell, {field: [to] for field, to in typed if to != EVERY_VALUE})
    return _drawn(key, group, say("Done. Remove the old value once no request needs it."))
