"""Values that look like a field's own. They are written into tests, and so are not messages."""

import re
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from engine.definition.fields import Field
from engine.definition.spec.scenario import Step
from engine.run.situation import Situation
from engine.scenarios.explore.showing.steps import typed_in
from engine.scenarios.playing.typing_in import Typist

_PLACEHOLDER = re.compile(r"Example (\d+)|example\.pdf|someone(\d+)@example\.org")
_CODE = re.compile(r"\b(no|nr|number|code|id|ref|reference|ticket|invoice)\b")
_TEXTS = {  # not a message
    r"account|iban": "IE00 TEST 0000 0000 0000 00",
    r"phone|mobile": "+1 202 555 0100",
    r"address": "1 High Street",
    r"city|destination|location|place|site": "Dublin",
    r"supplier|vendor|company|customer|client|counterparty|organi[sz]ation": "Example Supplies Ltd",
    r"department|team|unit": "Operations",
    r"role|position|job": "Data analyst",
    r"purpose|reason|why|justification": "Needed for the spring launch",
    r"item|product|equipment|goods": "Laptop stand",
    r"plan|steps|rollback": "Back up, apply, then check",
    r"title|subject|summary|description|details|what": "Replace the office printers",
    r"comment|note|remark|message": "Agreed by phone",
}
_NUMBERS = {  # not a message
    r"advance|deposit|discount": 20,
    r"salary": 48_000,
    r"amount|price|cost|total|budget|value|fee|limit": 120,
    r"percent|share|score": 40,
}


def real_value(situation: Situation, field: Field, nth: int = 0) -> Any:
    """Neighbours get different values by their `nth`. None if nothing fits."""
    if field.holds_rows:
        typed = [column for column in field.columns.values() if not column.computed]
        rows = range(nth, nth + (field.min or 1))
        return [{each.key: real_value(situation, each, row + n) for n, each in enumerate(typed)} for row in rows]
    samples = Typist(situation).samples(field)
    for candidate in _candidates(situation, field, nth):
        with suppress(ValueError):
            if (value := field.read(candidate)) is not None:
                return value
    if field.names_people:
        others = [name for name in samples if name != situation.request.requester]
        return others[nth % len(others)] if others else next(iter(samples), None)
    return next(iter(samples), None)


def _candidates(situation: Situation, field: Field, nth: int) -> Iterator[object]:  # not a message
    words = f"{field.key} {field.label}".lower().replace("_", " ")

    def known(table: Mapping[str, Any]) -> Any:
        return next((value for pattern, value in table.items() if re.search(rf"\b({pattern})", words)), None)

    if field.holds is date:
        today = situation.process.calendar.day_of(situation.now)
        yield today if field.max_from and not field.min_from else today + timedelta(weeks=4, days=nth)
    elif field.holds is Decimal:
        yield known(_NUMBERS) or (120 + nth if field.decimals == 2 else 2 + nth)
    elif field.holds_files:
        yield f"{field.key.lower()}.pdf"
    elif field.holds_addresses:
        yield f"{field.key.lower()}@example.org" if field.key.isascii() else "office@example.org"
    elif field.can_be_any_text:
        initials = "".join(word[0] for word in field.label.split()).upper()
        yield f"{initials}-{1001 + nth}" if field.url or _CODE.search(words) else known(_TEXTS)
        yield f"{field.label} {chr(ord('A') + nth % 26)}"


def dressed(situation: Situation, step: Step, compared: Container[str]) -> Step:
    """With real values in place of the search's own, but for numbers and dates that are `compared` with something."""
    fields = situation.process.fields

    def real(field: Field, given: Any, nth: int, is_compared: bool) -> Any:
        if field.holds_rows and given:
            numbered = {key: n for n, key in enumerate(field.columns)}
            return [{k: real(field.columns[k], v, numbered[k], is_compared) for k, v in row.items()} for row in given]
        text = given[0] if field.holds_files and given else given
        if match := isinstance(text, str) and _PLACEHOLDER.fullmatch(text):
            is_first = (match[1] or match[2] or "1") == "1"
            return real_value(situation, field, nth) if is_first else given
        return real_value(situation, field, nth) if given and field.is_ordered and not is_compared else given

    def all_real(data: Mapping[str, Any]) -> dict[str, Any]:
        numbered = {key: n for n, key in enumerate(fields)}
        return typed_in({key: real(fields[key], value, numbered[key], key in compared) for key, value in data.items()})

    if step.start and step.start.data:
        return Step.model_validate(step.plain() | {"start": step.start.plain() | {"data": all_real(step.start.data)}})
    name, data = ("edit", step.edit) if step.edit else ("data", step.data)
    return Step.model_validate(step.plain() | {name: all_real(data)}) if data else step
