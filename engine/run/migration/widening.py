"""Whether another version tells more readers of a restricted field. Nobody gives away what they may not see."""

from collections.abc import Iterator
from functools import lru_cache

from engine.definition.compiled import Process
from engine.definition.fields import Field
from engine.definition.form.readers import are_among, readers_of
from engine.definition.form.ties import operands_of, with_all
from engine.definition.keys import fold


def first_widened(source: Process, target: Process, hidden: frozenset[str]) -> Field | None:
    return next((field for field in _widened(source, target) if fold(field.key) in hidden), None) if hidden else None


@lru_cache(maxsize=1)  # A migration asks for each of its requests.
def _widened(source: Process, target: Process) -> list[Field]:
    restricted = filter(None, map(target.fields.find, source.restricted))
    return [field for field in restricted if any(_new_outlets(source, target, fold(field.key)))]


def _new_outlets(source: Process, target: Process, key: str) -> Iterator[bool]:
    """For the field, each that is calculated from it, and each webhook that carries one of those: whether it is new."""
    for name in map(fold, target.fields):
        if key in (calculations := _calculations(target, name)):
            is_as_before = source.fields.find(name) and (name == key or calculations == _calculations(source, name))
            earlier = {key, name} if is_as_before else {key}
            readers = readers_of(target.restricted, name)
            yield not any(are_among(readers, readers_of(source.restricted, each)) for each in earlier)
            yield not _endpoints(target, name) <= set().union(*(_endpoints(source, each) for each in earlier))


def _calculations(process: Process, key: str) -> dict[str, object]:
    """By folded key, for the field and all that it comes from."""
    sources = with_all(process.fields, [process.fields.respell(key)], operands_of)
    return {fold(each): process.spec.fields[each].computed for each in sources}


def _endpoints(process: Process, key: str) -> set[str]:
    return {fold(each.endpoint) for each in process.activities.values() if key in map(fold, each.fields)}
