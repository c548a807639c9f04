"""The terms under which a request is filed.

They name targets and never a group's members, so a change of membership rewrites nothing. They only find
candidates: the engine says who is really waited for, and who may see what.

    wait/AUDIENCE    may decide an awaited outcome: this is the open work
    may/AUDIENCE     may decide some other outcome, or has voted as a stand-in
    see/AUDIENCE     has voted, is a stakeholder, or is in `visible_to`
    reads/AUDIENCE   may see a restricted field
    passed/NAME      is passed in the running line, and so is not waited for, whatever wait/ says
    from/NAME        the requester
    in/PROCESS/STATUS, closed/PROCESS/STATE, track/STATE, entity/ENTITY, field/KEY/VALUE

A command files the difference between the terms before and after it. So to change what `terms_of` gives for a
stored request takes a migration that marks the requests as outdated, as 0002 does.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeGuard

from engine.definition.compiled import State
from engine.definition.fields import field_holding
from engine.definition.keys import fold, fold_for_search
from engine.definition.targets import Target, Turn
from engine.definition.targets.audiences import user
from engine.definition.targets.of_the_site import SiteTarget
from engine.run.request import Data, Request
from engine.run.situation import Situation

# PostgreSQL refuses long index entries.
MAX_VALUE_LENGTH = 200


def started_by(name: str) -> str:
    return f"from/{fold(name)}"


def passed(name: str) -> str:
    return f"passed/{fold(name)}"


def in_process(process_id: int, status: str) -> str:
    return f"in/{process_id}/{status}"


def closed_in(process_id: int, state: str) -> str:
    return f"closed/{process_id}/{state}"


def in_track(state: str) -> str:
    return f"track/{state}"


def about(entity: str) -> str:
    return f"entity/{fold(entity)[:MAX_VALUE_LENGTH]}"


def terms_of(process_id: int, situation: Situation) -> set[str]:
    request = situation.request
    found = work_terms(process_id, situation)
    found.update(value_terms(request.data), [started_by(request.requester)])
    return found | {about(request.entity)} if request.entity else found


def value_terms(data: Data) -> Iterator[str]:
    for key, value in data.items():
        yield from (f"field/{fold(key)}/{each[:MAX_VALUE_LENGTH]}" for each in field_holding(value).search_terms(value))


def range_of(key: str) -> tuple[str, str]:
    """A field's terms lie between these, in the order of their values."""
    return f"field/{fold(key)}/", f"field/{fold(key)}0"


def work_terms(process_id: int, situation: Situation) -> set[str]:
    """The terms that any command may change."""
    request, process = situation.request, situation.process
    found = {in_process(process_id, request.status)}
    if request.status != "open":
        found.add(closed_in(process_id, request.state))
    if process.visible_to or process.restricted:
        readers = [target for lists in process.restricted.values() for each in lists for target in each]
        found.update(_filed(process_id, situation, [("see", process.visible_to), ("reads", readers)]))
    found.update(map(_seen_by, request.past_voters.union(request.stakeholders)))
    for name in request.stood_in:
        found.add(f"may/{user(name)}")
    for track, state, status, visit in request.running_visits():
        deciders = _deciders(process_id, process.states[state], status == "open")
        found |= deciders.fixed
        if deciders.of_the_request:
            found.update(_filed(process_id, situation.at(track), deciders.of_the_request))
        if visit.votes or visit.handed:
            found.update(map(_seen_by, visit.votes), (f"wait/{user(name)}" for name in visit.handed.values()))
        if deciders.is_only_the_turn and not request.levels:
            found.update(map(passed, situation.passed().difference(map(fold, visit.handed.values()))))
    return found


@lru_cache(maxsize=4_096)
def _seen_by(name: str) -> str:
    return f"see/{user(name)}"


def _filed(process_id: int, situation: Situation, by_role: Iterable[tuple[str, Iterable[Target]]]) -> Iterator[str]:
    for role, targets in by_role:
        for target in targets:
            yield from (f"{role}/{each}" for each in target.audiences(process_id, situation, situation.request.data))


class _Deciders(NamedTuple):
    fixed: frozenset[str]  # the terms that are the same for every request in the state
    of_the_request: list[tuple[str, list[Target]]]  # by role
    is_only_the_turn: bool


@lru_cache(maxsize=1_024)
def _deciders(process_id: int, state: State, is_open: bool) -> _Deciders:
    """Conditions are left aside, because they may depend on membership."""
    waited: set[Target] = set()
    others: set[Target] = set()
    for outcome in (state.while_open if is_open else state.once_closed).values():
        for action in outcome.actions:
            (waited if outcome.awaited and is_open else others).update(action.by)
        if outcome.also_by:
            others.update(outcome.also_by.by)
    by_role = (("wait", waited), ("may", others - waited))
    fixed = [f"{role}/{t.audience(process_id)}" for role, some in by_role for t in some if _is_fixed(t)]
    fixed += [in_track(state.key)] if state.track else []
    varying = ((role, [t for t in some if not _is_fixed(t)]) for role, some in by_role)
    return _Deciders(frozenset(fixed), [pair for pair in varying if pair[1]], waited == {Turn()})


def _is_fixed(target: Target) -> TypeGuard[SiteTarget]:
    return target.is_of_site


def search_text(request: Request) -> str:
    values = (text for value in request.data.values() for text in field_holding(value).search_texts(value))
    return fold_for_search("\n".join((request.full_title, request.entity or "", request.requester, *values)))
