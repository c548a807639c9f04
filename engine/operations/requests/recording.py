"""Storing what a step did, together with the mail and webhooks that it causes."""

from sqlalchemy import Connection

from engine.operations.requests.mail.waiting_mail import in_one_mail
from engine.run.history.events import Email, Event, Webhook
from engine.run.situation import Situation
from engine.run.view.events import as_mailed
from engine.run.view.hiding import names_people_in_secret
from engine.store.deliveries import outbox
from engine.store.requests.news import leave_news
from engine.store.requests.open_counts import recount
from engine.store.requests.stored import StoredRequest
from engine.store.requests.words import refile_words
from engine.store.requests.writing import Receipt, save
from engine.store.site.settings import SiteSettings

_SENT = frozenset((Email, Webhook))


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
    recount(connection, before, stored)
    refile_words(connection, before, stored)
    leave_news(connection, before, stored, events, actor, is_mailed=bool(settings.smtp))
    if not _SENT.isdisjoint(map(type, events)):
        events = list(as_mailed(before.process, after, events))
        if settings.smtp:
            events = in_one_mail(before.situation, after, events, actor)
        outbox.enqueue(
            connection, stored.id, after.request.title, events, settings, names_people_in_secret(after.process)
        )
    return stored
