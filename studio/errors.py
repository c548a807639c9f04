"""Failures, shown as a page, or as a message over the page that asked by htmx."""

from flask import Flask, Response, current_app, make_response, render_template
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from engine.diagram.picture import LayoutError
from engine.formats.errors import FileError
from engine.messages import say, worded
from engine.operations.errors import Conflict, Forbidden, NotFound, OperationError, Throttled
from engine.operations.requests.attachments import StorageFailed
from engine.store.database.outages import DatabaseUnavailable, outage
from engine.store.database.schema import SchemaError, require_current
from studio.api.wire import is_api_call, problem
from studio.context import htmx, site

_STATUSES: dict[type[OperationError], int] = {
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    Throttled: 429,
    StorageFailed: 503,
}
_HEADINGS = {
    401: say("Sign in again"),
    403: say("Not allowed"),
    404: say("Not found"),
    500: say("Something went wrong"),
    503: say("Not ready"),
}
_SENTENCES = {
    404: say("There is nothing at this address."),
    413: say(
        "This is larger than the site accepts, so nothing was saved. One form or call can carry up to 64 MiB "
        "of files. The manual’s Limits page has the other sizes."
    ),
    500: say("The fault is ours, and it has been logged. Nothing was half saved."),
}


def status_of(error: OperationError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)


def failure(status: int, message: str) -> Response:
    if is_api_call():
        return problem(status, message)
    if htmx:
        return make_response(
            worded(message), status, {"Content-Type": "text/plain; charset=utf-8", "HX-Reswap": "none"}
        )
    heading = _HEADINGS.get(status, say("That did not work"))
    return make_response(render_template("error.html", heading=heading, message=message, status=status), status)


def _http_failure(error: HTTPException) -> Response:
    status = error.code or 500
    if isinstance(error, CSRFError):
        return failure(status, say("This page has expired. Copy what you typed, reload it, and try again."))
    response = failure(status, _SENTENCES.get(status) or error.description or "")
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def without_database(error: Exception) -> Response:
    """As plain text, since every page's frame reads the database."""
    if is_api_call():
        return problem(503, str(error))
    return make_response(str(error), 503, {"Content-Type": "text/plain; charset=utf-8"})


def _outage(raised: DatabaseUnavailable | SQLAlchemyError) -> Response:
    error = raised if isinstance(raised, DatabaseUnavailable) else outage(raised)
    if error is None:
        raise raised
    current_app.logger.error("%s", error.in_full)
    try:
        return failure(503, str(error))
    except DatabaseUnavailable:
        return without_database(error)


def _require_current_database() -> None:
    if not current_app.extensions.get("database_checked"):
        require_current(site().database)
        current_app.extensions["database_checked"] = True


def install(app: Flask) -> None:
    app.before_request(_require_current_database)
    app.register_error_handler(HTTPException, _http_failure)
    app.register_error_handler(OperationError, lambda error: failure(status_of(error), str(error)))
    app.register_error_handler(SchemaError, without_database)
    app.register_error_handler(DatabaseUnavailable, _outage)
    app.register_error_handler(SQLAlchemyError, _outage)
    app.register_error_handler(FileError, lambda error: failure(422, str(error)))
    app.register_error_handler(LayoutError, lambda error: failure(422, str(error)))
