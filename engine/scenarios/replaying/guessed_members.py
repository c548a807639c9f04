"""Guessing who was in which group when something happened, since membership is not versioned."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.paths import TOP
from engine.definition.targets.cells import group_of
from engine.run.history.events import Event, Stayed, Taken, TurnChanged, Voted
from engine.run.line_progress import AFRESH
from engine.run.request import NOBODY, Request
from engine.run.seats.people import Absence, People
from engine.scenarios.replaying.replay import everyone_in

RANDOM_GUESSES = 500
# Stand for people who left no trace, such as those whose votes were still awaited. No user can have these names.
_STRANGERS = ("\0first", "\0second")


def guesses(
    process: Process, request: Request | None, events: Sequence[Event], known: Sequence[People]
) -> Iterator[People]:
    """People among whom the `events` of one command may have happened. The `known` are tried first."""
    yield from known
    named = frozenset(everyone_in(process, [events])).union(*(e.deciders for e in events if isinstance(e, Taken)))
    votes = [event for event in events if isinstance(event, Voted | Stayed)]
    absences = tuple(
        Absence(vote.seat, vote.actor, vote.at, vote.at + timedelta(microseconds=1))
        for vote in votes
        if vote.seat != vote.actor
    )
    requester = request.requester if request else getattr(events[0], "actor", "")
    seats = frozenset([vote.seat for vote in votes] or named)
    if request and (track := next((e.track for e in (*votes, *events)), TOP)) in request.levels:
        request = request.at(track)
    voters = seats.union(request.visit.votes if request else ())
    involved = named | voters | {requester} | (_in_request(process, request) if request else NOBODY)
    base = replace(known[0], active=involved.union(_STRANGERS), absences=absences)
    yield replace(base, active=known[0].active | named)
    if request and process.has_lines:
        for managers in _chains(request, events, voters):
            yield replace(base, active=known[0].active | involved.union(_STRANGERS), managers=managers)

    # One body at a time held just those whose votes counted, or more people than had voted.
    deciders = next((event.deciders for event in events if isinstance(event, Taken) and event.actor), None)
    crowd = frozenset(f"\0{number}" for number in range(len(voters) + 1))
    for members in (voters & deciders, deciders) if deciders else (voters | crowd, seats | crowd):
        everyone = known[0].active | involved | crowd
        yield replace(base, active=everyone, admins=members)
        for key in process.groups:
            others = {cell: names for cell, names in base.groups.items() if fold(group_of(cell)) != fold(key)}
            yield replace(base, active=everyone, groups={**others, key: members})
        yield replace(base, active=members | named, groups=dict.fromkeys(process.groups, members), admins=members)

    chance, cast, present = random.Random(0), sorted(base.active), named | {vote.seat for vote in votes}

    def some(share: float) -> frozenset[str]:
        return frozenset(name for name in cast if chance.random() < share)

    for _ in range(RANDOM_GUESSES):
        share, manager = chance.random(), chance.choice([*seats, chance.choice(cast), None])
        yield People(
            active=present | some(chance.choice((0.5, 1))),
            groups={key: some(chance.choice((share, chance.random()))) for key in process.groups},
            admins=some(share),
            managers={requester: manager} if manager else {},
            absences=absences,
            display_names=base.display_names,
        )


def _chains(request: Request, events: Sequence[Event], voters: frozenset[str]) -> Iterator[dict[str, str]]:
    """Managers under whom a line gives the turn to the person on record, with or without someone to follow."""
    passed = sorted(request.lines.get(request.state, AFRESH).passed)
    turns = [event.turn for event in events if isinstance(event, Taken) and event.turn] or sorted(voters)
    given = [event.to for event in events if isinstance(event, TurnChanged)]
    for above in (_STRANGERS[:0], _STRANGERS):
        yield dict(pairwise(dict.fromkeys([request.requester, *given, *passed, *turns, *above])))


def _in_request(process: Process, request: Request) -> frozenset[str]:
    visits = (request.at(TOP).visit, *(level.visit for level in request.levels.values()))
    return request.stakeholders.union(
        *(field.users_in(request.data.get(key)) for key, field in process.fields.items()),
        *(names for visit in visits for names in (visit.stand_ins.values(), visit.handed, visit.handed.values())),
        *request.deciders.values(),
    )
