"""Storing what a step did, together with the mail and webhooks that it causes."""

from sqlalchemy import Connection

from engine.run.events import Entered, Event
from engine.run.request import NOBODY, Request
from engine.run.situation import Situation
from engine.run.standing import waiting_for
from engine.store import outbox
from engine.store.requests.stored import StoredRequest
from engine.store.requests.writing import Receipt, save
from engine.store.site_settings import SiteSettings


def record(
    connection: Connection,
    settings: SiteSettings,
    before: StoredRequest,
    after: Situation,
    events: list[Event],
    *,
    actor: str | None = None,
    receipt: Receipt | None = None,
    version: int | None = None,
) -> StoredRequest:
    def newly_waiting() -> frozenset[str]:
        is_new_visit = any(isinstance(event, Entered) for event in events)
        return waiting_for(after) - (NOBODY if is_new_visit else waiting_for(before.situation)) - {actor}

    stored = save(connection, before, after, events, receipt, version)
    title, state = after.request.title, after.state.label
    outbox.enqueue(
        connection, stored.id, events, newly_waiting, after.now, settings=settings, title=title, state_label=state
    )
    return stored


def with_request(situation: Situation, request: Request | None) -> Situation:
    assert request is not None
    return Situation(situation.process, request, situation.people, situation.now)
