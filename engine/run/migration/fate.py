"""What a migration makes of one request: where it comes to rest, or why it stays on its version."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.definition.compiled import Process, State
from engine.definition.paths import TOP, track_of
from engine.definition.spec.process import CLOSING_KINDS
from engine.definition.spec.scenario import Status, TrackStatus
from engine.definition.words.parts import full_path_words
from engine.messages import say, sentences
from engine.run.history.events import Entered, Event, Migrated, Reminded, Taken
from engine.run.migration.blanks import fields_in_the_way, state_stopped_by
from engine.run.migration.carrying import migrate
from engine.run.migration.earlier_visits import EarlierVisits
from engine.run.migration.plan import Migration, Placing, Unmapped, enabled_state, enabled_track
from engine.run.migration.widening import first_widened
from engine.run.moving.routing import offered
from engine.run.refusal import Refusal
from engine.run.seats.eligibility import tallies
from engine.run.situation import Situation
from engine.run.standing.dead_ends import dead_end
from engine.run.standing.waiting import is_stuck
from engine.run.view.hiding import hidden_fields, refusal_without


class Moves(NamedTuple):
    state: str
    rests_in: str
    status: Status
    had_votes: bool
    voided_votes: int
    idle_votes: int  # kept, but their voters are not eligible in the new version
    needs_confirming: bool  # the kept votes are enough, and an outcome completes only on a vote
    timer_fires: bool
    is_stuck: bool
    returns: tuple[tuple[str, str], ...]  # each state that sent it, and where `previous` leads in its place
    in_tracks: tuple[tuple[str, str, TrackStatus], ...] = ()  # as the first three, for each visit inside a track
    stopped: tuple[str, ...] = ()  # open tracks that the new version does not run there
    started: tuple[str, ...] = ()

    @property
    def levels(self) -> tuple[tuple[str, str, TrackStatus], ...]:
        return (self.state, self.rests_in, self.status), *self.in_tracks


class Stays(NamedTuple):
    """It has one of the last three."""

    had_votes: bool
    unmapped: str = ""  # its state, which needs a mapping
    sender: str = ""  # a state that sent it, which needs a choice of where `previous` leads
    reason: str = ""

    @property
    def why(self) -> str:
        if self.unmapped:
            return say("The new version does not have %(state)s. Choose where its requests go.", state=self.unmapped)
        if self.sender:
            return say("Nothing can return to %(state)s. Choose where those sent from it return to.", state=self.sender)
        return self.reason


Fate = Moves | Stays


class Carried(NamedTuple):
    after: Situation
    events: list[Event]


class _NoWayBack(Exception):
    """Its text is the state that sent the request."""


def can_return_to(process: Process, key: str) -> bool:
    state = enabled_state(process, key)
    return state is not None and state.kind not in CLOSING_KINDS


def lost_senders(source: Process, target: Process) -> list[str]:
    """The states to which `previous` can no longer lead, since they are gone or would now close a request."""
    return [key for key in carried_states(source, target) if _is_lost(source, target, key)]


def carried_states(source: Process, target: Process) -> list[str]:
    """All but those of tracks that stop, since the new version does not have them."""
    return [key for key, state in source.states.items() if not state.track or enabled_track(target, state.track)]


def _is_lost(source: Process, target: Process, key: str) -> bool:
    return not enabled_state(target, key) or (can_return_to(source, key) and not can_return_to(target, key))


def fate_of(before: Situation, version: int, history: list[Event], plan: Migration) -> tuple[Fate, Carried | None]:
    old, had_votes = before.request, any(visit.request.visit.votes for visit in before.running())
    if plan.actor == old.requester:
        return Stays(False, reason=say("Nobody moves their own request. Ask another admin.")), None
    try:
        placing = Placing(before, plan)
    except Unmapped as refusal:
        return Stays(had_votes, unmapped=refusal.state), None
    hidden = hidden_fields(before, plan.actor)
    if plan.actor and (field := first_widened(before.process, plan.target, hidden)):
        problem = say("The new version shows %(field)s to more readers, and you may not see it.", field=field.label)
        return Stays(had_votes, reason=sentences(problem, say("An admin who may see it can move this request."))), None
    try:
        senders = {plan.states.get(key, key): sender for key, sender in EarlierVisits(history).sent_from.items()}
        returns = tuple(pair for state in placing.states.values() for pair in _returns(before, state, senders, plan))
        request, events = migrate(before, version, history, plan)
        after = Situation(plan.target, request, before.people, before.now)
        _require_a_way_on(before, after)
    except _NoWayBack as sender:
        return Stays(had_votes, sender=str(sender)), None
    except Refusal as refusal:
        return Stays(had_votes, reason=refusal_without(hidden, refusal).message), None
    ballots = [
        (each.request.visit.votes, tallies(each).values()) for each in after.running() if each.request.visit.votes
    ]
    carried = {visit.request.track for visit in placing.sources.values()}
    new = (track for state in placing.states.values() for track in state.tracks if track.key not in placing.kept)
    entered = {event.track for event in events if isinstance(event, Entered)}.difference(placing.states)
    moves = Moves(
        state=old.state,
        rests_in=request.state,
        status=request.status,
        had_votes=had_votes,
        voided_votes=sum(event.voided_votes for event in events if isinstance(event, Migrated)),
        idle_votes=sum(len({*votes}.difference(*(tally.counted for tally in counts))) for votes, counts in ballots),
        needs_confirming=any(tally.complete for _, counts in ballots for tally in counts),
        timer_fires=any(isinstance(event, Taken | Reminded) for event in events),
        is_stuck=is_stuck(after),
        returns=returns,
        in_tracks=tuple(
            (visit.request.state, level.state, level.status)
            for track, visit in placing.sources.items()
            if (level := request.levels.get(track)) and level.state
        ),
        stopped=tuple(track for track in before.running_levels() if track not in carried),
        started=tuple(track.key for track in new if track.key in entered),
    )
    return moves, Carried(after, events)


def _returns(before: Situation, state: State, senders: dict[str, str], plan: Migration) -> Iterator[tuple[str, str]]:
    """Follows `previous` as far as it goes, since the state that it leads to may have been sent from another."""
    seen = set()
    while state.uses_previous and state.key not in seen and (sender := senders.get(state.key)):
        seen.add(state.key)
        if sender in before.process.states and _is_lost(before.process, plan.target, sender):
            if sender not in plan.previous:
                raise _NoWayBack(sender)
            if plan.previous[sender] == state.key:
                message = say("It would return from %(state)s to that same state. Choose another.", state=state.label)
                raise Refusal("bad_choice", message)
            yield sender, plan.previous[sender]
        if track_of(back := plan.previous.get(sender, sender)) != state.track:
            message = say("From %(state)s, it could not return to a state on another level.", state=state.label)
            raise Refusal("bad_choice", message)
        state = plan.target.states.find(back) or state


def _require_a_way_on(before: Situation, after: Situation) -> None:
    """Data that stops the request on its own version too is no reason to keep it there."""
    if after.request.status != "open":
        return
    for blank in fields_in_the_way(after.process):
        if blank.key not in after.request.data and (state := state_stopped_by(after, blank)):
            known = before.process.fields.find(blank.key)
            if not (known and state_stopped_by(before, known)):
                message = say(
                    "In the new version, the way on from %(state)s depends on %(field)s, which is blank "
                    "and cannot be filled in there.",
                    state=full_path_words(after.process, state.key),
                    field=blank.label,
                )
                raise Refusal("missing_value", message, blank.key)
    for visit in after.running():
        if (refusal := _dead_end_of_all(visit)) and not _was_at_a_dead_end(before, visit.request.track):
            label = full_path_words(after.process, visit.request.state)
            problem = say("In the new version, it could not leave %(state)s.", state=label)
            raise Refusal(refusal.code, sentences(problem, refusal.message), refusal.about)


def _was_at_a_dead_end(before: Situation, track: str) -> bool:
    return bool(_dead_end_of_all(before.at(track if track in before.running_levels() else TOP)))


def _dead_end_of_all(situation: Situation) -> Refusal | None:
    refusals = [dead_end(situation, outcome) for outcome in offered(situation) if outcome.awaited]
    return refusals[0] if refusals and all(refusals) else None
