"""A move is one thing that people or the clock do, however many votes it takes."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Literal, NamedTuple

from engine.definition.compiled import Option, Outcome
from engine.run.commands import Changes, Command, Decide, Edit, Start, Wait
from engine.run.handlers.editing import editable_with, may_edit
from engine.run.history.events import Event, Taken
from engine.run.moving.routing import offered, routes
from engine.run.refusal import Refusal
from engine.run.request import NOBODY, Request, with_values
from engine.run.seats.eligibility import Pool, pools_of
from engine.run.seats.tally import Tally
from engine.run.situation import Situation
from engine.run.step import step
from engine.scenarios.explore.budget import STEP_COST, Budget
from engine.scenarios.explore.survey import Survey, seats_of
from engine.scenarios.explore.timing import Timer
from engine.scenarios.explore.world import THE_REQUESTER

Rank = Mapping[str, int]
NOTE = "Noted"  # not a message: it is written into a scenario


class Move(NamedTuple):
    """`vote` is one vote that changes data and leaves the outcome open. `decide` gathers all that it needs."""

    verb: Literal["start", "decide", "vote", "edit", "wait"]
    actor: str = ""
    outcome: Outcome | None = None
    choice: int = 0  # among the usable options
    editable: frozenset[str] = frozenset()
    personal: bool = False  # someone else in the actor's place could lead elsewhere
    actor_last: bool = False
    state: str = ""
    timer: Timer = ""


class Played(NamedTuple):
    commands: list[Command]
    request: Request | None
    now: datetime
    events: list[Event]
    refusal: Refusal | None
    usable: tuple[Option, ...] = ()


def eligible(situation: Situation, outcome: Outcome, rank: Rank) -> list[str]:
    """Those who decide alone come last."""
    people = sorted(NOBODY.union(*pools_of(situation, outcome)), key=rank.__getitem__)
    if outcome.also_by:
        people += sorted(set(Pool(situation, outcome.also_by)).difference(people), key=rank.__getitem__)
    return people


def editors(situation: Situation, rank: Rank) -> list[str]:
    return [name for outcome in offered(situation) if outcome.awaited for name in eligible(situation, outcome, rank)]


def decisions(survey: Survey, situation: Situation, outcome: Outcome, rank: Rank) -> Iterator[Move]:
    """The different ways of deciding an offered outcome. People who would lead to the same place count as one."""
    state = situation.state
    remembered = survey.remembers_who_takes(state, outcome)
    targets = [t for action in seats_of(outcome) for t in action.by] + [*survey.tested, THE_REQUESTER]
    named = [situation.named(target, situation.request.data) for target in targets] if remembered else []
    alone = Pool(situation, outcome.also_by) if outcome.also_by else NOBODY
    may_differ = not (outcome.awaited or state.edit.isdisjoint(survey.fields))
    kinds: dict[object, str] = {}
    for name in eligible(situation, outcome, rank):
        kind = name in alone, may_differ and may_edit(situation, name), *(name in people for people in named)
        kinds.setdefault(kind, name)
    several = not outcome.stays and (len(outcome.actions) > 1 or outcome.actions[0].count != 1)
    personal = len(kinds) > 1 and (remembered or may_differ)
    for name in kinds.values():
        editable = editable_with(situation, name, outcome).intersection(survey.fields)
        move = Move("decide", name, outcome, 0, editable, personal)
        for choice in range(len(outcome.options) or 1):
            yield move._replace(choice=choice) if choice else move
            if several and personal and name not in alone:
                yield move._replace(choice=choice, actor_last=True)
        if several and editable and name not in alone:
            yield move._replace(verb="vote")


def play(move: Move, situation: Situation, changes: Changes, rank: Rank, budget: Budget) -> Played | None:
    """None if the move does not exist with this data."""
    if move.outcome:
        return _decide(move, move.outcome, situation, changes, rank, budget)
    request, now = situation.request, situation.now
    command: Command = Edit(move.actor, changes)
    if move.verb == "start":
        command = Start(move.actor, data=request.data, state=move.state)
    elif move.verb == "wait":
        visit = request.visit
        moment = visit.deadlines.get(move.timer) if isinstance(move.timer, str) else visit.reminders[move.timer]
        command, now = Wait(), max(moment or now, now)
    budget.spend(STEP_COST)
    after, events, refusal = step(situation.process, request, command, situation.people, now)
    return Played([command], after, now, events, refusal)


def _decide(
    move: Move, outcome: Outcome, situation: Situation, changes: Changes, rank: Rank, budget: Budget
) -> Played | None:
    process, people, now, request = situation.process, situation.people, situation.now, situation.request
    usable, _ = routes(situation, outcome, with_values(request.data, changes) if changes else request.data)  # type: ignore[arg-type]
    if move.choice >= max(len(usable), 1):
        return None
    path = usable[move.choice].option.path if len(usable) > 1 else None
    qualifier = next(iter(outcome.qualifiers), None) if outcome.needs_qualifier else None
    commands: list[Command] = []
    events: list[Event] = []
    voters: list[str] = []
    voter = (move.actor_last and _next_voter(situation, outcome, [move.actor], rank)) or move.actor
    while True:
        budget.spend(STEP_COST + len(voters) * len(outcome.actions) // 16)
        command = Decide(voter, outcome.key, path, qualifier, NOTE if outcome.needs_note else "", changes)
        after, happened, refusal = step(process, request, command, people, now)
        assert after is not None
        if refusal and commands and refusal.code != "automatic_loop":
            break
        commands.append(command)
        events += happened
        voters.append(voter)
        request, changes = after, {}
        if refusal or move.verb == "vote" or outcome.stays or any(isinstance(event, Taken) for event in happened):
            return Played(commands, request, now, events, refusal, tuple(route.option for route in usable))
        following = _next_voter(Situation(process, request, people, now), outcome, [move.actor, *voters], rank)
        if following is None and move.actor in voters:
            break
        voter = following or move.actor
    return Played(commands, request, now, events, None)


def _next_voter(situation: Situation, outcome: Outcome, voters: list[str], rank: Rank) -> str | None:
    tally = Tally(pools_of(situation, outcome), dict.fromkeys(voters), {})
    return min(NOBODY.union(*tally.pools_with_room()).difference(voters), key=rank.__getitem__, default=None)
