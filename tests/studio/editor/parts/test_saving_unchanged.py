"""Opening any form and saving it as it is changes nothing, however broken or oddly spelled the process."""

import random
from contextlib import suppress

import pytest
from pydantic import ValidationError

from engine.definition.spec.document import Document
from engine.definition.spec.places import SECTIONS, Place, siblings
from studio.editor.page.opening import tab_of
from tests.random_processes import KEY, random_file
from tests.seeds import seeds
from tests.studio.editor.parts.claims import Draft
from tests.studio.forms import HTMX, complaints, values_of

ODD_TEXTS = [" padded ", "Two\nlines\n", "1.500", "1e3", "yes", "2024-13-45", "1 May 2024", "승인", "<b>&amp;", ""]
STEPS = [
    {"start": {"title": " A\ntitle", "data": {"amount": "1.500", "size": ["S", "M"], "gone": None}}},
    {"decide": "yes", "as": "P1", "next": "GONE", "note": "Why\n", "due": "1.5 days", "data": {"urgent": "on"}},
    {"edit": {"amount": "ten"}, "refused": "invalid_value"},
    {"expect": {"status": None, "stuck": None, "state": None, "waiting_for": ["p1", "p1"]}},
    {"expect": {}},
    {"join": {"nobody": ["RED", "GONE"]}},
]


def maps_in(value):
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from maps_in(inner)


def mishap(chance, process):
    """A part to change, the name of one of its settings, and a value that it may or may not take."""
    pick, text = chance.choice, chance.choice(ODD_TEXTS)
    strays = {
        "label": text,
        "description": text,
        "value": text,
        "min": text,
        "choices": [text, "S", "S"],
        "subject": text,
        "type": pick(["text", "number", "date", "boolean", "choice", "person", "file", "note"]),
        "ends": "denied",
        "stays": True,
        "after": "2d",
        "otherwise": True,
        "needs": ["a0", "A0", "GONE"],
        "by": ["anyone", "group:red", "user:nobody"],
        pick(["eq", "gt", "in", "empty"]): pick([text, [], [text, "2"]]),
    }
    part = pick(list(maps_in(process)))
    return part, *pick(list(strays.items()))


def damaged_file(seed):
    chance, file = random.Random(seed), random_file(seed)
    process = file["processes"][KEY]
    for section in ("fields", "actions", "activities", "states"):
        if chance.random() < 0.5:
            del process[section][chance.choice(list(process[section]))]
    for _ in range(400):
        part, name, value = mishap(chance, process)
        before = dict(part)
        if not any(isinstance(each, dict) for each in part.values()) or "outcomes" in part:
            with suppress(ValidationError):
                part[name] = value
                Document.model_validate(file)
                continue
            part.clear()
            part.update(before)
    process["scenarios"] = {" Odd test": chance.sample(STEPS, 3)}
    return file


def places_of(spec):
    yield Place()
    yield from (Place(section, key) for section in SECTIONS for key in siblings(spec, Place(section)))
    yield from (Place("state", key, name) for key, state in spec.states.items() for name in state.outcomes)


@pytest.mark.parametrize("seed", seeds(3))
def test_saving_any_form_or_row_unchanged_changes_nothing(site, owner, seed):
    file = damaged_file(seed)
    owner.environ_base["HTTP_ACCEPT_LANGUAGE"] = ["de", "fr", "en-ZA", "en"][seed % 4]
    draft = Draft(site, owner, file["processes"][KEY], KEY, file["library"])
    before = draft.design
    for place in places_of(before.spec):
        form = draft.form(str(place) or "process:", tab_of(place))
        for number in range(3 if place.section == "scenario" else 0):
            assert not complaints(form.send(f"open:{number}"))
        form.save()
        assert draft.design.text == before.text, place
    for row in owner.page(f"/processes/{KEY}/table").select("tr[hx-post]"):
        if "not configured" not in row.text:
            response = owner.post(row["hx-post"], data=values_of(row), headers=HTMX)
            assert (response.status_code, draft.design.text) == (200, before.text), row["id"]
    assert draft.design.library == before.library
