"""Taking an outcome: ending the visit, opening the next, and running the activities on the way."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from engine.definition.compiled import Activity, Option, Outcome, State, Track
from engine.definition.paths import track_of
from engine.definition.targets import Decider
from engine.run.history.events import Eligible, Entered, Stopped, Taken, TrackSkipped, TurnChanged
from engine.run.level import Level
from engine.run.line_progress import AFRESH
from engine.run.lines import progress_after
from engine.run.moving.activities import run_activities
from engine.run.moving.conditions import has_answer
from engine.run.moving.deadlines import new_visit
from engine.run.moving.routing import Route
from engine.run.request import NOBODY
from engine.run.situation import Situation
from engine.run.visit import EMPTY_VISIT
from engine.run.working_copy import Cause, WorkingCopy


class Verdict(Struct, frozen=True, gc=False):
    """Whose votes completed an outcome, and who could have voted."""

    deciders: frozenset[str] = NOBODY
    eligible: tuple[Eligible, ...] = ()


NO_VOTES = Verdict()


def take(
    work: WorkingCopy,
    outcome: Outcome,
    route: Route | None,
    cause: Cause,
    verdict: Verdict = NO_VOTES,
    turn: frozenset[str] | None = None,
) -> None:
    """With no route, the outcome is an ending. `turn` is whose it was before the command's changes of data."""
    if turn is None and work.process.has_lines:
        turn = work.turn()
    _record(work, outcome, cause, verdict, min(turn) if turn else None)
    if turn and work.state.line:
        request, passes = work.request, bool(route and route.option.passes)
        request.lines = {**request.lines, request.state: progress_after(work, min(turn), passes)}
    if route is None:
        run_seeing(work, turn, outcome.then, cause)
        return
    state, option = work.process.states[route.state], route.option
    enter(work, state, option)
    if outcome.then or option.then:
        run_seeing(work, turn, (*outcome.then, *option.then), cause)
    if option.preset and (ending := state.ending(option.preset)):
        run_activities(work, state.on_enter, cause)
        _record(work, ending, Cause(), NO_VOTES, preset=True)
        run_activities(work, ending.then, cause)
    elif state.on_enter or state.tracks:
        arrive(work, cause)


def arrive(work: WorkingCopy, cause: Cause) -> None:
    """What follows `enter`: the state's activities, and then its tracks."""
    state = work.state
    run_activities(work, state.on_enter, cause)
    for track in state.tracks if work.request.status == "open" else ():
        (work.recorder.put_off if work.recorder else start_track)(work, track, cause)


def is_skipped(situation: Situation, track: Track) -> bool:
    """An unknown `when` starts it, so that a blank never skips an approver."""
    return track.disabled or bool(track.when and has_answer(situation, track.when, situation.request.data, False))


def start_track(work: WorkingCopy, track: Track, cause: Cause) -> None:
    """From its holder's level."""
    request, outer = work.request, work.request.track
    if not request.levels:
        request.since = request.revision
    skipped = is_skipped(work, track)
    request.levels = {**request.levels, track.key: Level(status="skipped" if skipped else "open")}
    _forget_round(work, track)
    if skipped:
        work.events.append(TrackSkipped(work.now, track=track.key))
    elif track.start:
        work.focus(track.key)
        enter(work, track.start, None)
        arrive(work, cause)
        work.focus(outer)


def _forget_round(work: WorkingCopy, track: Track) -> None:
    request = work.request
    if request.lines:
        request.lines = {key: progress for key, progress in request.lines.items() if key not in track.states}
    if request.sent_from:
        request.sent_from = {key: state for key, state in request.sent_from.items() if key not in track.states}


def stop_tracks(work: WorkingCopy) -> None:
    """Those of this level's visit, which is over."""
    request = work.request
    for track in [track for track in request.levels if track_of(track) == request.track]:
        stop_track(work, track)


def stop_track(work: WorkingCopy, track: str) -> None:
    """From its holder's level. It runs nothing more, and is forgotten."""
    request, outer = work.request, work.request.track
    if work.recorder:
        work.recorder.stopped(work, track)
    if request.levels[track].is_running:
        work.focus(track)
        work.events.append(Stopped(work.now, request.state))
        finish_visit(work, NOBODY)
        stop_tracks(work)
        work.focus(outer)
    request.levels = {path: level for path, level in request.levels.items() if path != track}
    if not request.levels:
        request.since, request.filled_with = 0, {}
    if work.movers_due and work.movers_due[0] == track:
        work.movers_due = None


