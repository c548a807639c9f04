"""A move is one thing that people or the clock do, however many votes it takes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Literal, NamedTuple

from engine.definition.compiled import Action, Outcome, State
from engine.definition.paths import TOP, track_of
from engine.run.commands import Changes, Command, Decide, Edit, Start, Wait
from engine.run.form.filling import Filling
from engine.run.handlers.editing import may_edit
from engine.run.history.events import Event, Stayed, Taken
from engine.run.moving.clock import settle
from engine.run.moving.moves import start_track
from engine.run.moving.routing import first_route, is_offered, live_outcomes
from engine.run.refusal import Refusal
from engine.run.request import Data, Request, with_values
from engine.run.seats.eligibility import Pool, pools_of
from engine.run.seats.tally import Tally
from engine.run.situation import Situation
from engine.run.step import step
from engine.run.working_copy import Cause, WorkingCopy
from engine.scenarios.explore.budget import STEP_COST, Budget
from engine.scenarios.explore.searching.recording import Paused, Recording
from engine.scenarios.explore.telling_apart.copies import NOTE
from engine.scenarios.explore.telling_apart.remembering import Remembered
from engine.scenarios.explore.telling_apart.survey import Survey
from engine.scenarios.explore.telling_apart.variables import Variables
from engine.scenarios.playing.dry_run import REQUEST_URL

A_NOTE = "Noted"  # not a message: it is written into a scenario
# Whom to ask for a pool's votes, in order.
Candidates = Callable[[Pool], Iterable[str]]


class Move(NamedTuple):
    """`decide` gathers all the votes that it needs. `vote` is one that changes data and leaves the outcome open.

    `wait` lets the next timers fall due, and `go_on` is the clock's next move at the same instant. `recall` is none of
    the request's: it is the search's guess at what `previous` means, where it has forgotten.
    """

    verb: Literal["start", "decide", "vote", "edit", "wait", "go_on", "recall"]
    outcome: Outcome | None = None
    path: str | None = None  # of the option. With none, an outcome that has several is tried only where none is usable
    editable: frozenset[str] = frozenset()
    actor: str = ""  # blank for the first who is able
    alone: bool = False
    actor_last: bool = False
    note: str = ""
    qualifier: str | None = None
    state: str = ""  # to start in, or else the track's in which it is made
    date: str = ""  # of a wait that is not for the visit's own timers, but until the next deadline from this field
    beside: str = ""  # a state of another level, whose `edit` fields the same person changes with it


class Played(NamedTuple):
    commands: list[Command]
    request: Request | None
    events: list[Event]
    refusal: Refusal | None = None
    is_paused: bool = False


def moves_of_people(variables: Variables, remembered: Remembered, state: State, is_open: bool) -> Iterator[Move]:
    """Whatever the data. Those that it rules out are found out by trying."""
    fields = variables.survey.typed
    of_state = frozenset(filter(fields.__contains__, state.edit))
    is_simple = not (of_state or variables.survey.copies or remembered.facts)
    for outcome in (state.while_open if is_open else state.once_closed).values():
        if not outcome.actions:
            continue
        if is_simple and len(outcome.options) < 2 and not (outcome.edit or outcome.also_by or outcome.needs_qualifier):
            yield Move("decide", outcome, note=A_NOTE if outcome.needs_note else "")
            continue
        own = frozenset(filter(fields.__contains__, outcome.edit))
        # Whoever is eligible for an awaited outcome may change the state's fields too.
        editables = [own | of_state] if outcome.awaited or of_state <= own else [own, own | of_state]
        voters, words = _voters(remembered, state, outcome), _notes_and_qualifiers(variables, outcome)
        for (actor, alone, is_last), path, editable, said in product(voters, _paths(outcome), editables, words):
            yield (move := Move("decide", outcome, path, editable, actor, alone, is_last, *said))
            if editable and _takes_several(outcome) and not (alone or is_last):
                yield move._replace(verb="vote")
    if of_state and is_open:
        yield Move("edit", editable=of_state)


def moves_with_more_fields(survey: Survey, state: State, moves: Sequence[Move]) -> Iterator[Move]:
    """Whoever is awaited in another level too may change its fields with these. Mostly they could as well before."""
    for other in survey.tracks.beside(state) if moves else ():
        if (more := other.edit & survey.typed) and survey.tracks.can_race(more):
            yield from (m._replace(editable=m.editable | more, beside=other.key) for m in moves if more - m.editable)


def _takes_several(outcome: Outcome) -> bool:
    return not outcome.stays and (len(outcome.actions) > 1 or outcome.actions[0].count != 1)


def _voters(remembered: Remembered, state: State, outcome: Outcome) -> Iterator[tuple[str, bool, bool]]:
    for alone in (False, True) if outcome.also_by else (False,):
        for actor in remembered.voters_to_try(state, outcome, _actions(outcome, alone)):
            yield actor, alone, False
            if actor and not alone and _takes_several(outcome):
                yield actor, alone, True


def _paths(outcome: Outcome) -> list[str | None]:
    if len(outcome.options) < 2:
        return [None]
    return [*dict.fromkeys(option.path for option in outcome.options if option.leads_to == "enabled"), None]


def _notes_and_qualifiers(variables: Variables, outcome: Outcome) -> Iterable[tuple[str, str | None]]:
    """One will do, unless an activity copies it."""
    survey, notes = variables.survey, [A_NOTE if outcome.needs_note else ""]
    qualifiers = [*outcome.qualifiers, None] if outcome.needs_qualifier else [None, *outcome.qualifiers]
    if not survey.copies:
        return [(notes[0], qualifiers[0])]
    if survey.copies_of(outcome, "note"):
        notes = [str(values[0] or "") for values in variables.classes.values[NOTE.key]]
    return product(notes, qualifiers if survey.copies_of(outcome, "qualifier") else qualifiers[:1])


def _actions(outcome: Outcome, alone: bool) -> tuple[Action, ...]:
    return (outcome.also_by,) if alone and outcome.also_by else outcome.actions


def play(move: Move, situation: Situation, changes: Changes, candidates: Candidates, budget: Budget) -> Played | None:
    """None if this request has no such move."""
    if move.state and move.verb != "start":
        situation = situation.at(track_of(move.state))
    request = situation.request
    data: Data = with_values(request.data, changes) if changes else request.data  # type: ignore[arg-type]
    if changes and move.verb != "start" and not situation.recorder and situation.process.form.order:
        data = Filling(situation, changes, changes).data
    if move.outcome:
        return _decide(move, move.outcome, situation, changes, data, candidates, budget)
    command: Command = Wait()
    if move.verb == "start":
        command = Start(
            move.actor,
            request.title,
            changes or request.data,
            move.state,
            url=REQUEST_URL,
            keeps_title=True,
            on_trial=True,
        )
    elif move.verb == "edit":
        awaited = (o for o in live_outcomes(situation).values() if o.awaited and is_offered(situation, o))
        pools = (Pool(situation, a, data) for o in awaited for a in o.all_actions)
        editor = _first_in(pools, candidates, partial(_may_edit_beside, move, situation))
        if editor is None:
            return None
        command = Edit(editor, changes)
    budget.spend(STEP_COST + len(data) // 2)
    return _stepped(situation, command)


def _stepped(situation: Situation, command: Command) -> Played:
    try:
        result = step(
            situation.process, situation.request, command, situation.people, situation.now, situation.recorder
        )
    except Paused as paused:
        work = paused.work
        if isinstance(work.recorder, Recording):
            work.recorder.paused(work)
        work.focus(TOP)
        return Played([command], work.request, work.events, None, True)
    return Played([command], *result)


def play_start_of(track: str, cause: Cause, situation: Situation, budget: Budget) -> Played:
    """The part of a step that was put off."""
    budget.spend(STEP_COST)
    work = WorkingCopy(situation.process, situation.request, situation.people, situation.now, situation.recorder)
    work.focus(track_of(track))
    start_track(work, work.process.tracks[track], cause)
    settle(work, work.now)
    return Played([], work.request, work.events)


def _may_edit_beside(move: Move, situation: Situation, name: str) -> bool:
    beside = move.beside
    return not beside or (is_in(situation.request, beside) and may_edit(situation.at(track_of(beside)), name))


def is_in(request: Request, state: str) -> bool:
    """Of any level."""
    level = request.level(track := track_of(state))
    return level is not None and level.state == state and (level.is_running or not track)


def _first_in(pools: Iterable[Pool], candidates: Candidates, fits: Callable[[str], bool] = bool) -> str | None:
    for pool in pools:
        for name in candidates(pool):
            if fits(name) and name in pool:
                return name
    return None


def _decide(
    move: Move,
    outcome: Outcome,
    situation: Situation,
    changes: Changes,
    data: Data,
    candidates: Candidates,
    budget: Budget,
) -> Played | None:
    budget.spend(STEP_COST + len(data) // 2 + len(outcome.options) // 4)
    if not is_offered(situation, outcome):
        return None
    if len(outcome.options) > 1 and bool(first_route(situation, outcome, data, move.path)) != bool(move.path):
        return None
    voter = _first_voter(move, outcome, situation, data if changes else None, candidates)
    played, voters = None, list[str]()
    while voter:
        latest = _stepped(situation, Decide(voter, outcome.name, move.path, move.qualifier, move.note, changes))
        if played and latest.refusal:
            return latest._replace(commands=played.commands + latest.commands) if _circles(latest) else played
        if played:
            latest = latest._replace(commands=played.commands + latest.commands, events=played.events + latest.events)
        played, request = latest, latest.request
        if not request or played.refusal or played.is_paused or _is_over(move, played):
            break
        if not (level := request.level(outcome.track)) or not level.visit.votes:
            break
        budget.spend(STEP_COST + len(voters) * len(outcome.actions) // 16)
        voters.append(voter)
        situation, changes = (
            Situation(
                situation.process, request.at(outcome.track), situation.people, situation.now, situation.recorder
            ),
            {},
        )
        if isinstance(situation.recorder, Recording):
            situation.recorder.events_so_far = len(played.events)
        voter = _next_voter(pools_of(situation, outcome), [*filter(None, [move.actor]), *voters], candidates)
        voter = voter or (move.actor if move.actor not in voters else None)
    return played


def _circles(played: Played) -> bool:
    return played.refusal is not None and played.refusal.code == "automatic_loop"


def _is_over(move: Move, played: Played) -> bool:
    return move.verb == "vote" or any(isinstance(event, Taken | Stayed) for event in played.events)


def _first_voter(
    move: Move, outcome: Outcome, situation: Situation, changed: Data | None, candidates: Candidates
) -> str | None:
    actions, recorder = _actions(outcome, move.alone), situation.recorder
    must_edit_the_states = not outcome.awaited and not move.editable <= outcome.edit
    known = recorder.answers_for_all.first_voters if isinstance(recorder, Recording) else {}
    if not (move.actor or must_edit_the_states or move.beside) and actions in known:
        return known[actions]
    pools = [Pool(situation, action, changed) for action in actions]
    if move.actor:
        if not any(move.actor in pool for pool in pools):
            return None
        return (move.actor_last and _next_voter(pools, [move.actor], candidates)) or move.actor
    if move.beside:
        return _first_in(pools, candidates, partial(_may_edit_beside, move, situation))
    if must_edit_the_states:
        return _first_in(pools, candidates, partial(may_edit, situation))
    voter = _first_in(pools, candidates)
    if isinstance(recorder, Recording) and not any(map(recorder.answers_for_all.varies, actions)):
        known[actions] = voter
    return voter


def _next_voter(pools: list[Pool], voters: list[str], candidates: Candidates) -> str | None:
    """Those after the first voter come first, so that another first voter brings other people."""

    def from_the_first_on(pool: Pool) -> list[str]:
        names = list(candidates(pool))
        place = names.index(voters[0]) if voters[0] in names else 0
        return names[place:] + names[:place]

    seated = dict.fromkeys(voters)
    return _first_in(Tally(pools, seated, {}).pools_with_room(), from_the_first_on, lambda name: name not in seated)
