"""Telling whoever a command or a change of people has left a request waiting for, or its admins if it is stuck.

The worker does it, so no change waits.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from sqlalchemy import Connection

from engine.operations.requests.judging import despite_damage, judge_news, terms_touched
from engine.operations.requests.mail.waiting_mail import (
    by_visit,
    newly_to_be_told,
    to_be_told,
    told_by_activities,
    waited_for_anew,
    waiting_mail,
)
from engine.operations.site import Site
from engine.run.history.events import Event
from engine.run.seats.people_changes import Change, without
from engine.run.situation import Situation
from engine.run.standing.waiting import is_stuck
from engine.run.view.hiding import names_people_in_secret
from engine.store.deliveries.outbox import MAX_GATHERED, Waiting, enqueue_waiting
from engine.store.requests import news
from engine.store.requests.filed import open_rows_under
from engine.store.requests.history import past_between
from engine.store.requests.loading import is_any_due, load_rows
from engine.store.requests.people_changes import Untold, load_untold, mailed_since, mark_told
from engine.store.requests.stored import StoredRequest
from engine.store.requests.stuck import Verdicts
from engine.store.site.settings import load_settings

GATHER_SECONDS = 60
MAX_NEWS = 50_000
_LOADED_AT_ONCE = 100


class Teller:
    """Any number of workers may each have one."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._newest: int | None = None
        self._told_at = time.monotonic()

    def tell(self, patiently: bool) -> None:
        """A patient teller waits for a burst to end, so that each person gets one mail for it."""
        site = self._site
        judge_news(site)
        with site.database.read_connection() as connection:
            earlier, self._newest = self._newest, news.newest_news(connection)
            untold = load_untold(connection, site.now())
            is_burst = self._newest and (self._newest != earlier or is_any_due(connection, site.now()))
        if untold or not (patiently and is_burst and time.monotonic() < self._told_at + GATHER_SECONDS):
            if untold or self._newest:
                _tell(site)
            self._told_at = time.monotonic()


def tell_newly_waited(site: Site) -> None:
    Teller(site).tell(patiently=False)


class _Gathering:
    """For each person, the requests that have begun to wait for them."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, set[int]] = defaultdict(set)
        self._first: dict[str, Waiting | None] = {}
        self._full: set[str] = set()

    def add(self, names: frozenset[str], request_id: int, mail: Callable[[], Waiting] | None = None) -> None:
        """`mail` gives what to send to someone who has only this request to hear of."""
        names -= self._full
        if new := names - self._first.keys():
            self._first.update(dict.fromkeys(new, mail() if mail else None))
        for name in names:
            self._numbers[name].add(request_id)
            if len(self._numbers[name]) == MAX_GATHERED:
                self._full.add(name)

    def readers(self) -> dict[Waiting, list[str]]:
        readers, about = defaultdict(list), cache(Waiting.about)
        for name, numbers in self._numbers.items():
            readers[(len(numbers) == 1 and self._first[name]) or about(frozenset(numbers))].append(name)
        return readers


def _tell(site: Site) -> None:
    now = site.now()
    with site.database.read_connection() as connection:
        found, untold = news.load_news(connection, MAX_NEWS), load_untold(connection, now)
        round_ = _Round(site, connection, untold)
        round_.go_through_news(found)
        round_.go_through_changes_of_people()
        verdicts, readers = Verdicts(connection, round_.is_stuck), round_.gathering.readers()
    with site.database.write_connection() as connection:
        if news.hold_news(connection, found) and (not untold or mark_told(connection, untold.ids)):
            news.remove_news(connection, found)
            verdicts.save(connection)
            enqueue_waiting(connection, readers, now)


class _Round:
    """All that has happened since the last, as one snapshot shows it."""

    def __init__(self, site: Site, connection: Connection, untold: Untold | None) -> None:
        self._site, self._connection, self._untold = site, connection, untold
        # Only the latest change of a fact is undone. Someone who left and came back may have missed what began since.
        self._changes = changes = [Change(*change) for change in dict(untold.changes if untold else ()).items()]
        self._people_before = cache(lambda people, id_: without(people, id_, changes) if changes else people)
        self.gathering = _Gathering()
        self.is_stuck: dict[int, bool] = {}

    def go_through_news(self, found: Sequence[Any]) -> None:
        by_request = defaultdict(list)
        for each in found:
            by_request[each.request_id].append(each)
        ids, connection = list(by_request), self._connection
        for start in range(0, len(ids), _LOADED_AT_ONCE):
            for row in load_rows(connection, ids[start : start + _LOADED_AT_ONCE]):
                with despite_damage(row.id):
                    stored = self._site.stored_request(connection, row, self._site.now())
                    if not all(each.is_judged for each in by_request[row.id]):
                        self.is_stuck[row.id] = is_stuck(stored.situation)
                    if mailed := [each for each in by_request[row.id] if each.first_sequence]:
                        self._gather(stored, mailed)

    def _gather(self, stored: StoredRequest, its_news: list[Any]) -> None:
        """Latest first: those whom each command left to be told, and who still are."""
        now = after = stored.situation
        still, people = to_be_told(now), self._people_before(now.people, stored.process_id)
        for each in reversed(its_news):
            events = past_between(self._connection, stored.id, each.first_sequence, each.last_sequence).events
            if each.earlier:
                version, request = news.earlier_request(each.earlier)
                process = self._site.published(self._connection, stored.process_id, version).process
                names = newly_to_be_told(Situation(process, request, people, now.now), after)
                names, after = names | waited_for_anew(after, events), Situation(process, request, now.people, now.now)
            else:
                names = still if after is now else to_be_told(after)
            for visit, here in by_visit(
                now, (names & still).difference(told_by_activities(now, events), (each.actor,))
            ):
                self.gathering.add(here, stored.id, partial(_mail, stored.id, visit, events))
            if not each.earlier:
                return

    def go_through_changes_of_people(self) -> None:
        if self._untold is None:
            return
        site, connection = self._site, self._connection
        reachable_now = {fact.person for fact, holds in self._changes if holds and fact.kind == "has_email"}
        mailed, is_mailed = mailed_since(connection, self._untold.last_message), load_settings(connection).smtp
        rows = open_rows_under(connection, list(set(terms_touched(site, connection, self._changes))))
        for row in rows:
            with despite_damage(row.id):
                stored = site.stored_request(connection, row, site.now())
                now = stored.situation
                self.is_stuck[row.id] = is_stuck(now)
                if is_mailed:
                    people = self._people_before(now.people, stored.process_id)
                    newly = newly_to_be_told(Situation(now.process, now.request, people, now.now), now) - reachable_now
                    told = {name for name in newly if (at := mailed.get((row.id, name))) and at >= stored.entered_at}
                    self.gathering.add((newly - told).union(reachable_now and to_be_told(now) & reachable_now), row.id)


def _mail(request_id: int, visit: Situation, events: list[Event]) -> Waiting:
    return Waiting(*waiting_mail(visit, events), request_id, names_people_in_secret(visit.process))
