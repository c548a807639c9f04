"""Storing what a step did, together with the mail and webhooks that it causes."""

from collections import defaultdict

from sqlalchemy import Connection

from engine.operations.requests.mail.waiting_mail import in_one_mail, waiting_mail
from engine.run.history.events import Event
from engine.run.situation import Situation
from engine.run.view.events import as_mailed
from engine.run.view.hiding import names_people_in_secret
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
    gathered: defaultdict[str, list[int]] | None = None,
) -> StoredRequest:
    """`gathered` takes the place of the waiting mail, for a caller who tells each person of many requests at once."""
    stored = save(connection, before, after, events, receipt, version)
    if before.process.restricted or after.process.restricted:
        events = list(as_mailed(before.process, after, events))
    waiting = waiting_mail(before.situation, after, events, actor) if settings.smtp else None
    if waiting and gathered is not None:
        for name in waiting.to:
            gathered[name].append(stored.id)
        waiting = None
    if waiting:
        events, waiting = in_one_mail(after, events, waiting)
    is_discreet = names_people_in_secret(after.process)
    outbox.enqueue(connection, stored.id, after.request.title, events, waiting, settings, after.now, is_discreet)
    return stored
