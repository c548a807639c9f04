import pytest

from engine.checks.quick import quick_findings
from engine.formats.errors import FileError
from tests.engine.checks.designs import design, one_state

FORM = "fields: {day: {type: date}, memo: {}}\nactivities: {PING: {type: email, to: admins, subject: '%s'}}\n"


def errors(state="", rest="", subject="Hi"):
    process = design(one_state(state=state, rest=FORM % subject + rest))
    return [(each.code, each.message) for each in quick_findings(process) if each.severity == "error"]


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"state": "due_in: {field: memo}"}, "not a date field"),
        ({"state": "due_in: {field: day, before: 1d, after: 1d}"}, "both before and after"),
        ({"state": "due_in: {field: day, before: 4h}"}, "whole days"),
        ({"state": "due_in: {field: day, after: 1.5bd}"}, "whole days"),
        ({"state": "due_in: 2d, reminders: {after: 1d, before_due: 1d, run: PING}"}, "both from arrival"),
        ({"state": "due_in: 2d, reminders: {before_due: 1d, every: 1h, run: PING}"}, "runs once"),
        ({"rest": "numbering: A-{year}"}, "has no number"),
        ({"rest": "numbering: A-{memo}-{number}"}, "{memo}"),
        ({"rest": "numbering: A-{number}-{number:13}"}, "{number:13}"),
        ({"rest": "numbering: A-{month}-{number}"}, "again each year"),
        ({"rest": "title: A {outcome}"}, "blank at the start"),
        ({"rest": "title: A {reference}"}, "not numbered"),
        ({"subject": "{reference}"}, "not numbered"),
    ],
)
def test_a_bad_setting_names_its_cause(settings, says):
    [(code, message)] = errors(**settings)
    assert code == "bad_setting"
    assert says in message


@pytest.mark.parametrize("settings", [{"state": "due_in: {field: gone}"}, {"rest": "title: A {gone}"}])
def test_a_missing_field_is_an_unknown_reference(settings):
    assert [code for code, _ in errors(**settings)] == ["unknown_reference"]


def test_sound_settings_have_no_error():
    state = "due_in: {field: day, before: 3bd}, reminders: {before_due: 4bh, run: PING}"
    assert errors(state, "numbering: A{year}{month}-{number:4}\ntitle: '{memo} {reference}'", "{reference}") == []


@pytest.mark.parametrize(
    ("state", "says"),
    [
        ("due_in: {field: day, befor: 1d}", "Did you mean before"),
        ("due_in: {before: 1d}", "field is missing"),
        ("due_in: {field: day, before: soon}", "not a duration"),
        ("due_in: soon", "not a duration"),
        ("reminders: {run: PING}", "after or before_due"),
    ],
)
def test_what_cannot_be_read_is_explained(state, says):
    with pytest.raises(FileError, match=says):
        errors(state)
