"""Running activities. Emails and webhooks only become events: sending them is the driver's business."""

import re
from collections.abc import Iterable
from typing import Any

from engine.definition.compiled import Activity
from engine.definition.fields import Field, FieldValue, value_as_text
from engine.definition.keys import fold
from engine.definition.spec.references import PLACEHOLDER
from engine.definition.spec.settings import MAX_TEXT_LENGTH
from engine.definition.targets import WAITING
from engine.run.handlers.inputs import read_value
from engine.run.history.events import Email, Noted, NotSet, Ran, Webhook
from engine.run.turn import Cause, Turn, with_values

MAX_FILLED_LENGTH = 10 * MAX_TEXT_LENGTH


def run_activities(turn: Turn, activities: Iterable[Activity], cause: Cause) -> None:
    for activity in activities:
        key, request = activity.key, turn.request
        match activity.type:
            case "email":
                _email(turn, activity, cause)
            case "note":
                turn.events.append(Noted(turn.now, key, fill(turn, activity.text, cause)))
            case "webhook":
                turn.events.append(Webhook(turn.now, key, activity.endpoint, _payload(turn, cause)))
            case "set_field":
                _set_field(turn, activity, cause)
            case "add_stakeholders":
                turn.events.append(Ran(turn.now, key))
                turn.set_stakeholders(None, request.stakeholders | turn.active_people(activity.to))
            case "remove_stakeholders":
                turn.events.append(Ran(turn.now, key))
                turn.set_stakeholders(None, request.stakeholders - turn.all_named(activity.to, request.data))


def fill(turn: Turn, text: str, cause: Cause) -> str:
    """Put values in for placeholders, in one pass, so that a value is never read as a placeholder itself."""
    room = MAX_FILLED_LENGTH

    def value_for(match: re.Match[str]) -> str:
        nonlocal room
        value = _placeholder(turn, match[1], cause)
        value = match[0] if value is None else value[:room]
        room = max(0, room - len(value))
        return value

    return PLACEHOLDER.sub(value_for, text)


def _placeholder(turn: Turn, name: str, cause: Cause) -> str | None:
    request, display = turn.request, turn.people.display
    match fold(name):
        case "title":
            return request.title
        case "state":
            return turn.state.label
        case "outcome":
            return cause.outcome.label if cause.outcome else ""
        case "qualifier":
            return cause.outcome.qualifiers[cause.qualifier].label if cause.outcome and cause.qualifier else ""
        case "note":
            return cause.note
        case "actor":
            return display(cause.actor) if cause.actor else ""
        case "requester":
            return display(request.requester)
        case "url":
            return request.url
    field = turn.process.fields.find(name)
    if field is None:
        return None
    value = value_as_text(request.data.get(field.key))
    return display(value) if field.type == "person" else value


def _email(turn: Turn, activity: Activity, cause: Cause) -> None:
    # One line, whatever was typed into the title, because it becomes a mail header.
    subject = " ".join(fill(turn, activity.subject or "{title}", cause).split())
    email = Email(turn.now, activity.key, turn.active_people(activity.to), subject, fill(turn, activity.text, cause))
    turn.events.append(email)
    if any(target.kind == WAITING for target in activity.to):
        turn.for_waiting += (email,)


def json_value(value: FieldValue) -> Any:
    """Numbers go as text, which no reader rounds."""
    return value if isinstance(value, bool) else list(value) if isinstance(value, tuple) else value_as_text(value)


def _payload(turn: Turn, cause: Cause) -> dict[str, Any]:
    request = turn.request
    return {
        "process": turn.process.key,
        "title": request.title,
        "entity": request.entity,
        "url": request.url,
        "requester": request.requester,
        "state": request.state,
        "status": request.status,
        "actor": cause.actor,
        "outcome": cause.outcome and cause.outcome.key,
        "qualifier": cause.qualifier,
        "note": cause.note,
        "data": {key: json_value(value) for key, value in request.data.items()},
    }


def _person_meant(turn: Turn, text: str, cause: Cause) -> str | None:
    """A placeholder gives a user name here, where a text would show the display name."""
    match = PLACEHOLDER.fullmatch(text.strip())
    if match is None:
        return text
    people = {"actor": cause.actor, "requester": turn.request.requester}
    other_field = turn.request.data.get(turn.process.fields.respell(match[1]))
    return people.get(fold(match[1]), other_field if isinstance(other_field, str) else None)


def _set_field(turn: Turn, activity: Activity, cause: Cause) -> None:
    field, given, data = activity.field, activity.value, turn.request.data
    if field and given:
        is_person = field.type == "person"
        given = _person_meant(turn, given, cause) if is_person else fill(turn, given, cause)[:MAX_TEXT_LENGTH]
    names_nobody = activity.value and given is None
    if field and not names_nobody:
        try:
            data = with_values(data, {field.key: _fitting(turn, field, given)})
        except ValueError as error:
            turn.events.append(NotSet(turn.now, activity.key, field.key, given or "", f"{error}."))
            return
    turn.events.append(Ran(turn.now, activity.key))
    turn.change_data(None, data)


def _fitting(turn: Turn, field: Field, given: str | None) -> FieldValue | None:
    value = read_value(turn, field, given)
    if value is None and field.required:
        raise ValueError("A required field cannot be cleared")
    return value
