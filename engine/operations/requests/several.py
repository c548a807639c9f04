"""One decision for several requests. Each is its own transaction, so one that is refused holds up no other."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.messages import say
from engine.operations.access import Actor
from engine.operations.errors import Invalid, NotFound
from engine.operations.requests.acting import decide
from engine.operations.requests.opening import get_request
from engine.operations.requests.stored_view import StoredRequestView
from engine.operations.site import Site
from engine.run.refusal import Refusal

MAX_AT_ONCE = 100


class Decided(NamedTuple):
    id: int
    view: StoredRequestView | None  # None if the actor may not see it
    left_because: str = ""


def decide_several(
    site: Site, actor: Actor, revisions: Mapping[int, int], outcome: str, note: str = "", key: str | None = None
) -> list[Decided]:
    """`revisions` are those that the actor saw, by request. Whatever needs more than the note is left."""
    if not 0 < len(revisions) <= MAX_AT_ONCE:
        raise Invalid(say("Tick from 1 to %(most)s requests.", most=MAX_AT_ONCE))

    def one(request_id: int, revision: int) -> Decided:
        own_key = key and f"{key} {request_id}"
        try:
            try:
                after = decide(site, actor, request_id, outcome, revision=revision, note=note, idempotency_key=own_key)
                return Decided(request_id, after)
            except Refusal as refusal:
                stale = say("It changed after this list was drawn. Open it to see how.")
                reason = stale if refusal.code == "stale" else refusal.message
                return Decided(request_id, get_request(site, actor, request_id), reason)
        except NotFound:
            return Decided(request_id, None, say("It no longer waits for you."))

    return [one(*each) for each in revisions.items()]