def run_seeing(work: WorkingCopy, turn: frozenset[str] | None, activities: Iterable[Activity], cause: Cause) -> None:
    """An outcome's activities still see the turn that it was taken in."""
    work.ended_turn = turn
    run_activities(work, activities, cause)
    work.ended_turn = None


def follow_turn(work: WorkingCopy, was: frozenset[str] | None, cause: Cause) -> None:
    """Where the visit would go on. If the turn is now someone else's, they get a visit and a deadline of their own."""
    request = work.request
    if was is None or request.status != "open" or not (turn := work.turn() - was):
        return
    entered = (event.state for event in work.events if isinstance(event, Entered))
    if request.track not in map(track_of, entered):  # One that began this instant is theirs already.
        work.events.append(TurnChanged(work.now, min(turn)))
        work.clear_votes()
        enter(work, work.state, None, resumes=True)
        arrive(work, cause)


def follow_other_turns(work: WorkingCopy) -> None:
    """In the levels whose data was changed from elsewhere."""
    while work.turns_before:
        (track, was, actor), work.turns_before = work.turns_before[0], work.turns_before[1:]
        if (level := work.request.level(track)) and level.is_running:
            work.focus(track)
            follow_turn(work, was, Cause(actor))


def _record(
    work: WorkingCopy, outcome: Outcome, cause: Cause, verdict: Verdict, turn: str | None = None, preset: bool = False
) -> None:
    request = work.request
    finish_visit(work, verdict.deciders)
    if outcome.ends:
        request.status = outcome.ends
        request.revision += 1
    if request.track:
        request.since = request.revision
    else:
        request.outcome, request.qualifier = outcome.key, cause.qualifier
    taken = Taken(
        work.now,
        request.state,
        outcome.key,
        cause.qualifier,
        cause.note,
        cause.actor,
        verdict.deciders,
        outcome.ends,
        preset,
        verdict.eligible,
        turn,
    )
    work.events.append(taken)
    if request.levels:
        stop_tracks(work)


def finish_visit(work: WorkingCopy, deciders: frozenset[str]) -> None:
    request, latest = work.request, deciders
    if request.lines and (progress := request.lines.get(request.state)):
        deciders |= progress.deciders
        request.lines = {**request.lines, request.state: replace(progress, deciders=deciders)}
    if request.state in work.process.remembers_deciders_of:
        request.deciders = {**request.deciders, request.state: deciders}
        if work.recorder:
            work.recorder.wrote_people(work, Decider(request.state), latest, () if work.state.line else None)
    if request.visit.votes:
        work.clear_votes()
    if request.visit.due:
        work.change_visit(due=None)


def enter(work: WorkingCopy, state: State, option: Option | None, *, resumes: bool = False) -> None:
    request, now = work.request, work.now
    if request.levels:
        stop_tracks(work)
    came_back = option is not None and option.state is None
    if state.uses_previous and not came_back and request.rested_in and request.rested_in != state.key:
        request.sent_from = {**request.sent_from, state.key: request.rested_in}
        if work.recorder:
            work.recorder.wrote_previous(state.key, request.rested_in)
    if state.line:
        _enter_line(work, state.key, resumes or came_back or bool(option and option.passes))
    request.state = state.key
    request.status = state.status_on_arrival
    request.revision += 1
    if request.track:
        request.since = request.revision
    is_timed = state.due_in or state.has_timers or state.due_date
    request.visit = visit = new_visit(work, state, now) if is_timed else EMPTY_VISIT
    work.events.append(Entered(now, state.key, request.status, visit.due, option.path if option else None))


def _enter_line(work: WorkingCopy, key: str, resumes: bool) -> None:
    request = work.request
    progress = replace(request.lines.get(key, AFRESH), left_with=None) if resumes else AFRESH
    request.lines = {**request.lines, key: progress}
    if not resumes and work.recorder:
        work.recorder.wrote_people(work, Decider(key), (), None)
    if not resumes and key in request.deciders:
        request.deciders = {state: people for state, people in request.deciders.items() if state != key}
