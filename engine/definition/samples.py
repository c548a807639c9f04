from collections.abc import Iterable
from typing import Any

from engine.definition.fields import Field, FieldValue


def samples(field: Field, named: Iterable[Any]) -> list[FieldValue]:
    return field.samples(named)
