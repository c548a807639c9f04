"""Commands and waits, as the steps of a scenario."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from engine.definition.compiled import Process
from engine.definition.fields import value_as_json
from engine.definition.spec.scenario import ADMIN, REQUESTER, Step
from engine.definition.time.durations import Duration
from engine.run.commands import Command, Decide, Edit, Start
from engine.run.situation import Situation
from engine.scenarios.explore.searching.moves import Played
from engine.scenarios.playing.recording import wait_of


def steps_of(process: Process, played: Played, at: datetime | None) -> list[Step]:
    steps = [_step(process, command, at) for command in played.commands]
    steps[-1]["refused"] = played.refusal and played.refusal.code
    return list(map(Step.model_validate, steps))


def wait_until(situation: Situation, moment: datetime, spans: Iterable[Duration | None]) -> list[Step]:
    """In the words of one of these timers, if it waits for the whole of that."""
    if moment <= situation.now:
        return []
    whole = (span for span in spans if span and situation.process.calendar.add(situation.now, span) == moment)
    return [Step(wait=str(span)) if (span := next(whole, None)) else wait_of(moment - situation.now)]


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
