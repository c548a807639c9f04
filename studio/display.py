"""What every template can use."""

from datetime import UTC, datetime, tzinfo
from functools import cache
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, current_app, request, url_for
from markupsafe import Markup

from engine.definition.fields.file import file_name
from engine.definition.words import parts as wording
from engine.messages import say_moment
from engine.operations.paging import Page, page_among
from studio.context import number_argument


def page_of(items: list[Any], size: int, showing: int | None = None) -> Page[Any]:
    """The page asked for in the query, or else the one that holds the item at index `showing`."""
    number = number_argument("page") or (showing or 0) // size + 1
    return page_among(len(items), size, number, lambda start: items[start : start + size])


def moment(when: datetime, zone: tzinfo | None = None) -> Markup:
    """In the reader's zone, which a script puts in, unless a zone is given."""
    text = say_moment(when.astimezone(zone or UTC), with_zone=not zone)
    return Markup('<time datetime="{}"{}>{}</time>').format(
        when.isoformat(), "" if zone else Markup(" data-local"), text
    )


def icon(name: str) -> Markup:
    return Markup('<i class="bi bi-{}" aria-hidden="true"></i>').format(name)


def share_with_templates(blueprint: Blueprint, **values: Any) -> None:
    blueprint.record_once(lambda setup: setup.app.jinja_env.globals.update(values))


def url_with(**changes: Any) -> str:
    """This page's address with some arguments changed, or dropped by None."""
    arguments: dict[str, Any] = {name: value for name, value in request.args.items() if not name.startswith("_")}
    return url_for(request.endpoint or "home.processes", **(arguments | (request.view_args or {}) | changes))


@cache
def _stamp(folder: str, filename: str) -> int:
    return int(Path(folder, filename).stat().st_mtime)


def _stamp_static_urls(endpoint: str, values: dict[str, Any]) -> None:
    """A file's address changes with the file, so that browsers can keep it for good."""
    if endpoint.endswith("static") and "filename" in values:
        owner = current_app.blueprints.get(endpoint.partition(".")[0], current_app)
        values["v"] = _stamp(owner.static_folder or "", values["filename"])


def install(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(icon=icon, moment=moment, url_with=url_with, words=wording)
    app.jinja_env.filters["file_name"] = file_name
    app.url_defaults(_stamp_static_urls)
    # A macro sees only the globals that there are by now, so this module is installed last.
    for name in ("macros/page.html", "macros/forms.html", "macros/canvas.html"):
        macros = vars(app.jinja_env.get_template(name).module)
        app.jinja_env.globals.update({key: macro for key, macro in macros.items() if not key.startswith("_")})
