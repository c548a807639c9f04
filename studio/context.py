"""What every view needs: the site, who is acting, and ways to answer htmx."""

import json
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from flask import Response, current_app, flash, make_response, redirect, request, send_file
from flask_htmx import HTMX
from flask_login import current_user

from engine.messages import worded
from engine.operations.access import Actor
from engine.operations.site import Site

# It only reads the current request's headers, so one serves every app.
htmx = HTMX()


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def actor() -> Actor:
    found: Actor = current_user.actor
    return found


def go_to(url: str, message: str = "") -> Response:
    """Load another page, whether or not htmx asked, and show a message there."""
    if message:
        flash(worded(message))
    return make_response("", 204, {"HX-Redirect": url}) if htmx else make_response(redirect(url, 303))


def announce(response: Response, event: str, **detail: Any) -> Response:
    """Raise an event in the browser once the response is swapped in. `toast` shows its `message`."""
    header = "HX-Trigger" if response.status_code == 204 else "HX-Trigger-After-Settle"
    events = json.loads(response.headers.get(header, "{}"))
    response.headers[header] = json.dumps(events | {event: {name: worded(value) for name, value in detail.items()}})
    return response


def download(content: bytes, name: str, media_type: str) -> Response:
    response = send_file(BytesIO(content), media_type, as_attachment=True, download_name=name, conditional=False)
    response.content_type = media_type
    return response


def streamed(name: str, media_type: str, chunks: Iterator[bytes], size: int | None = None) -> Response:
    """A download that is sent as it is read or made."""
    response = download(b"", name, media_type)
    response.response = chunks
    if size is None:
        del response.content_length
    else:
        response.content_length = size
    response.headers["Cache-Control"] = "no-store"
    return response


def number_argument(name: str) -> int | None:
    """A small whole number from the query or the form. Anything else counts as absent."""
    text = request.values.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else None
