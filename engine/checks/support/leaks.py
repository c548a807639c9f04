"""Settings that would tell of a restricted field to more readers than it has."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from engine.definition.compiled import Activity, Process
from engine.definition.conditions import fields_read
from engine.definition.fields import Field
from engine.definition.fields.base import Problems
from engine.definition.form.operands import Operand, Scope
from engine.definition.form.readers import EVERYONE, Readers, are_among, readers_of
from engine.definition.spec.places import Place
from engine.messages import say
from engine.run.moving.wording import quoted_in
from engine.scenarios.covering.parts import enabled_states


def parts(process: Process) -> Iterator[tuple[Place, Callable[[Process, Any, str], Problems], object]]:
    yield Place(), _title, quoted_in(process.spec.title)
    yield from ((Place("field", key), _field, field) for key, field in process.fields.items())
    yield from ((Place("activity", key), _activity, activity) for key, activity in process.activities.items())
    for state in enabled_states(process):
        if state.due_date:
            yield Place("state", state.key), _deadline, [state.due_date.field]


def _told(process: Process, keys: Iterable[str], readers: Readers) -> Iterator[str]:
    """The labels of those that some of these readers may not see."""
    for field in filter(None, map(process.fields.find, keys)):
        if not are_among(readers, readers_of(process.restricted, field.key)):
            yield field.label


def _fields_in(*operands: Operand | None) -> list[str]:
    return [operand.value for operand in operands if operand and operand.source == "field"]


def _to_everyone(process: Process, keys: Iterable[str], place: str) -> Problems:
    for label in _told(process, keys, EVERYONE):
        problem = say("%(place)s tells everyone of %(field)s, which only some may see.", place=place, field=label)
        yield problem, say("Leave %(field)s out.", field=label)


def _title(process: Process, keys: Iterable[str], place: str) -> Problems:
    return _to_everyone(process, keys, say("The title of %(place)s", place=place))


def _deadline(process: Process, keys: Iterable[str], place: str) -> Problems:
    return _to_everyone(process, keys, say("The deadline of %(place)s", place=place))


def _through(process: Process, keys: Iterable[str], field: Field, place: str) -> Problems:
    for label in _told(process, keys, readers_of(process.restricted, field.key)):
        named = {"place": place, "secret": label, "field": field.label}
        problem = say("%(place)s depends on %(secret)s, yet %(field)s is seen by people who may not see that.", **named)
        yield problem, say("Let only those see %(field)s who see %(secret)s.", **named)


def _field(process: Process, field: Field, place: str) -> Problems:
    """Its own calculation is left aside: that is the one way to tell more readers."""
    yield from filter(None, (target.misfit(process, place) for target in field.visible_to))
    keys = [*fields_read(field.shown_when), *fields_read(field.required_when or ())]
    for each in (field, *field.columns.values()):
        keys += _fields_in(each.min_from, each.max_from, each.default)
    keys += sorted(part.field for each in field.columns.values() if each.computed for part in each.computed.reads)
    yield from _through(process, keys, field, place)


def _activity(process: Process, activity: Activity, place: str) -> Problems:
    if activity.type == "note":
        yield from _to_everyone(process, quoted_in(activity.text), place)
    elif activity.type == "set_field" and activity.field and activity.value:
        keys = [*quoted_in(activity.value), *_fields_in(Scope(process.fields).word(activity.value, activity.field))]
        yield from _through(process, keys, activity.field, place)
