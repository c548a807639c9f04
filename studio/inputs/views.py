"""What a table's input asks of the server wherever it stands. It describes its own columns, so no process is read."""

from functools import cache

import msgspec
from flask import Blueprint, Response, jsonify, request

from engine.definition.fields import FIELD_TYPES
from engine.definition.fields.table import MAX_COLUMNS
from engine.definition.keys import fold
from engine.messages import say
from engine.operations.errors import Invalid
from engine.operations.people.accounts import search_users
from studio.context import number_argument, site
from studio.inputs.pasting import Column, read_paste
from studio.inputs.table import Described

blueprint = Blueprint("inputs", __name__, url_prefix="/inputs")

MAX_NAMES_LOOKED_UP = 100


def _columns() -> list[Column]:
    try:
        described = msgspec.json.decode(request.form.get("columns", ""), type=list[Described])
        return [
            Column(
                FIELD_TYPES[each.type](each.key, each.label, choices=each.choices, unit=each.unit),
                each.takes_several,
                each.is_typed,
            )
            for each in described[:MAX_COLUMNS]
        ]
    except (msgspec.DecodeError, KeyError):
        raise Invalid(say("This form did not arrive as it was drawn. Reload the page.")) from None


@blueprint.post("/paste")
def paste() -> Response:
    names: dict[str, str] = {}

    @cache
    def user_name(text: str) -> str:
        """Of the one user who is called this. Test people are not the site's users."""
        if "people" not in request.form or user_name.cache_info().currsize >= MAX_NAMES_LOOKED_UP:
            return text
        users = search_users(site(), text[:200])
        exact = [user for user in users if fold(user.name) == fold(text)]
        exact = exact or [user for user in users if fold(user.display_name) == fold(text)]
        names.update({user.name: user.display_name for user in exact})
        return exact[0].name if len(exact) == 1 else text

    try:
        pasted = read_paste(request.form.get("text", ""), _columns(), number_argument("first") or 0, user_name)
    except ValueError as error:
        raise Invalid(str(error)) from None
    return jsonify(pasted._asdict() | {"names": names})
