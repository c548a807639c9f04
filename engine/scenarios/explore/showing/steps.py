"""Commands and waits, as the steps of a scenario."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from decimal import ROUND_UP, Decimal
from typing import Any

from engine.definition.compiled import Process
from engine.definition.fields import value_as_json
from engine.definition.spec.scenario import ADMIN, REQUESTER, Step
from engine.run.commands import Command, Decide, Edit, Start
from engine.run.situation import Situation
from engine.scenarios.explore.searching.moves import Played
from engine.scenarios.explore.telling_apart.timing import Timer, timers


def steps_of(process: Process, played: Played, at: datetime | None) -> list[Step]:
    steps = [_step(process, command, at) for command in played.commands]
    steps[-1]["refused"] = played.refusal and played.refusal.code
    return list(map(Step.model_validate, steps))


def wait_of(situation: Situation, timer: Timer, until: datetime) -> list[Step]:
    """In the timer's own words, if it waits for the whole of it."""
    span = timers(situation.state).get(timer)
    is_whole = span and situation.process.calendar.add(situation.now, span) == until
    return [Step(wait=str(span) if is_whole else _duration(until - situation.now))] if until > situation.now else []


def _step(process: Process, command: Command, at: datetime | None) -> dict[str, Any]:
    assert isinstance(command, Start | Decide | Edit)
    data = typed_in(command.data or {})
    if isinstance(command, Start):
        state = command.state if len(process.starts) > 1 else None
        start = {"title": command.title or None, "data": data or None, "state": state, "at": at and at.isoformat()}
        return {"as": None if command.actor == REQUESTER else command.actor, "start": start}
    actor = None if command.actor == ADMIN else command.actor
    if isinstance(command, Edit):
        return {"as": actor, "edit": data}
    details = {"next": command.next, "qualifier": command.qualifier, "note": command.note, "data": data}
    return {"as": actor, "decide": command.outcome, **{name: value for name, value in details.items() if value}}


def typed_in(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: _as_typed(value) for key, value in data.items()}


def _as_typed(value: Any) -> Any:
    """Rows that are yet to be read are a list."""
    return list(map(typed_in, value)) if isinstance(value, list) else None if value is None else value_as_json(value)


def _duration(span: timedelta) -> str:
    for unit, length in (("d", timedelta(days=1)), ("h", timedelta(hours=1))):
        if not span % length:
            return f"{span // length}{unit}"
    minutes = Decimal(span // timedelta(milliseconds=1)) / 60_000
    return f"{minutes.quantize(Decimal('0.01'), ROUND_UP)}m"
