"""Carrying an open request over to another version of its process."""

from collections.abc import Mapping

from msgspec.structs import replace

from engine.definition.compiled import State
from engine.definition.fields import all_carried_over
from engine.definition.paths import TOP, track_of
from engine.messages import say
from engine.run.form.working_out import worked_out
from engine.run.history.events import Entered, Event, Migrated, Moved
from engine.run.level import Level
from engine.run.line_progress import AFRESH, LineProgress
from engine.run.migration.earlier_visits import EarlierVisits
from engine.run.migration.plan import Migration, Placing
from engine.run.migration.timers import go_on_with_visit
from engine.run.moving.clock import settle
from engine.run.moving.moves import enter, start_track, stop_track
from engine.run.refusal import Refusal
from engine.run.request import Data, Request
from engine.run.situation import Situation
from engine.run.view.hiding import data_without
from engine.run.visit import Visit
from engine.run.working_copy import Cause, WorkingCopy


def migrate(before: Situation, version: int, history: list[Event], plan: Migration) -> tuple[Request, list[Event]]:
    """Take what is due on the old version first. Raises a Refusal if the request cannot be carried over.

    In a state that both versions have, the visit goes on, and new timers count from its start. A mapped state begins
    a new visit, and runs no `on_enter`. Tracks go on if the new state holds them too. The others stop, and new ones
    start once all else is in place.
    """
    old, work = before.request, WorkingCopy(plan.target, before.request, before.people, before.now)
    request, placing = work.request, Placing(before, plan)
    for track in placing.dropped:
        work.focus(track_of(track))
        stop_track(work, track)
    work.focus(TOP)
    started_on = plan.target.calendar.day_of(history[0].at)
    request.started_on = started_on if plan.target.form.reads_start else None
    # No field would guard the value of a restricted one that is gone, so only the history keeps it.
    unguarded = frozenset(key for key in before.process.restricted if not plan.target.fields.find(key))
    request.data = data_without(unguarded, old.data)
    request.data = _converted(work)
    request.lines = _lines_carried(request, plan)
    kept = {level: _kept_votes(visit, placing.states[level], plan) for level, visit in placing.sources.items()}
    cast = sum(len(visit.request.visit.votes) for visit in before.running())
    voided, versions = cast - sum(len(visit.votes) for visit in kept.values()), (version, plan.to_version)
    work.events.append(
        Migrated(work.now, plan.actor, *versions, plan.states, request.data, voided, plan.note, plan.previous)
    )
    for level, state in placing.states.items():
        _carry_level(work, state, placing.sources.get(level), history, plan)
        if level in kept:
            work.change_visit(votes=kept[level].votes, stand_ins=kept[level].stand_ins)
    work.focus(TOP)
    _make_stale(work, old.revision + 1 + sum(isinstance(event, Entered) and bool(event.track) for event in work.events))
    request.migrated_by |= {plan.actor}
    _recall_earlier_visits(work, [*history, *work.events])
    _start_new_tracks(work, placing.states, Cause(plan.actor or None, note=plan.note))
    settle(work, work.now)
    return request, work.events


def _kept_votes(before: Situation, state: State, plan: Migration) -> Visit:
    visit = before.request.visit
    cast = visit.votes if plan.keep_votes and state.status_on_arrival == "open" else {}
    return visit.with_only_votes({seat: key for seat, vote in cast.items() if (key := state.while_open.spelling(vote))})


def _carry_level(
    work: WorkingCopy, state: State, before: Situation | None, history: list[Event], plan: Migration
) -> None:
    """Without `before`, the state is a holder on the way to a counterpart inside its tracks."""
    request, level = work.request, state.track
    is_new = request.level(level) is None
    if is_new:
        request.levels = {**request.levels, level: Level()}
    work.focus(level)
    work.clear_votes()
    stays = state.key == request.state and state.status_on_arrival == "open"
    if stays and state.line:
        request.lines = {state.key: AFRESH, **request.lines}
    # Nobody inherits another's deadline.
    if before and stays and not (before.turn() and work.turn() - before.turn()):
        entries = (event for event in reversed(history) if isinstance(event, Entered) and event.track == level)
        go_on_with_visit(work, before, next(entries).at)
        return
    if not is_new:
        work.events.append(Moved(work.now, plan.actor, state.key, plan.note))
    levels, request.levels = request.levels, {}  # Entering would stop the tracks that are kept.
    enter(work, state, None, resumes=stays)
    request.levels = levels


def _make_stale(work: WorkingCopy, revision: int) -> None:
    """Whatever was opened before it is stale, in every level. A closed track forgets a state that is gone."""
    request, states = work.request, work.process.states
    request.revision, request.since, request.rested_in = revision, revision if request.levels else 0, request.state
    known = {path: level.state if level.state in states else "" for path, level in request.levels.items()}
    request.levels = {
        path: replace(level, state=known[path], rested_in=known[path] or None, since=revision)
        for path, level in request.levels.items()
    }


def _start_new_tracks(work: WorkingCopy, holders: Mapping[str, State], cause: Cause) -> None:
    request = work.request
    for level, state in holders.items():
        for track in state.tracks if state.status_on_arrival == "open" else ():
            if track.key not in request.levels:
                work.focus(level)
                start_track(work, track, cause)
    work.focus(TOP)
    request.levels = {path: request.levels[path] for path in work.process.tracks if path in request.levels}


def _lines_carried(old: Request, plan: Migration) -> dict[str, LineProgress]:
    """A line goes on where both versions have it. One that takes the place of a removed line is signed again."""
    lines: dict[str, LineProgress] = {}
    for key, progress in old.lines.items():
        if (state := plan.counterpart(key)) and state.line:
            kept = progress if state.key == key else lines.get(state.key, AFRESH)
            deciders = progress.deciders | lines.get(state.key, AFRESH).deciders
            lines[state.key] = replace(kept, deciders=deciders)
    return lines


def _converted(work: WorkingCopy) -> Data:
    """By the new version's types and calculations. The value of a field that is gone stays with the request."""
    try:
        data = all_carried_over(work.request.data, work.process.fields)
    except ValueError as error:
        label = str(error)
        refusal = Refusal(
            "invalid_value", say("Its %(field)s does not fit that field in the new version.", field=label)
        )
        refusal.reads = tuple(key for key, field in work.process.fields.items() if field.label == label)
        raise refusal from None
    return worked_out(work, data)


def _recall_earlier_visits(work: WorkingCopy, history: list[Event]) -> None:
    """A request remembers only the deciders and senders that its version asks about, and the new one may ask more."""
    earlier, request, states = EarlierVisits(history), work.request, work.process.states
    deciders = earlier.deciders | {key: progress.deciders for key, progress in request.lines.items()}
    request.deciders = {key: people for key, people in deciders.items() if key in work.process.remembers_deciders_of}
    request.sent_from = {
        key: sender
        for key, sender in earlier.sent_from.items()
        if key in states
        and states[key].uses_previous
        and sender in states
        and sender != key
        and track_of(sender) == track_of(key)
    }
