"""All that is known of a setting follows from its declaration."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from engine.definition.editing.renaming import with_key_changed
from engine.definition.spec.declarations import declared
from engine.definition.spec.places import SECTIONS, Place, part_at, siblings
from engine.definition.spec.process import ProcessSpec
from engine.definition.spec.references import named_in, references
from engine.formats.process_file import read_file
from engine.messages import Message

# One that names a field, one that is either a flag or a condition, a list of people, and states within a state.
NEW_SETTINGS = {
    "class OutcomeSpec(ContextSettings):\n": """
    stamps: Annotated[FieldKey | None, Setting(say("Stamps the field"))] = None
    urgent: Annotated[bool | When, Setting(say("Urgent"))] = False
""",
    "class StateSpec(ContextSettings):\n": """
    watchers: Annotated[AllOf, Setting(say("Watched by"))] = ()
    inner: Annotated[Keyed["StateSpec"], Setting(say("Inner states"))] = {}
""",
}
OBSERVER = """
import json

from engine.definition.changes.beside import differences_beside
from engine.definition.changes.designs import changes, losses
from engine.definition.design import Design
from engine.definition.editing.adopting import adopt
from engine.definition.editing.renaming import with_key_changed, with_user_replaced
from engine.definition.editing.workbench import Workbench
from engine.definition.spec.library import Library
from engine.definition.spec.places import Place
from engine.definition.spec.process import ProcessSpec
from engine.definition.spec.references import references
from engine.formats.exporting.omissions import omitted
from tests.manual.schema import json_schema


def design(outcome={}, fields={"paid": {"label": "Paid on"}, "sum": {}}, **state):
    spec = ProcessSpec(fields=fields, states={"ASK": {"outcomes": {"OK": outcome}, **state}})
    return Design("P", spec, Library()).over(Library())


plain, stamping = design(), design({"stamps": "paid"})
nested = design({"urgent": {"sum": {"empty": True}}}, watchers=["user:kim", "admins"], inner={"IT": {"edit": "paid"}})
bench = Workbench.apart(design(fields={}))
adopt(bench, stamping.spec, stamping.library, Place("state", "ASK"))
renamed = with_key_changed(with_key_changed(nested.spec, Place("field", "paid"), "a"), Place("field", "sum"), "b")
seen = {
    "schema": json_schema()["$defs"]["OutcomeSpec"]["properties"]["stamps"]["description"],
    "changes": [(change.subject, *change.details) for change in changes(plain, stamping)],
    "losses": [change.details for change in losses(changes(stamping, plain))],
    "beside": differences_beside(plain, stamping, Place.read("ASK.OK")),
    "references": [(str(each.source), str(each.target)) for each in references(stamping.spec)],
    "renaming": with_key_changed(stamping.spec, Place("field", "paid"), "settled").states["ASK"].plain(),
    "copying": list(bench.spec.fields),
    "export": omitted(stamping.process),
    "nested changes": [line for change in changes(design(inner=["IT"]), nested) for line in change.details],
    "nested renaming": with_user_replaced(renamed, "Kim", "lee").states["ASK"].plain(),
}
print(json.dumps(seen))
"""
EVERYTHING = read_file(Path(__file__).parents[3] / "studio/editor/parts/everything.yaml").processes["ALL"]


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    """What a copy of the engine says, which has gained those declarations and nothing else."""
    root = tmp_path_factory.mktemp("later")
    model = shutil.copytree(Path(engine.__file__).parent, root / "engine") / "definition/spec/process.py"
    source = model.read_text("utf-8")
    for heading, lines in NEW_SETTINGS.items():
        source = source.replace(heading, heading + lines)
    model.write_text(source, "utf-8")
    run = subprocess.run([sys.executable, "-c", OBSERVER], cwd=root, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_a_new_setting_is_in_the_schema_and_in_the_notes_of_an_export(seen):
    assert (seen["schema"], seen["export"]) == ("Stamps the field", "fields and Stamps the field")


def test_a_new_setting_is_in_the_change_list_and_beside_another_process(seen):
    assert seen["changes"] == [["Ask › Ok", "Stamps the field: Paid on (was not set)"]]
    assert seen["losses"] == [["Stamps the field: no longer set (was Paid on)"]]
    assert seen["beside"] == ["Stamps the field: Paid on here, not set there"]


def test_what_a_new_setting_names_is_found_renamed_and_copied_along(seen):
    assert seen["references"] == [["ASK.OK", "field:paid"]]
    assert seen["renaming"] == {"outcomes": {"OK": {"stamps": "settled"}}}
    assert seen["copying"] == ["paid"]


def test_nested_states_and_settings_of_two_shapes_need_no_more(seen):
    assert seen["nested changes"] == [
        "Watched by: kim and the process admins (was not set)",
        "Inner states › IT › May change: Paid on (was not set)",
        "Urgent: Sum is blank (was no)",
    ]
    assert seen["nested renaming"] == {
        "watchers": ["user:lee", "admins"],
        "inner": {"IT": {"edit": "a"}},
        "outcomes": {"OK": {"urgent": {"b": {"empty": True}}}},
    }


def unlabelled(model, outer=()):
    for name, setting in declared(model).items():
        if not isinstance(setting.label, Message):
            yield f"{model.__name__}.{name}"
        if setting.model not in (None, model, *outer):
            yield from unlabelled(setting.model, (model, *outer))


def test_every_setting_declares_its_label():
    assert list(unlabelled(ProcessSpec)) == []


@pytest.mark.parametrize("section", [each for each in SECTIONS if each not in ("rule", "person", "scenario")])
def test_a_renamed_part_is_named_wherever_it_was_and_renaming_back_changes_nothing(section):
    for key in siblings(EVERYTHING, Place(section)):
        place = Place(section, key)
        renamed = with_key_changed(EVERYTHING, place, "FRESH")
        assert [each for each in references(renamed) if part_at(renamed, each.target) is None] == []
        assert place not in named_in(renamed)
        assert with_key_changed(renamed, place.named("FRESH"), key).plain() == EVERYTHING.plain()
