"""What the forms of the admin pages share. What is typed is checked by the operations."""

from collections.abc import Callable

from flask import Response, make_response, url_for
from wtforms import StringField
from wtforms.validators import InputRequired

from studio.context import announce, go_to, htmx
from studio.inputs.base import trimmed

# Browsers would fill these with the admin's own name and password.
NOT_MINE = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}
SECRET = {"autocomplete": "new-password"}


def line(label: str, description: str = "", *, required: bool = False, example: str = "") -> StringField:
    attributes = NOT_MINE | ({"placeholder": example} if example else {})
    validators = [InputRequired()] if required else []
    return StringField(label, validators, filters=[trimmed], description=description, render_kw=attributes)


def saved(index: Callable[[], str], message: str) -> Response:
    """htmx takes only the saved form from the page, so what is typed in the others stays."""
    return announce(make_response(index()), "toast", message=message) if htmx else go_to(url_for(".index"), message)
