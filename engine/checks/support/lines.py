"""What can be wrong with an approval line's settings, and with its people."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.checks.support.evidence import example_of
from engine.checks.support.presence import surely_present
from engine.checks.support.short_chains import ShortChains
from engine.checks.support.staffing import Staffing
from engine.definition.compiled import Outcome, Process, State
from engine.definition.conditions import targets_tested
from engine.definition.fields.base import Problems
from engine.definition.spec.places import Place, part_at
from engine.definition.targets import Managers, Turn, read_target
from engine.definition.words.parts import line_words, target_words
from engine.messages import list_of, say, sentences
from engine.run.moving.conditions import holds
from engine.run.seats.people import manager_circles
from engine.run.situation import Situation
from engine.scenarios.covering.parts import enabled_states

MAX_NAMED = 5
_TURN = Turn()


def of_state(process: Process, state: State, place: str) -> Problems:
    for target in map(read_target, part_at(process.spec, Place("state", state.key)).line):
        if not target.stands_in_line:
            named = {"place": place, "people": target_words(process, target)}
            problem = say("%(place)s has %(people)s in its line, which takes only people who have an order.", **named)
            yield problem, say("Choose the requester’s manager, the managers above them, users or person fields.")
        elif misfit := target.misfit(process, place):
            yield misfit


def may_need_one(outcome: Outcome) -> bool:
    """Most outcomes plainly have no use for a line."""
    return outcome.may_pass or bool(outcome.conditions) or any(_TURN in action.by for action in outcome.actions)


def of_outcome(process: Process, outcome: Outcome, place: str, state: State | None) -> Problems:
    """Without a state it is offered everywhere, and one line is enough."""
    if state.line if state else process.has_lines:
        return
    if outcome.may_pass:
        problem = say("%(place)s leads to the next in line, but there is no line here.", place=place)
        yield problem, say("Give the state a line, or choose another next state.")
    tested = targets_tested(*outcome.conditions)
    if _TURN in (*tested, *(target for action in outcome.actions for target in action.by)):
        problem = say("%(place)s asks whose turn it is, but there is no line here.", place=place)
        yield problem, say("Give the state a line, or name other people.")


def shortages(staffing: Staffing) -> Iterator[Finding]:
    for state in enabled_states(staffing.process):
        for why, fix in filter(None, (find(staffing, state) for find in (_empty, _short, _circles) if state.line)):
            assert state.line
            people = line_words(staffing.process, state.line.targets)
            needs = say("%(state)s is signed by %(people)s.", state=state.label, people=people)
            yield Finding("too_few_people", "warning", Place("state", state.key), sentences(needs, why), fix)


def _empty(staffing: Staffing, state: State) -> tuple[str, str] | None:
    process, people, line = staffing.process, staffing.people, state.line
    assert line
    if not line.targets or not all(each.is_defined(process) and not each.misfit(process, "") for each in line.targets):
        return None  # That has its own finding.
    sure = surely_present(process).get(state.key) if line.fields else frozenset()
    if sure is None or sure.intersection(line.targets):
        return None
    situations = (staffing.situation(name, state) for name in sorted(staffing.starters_among(people.active)))
    lacking = [each for each in situations if not each.turn()]
    if not lacking or _is_provided_for(lacking[0]):
        return None
    names = list_of((people.display(each.request.requester) for each in lacking), "or", MAX_NAMED)
    return (
        say("Yet the line can be empty when %(names)s is the requester.", names=names),
        say("Give them managers, require the field, or add an outcome that is taken at once when it is nobody’s turn."),
    )


def _is_provided_for(empty: Situation) -> bool:
    """Whether the clock, or somebody outside the line, takes such a request on."""
    return any(
        holds(empty, outcome.when, {}) is not False
        and (outcome.is_instant or (outcome.awaited and all(action.by != (Turn(),) for action in outcome.actions)))
        for outcome in empty.state.while_open.values()
    )


def _short(staffing: Staffing, state: State) -> tuple[str, str] | None:
    """Test people need no chain each, so it goes by the real ones only."""
    short = dict(ShortChains(staffing, state).requesters()) if staffing.is_real else {}
    if not short:
        return None
    data = next(iter(short.values()))
    names = list_of(map(staffing.people.display, short), "or", MAX_NAMED)
    why = say("Yet the line can end before anyone may approve when %(names)s is the requester.", names=names)
    return (
        sentences(why, example_of(staffing.process, data, data)),
        say("Let someone above them approve, or add an option for when nobody follows."),
    )


def _circles(staffing: Staffing, state: State) -> tuple[str, str] | None:
    people = staffing.people
    if not state.line or Managers() not in state.line.targets:
        return None
    circle = next(manager_circles(people.managers, sorted(staffing.starters_among(people.active))), None)
    if circle is None:
        return None
    names = list_of(map(people.display, circle), most=MAX_NAMED)
    return (
        say("Yet the managers go round in a circle (%(names)s), so nobody above them is asked.", names=names),
        say("Unless they are meant to sign for each other, have a site admin give one of them another manager."),
    )
