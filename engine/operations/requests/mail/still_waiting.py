"""What a "Waiting for you" mail says at the moment of sending, which may be days after it was written."""

from collections.abc import Hashable
from datetime import datetime
from itertools import islice
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache, cached
from sqlalchemy import Connection

from engine.definition.paths import TOP
from engine.definition.words.parts import full_path_words
from engine.messages import joined, say
from engine.operations.access import Actor
from engine.operations.people.accounts import existing_account
from engine.operations.requests.mail.digest import MAX_LISTED, digest_for, listing
from engine.operations.requests.mail.waiting_mail import admins_to_be_told, waiting_subject
from engine.operations.requests.searching import all_found
from engine.operations.site import Site
from engine.run.history.events import Entered
from engine.run.moving.clock import caught_up
from engine.run.request import NOBODY
from engine.run.seats.eligibility import waiting
from engine.run.standing.waiting import stuck_levels
from engine.store.deliveries.leases import Claim
from engine.store.deliveries.outbox import MAX_GATHERED, Notice, Waiting, is_superseded
from engine.store.requests.loading import load_rows

# The mails of a burst are about the same requests, so what is known of one that has not changed is kept so long.
KNOWN_SECONDS = 5


class _Standing(NamedTuple):
    id: int
    entered_at: datetime | None  # None while tracks run, since each has a visit of its own
    waited_for: list[tuple[str, frozenset[str]]]  # with the label of each state that waits
    admins: frozenset[str]  # if it is stuck
    url: str
    parts: dict[str, str]

    def waits_in(self, name: str) -> str | None:
        return next((label for label, names in self.waited_for if name in names), None)

    def news(self, name: str) -> str:
        if label := self.waits_in(name):
            return say("“%(title)s” (%(process)s) is waiting for you in %(state)s.", **self.parts | {"state": label})
        return say(
            "“%(title)s” (%(process)s) is stuck in %(state)s. Nobody can move it on until an admin helps.", **self.parts
        )


class Reworder:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._standing = cached(LRUCache(MAX_GATHERED), self._key, Lock())(self._load_standing)

    def __call__(self, mail: Claim) -> Notice | None:
        """None if none of its requests needs its recipient any more."""
        if mail.kind == "digest":
            return digest_for(self._site, mail.recipient)
        name, to = mail.recipient, frozenset((mail.recipient,))
        numbers, written = Waiting(mail.subject, mail.body, mail.request_id).numbers(), mail.created_at
        with self._site.database.read_connection() as connection:
            if mail.request_id and is_superseded(connection, mail.id, mail.request_id, name):
                return None
            # In the visit that the mail was written in: a later one has a mail of its own.
            found = [
                each for each in self._needing(connection, name, numbers) if (each.entered_at or written) <= written
            ]
        if len(numbers) == MAX_GATHERED and len(found) <= MAX_LISTED:
            found = list({each.id: each for each in (*found, *self._inbox_of(name))}.values())
        if len(found) > 1:
            count = None if len(numbers) == MAX_GATHERED and len(found) > MAX_LISTED else len(found)
            entries = (joined("\n", (each.news(name), each.url)) for each in found[:MAX_LISTED])
            return listing(name, count, entries, self._site.settings().address)
        if not found:
            return None
        (only,) = found
        title, is_waited_for = only.parts["title"], only.waits_in(name)
        subject = waiting_subject(title) if is_waited_for else say("Stuck: %(title)s", title=title)
        if mail.request_id:  # The courier adds the link.
            return Notice(to, subject, mail.body if is_waited_for else only.news(name))
        return Notice(to, subject, joined("\n", (only.news(name), only.url)))

    def _needing(self, connection: Connection, name: str, numbers: list[int]) -> list[_Standing]:
        standings = (self._standing(connection, row) for row in load_rows(connection, numbers))
        return [each for each in standings if each.waits_in(name) or name in each.admins]

    def _inbox_of(self, name: str) -> list[_Standing]:
        """It has whatever a mail had no room for."""
        with self._site.database.read_session() as session:
            actor = Actor.of(existing_account(session, name))
        inbox = all_found(self._site, actor, "waiting", page_size=MAX_LISTED + 1)
        numbers = [view.id for view in islice(inbox, MAX_LISTED + 1)]
        with self._site.database.read_connection() as connection:
            return self._needing(connection, name, numbers)

    def _key(self, _connection: Connection, row: Any) -> Hashable:
        return row.id, row.sequence, row[-1], self._site.now().timestamp() // KNOWN_SECONDS

    def _load_standing(self, connection: Connection, row: Any) -> _Standing:
        """A timer that is due counts."""
        stored = self._site.stored_request(connection, row, self._site.now())
        now, due = caught_up(stored.situation)
        has_moved = any(isinstance(event, Entered) and not event.track for event in due)
        waited_for = [(full_path_words(now.process, visit.state.key), waiting(visit).people) for visit in now.running()]
        people = ([], NOBODY) if has_moved else (waited_for, admins_to_be_told(now))
        stuck = stuck_levels(now) if people[1] else ()
        state = full_path_words(now.process, now.at(stuck[0] if stuck else TOP).state.key)
        parts = {"title": now.request.full_title, "process": now.process.label, "state": state}
        return _Standing(stored.id, None if now.request.levels else stored.entered_at, *people, now.request.url, parts)
