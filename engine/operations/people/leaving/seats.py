"""The seats that one person has in open requests, and a site admin giving them to a successor."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from sqlalchemy import Connection

from engine.definition.targets import audiences
from engine.messages import say
from engine.operations.access import Actor
from engine.operations.requests.recording import record
from engine.operations.requests.searching import Search
from engine.operations.site import Site
from engine.run.commands import HandOver
from engine.run.history.events import Event
from engine.run.seats.eligibility import tallies
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.run.standing.waiting import is_stuck
from engine.run.step import step
from engine.store.requests import loading
from engine.store.requests.filed import rows_only_under
from engine.store.requests.stored import StoredRequest
from engine.store.tables.people import Account


@lru_cache(maxsize=2)
def _people_if(people: People, name: str, active: bool) -> People:
    return replace(people, active=people.active | {name} if active else people.active - {name})


def _if(situation: Situation, name: str, *, active: bool) -> Situation:
    return Situation(situation.process, situation.request, _people_if(situation.people, name, active), situation.now)


def requests_seating(site: Site, connection: Connection, process_id: int, account: Account) -> Iterator[StoredRequest]:
    """Those in which the person has a seat, or would have if they were active. What anyone may decide needs nobody."""
    seats = set(Search(site, connection, Actor.of(account)).seats(process_id, ("wait",))) - {f"wait/{audiences.ANYONE}"}
    for row in rows_only_under(connection, process_id, sorted(seats), []):
        stored = site.stored_request(connection, row, site.now())
        visits = _if(stored.situation, account.name, active=True).running()
        counts = (each for visit in visits for each in tallies(visit).items())
        if any(account.name in pool for outcome, tally in counts if outcome.awaited for pool in tally.pools):
            yield stored


def _handed_on(was: Situation, actor: Actor, account: Account, successor: Account) -> tuple[Situation, list[Event]]:
    """If the step refuses, as it does a successor who is excluded, the seat stays where it is."""
    note = say("Their account is deactivated.")
    command = HandOver(actor.name, account.name, successor.name, note, by_site_admin=True)
    request, events, _ = step(was.process, was.request, command, was.people, was.now)
    return was.with_request(request), events


def would_be_stuck(situation: Situation, actor: Actor, account: Account, successor: Account | None) -> bool:
    after = _handed_on(situation, actor, account, successor)[0] if successor else situation
    return is_stuck(_if(after, account.name, active=False))


def hand_seats_on(
    site: Site, connection: Connection, actor: Actor, account: Account, successor: Account, request_ids: Iterable[int]
) -> None:
    for request_id in sorted(request_ids):
        row = loading.lock_row(connection, request_id, None)
        before, settings = site.stored_request(connection, row, site.now()), site.settings_at(connection, row[-1])
        after, events = _handed_on(before.situation, actor, account, successor)
        if events:
            record(connection, settings, before, after, events)
