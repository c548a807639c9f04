"""JSON answers, and the one shape of every failure."""

from datetime import datetime
from typing import Annotated, Any

from flask import Response, request
from msgspec import Meta, Struct, json

PREFIX = "/api/v1/"
JSON = "application/json"

# The code of a failure that has none of its own.
CODES = {
    400: "bad_request",
    401: "bad_token",
    403: "not_allowed",
    404: "not_found",
    405: "bad_method",
    409: "stale",
    413: "too_large",
    422: "invalid_value",
    429: "too_many",
    500: "server_error",
    503: "unavailable",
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
    content = encode(Problem(code or CODES.get(status, CODES[400]), message))
    return Response(content, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None, content_type=JSON)
