"""What a person can do to a request. Each is one transaction around the step, and gives the request afterwards.

All raise the step's `Refusal` (a code, a sentence, and the input at fault), having changed nothing of their own, and
`NotFound` for a request that the actor may not see.

`revision` is the one that the actor saw. With an `idempotency_key`, a command that was carried out is not carried
out again: the repeat gives the request as it is now, and the same key with other arguments raises `KeyReused`.
A refusal does not use a key up.
"""

from collections.abc import Iterable
from datetime import datetime

from engine.definition.time.durations import Duration
from engine.operations.access import Actor
from engine.operations.requests.stored_view import StoredRequestView, view_of
from engine.operations.requests.transaction import carry_out, carry_out_start
from engine.operations.site import Site
from engine.run.commands import (
    AddStakeholders,
    Changes,
    Command,
    Comment,
    Decide,
    Edit,
    HandOver,
    Move,
    RemoveStakeholders,
    Start,
)


def send(site: Site, actor: Actor, request_id: int, command: Command, key: str | None) -> StoredRequestView:
    return view_of(site, carry_out(site, actor, request_id, command, key), actor.name)


def send_start(
    site: Site, actor: Actor, process: str, command: Start, version: int | None, key: str | None
) -> StoredRequestView:
    return view_of(site, carry_out_start(site, actor, process, command, version, key), actor.name)


def start(
    site: Site,
    actor: Actor,
    process: str,
    *,
    title: str = "",
    data: Changes | None = None,
    state: str | None = None,
    entity: str | None = None,
    version: int | None = None,
    idempotency_key: str | None = None,
) -> StoredRequestView:
    """On the latest version. If `version`, the one whose form was filled in, is no longer that, it is `stale`."""
    return send_start(site, actor, process, Start(actor.name, title, data, state, entity), version, idempotency_key)


def decide(
    site: Site,
    actor: Actor,
    request_id: int,
    outcome: str,
    *,
    revision: int | None = None,
    next: str | None = None,
    qualifier: str | None = None,
    note: str = "",
    data: Changes | None = None,
    due: datetime | Duration | None = None,
    idempotency_key: str | None = None,
) -> StoredRequestView:
    """Vote for an outcome. A file field takes the references of uploads, and of the files that are to stay."""
    command = Decide(actor.name, outcome, next, qualifier, note, data, due, revision)
    return send(site, actor, request_id, command, idempotency_key)


def edit(
    site: Site,
    actor: Actor,
    request_id: int,
    data: Changes,
    *,
    revision: int | None = None,
    idempotency_key: str | None = None,
) -> StoredRequestView:
    """Change data without deciding."""
    return send(site, actor, request_id, Edit(actor.name, data, revision), idempotency_key)


def comment(
    site: Site, actor: Actor, request_id: int, text: str, *, idempotency_key: str | None = None
) -> StoredRequestView:
    """Add a note to the history. Anyone who may see the request can, even once it is closed."""
    return send(site, actor, request_id, Comment(actor.name, text), idempotency_key)


def hand_over(
    site: Site,
    actor: Actor,
    request_id: int,
    seat: str,
    to: str,
    note: str,
    *,
    revision: int | None = None,
    idempotency_key: str | None = None,
) -> StoredRequestView:
    """A process admin gives the seat of the person named `seat` to someone else, for this visit."""
    return send(site, actor, request_id, HandOver(actor.name, seat, to, note, revision), idempotency_key)


def move(
    site: Site,
    actor: Actor,
    request_id: int,
    state: str,
    note: str,
    *,
    revision: int | None = None,
    idempotency_key: str | None = None,
) -> StoredRequestView:
    """A process admin puts the request in a state."""
    return send(site, actor, request_id, Move(actor.name, state, note, revision), idempotency_key)


def add_stakeholders(
    site: Site, actor: Actor, request_id: int, names: Iterable[str], *, idempotency_key: str | None = None
) -> StoredRequestView:
    """A process admin lets more people see the request."""
    return send(site, actor, request_id, AddStakeholders(actor.name, tuple(names)), idempotency_key)


def remove_stakeholders(
    site: Site, actor: Actor, request_id: int, names: Iterable[str], *, idempotency_key: str | None = None
) -> StoredRequestView:
    """They still see the request if they have another reason to, such as a vote."""
    return send(site, actor, request_id, RemoveStakeholders(actor.name, tuple(names)), idempotency_key)
