"""Storing what a step did, together with the mail and webhooks that it causes."""

from sqlalchemy import Connection

from engine.operations.requests.mail.waiting_mail import in_one_mail, waiting_mail
from engine.run.history.events import Event
from engine.run.request import Request
from engine.run.situation import Situation
from engine.store.deliveries import outbox
from engine.store.requests.stored import StoredRequest
from engine.store.requests.writing import Receipt, save
from engine.store.site.settings import SiteSettings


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
    stored = save(connection, before, after, events, receipt, version)
    waiting = waiting_mail(before.situation, after, events, actor) if settings.smtp else None
    if waiting:
        events, waiting = in_one_mail(after, events, waiting)
    outbox.enqueue(connection, stored.id, after.request.title, events, waiting, settings, after.now)
    return stored


def with_request(situation: Situation, request: Request | None) -> Situation:
    assert request is not None
    return Situation(situation.process, request, situation.people, situation.now)
