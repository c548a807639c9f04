"""How a membership for some values is spelled: `owners/cost_centre=sales`. These are stored, so they must not change.

A cell is a group narrowed to one value of some fields. The group's own key is the cell for every value. So whatever
keeps members, finds requests or records changes by group does the same by cell.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import blake2b
from itertools import product
from urllib.parse import unquote

from engine.definition.keys import fold

# PostgreSQL refuses long index entries.
_LONGEST_VALUE = 100

# For some fields, the values for which someone belongs. For the other fields they belong whatever the value.
Scope = Mapping[str, Iterable[str]]


def spelled(value: str) -> str:
    """Equal for two values that a choice field takes for the same."""
    text = fold(value.strip())
    if len(text) > _LONGEST_VALUE:
        return f"{text[: _LONGEST_VALUE - 20]}#{blake2b(text.encode(errors='replace'), digest_size=8).hexdigest()}"
    return text


def cell_of(group: str, values: Iterable[tuple[str, str]] = ()) -> str:
    parts = (f"/{fold(field)}={spelled(value).replace('%', '%25').replace('/', '%2f')}" for field, value in values)
    return fold(group) + "".join(sorted(parts))


def group_of(cell: str) -> str:
    return cell.partition("/")[0]


def values_in(cell: str) -> dict[str, str]:
    """Fields are folded, and values are as `spelled`."""
    return {field: unquote(value) for field, _, value in (part.partition("=") for part in cell.split("/")[1:])}


def cells_within(group: str, scope: Scope) -> list[str]:
    return [cell_of(group, zip(scope, values, strict=True)) for values in product(*scope.values())]


@lru_cache(maxsize=20_000)
def cells_fitting(group: str, values: tuple[tuple[str, str], ...]) -> tuple[str, ...]:
    """Those whose members belong for these values."""
    return tuple(cell_of(group, filter(None, some)) for some in product(*((None, pair) for pair in values)))
