"""Reading what a person typed: field values, notes and titles."""

from collections.abc import Container, Iterable

from engine.definition.conditions import Condition
from engine.definition.fields import Field, FieldValue
from engine.definition.spec.settings import MAX_TEXT_LENGTH, check_text, nearest, with_plain_line_ends
from engine.definition.targets import InField, Target
from engine.definition.words.parts import referent_label
from engine.messages import list_of, say, sentences
from engine.run.commands import Changes
from engine.run.moving.conditions import blank_target, first_unknown
from engine.run.refusal import Refusal
from engine.run.request import Data, with_values
from engine.run.situation import Situation


def read_value(situation: Situation, field: Field, given: object) -> FieldValue | None:
    value = field.read(given)
    is_new = value is not None and value != situation.request.data.get(field.key)
    return field.among_users(value, situation.people.spelling) if is_new else value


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
            close = nearest(key[:100], fields)
            hint = say("Did you mean %(name)s?", name=close) if close else say("Leave it out.")
            message = sentences(say("There is no field “%(key)s”.", key=key[:40]), hint)
            invalid = invalid or Refusal("invalid_value", message, key)
        elif field.key not in editable:
            message = say("You cannot set %(field)s here. Leave it out.", field=field.label)
            read_only = read_only or Refusal("read_only", message, field.key)
        else:
            try:
                values[field.key] = read_value(situation, field, raw)
            except ValueError as error:
                message = say("%(field)s: %(problem)s", field=field.label, problem=str(error))
                invalid = invalid or Refusal("invalid_value", message, field.key)
    return with_values(situation.request.data, values), read_only or invalid


def read_text(text: str, about: str, longest: int = MAX_TEXT_LENGTH) -> str:
    try:
        return check_text(with_plain_line_ends(text).strip(), longest)
    except ValueError as error:
        raise Refusal("invalid_value", str(error), about) from None


def choose_from(labels: Iterable[str]) -> str:
    """A hint after a refusal. Empty if there is nothing to choose."""
    choices = list_of(labels, "or")
    return choices and say("Choose %(choices)s.", choices=choices)


def require_values(situation: Situation, data: Data, keys: Iterable[str]) -> None:
    for key in keys:
        if situation.recorder:
            situation.recorder.read_whether_blank(key, data)
        if key not in data:
            label = situation.process.fields[key].label
            raise Refusal("missing_value", say("%(field)s is required. Fill it in.", field=label), key)


def require_kept(situation: Situation, data: Data) -> None:
    """A required field cannot be cleared."""
    fields = situation.process.fields
    require_values(situation, data, (key for key in situation.request.data if key in fields and fields[key].required))


def unknown_refusal(situation: Situation, condition: Condition, data: Data) -> Refusal:
    situation = situation.unrecorded()
    test = first_unknown(situation, condition, data)
    if test.fault:
        message = say("A condition here cannot be tested: %(fault)s The design needs mending.", fault=test.fault)
        return Refusal("missing_value", message)
    blank = blank_target(situation, test, data) if isinstance(test.subject, Target) else InField(test.subject)
    assert blank
    return Refusal("missing_value", blank.why_unknown(referent_label(situation.process, blank)), blank.field)
