"""A decision. Its checks stand in the order in which refusals are given."""

from engine.definition.compiled import Outcome
from engine.definition.paths import key_of, track_of
from engine.definition.words.parts import in_track_words, outcome_label, path_words
from engine.messages import list_of, say, sentences
from engine.run.commands import Decide
from engine.run.form.filling import Filling, require_values
from engine.run.handlers.editing import editable_with
from engine.run.handlers.inputs import choose_from, read_text
from engine.run.history.events import Stayed, Voted
from engine.run.moving.moves import follow_turn, run_seeing, take
from engine.run.moving.routing import Route, clock_could_take, is_offered, live_outcomes, offered_in_all, routes_named
from engine.run.refusal import Refusal
from engine.run.request import Data
from engine.run.seats.voting import Ballot
from engine.run.standing.dead_ends import timers_released, usable_routes
from engine.run.working_copy import Cause, WorkingCopy


def decide(work: WorkingCopy, command: Decide) -> None:
    actor, data = command.actor, work.request.data
    outcome = (
        _in_a_track(work, command.outcome) if "/" in command.outcome else live_outcomes(work).find(command.outcome)
    )
    if outcome is None or not is_offered(work, outcome):
        raise _not_offered(work, command.outcome)
    filling = None
    if command.data:
        filling = Filling(work, command.data, editable_with(work, actor, outcome))
        data = filling.data
    ballot = Ballot(work, actor, outcome, data if command.data else None)
    if filling and (refusal := filling.refusal):
        raise refusal
    qualifier = _qualifier(outcome, command.qualifier) if command.qualifier else None
    note = read_text(command.note, "note") if command.note else ""
    if filling:
        filling.require_filled()
    if outcome.needs_fields or outcome.needs_qualifier or outcome.needs_note:
        _require(work, outcome, data, qualifier, note)
    released = work.request.visit.deadlines and timers_released(work, outcome, data)
    usable = usable_routes(work, outcome, data, command.next)
    if command.next:
        usable = _named(work, outcome, usable, command.next)

    turn = work.turn() if work.process.has_lines else None
    if filling or work.recorder:
        work.change_data(actor, data)
    cause = Cause(actor, outcome, qualifier, note)
    if outcome.stays:
        work.events.append(Stayed(work.now, actor, ballot.seat, outcome.key, qualifier, note, command.intervention))
        run_seeing(work, turn, outcome.then, cause)
        follow_turn(work, turn, cause)
        return
    verdict = ballot.cast(work)
    vote = Voted(work.now, actor, ballot.seat, outcome.key, command.next, qualifier, note, command.intervention)
    work.events.append(vote)
    # Filling in the blank that held a timer back must not be a way to get ahead of that timer.
    if verdict is None or (released and any(clock_could_take(work, timed)[0] for timed in released)):
        follow_turn(work, turn, cause)
        return
    if len(usable) > 1:
        message = say("Choose where it goes next: %(choices)s.", choices=list_of(_labels(work, usable), "or"))
        raise Refusal("choice_needed", message, "next")
    route = usable[0] if usable else None
    work.movers_due = (outcome.track, command.due) if route and command.due is not None else None
    take(work, outcome, route, cause, verdict, turn)


def _in_a_track(work: WorkingCopy, name: str) -> Outcome | None:
    track = work.process.tracks.respell(track_of(name))
    if (level := work.request.levels.get(track)) is None or not level.is_running:
        return None
    work.focus(track)
    return live_outcomes(work).find(key_of(name))


def _label_anywhere(work: WorkingCopy, name: str) -> str:
    """As the process calls it, in this state if it has it. The library may have no label for it."""
    track = work.process.tracks.respell(track_of(name))
    states = (work.state, *work.process.states.values())
    having = (state.key for state in states if state.track == track and state.outcomes.find(key_of(name)))
    return outcome_label(work.process, next(having, None), name)


def _not_offered(work: WorkingCopy, name: str) -> Refusal:
    closed = say("This request is closed.") if work.request.status != "open" else say("Nothing can be chosen here now.")
    label = _label_anywhere(work, name[:100])
    problem = say("%(outcome)s is not offered in %(state)s.", outcome=label, state=work.state.label)
    if not work.request.track and (track := work.process.tracks.find(track_of(name))):
        problem = say("%(outcome)s is not offered, as %(track)s is not running.", outcome=label, track=track.label)
    labels = (in_track_words(work.process, each.track, each.label) for each in offered_in_all(work))
    return Refusal("not_offered", sentences(problem, choose_from(labels) or closed))


def _qualifier(outcome: Outcome, name: str) -> str:
    key = outcome.qualifiers.spelling(name)
    if key is None:
        problem = say("“%(name)s” is not a qualifier of %(outcome)s.", name=name[:40], outcome=outcome.label)
        hint = choose_from(each.label for each in outcome.qualifiers.values()) or say("It has none.")
        raise Refusal("invalid_value", sentences(problem, hint), "qualifier")
    return key


def _require(work: WorkingCopy, outcome: Outcome, data: Data, qualifier: str | None, note: str) -> None:
    if outcome.needs_fields:
        require_values(work, data, outcome.needs_fields)
    if outcome.needs_qualifier and qualifier is None:
        problem = say("For %(outcome)s, say why.", outcome=outcome.label)
        hint = choose_from(each.label for each in outcome.qualifiers.values()) or say("Choose one.")
        raise Refusal("missing_value", sentences(problem, hint), "qualifier")
    if outcome.needs_note and not note:
        raise Refusal("missing_value", say("%(outcome)s needs a note. Say why.", outcome=outcome.label), "note")


def _named(work: WorkingCopy, outcome: Outcome, usable: list[Route], name: str) -> list[Route]:
    named = routes_named(usable, name)
    if len(named) != 1:
        if named:
            problem = say("“%(name)s” fits several options of %(outcome)s.", name=name[:60], outcome=outcome.label)
        else:
            problem = say("“%(name)s” is not an option of %(outcome)s.", name=name[:60], outcome=outcome.label)
        raise Refusal(
            "bad_choice", sentences(problem, choose_from(_labels(work, usable)) or say("Leave it out.")), "next"
        )
    return named


def _labels(work: WorkingCopy, usable: list[Route]) -> list[str]:
    return [path_words(work.process, route.destination) for route in usable]
