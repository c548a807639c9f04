"""The transaction of one command: lock the request, read the clock and people, step, and store."""

from collections.abc import Callable
from dataclasses import replace

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from engine.definition.fields import files_in
from engine.definition.keys import fold, is_key
from engine.messages import say
from engine.operations.access import Actor, no_such_process
from engine.operations.errors import NotFound
from engine.operations.idempotency import first_use, receipt_for
from engine.operations.requests.opening import load_request, no_such_request
from engine.operations.requests.recording import record
from engine.operations.requests.self_dealing.votes import marked
from engine.operations.site import Site
from engine.run.commands import Command, Decide, Start
from engine.run.history.events import Edited, Event, Started
from engine.run.history.revisions import at_revision
from engine.run.refusal import Refusal
from engine.run.situation import Situation
from engine.run.standing.waiting import is_visible
from engine.run.step import step
from engine.store.requests import attachments, loading, numbers, unfinished
from engine.store.requests.history import load_events
from engine.store.requests.stored import StoredRequest, before_start
from engine.store.requests.writing import Receipt

# A refusal is handed out of the transaction, not raised in it, because what was due stays done.
_Outcome = StoredRequest | Refusal | NotFound


def carry_out(site: Site, actor: Actor, request_id: int, command: Command, key: str | None) -> StoredRequest:
    receipt = receipt_for(actor, key, request_id, command)

    def attempt(connection: Connection) -> _Outcome:
        row = loading.lock_row(connection, request_id, receipt and receipt.key_digest)
        if row is None:
            return no_such_request(request_id)
        if row[-2] and (repeated := _repeated(site, connection, actor, receipt)):
            return repeated
        before = site.stored_request(connection, row, site.now())
        was, settings = before.situation, site.settings_at(connection, row[-1])
        sent = marked(site, connection, before, command) if isinstance(command, Decide) else command
        request, events, refusal = step(was.process, was.request, sent, was.people, was.now)
        after = was.with_request(request)
        if refusal:
            if events:
                record(connection, settings, before, after, events)
            return _repeated(site, connection, actor, receipt) or _if_seen(connection, before, after, command, refusal)
        if not events and not receipt:
            return before
        if after.request.data is not was.request.data:
            _bind_files(connection, actor, before, events)
        return record(connection, settings, before, after, events, actor=actor.name, receipt=receipt)

    return _transact(site, attempt, receipt)


def carry_out_start(
    site: Site,
    actor: Actor,
    process_key: str,
    command: Start,
    version: int | None,
    key: str | None,
    saved_as: int | None,
) -> StoredRequest:
    receipt = receipt_for(actor, key, fold(process_key), command)

    def attempt(connection: Connection) -> _Outcome:
        found = is_key(process_key) and loading.opening(connection, fold(process_key), receipt and receipt.key_digest)
        if found and found.key_is_used and (repeated := _repeated(site, connection, actor, receipt)):
            return repeated
        if not found or found.archived or found.version is None:
            return no_such_process(process_key)
        if version not in (None, found.version):
            return Refusal("stale", say("This form has changed since you opened it. Look at it again, then send it."))
        now, process = site.now(), site.published(connection, found.process_id, found.version).process
        people = site.people_at(connection, found.people_stamp, found.process_id)
        settings = site.settings_at(connection, found.people_stamp)
        reference = numbers.next_reference(connection, found.process_id, process, now)
        addressed = replace(command, url=settings.request_url(found.request_id), reference=reference)
        request, events, refusal = step(process, None, addressed, people, now)
        if refusal:
            raise refusal  # Nothing was due, and rolling back gives the number back.
        before = before_start(found.request_id, found.process_id, found.version, process, people, now)
        after = before.situation.with_request(request)
        stored = record(connection, settings, before, after, events, actor=actor.name, receipt=receipt)
        _bind_files(connection, actor, before, events)
        if saved_as:
            unfinished.remove(connection, actor.id, saved_as, found.process_id)
        return stored

    return _transact(site, attempt, receipt)


def _transact(site: Site, attempt: Callable[[Connection], _Outcome], receipt: Receipt | None) -> StoredRequest:
    try:
        with site.database.write_connection() as connection:
            outcome = attempt(connection)
    except IntegrityError:
        if receipt is None:
            raise
        # Another transaction has just used the same key. This time it will be seen.
        with site.database.write_connection() as connection:
            outcome = attempt(connection)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _repeated(site: Site, connection: Connection, actor: Actor, receipt: Receipt | None) -> _Outcome | None:
    earlier = receipt and first_use(connection, receipt, site.now())
    if earlier is None:
        return None
    stored = load_request(site, connection, earlier.request_id)
    return stored if is_visible(stored.situation, actor.name) else no_such_request(stored.id)


def _if_seen(
    connection: Connection, before: StoredRequest, after: Situation, command: Command, refusal: Refusal
) -> Refusal | NotFound:
    """Someone who lost a race may no longer see the request, and is still told that it has changed."""
    actor, revision = getattr(command, "actor", ""), getattr(command, "revision", None)
    if is_visible(after, actor) or is_visible(before.situation, actor):
        return refusal
    if refusal.code == "stale" and revision is not None:
        earlier = at_revision(before.request, load_events(connection, before.id), revision)
        states = (earlier.state, *(level.state for level in earlier.levels.values()))
        if all(state in after.process.states for state in states) and is_visible(after.with_request(earlier), actor):
            return refusal
    return no_such_request(before.id)


def _bind_files(connection: Connection, actor: Actor, before: StoredRequest, events: list[Event]) -> None:
    fields: dict[str, str] = {}
    for event in events:
        if isinstance(event, Started | Edited) and event.actor:
            for key, value in (event.data if isinstance(event, Started) else event.changes).items():
                had = files_in(before.request.data.get(key))
                fields.update((file, key) for file in files_in(value) if file not in had)
    try:
        attachments.bind(connection, before.id, actor.id, fields)
    except attachments.UnknownAttachment as error:
        raise Refusal("invalid_value", str(error), fields[error.reference]) from None
