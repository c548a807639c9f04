"""Running activities. Emails and webhooks only become events: sending them is the driver's business."""

from collections.abc import Iterable
from typing import Any

from engine.definition.compiled import Activity
from engine.definition.fields import Field, FieldValue, value_as_json, value_as_text
from engine.definition.form.operands import Scope
from engine.definition.keys import REFERENCE, fold
from engine.definition.paths import TOP
from engine.definition.spec.references import PLACEHOLDER
from engine.definition.spec.settings import MAX_TEXT_LENGTH
from engine.definition.targets import Stakeholders, Waiting
from engine.messages import say
from engine.run.form.calculating import value_of
from engine.run.form.ranges import out_of_range
from engine.run.form.reading import read_value
from engine.run.form.working_out import is_required, is_shown, worked_out
from engine.run.history.events import Email, Noted, NotSet, Ran, Webhook
from engine.run.moving.wording import USUAL_SUBJECT, email_words, filled, quoted_in
from engine.run.recorder import TITLE
from engine.run.request import NOBODY, Data, with_values
from engine.run.view.hiding import data_without
from engine.run.working_copy import Cause, WorkingCopy


def run_activities(work: WorkingCopy, activities: Iterable[Activity], cause: Cause) -> None:
    for activity in activities:
        key, request = activity.key, work.request
        if work.recorder and not work.recorder.follows(activity):
            continue
        match activity.type:
            case "email":
                _email(work, activity, cause)
            case "note":
                work.events.append(Noted(work.now, key, fill(work, activity.text, cause)))
            case "webhook":
                work.events.append(Webhook(work.now, key, activity.endpoint, _payload(work, activity, cause)))
            case "set_field":
                _set_field(work, activity, cause)
            case "add_stakeholders":
                work.events.append(Ran(work.now, key))
                _change_stakeholders(work, work.active_people(activity.to), NOBODY)
            case "remove_stakeholders":
                work.events.append(Ran(work.now, key))
                _change_stakeholders(work, NOBODY, work.all_named(activity.to, request.data))


def _change_stakeholders(work: WorkingCopy, added: frozenset[str], removed: frozenset[str]) -> None:
    if work.recorder:
        work.recorder.wrote_people(work, Stakeholders(), added, removed)
    work.set_stakeholders(None, (work.request.stakeholders | added) - removed)


def fill(work: WorkingCopy, text: str, cause: Cause) -> str:
    return filled(text, lambda name: _placeholder(work, name, cause))


def _placeholder(work: WorkingCopy, name: str, cause: Cause, is_copied: bool = False) -> str | None:
    request, display = work.request, work.people.display
    match fold(name):
        case "title":
            if work.recorder:
                work.recorder.read_value(TITLE)
            return request.title
        case "state":
            return work.state.label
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
    field = work.process.fields.find(name)
    if field is None:
        # A request from before its process had numbering goes by its title.
        return (request.reference or request.title) if fold(name) == REFERENCE else None
    value = _value_of(work, field.key)
    words = field.value_words if is_copied else field.quoted_words
    return "" if value is None else words(value, display)


def _value_of(work: WorkingCopy, key: str) -> FieldValue | None:
    if work.recorder:
        work.recorder.read_value(key)
    return work.request.data.get(key)


def _email(work: WorkingCopy, activity: Activity, cause: Cause) -> None:
    names = {*quoted_in(activity.subject or USUAL_SUBJECT), *quoted_in(activity.text)}
    quoted = {name: words for name in sorted(names) if (words := _placeholder(work, name, cause)) is not None}
    to, (subject, text) = work.active_people(activity.to), email_words(activity, quoted)
    addresses = frozenset(each for target in activity.to for each in target.addresses(work, work.request.data))
    email = Email(work.now, activity.key, to, subject, text, addresses)
    if not names.isdisjoint(work.process.restricted):
        email.quoted = quoted
    work.events.append(email)
    if Waiting() in activity.to:
        work.for_waiting += (email,)


def _payload(work: WorkingCopy, activity: Activity, cause: Cause) -> dict[str, Any]:
    request, kept = work.request, frozenset(work.process.restricted).difference(map(fold, activity.fields))
    top = request.at(TOP)
    return {
        "process": work.process.key,
        "title": request.title,
        "reference": request.reference or None,
        "entity": request.entity,
        "url": request.url,
        "requester": request.requester,
        "state": top.state,
        "status": top.status,
        **({"track": request.track} if request.track else {}),
        "actor": cause.actor,
        "outcome": cause.outcome and cause.outcome.key,
        "qualifier": cause.qualifier,
        "note": cause.note,
        "data": {key: value_as_json(value) for key, value in data_without(kept, request.data).items()},
    }


def _person_meant(work: WorkingCopy, text: str, cause: Cause) -> str | None:
    """A placeholder gives a user name here, where a text would show the display name."""
    match = PLACEHOLDER.fullmatch(text.strip())
    if match is None:
        return text
    people = {"actor": cause.actor, "requester": work.request.requester}
    other_field = _value_of(work, work.process.fields.respell(match[1]))
    return people.get(fold(match[1]), other_field if isinstance(other_field, str) else None)


def _to_set(work: WorkingCopy, field: Field, text: str, cause: Cause) -> Any:
    """What is given to the field. None if it is to name a person, and there is none."""
    fields, match = work.process.fields, PLACEHOLDER.fullmatch(text.strip())
    source = fields.find(match[1]) if match else None
    if field.is_ordered and (word := Scope(fields).word(text, field)):
        return value_of(word, work, work.request.data) or ""
    if source and source.holds is field.holds and (field.holds_several or field.holds_files):
        value = _value_of(work, source.key)
        return "" if value is None and not field.names_people else value
    if field.names_people:
        return _person_meant(work, text, cause)

    def piece(name: str) -> str | None:
        """A number has its unit and its decimals only in a text. A file keeps its key."""
        copied = fields.find(name)
        if copied and (copied.holds_files or (copied.is_ordered and not field.can_be_any_text)):
            return value_as_text(_value_of(work, copied.key))
        return _placeholder(work, name, cause, is_copied=True)

    return filled(text, piece)[:MAX_TEXT_LENGTH]


def _set_field(work: WorkingCopy, activity: Activity, cause: Cause) -> None:
    field, data = activity.field, work.request.data
    given = _to_set(work, field, activity.value, cause) if field and activity.value else ""
    if field and given is not None:
        try:
            data = _with_value_set(work, field, given)
        except ValueError as error:
            work.events.append(NotSet(work.now, activity.key, field.key, value_as_text(given), str(error)))
            return
        if work.recorder:
            work.recorder.wrote_value(work, field.key, data.get(field.key))
            data = work.recorder.worked_out(work, field.key, data)
    work.events.append(Ran(work.now, activity.key))
    work.change_data(None, data)


def _with_value_set(work: WorkingCopy, field: Field, given: object) -> Data:
    """Only the field's own rules can stop it, whatever it does to others."""
    if field.computed:
        raise ValueError(say("A calculated field cannot be set."))
    if not is_shown(work, field, work.request.data):
        raise ValueError(say("That field does not apply to this request."))
    value = read_value(work, field, given)
    data = with_values(work.request.data, {field.key: value})
    data = data if work.recorder else worked_out(work, data)
    if value is None and is_required(work, field, work.request.data if work.recorder else data):
        raise ValueError(say("A required field cannot be cleared."))
    for misfit in out_of_range(work, field, data):
        raise ValueError(misfit.problem)
    return data
