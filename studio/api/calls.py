"""Declaring a call. A view's signature says what is read and answered, both when it runs and in the OpenAPI."""

from collections.abc import Callable, Collection
from functools import wraps
from hashlib import file_digest, sha256
from typing import Any, NamedTuple, TypeVar, get_type_hints

from apiflask import APIBlueprint
from flask import Response, request
from msgspec import Struct, json

from engine.operations.access import Actor
from engine.operations.idempotency import answer_once
from engine.operations.people.tokens import actor_for_token
from studio.api.inputs import body_reader, read_file, read_queries
from studio.api.wire import JSON, Failure, Query, encode
from studio.auth.sessions import public
from studio.context import site
from studio.security import csrf

View = TypeVar("View", bound=Callable[..., Any])
Answer = TypeVar("Answer", bound=Struct)


class Call(NamedTuple):
    hints: dict[str, Any]
    queries: Collection[type[Query]]
    status: int
    failures: Collection[int]
    media_types: Collection[str]
    headers: dict[str, str]


class Resource(APIBlueprint):
    def __init__(self, name: str, title: str, description: str) -> None:
        super().__init__(name, __name__, tag={"name": title, "description": description})
        csrf.exempt(self)

    def call(
        self,
        route: str,
        status: int = 200,
        *,
        failures: Collection[int] = (),
        media_types: Collection[str] = (),
        headers: dict[str, str] | None = None,
    ) -> Callable[[View], View]:
        """`route` is like `GET /requests/<int:id>`, and `failures` are statuses beside those that any such call has.

        The view takes the `caller`, any `Query`, and any of `body`, `file` and `idempotency_key`. It returns a
        struct, or a response in one of `media_types`. `headers` describes those that it adds.
        """
        method, rule = route.split()

        def declare(view: View) -> View:
            hints = get_type_hints(view)
            readers = _readers(hints)
            queries = {name: hint for name, hint in hints.items() if isinstance(hint, type) and issubclass(hint, Query)}

            @wraps(view)
            def answer(**path: Any) -> Response:
                caller = _caller()
                asked = read_queries(queries) if queries or request.query_string else {}
                result = view(caller, **path, **asked, **{name: read() for name, read in readers.items()})
                return result if isinstance(result, Response) else Response(encode(result), status, content_type=JSON)

            vars(answer)["call"] = Call(hints, queries.values(), status, failures, media_types, headers or {})
            self.add_url_rule(rule, view_func=public(answer), methods=[method], provide_automatic_options=False)
            return view

        return declare


def _readers(hints: dict[str, Any]) -> dict[str, Callable[[], Any]]:
    readers: dict[str, Callable[[], Any]] = {}
    if "body" in hints:
        readers["body"] = body_reader(hints["body"])
    if "file" in hints:
        readers["file"] = read_file
    if "idempotency_key" in hints:
        readers["idempotency_key"] = lambda: request.environ.get("HTTP_IDEMPOTENCY_KEY")
    return readers


def _caller() -> Actor:
    scheme, _, token = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Failure(401, "Send the header Authorization: Bearer TOKEN. You can make a token on your profile page.")
    caller = actor_for_token(site(), token.strip())
    if caller is None:
        raise Failure(401, "This token is unknown or revoked, or its owner is deactivated.")
    return caller


def answered_once(
    caller: Actor, key: str | None, kind: type[Answer], work: Callable[[], Answer], body: Struct | None = None
) -> Answer:
    """For a change outside requests, whose own commands keep their keys. A repeat gets the first answer."""
    if not key:
        return work()
    sent: list[Any] = [request.path, sorted(request.args.items()), body]
    for file in request.files.values():
        sent += [file.filename, file_digest(file.stream, "sha256").hexdigest()]  # type: ignore[call-overload]
        file.seek(0)
    details = sha256(encode(sent)).hexdigest()
    return json.decode(answer_once(site(), caller, key, details, lambda: encode(work())), type=kind)
