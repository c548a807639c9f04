"""Deadlines from a date, numbering and titles, wherever a design is shown or exported."""

import pytest

from engine.definition.changes.settings import Comparer
from engine.definition.spec.references import renamed
from engine.formats.catalog import read_any, write_any
from tests.engine.harness import document, one_state, process

FORM = "fields: {first_day: {type: date}}\nactivities: {PING: {type: note, text: Soon}}\n"
NAMING = "numbering: LV-{number}\ntitle: '{reference} from {first_day}'"
DUE = "due_in: {field: first_day, before: 3bd}, reminders: {before_due: 4bh, run: PING}"


def design(state=DUE, settings=NAMING):
    return one_state("GO: {next: END}, LATE: {after: due, next: B}", FORM + settings, state)


def changes(old, new):
    old, new = process(old), process(new)
    return [str(each) for each in Comparer(old, new).settings(old.spec, new.spec)]


def test_the_change_list_words_each():
    assert changes(design("due_in: 2d", ""), design()) == [
        "Numbering: LV-{number} (was not set)",
        "Title: {reference} from {first_day} (was not set)",
        "States › A › Due in: by 3 working days before First day (was 2 days)",
        "States › A › Reminders › Added: Ping 4 working hours before it is due",
    ]
    assert changes(design("due_in: {field: first_day}"), design("due_in: {field: first_day, after: 1d}")) == [
        "States › A › Due in: by 1 day after First day (was by First day)"
    ]
    assert changes(design("due_in: {field: first_day}"), design("due_in: 1d")) == [
        "States › A › Due in: 1 day (was by First day)"
    ]


def test_renaming_the_date_follows_into_the_deadline_and_the_title():
    spec = renamed(process(design()).spec, lambda place: place.named("begins") if place.key == "first_day" else place)
    assert (spec.states["A"].due_in.field, spec.title) == ("begins", "{reference} from {begins}")


@pytest.mark.parametrize(
    ("extension", "says"),
    [
        ("mmd", "By 3 working days before First day"),
        ("html", "It is due by 3 working days before First day, at closing time."),
        ("html", "4 working hours before it is due, Waypost"),
        ("html", "numbered like this: LV-{number}"),
        ("bpmn", 'name="by 3 working days before First day"'),
    ],
)
def test_an_export_says_it(extension, says):
    assert says in write_any(document(design()), extension).content.decode()


@pytest.mark.parametrize("extension", ["csv", "xlsx", "bpmn"])
def test_an_export_says_what_it_cannot_hold(extension):
    notes = " ".join(write_any(document(design()), extension).notes)
    assert "numbering and titles" in notes
    assert "due times and reminders" in notes
    assert ("have no time" in notes) == (extension == "bpmn")


@pytest.mark.parametrize("extension", ["yaml", "json", "bpmn"])
def test_it_is_read_back_the_same(extension):
    own = document(design())
    assert read_any(write_any(own, extension).content, f"p.{extension}").document.processes == own.processes
