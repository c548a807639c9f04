"""What a person can do to a request. Each is one transaction around the step, and gives the request afterwards.

All raise the step's `Refusal` (a code, a sentence, and the input at fault), having changed nothing of their own, and
`NotFound` for a request that the actor may not see.

`revision` is the one that the actor saw. With an `idempotency_key`, a command that was carried out is not carried
out again: the repeat gives the request as it is now, and the same key with other arguments raises `KeyReused`.
A refusal does not use a key up.
"""

from datetime import datetime

from engine.definition.time.durations import Duration
from engine.operations.access import Actor
from engine.operations.requests.self_dealing.views import note_own_views
from engine.operations.requests.stored_view import StoredRequestView, view_of
from engine.operations.requests.transaction import carry_out, carry_out_start
from engine.operations.site import Site
from engine.run.commands import Changes, Command, Comment, Decide, Edit, Start


def send(site: Site, actor: Actor, request_id: int, command: Command, key: str | None = None) -> StoredRequestView:
    stored = carry_out(site, actor, request_id, command, key)
    note_own_views(site, actor.name, (stored,))
    return view_of(site, stored, actor.name)


def send_start(
    site: Site,
    actor: Actor,
    process: str,
    command: Start,
    version: int | None,
    key: str | None,
    saved_as: int | None = None,
) -> StoredRequestView:
    """`saved_as` is the actor's unfinished request that this one finishes."""
    return view_of(site, carry_out_start(site, actor, process, command, version, key, saved_as), actor.name)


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
