"""JSON answers, and the one shape of every failure."""

from datetime import datetime
from typing import Annotated, Any

from flask import Response, request
from msgspec import Meta, Struct, json

PREFIX = "/api/v1/"
JSON = "application/json"

# For each status, the code of a failure that has none of its own, and what the OpenAPI document says of it.
STATUSES = {
    400: ("bad_request", "The body is not JSON."),
    401: ("bad_token", "The token is missing, unknown or revoked, or its owner is deactivated."),
    403: ("not_allowed", "You may not do this."),
    404: ("not_found", "There is no such thing that you may see."),
    405: ("bad_method", ""),
    409: ("stale", "It has changed since you saw it, or a call with this key is still running."),
    413: ("too_large", "The body is too large."),
    422: ("invalid_value", "Refused. The code and the message say why."),
    429: ("too_many", "You have too many uploads that are in no request, or too many calls wait for long searches."),
    500: ("server_error", ""),
    503: ("unavailable", "The file store failed."),
}

Moment = Annotated[datetime, Meta(tz=True)]

encode = json.Encoder(enc_hook=str.__str__).encode  # A message goes as its English text.


def told(description: str, **limits: Any) -> Meta:
    return Meta(description=description, **limits)


class Input(Struct, forbid_unknown_fields=True):
    """A JSON body. A misspelt name is refused, where ignoring it would do something else than was meant."""


class Query(Struct):
    """Some of a call's query parameters."""


class Problem(Struct):
    """Why a call failed, or a command was refused."""

    code: Annotated[str, told("For programs.")]
    message: Annotated[str, told("For people: what is wrong, and what to do.")]


class Failure(Exception):
    def __init__(self, status: int, message: str, code: str = "") -> None:
        super().__init__(message)
        self.status, self.code = status, code


def is_api_call() -> bool:
    return request.path.startswith("/api/") or request.path == "/api"


def problem(status: int, message: str, code: str = "") -> Response:
    content = encode(Problem(code or STATUSES.get(status, STATUSES[400])[0], message))
    return Response(content, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None, content_type=JSON)
