"""The processes that use a process as their piece."""

from typing import Annotated

from msgspec import Struct

from engine.operations.access import Actor
from engine.operations.designs.checking import checker
from engine.operations.designs.pieces import Review, Standing, publish_users, review_users
from studio.api.calls import Resource
from studio.api.wire import Input, told
from studio.context import site

resource = Resource("pieces", "Pieces", "For the admins and testers of a process that others use as their piece.")


class PieceUser(Struct):
    """A process that uses the piece."""

    key: str
    label: str
    standing: Standing
    version: Annotated[int | None, told("Its latest. Null if only its draft uses the piece.")]
    piece_version: Annotated[int | None, told("The piece's version in that one.")]
    problems: Annotated[list[str], told("Its errors and failing tests with the piece's latest version.")]


class PieceUsers(Struct):
    """Oldest first."""

    items: list[PieceUser]
    fingerprint: str


class UsersPublication(Input):
    """Which of them to publish."""

    seen: Annotated[str, told("The `fingerprint` that you reviewed. If it has changed since, the answer is `stale`.")]
    keys: Annotated[list[str] | None, told("All that are `ready`, unless you name some.")] = None


def _answer(review: Review) -> PieceUsers:
    users = (PieceUser(u.key, u.label, u.standing, u.version, u.piece_version, u.problems) for u in review.users)
    return PieceUsers([*users], review.fingerprint)


@resource.call("GET /processes/<key>/users", failures=[429])
def get_piece_users(caller: Actor, key: str) -> PieceUsers:
    """Review a piece's users

    Each one's latest version is checked and tested with the piece's latest version in place of its own.
    """
    return _answer(review_users(site(), caller, key, checker.wait_for))


@resource.call("POST /processes/<key>/users", failures=[409, 429], once=True)
def publish_piece_users(caller: Actor, key: str, body: UsersPublication) -> PieceUsers:
    """Publish a piece's users

    Those that pass and that you may publish become `published`. Other edits in their drafts stay unpublished.
    """
    return _answer(publish_users(site(), caller, key, body.seen, checker.wait_for, body.keys))
