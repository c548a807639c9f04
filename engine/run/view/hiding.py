"""Which fields are kept from a reader, and which lists of people would give them away."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from engine.definition.compiled import Outcome, Process
from engine.definition.keys import fold
from engine.definition.targets import Stakeholders, Target, Turn
from engine.messages import say
from engine.run.moving.routing import offered
from engine.run.refusal import Refusal
from engine.run.seats.eligibility import Pool, seats_open_to, stood_in_this_absence
from engine.run.situation import Situation

Value = TypeVar("Value")
Hidden = frozenset[str]  # folded keys, since versions may spell one differently
NOTHING: Hidden = frozenset()
IN_THE_WAY = say("A field that you may not see stands in the way.")


def hidden_fields(situation: Situation, reader: str, version: Process | None = None) -> Hidden:
    """Shown or not. With an earlier `version` of the request's, those that it keeps from the reader today."""
    restricted, people = (version or situation.process).restricted, situation.people
    if not restricted or reader not in people.active:
        return frozenset(restricted)
    seats, data = {reader, *_acted_for(situation, reader)}, situation.request.data

    def names_them(target: Target) -> bool:
        visits = situation.all_running() if target.is_of_a_level else (situation,)
        under = (Situation(version, each.request, people, each.now) for each in visits) if version else visits
        return any(not seats.isdisjoint(visit.named(target, data)) for visit in under)

    lists = {targets for readers in restricted.values() for targets in readers}
    theirs = {each for each in lists if any(map(names_them, each))}
    return frozenset(key for key, readers in restricted.items() if not theirs.issuperset(readers))


def _acted_for(situation: Situation, stand_in: str) -> list[str]:
    """In this request, and only for as long as that lets them see it."""
    if not situation.people.stood_in_for(stand_in, situation.now):
        return []
    seats = stood_in_this_absence(situation, stand_in)
    for visit in situation.all_running():
        pools = [Pool(visit, action) for outcome in offered(visit) for action in outcome.all_actions]
        seats += seats_open_to(visit, stand_in, pools)
    return [seat for seat in seats if seat in situation.people.active]


def visible_among(situation: Situation, person: str, keys: frozenset[str]) -> frozenset[str]:
    """The search takes everyone to see every field, which can only add runs."""
    if not situation.process.restricted or not keys or situation.recorder or situation.people.saw_what_they_gave:
        return keys
    hidden = hidden_fields(situation, person)
    return frozenset(key for key in keys if fold(key) not in hidden)


def data_without(hidden: Hidden, data: Mapping[str, Value]) -> dict[str, Value]:
    return {key: value for key, value in data.items() if fold(key) not in hidden}


def refusal_without(hidden: Hidden, refusal: Refusal) -> Refusal:
    """A `read_only` only says back what was given."""
    if refusal.code == "read_only" or hidden.isdisjoint(map(fold, (refusal.about or "", *refusal.reads))):
        return refusal
    return Refusal(refusal.code, IN_THE_WAY)


def gives_away(hidden: Hidden, process: Process, targets: Iterable[Target]) -> bool:
    """Whether the people whom these name would tell of a hidden field."""

    def reads(some: Iterable[Target]) -> bool:
        return any(fold(key) in hidden for target in some for key in target.fields_read)

    targets = tuple(targets) if hidden else ()
    if Stakeholders() in targets:
        targets += tuple(t for each in process.activities.values() if each.type != "email" for t in each.to)
    if Turn() in targets:
        targets += tuple(t for state in process.states.values() if state.line for t in state.line.targets)
    return reads(targets)


def seats_give_away(hidden: Hidden, process: Process, outcomes: Iterable[Outcome]) -> bool:
    """Someone who is excluded shows too, by being missed."""
    actions = (action for outcome in outcomes for action in outcome.all_actions)
    return gives_away(hidden, process, (target for action in actions for target in (*action.by, *action.not_by)))


def any_seats_give_away(hidden: Hidden, process: Process) -> bool:
    return seats_give_away(hidden, process, (o for state in process.states.values() for o in state.while_open.values()))


def names_people_in_secret(process: Process) -> bool:
    """Whether it may tell of a restricted field who gets a mail."""
    if not process.restricted:
        return False
    hidden, mailed = frozenset(process.restricted), (t for each in process.activities.values() for t in each.to)
    return gives_away(hidden, process, mailed) or any_seats_give_away(hidden, process)
