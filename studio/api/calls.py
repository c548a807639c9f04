"""Declaring a call. A view's signature says what is read and answered, both when it runs and in the OpenAPI."""

from collections.abc import Callable, Collection
from functools import partial, wraps
from hashlib import file_digest, sha256
from typing import Any, NamedTuple, TypeVar, cast, get_type_hints

from apiflask import APIBlueprint
from flask import Response, request

from engine.operations.access import Actor
from engine.operations.idempotency import answer_once
from engine.operations.people.tokens import actor_for_token
from studio.api.inputs import read_body, read_file, read_queries
from studio.api.wire import JSON, Failure, Query, encode
from studio.auth.sessions import public
from studio.context import site
from studio.security import csrf

View = TypeVar("View", bound=Callable[..., Any])


class Call(NamedTuple):
    hints: dict[str, Any]
    queries: Collection[type[Query]]
    status: int
    failures: Collection[int]
    media_types: Collection[str]
    headers: dict[str, str]
    takes_a_key: bool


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
        once: bool = False,
    ) -> Callable[[View], View]:
        """`route` is like `GET /requests/<int:id>`, and `failures` are statuses beside those that any such call has.

        The view takes the `caller`, any `Query`, and any of `body`, `file` and `idempotency_key`. It returns a
        struct, or a response in one of `media_types`. `headers` describes those that it adds. With `once`, a repeat
        with the same key gets the first answer: that is for changes outside requests, whose commands keep their keys.
        """
        method, rule = route.split()

        def declare(view: View) -> View:
            hints = get_type_hints(view)
            readers = {"body": lambda: read_body(hints["body"]), "file": read_file, "idempotency_key": _key}
            queries = {name: hint for name, hint in hints.items() if isinstance(hint, type) and issubclass(hint, Query)}

            @wraps(view)
            def answer(**given: Any) -> Response:
                caller = _caller()
                given |= read_queries(queries) if queries or request.query_string else {}
                given |= {name: read() for name, read in readers.items() if name in hints}
                work = partial(view, caller, **given)
                if media_types:
                    return cast(Response, work())
                is_kept = once and _key() and not getattr(given.get("query"), "preview", False)
                content = _once(caller, given.get("body"), lambda: encode(work())) if is_kept else encode(work())
                return Response(content, status, content_type=JSON)

            keyed = once or "idempotency_key" in hints
            vars(answer)["call"] = Call(hints, queries.values(), status, failures, media_types, headers or {}, keyed)
            self.add_url_rule(rule, view_func=public(answer), methods=[method], provide_automatic_options=False)
            return view

        return declare


def _caller() -> Actor:
    scheme, _, token = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Failure(401, "Send the header Authorization: Bearer TOKEN. You can make a token on your profile page.")
    caller = actor_for_token(site(), token.strip())
    if caller is None:
        raise Failure(401, "This token is unknown or revoked, or its owner is deactivated.")
    return caller


def _once(caller: Actor, body: object, work: Callable[[], bytes]) -> bytes:
    sent: list[Any] = [request.path, sorted(request.args.items()), body]
    for file in request.files.values():
        sent += [file.filename, file_digest(file.stream, "sha256").hexdigest()]  # type: ignore[call-overload]
        file.seek(0)
    return answer_once(site(), caller, _key(), sha256(encode(sent)).hexdigest(), work)


def _key() -> str:
    return request.headers.get("Idempotency-Key", "")
