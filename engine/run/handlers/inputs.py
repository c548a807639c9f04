"""Reading what a person typed: field values, notes and titles."""

from collections.abc import Container, Iterable

from engine.definition.conditions import Condition
from engine.definition.fields import Field, FieldValue
from engine.definition.spec.settings import MAX_TEXT_LENGTH, check_text, nearest, with_plain_line_ends
from engine.definition.targets import Target
from engine.run.commands import Changes
from engine.run.moving.conditions import blank_target, first_unknown
from engine.run.refusal import Refusal
from engine.run.request import Data
from engine.run.situation import Situation
from engine.run.turn import with_values


def read_value(situation: Situation, field: Field, given: object) -> FieldValue | None:
    value = field.read(given)
    if field.type != "person" or not isinstance(value, str) or value == situation.request.data.get(field.key):
        return value
    person = situation.people.spelling(value)
    if person is None:
        raise ValueError(f"There is no active user called “{value[:40]}”")
    return person


def read_changes(situation: Situation, given: Changes, editable: Container[str]) -> tuple[Data, Refusal | None]:
    """The data with every sound change made, and the first refusal that the others earn.

    The refusal is handed back, not raised, because `not_allowed` outranks it and depends on the changed data.
    """
    fields = situation.process.fields
    values: dict[str, FieldValue | None] = {}
    read_only = invalid = None
    for key, raw in given.items():
        field = fields.find(key)
        if field is None:
            hint = f"Did you mean {close}?" if (close := nearest(key[:100], fields)) else "Leave it out."
            invalid = invalid or Refusal("invalid_value", f"There is no field “{key[:40]}”. {hint}", key)
        elif field.key not in editable:
            message = f"You cannot set {field.label} here. Leave it out."
            read_only = read_only or Refusal("read_only", message, field.key)
        else:
            try:
                values[field.key] = read_value(situation, field, raw)
            except ValueError as error:
                invalid = invalid or Refusal("invalid_value", f"{field.label}: {error}.", field.key)
    return with_values(situation.request.data, values), read_only or invalid


def read_text(text: str, about: str, longest: int = MAX_TEXT_LENGTH) -> str:
    try:
        return check_text(with_plain_line_ends(text).strip(), longest)
    except ValueError as error:
        raise Refusal("invalid_value", f"{error}.", about) from None


def require_values(situation: Situation, data: Data, keys: Iterable[str]) -> None:
    for key in keys:
        if key not in data:
            raise Refusal("missing_value", f"{situation.process.fields[key].label} is required. Fill it in.", key)


def require_kept(situation: Situation, data: Data) -> None:
    """A required field cannot be cleared."""
    fields = situation.process.fields
    require_values(situation, data, (key for key in situation.request.data if key in fields and fields[key].required))


def unknown_refusal(situation: Situation, condition: Condition, data: Data) -> Refusal:
    test = first_unknown(situation, condition, data)
    if test.fault:
        return Refusal("missing_value", f"A condition here cannot be tested: {test.fault}. The design needs mending.")
    blank = blank_target(situation, test, data) if isinstance(test.subject, Target) else Target("field", test.subject)
    field = situation.process.fields.get(blank.key) if blank else None
    if field is None:
        return Refusal("missing_value", "The way on depends on the requester’s manager, and there is none. Set one.")
    return Refusal(
        "missing_value", f"The way on depends on {field.label}, which is blank. It must be filled in first.", field.key
    )
