"""Whatever a file can say, a form can edit."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from engine.definition.changes.designs import aspects
from engine.definition.editing.workbench import PART_TYPES, Workbench, settings_at
from engine.definition.spec.places import SECTIONS, Place, places_in_levels, siblings
from engine.definition.spec.settings import Settings
from engine.formats.process_file import read_file
from engine.operations.designs.drafts import edit_draft
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from studio.editor.page.opening import tab_of
from tests.studio.forms import Panel

EVERYTHING = read_file(Path(__file__).with_name("everything.yaml"))
SPEC = EVERYTHING.processes["ALL"]
_PLACES = [
    Place(),
    *places_in_levels(SPEC),
    *(Place(section, key) for section in SECTIONS for key in siblings(SPEC, Place(section))),
]
PLACES = list(dict.fromkeys(_PLACES))


def settings_used(value, used):
    if isinstance(value, Settings):
        used[type(value)].update(value.model_fields_set)
        value = vars(value)
    for item in value.values() if isinstance(value, Mapping) else value if isinstance(value, tuple) else ():
        settings_used(item, used)
    return used


def test_the_sample_uses_every_setting_of_the_model():
    """So a setting that the model gains fails here, and once it is in the sample, fails below until a form has it."""
    used = settings_used(SPEC, defaultdict(set))
    assert set(PART_TYPES.values()) <= set(used)
    assert {
        model.__name__: set(model.model_fields) - names
        for model, names in used.items()
        if set(model.model_fields) - names
    } == {}


def stripped_of(place):
    """The part with its own settings gone, so that only what the form sends can bring them back."""

    def change(bench: Workbench):
        least = {"activity": {"type": "note"}, "rule": {"never": "ASK"}, "scenario": {"steps": []}}
        bench.put(place, least.get(place.kind, {}))
        return place

    return change


def test_each_form_shows_and_saves_all_of_its_part(site, owner):
    import_document(site, owner.actor, EVERYTHING)
    owner.environ_base["HTTP_ACCEPT_LANGUAGE"] = "de-DE"  # Where numbers are typed otherwise than a file has them.
    original = open_process(site, owner.actor, "ALL").design
    for place in PLACES:
        panel = Panel(owner, "ALL", str(place) or "process:", tab_of(place))
        for number in range(len(SPEC.scenarios.get(place.key, ())) if place.section == "scenario" else 0):
            assert panel.send(f"open:{number}").status_code == 200
            assert panel.html.select(".step.is-open")
        edit_draft(site, owner.actor, "ALL", place, stripped_of(place))
        seen = Panel(owner, "ALL", str(place) or "process:", tab_of(place)).html.select_one("[name=seen]")["value"]
        panel.save(seen=seen)
        saved = open_process(site, owner.actor, "ALL").design
        if place.kind in ("state", "outcome"):
            # Wording that only this place uses has gone to the library, so it is compared as it reads.
            assert aspects(saved, place) == aspects(original, place)
            without = {"label", "description"}
            assert {n: v for n, v in settings_at(saved.spec, place).items() if n not in without} == {
                n: v for n, v in settings_at(original.spec, place).items() if n not in without
            }
        else:
            assert json.dumps(settings_at(saved.spec, place)) == json.dumps(settings_at(original.spec, place)), place


def test_saving_a_form_untouched_is_no_edit(site, owner):
    import_document(site, owner.actor, EVERYTHING)
    for place in PLACES:
        Panel(owner, "ALL", str(place) or "process:", tab_of(place)).save()
        assert open_process(site, owner.actor, "ALL").undo is None, place
