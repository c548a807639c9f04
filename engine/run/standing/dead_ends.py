"""Where a request's data keeps an outcome from being taken, and whether anyone here can change that."""

from collections.abc import Iterator
from itertools import chain

from engine.definition.compiled import Outcome
from engine.definition.conditions import fields_read
from engine.definition.keys import fold
from engine.definition.words.parts import condition_words
from engine.messages import say, sentences
from engine.run.form.filling import Filling, require_values
from engine.run.handlers.inputs import unknown_refusal
from engine.run.lines import someone_follows
from engine.run.moving.conditions import has_answer
from engine.run.moving.routing import Route, first_route, offered, overdue_outcomes, routes, unknown_holding_back
from engine.run.refusal import Refusal
from engine.run.request import Data
from engine.run.seats.eligibility import Pool
from engine.run.situation import Situation
from engine.run.standing.trial_data import MAX_TRIALS, is_beyond_trials, trial_data
from engine.run.view.hiding import visible_among


def timers_released(situation: Situation, outcome: Outcome, data: Data) -> tuple[Outcome, ...]:
    """Refuse while an unknown holds back a timer whose time has come. Give those that this data releases."""
    if not outcome.awaited or not situation.request.visit.deadlines:
        return ()
    overdue = list(overdue_outcomes(situation))
    for timed in overdue:
        if unknown := unknown_holding_back(situation, timed, data):
            raise unknown_refusal(situation, unknown, data)
    return tuple(timed for timed in overdue if unknown_holding_back(situation, timed, situation.request.data))


def usable_routes(situation: Situation, outcome: Outcome, data: Data, path: str | None = None) -> list[Route]:
    """Refuses if the outcome leads nowhere with this data. If the option with this path is usable, it is enough."""
    chosen = path and first_route(situation, outcome, data, path)
    usable, unknown = ([chosen], ()) if chosen else routes(situation, outcome, data)
    if unknown:
        raise unknown_refusal(situation, unknown, data)
    if outcome.when and data is not situation.request.data and not has_answer(situation, outcome.when, data, True):
        condition = condition_words(situation.process, outcome.when)
        problem = say("%(outcome)s is only possible when %(condition)s.", outcome=outcome.label, condition=condition)
        refusal = Refusal("no_route", sentences(problem, say("Choose another outcome.")))
        refusal.reads = tuple(fields_read(outcome.when))
        raise refusal
    if not usable and not outcome.ends and not outcome.stays:
        why = say("None of its options fits this request.") if outcome.options else say("It has no next state.")
        if outcome.may_pass and not someone_follows(situation, data):
            why = say("Nobody follows in the line, and no other option fits this request.")
        raise Refusal("no_route", sentences(say("%(outcome)s leads nowhere.", outcome=outcome.label), why))
    return usable


def dead_end(situation: Situation, outcome: Outcome) -> Refusal | None:
    """Why an offered outcome would be refused, whatever was entered in this visit. In doubt there is a way."""
    data = situation.request.data
    if not (refusal := _obstacle(situation, outcome, data, frozenset())):
        return None
    changeable = _seen_by_deciders(situation, outcome.edit, [outcome]).union(_changeable_before_deciding(situation))
    if not changeable:
        return refusal
    if not (refusal := _obstacle(situation, outcome, data, changeable)):
        return None
    for number, changes in enumerate(trial_data(situation, situation.request.requester, outcome, changeable), 1):
        filling = Filling(situation, changes, changeable)
        misfit = filling.refusal or next(filling.blanks(), None)
        if number == MAX_TRIALS or not (misfit or _obstacle(situation, outcome, filling.data, changeable)):
            return None
    return None if is_beyond_trials(situation, outcome, changeable) else refusal


def _obstacle(situation: Situation, outcome: Outcome, data: Data, changeable: frozenset[str]) -> Refusal | None:
    try:
        require_values(situation, data, (key for key in outcome.needs_fields if key not in changeable))
        timers_released(situation, outcome, data)
        usable_routes(situation, outcome, data)
    except Refusal as refusal:
        return refusal
    return None


def _pools(situation: Situation, outcomes: list[Outcome]) -> Iterator[Pool]:
    return (Pool(situation, action) for each in outcomes for action in each.all_actions)


def _seen_by_deciders(situation: Situation, keys: frozenset[str], outcomes: list[Outcome]) -> frozenset[str]:
    """Nobody fills in a field that is hidden from them. With no deciders at all, it is they who are lacking."""
    if situation.recorder or situation.process.restricted.keys().isdisjoint(map(fold, keys)):
        return keys
    pools, seen = [pool for pool in _pools(situation, outcomes) if len(pool)], frozenset[str]()
    away = (each for each in situation.people.absences if each.covers(situation.now))
    stand_ins = (each.stand_in for each in away if any(pool.admits(each.person, each.stand_in) for pool in pools))
    for person in chain(*pools, stand_ins):
        if (seen := seen | visible_among(situation, person, keys)) == keys:
            break
    return seen if pools else keys


def _changeable_before_deciding(situation: Situation) -> Iterator[str]:
    state, outcomes = situation.state, offered(situation)
    if awaited := [outcome for outcome in outcomes if outcome.awaited]:
        yield from _seen_by_deciders(situation, state.edit, awaited)
    to_come = zip(state.reminders, situation.request.visit.reminders, strict=False)
    activities = [activity for reminder, moment in to_come if moment for activity in reminder.run]
    for outcome in outcomes:
        if outcome.stays and any(map(len, _pools(situation, [outcome]))):
            yield from _seen_by_deciders(situation, outcome.edit, [outcome])
            activities += outcome.then
    yield from (activity.field.key for activity in activities if activity.field)
