"""The terms under which a request is filed.

They name targets and never a group's members, so a change of membership rewrites nothing. They only find
candidates: the engine says who is really waited for, and who may see what.

    wait/AUDIENCE    may decide an awaited outcome: this is the open work
    may/AUDIENCE     may decide some other outcome, or has voted as a stand-in
    see/AUDIENCE     has voted, is a stakeholder, or is in `visible_to`
    reads/AUDIENCE   may see a restricted field
    passed/NAME      is passed in the running line, and so is not waited for, whatever wait/ says
    from/NAME        the requester
    in/PROCESS/STATUS, closed/PROCESS/STATE, entity/ENTITY, field/KEY/VALUE

A command files the difference between the terms before and after it. So to change what `terms_of` gives for a
stored request takes a migration that marks the requests as outdated, as 0002 does.
"""

from collections.abc import Iterable, Iterator

from engine.definition.fields import field_holding
from engine.definition.keys import fold, fold_for_search
from engine.definition.targets import Target, Turn
from engine.definition.targets.audiences import user
from engine.run.moving.routing import live_outcomes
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
    readers = [target for lists in process.restricted.values() for each in lists for target in each]
    filed: list[tuple[str, Situation, Iterable[Target]]] = [
        ("see", situation, process.visible_to),
        ("reads", situation, readers),
    ]
    named: list[tuple[str, Iterable[str]]] = [
        ("see", request.past_voters),
        ("see", request.stakeholders),
        ("may", request.stood_in),
    ]
    for running in situation.running():
        visit, (waited, others) = running.request.visit, _deciders(running)
        filed += (("wait", running, waited), ("may", running, others - waited))
        named += (("wait", visit.handed.values()), ("see", visit.votes))
        if request.lines and not request.levels and waited == {Turn()}:
            found.update(map(passed, situation.passed().difference(map(fold, visit.handed.values()))))
    for role, level, targets in filed:
        for target in targets:
            for audience in target.audiences(process_id, level, request.data):
                found.add(f"{role}/{audience}")
    for role, names in named:
        for name in names:
            found.add(f"{role}/{user(name)}")
    return found


def _deciders(situation: Situation) -> tuple[set[Target], set[Target]]:
    """Those waited for, and the others. Conditions are left aside, because they may depend on membership."""
    waited: set[Target] = set()
    others: set[Target] = set()
    is_open = situation.request.status == "open"
    for outcome in live_outcomes(situation).values():
        for action in outcome.actions:
            (waited if outcome.awaited and is_open else others).update(action.by)
        if outcome.also_by:
            others.update(outcome.also_by.by)
    return waited, others


def search_text(request: Request) -> str:
    values = (text for value in request.data.values() for text in field_holding(value).search_texts(value))
    return fold_for_search("\n".join((request.full_title, request.entity or "", request.requester, *values)))
