"""What a computed field holds, as its file says it. Which settings go together is for the checks to say."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from engine.definition.keys import MAX_KEY_LENGTH, is_key
from engine.definition.spec.declarations import Setting
from engine.definition.spec.settings import Key, Label, Many, Settings, Value
from engine.definition.spec.when import When
from engine.messages import say

MAX_OPERANDS = 200
STARTED = "started"
NUMBER = re.compile(r"[-+]?([0-9]{1,40}(\.[0-9]{0,40})?|\.[0-9]{1,40})(e[-+][0-9]{1,2})?", re.IGNORECASE)


def _check_operand(text: str) -> str:
    text = text.strip()
    if not NUMBER.fullmatch(text) and not all(is_key(key) and len(key) <= MAX_KEY_LENGTH for key in text.split(".", 1)):
        raise ValueError(say("“%(text)s” is not a number, a field or TABLE.COLUMN.", text=text[:60]))
    return text


OperandText = Annotated[Value, AfterValidator(_check_operand)]
Operands = Annotated[Many[OperandText], Field(max_length=MAX_OPERANDS)]


class CalculationSpec(Settings):
    sum: Annotated[Operands, Setting(say("Sum"))] = ()
    product: Annotated[Operands, Setting(say("Product"))] = ()
    largest: Annotated[Operands, Setting(say("Largest"))] = ()
    smallest: Annotated[Operands, Setting(say("Smallest"))] = ()
    count: Annotated[Key | None, Setting(say("Count"))] = None
    difference: Annotated[Operands, Setting(say("Difference"))] = ()
    quotient: Annotated[Operands, Setting(say("Quotient"))] = ()
    lookup: Annotated[Key | None, Setting(say("Value for each choice"))] = None
    days_after: Annotated[Operands, Setting(say("Days after a date"))] = ()
    days: Annotated[Operands, Setting(say("Days"))] = ()
    working_days: Annotated[Operands, Setting(say("Working days"))] = ()
    values: Annotated[Mapping[Label, OperandText], Setting(say("Values"))] = {}
    where: Annotated[When, Setting(say("Only rows where"))] = ()

    @property
    def kinds(self) -> dict[str, tuple[str, ...]]:
        """Each calculation that it names, with its operands. A sound one names one."""
        named = {kind: value for kind in KINDS if (value := getattr(self, kind))}
        return {kind: (value,) if isinstance(value, str) else value for kind, value in named.items()}


KINDS = tuple(name for name in CalculationSpec.model_fields if name not in ("values", "where"))
