"""Who sees each field, as targets. `engine/run/view/hiding.py` asks them about a person."""

from collections.abc import Iterable, Mapping

from engine.definition.fields import Field
from engine.definition.form.ties import operands_of, with_all
from engine.definition.keys import KeyMap, fold
from engine.definition.targets import Anyone, Target

# Whoever is named by some target of each list. So with no list, it is everyone.
Readers = tuple[tuple[Target, ...], ...]
EVERYONE: Readers = ()


def restricted_fields(fields: KeyMap[Field]) -> dict[str, Readers]:
    """By folded key, since versions may spell one differently."""
    if not any(field.visible_to for field in fields.values()):
        return {}
    found = {fold(key): _readers(fields, key) for key in fields}
    return {key: readers for key, readers in found.items() if readers}


def _readers(fields: KeyMap[Field], key: str) -> Readers:
    sources = with_all(
        fields, [key], lambda each: operands_of(each) if each.computed and not each.visible_to else set()
    )
    return tuple(dict.fromkeys(fields[each].visible_to for each in sources if fields[each].visible_to))


def readers_of(restricted: Mapping[str, Readers], key: str) -> Readers:
    return restricted.get(fold(key), EVERYONE)


def are_among(some: Readers, others: Readers) -> bool:
    """Whoever is in which group: membership of one implies no other."""
    return all(Anyone() in wider or any(_names(each) <= _names(wider) for each in some) for wider in others)


def _names(targets: Iterable[Target]) -> set[tuple[str, ...]]:
    return {tuple(map(fold, (str(target), *target.per))) for target in targets}
