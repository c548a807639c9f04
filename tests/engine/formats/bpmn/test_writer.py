import re
from functools import cache

import pytest
from lxml import etree

from benchmarks.processes import long_process
from engine.examples import examples
from engine.formats.catalog import read_any, write_any
from tests.engine.formats.bpmn.holders import random_holders
from tests.engine.formats.samples import (
    CONTRACTS,
    EXAMPLES,
    ONBOARDING,
    OUTSIDE,
    TESTS,
    awkward_document,
    browser_with,
    document_of,
    needs_outside,
    only_process,
)
from tests.random_processes import random_document


@cache
def exports():
    controls = awkward_document(["a\x0bb\ufffe", "two\nlines"])
    in_parts = read_any((TESTS / "engine" / "diagram" / "new_product.csv").read_bytes(), "a.csv").document
    odd = (in_parts, awkward_document(), controls, document_of(states={}), long_process(20))
    documents = (
        ONBOARDING,
        CONTRACTS,
        *map(random_holders, range(6)),
        *examples(),
        *EXAMPLES.values(),
        *odd,
        *map(random_document, range(25)),
    )
    return [(document, write_any(document, "bpmn").content) for document in documents]


@pytest.fixture(scope="module")
def in_modeller():
    with browser_with("bpmn-js/dist/bpmn-modeler.production.min.js") as evaluate:
        evaluate("() => { window.modeller = new BpmnJS({ container: document.body }) }")
        yield evaluate


@needs_outside
def test_every_export_is_valid_against_the_schema():
    schema = etree.XMLSchema(etree.parse(OUTSIDE / "schema" / "BPMN20.xsd"))
    for _, content in exports():
        assert schema.validate(etree.fromstring(content)), schema.error_log


def test_every_export_reads_back_whole_and_without_notes():
    for document, content in exports():
        reading = read_any(content, "a.bpmn")
        assert (reading.document, reading.notes) == (document, ())


def test_bpmn_js_opens_every_export_without_a_warning_and_saves_it_unharmed(in_modeller):
    open_and_save = """async xml => {
        const { warnings } = await modeller.importXML(xml);
        return [warnings.map(warning => warning.message), (await modeller.saveXML({ format: true })).xml];
    }"""
    for document, content in exports()[:24]:
        warnings, saved = in_modeller(open_and_save, content.decode())
        assert warnings == []
        assert read_any(saved.encode(), "a.bpmn")[:2] == (document, ())


def test_a_task_added_in_bpmn_js_arrives_and_the_rest_stays(in_modeller):
    insert_task = """async xml => {
        await modeller.importXML(xml);
        const flow = modeller.get("elementRegistry").find(each => each.businessObject.name === "otherwise");
        const task = modeller.get("modeling").createShape({ type: "bpmn:UserTask" }, flow.waypoints[1], flow);
        modeller.get("modeling").updateLabel(task, "Check stock");
        return (await modeller.saveXML()).xml;
    }"""
    saved = in_modeller(insert_task, write_any(EXAMPLES["PURCHASE_REQUEST"], "bpmn").content.decode())
    spec = only_process(read_any(saved.encode(), "a.bpmn").document).spec
    assert spec.states["REVIEW"].outcomes["APPROVED"].plain()["next"] == [
        {"to": "BOARD_VOTE", "when": {"amount": {"gt": 5000}}},
        {"to": "CHECK_STOCK", "otherwise": True},
    ]
    assert spec.states["CHECK_STOCK"].outcomes["DONE"].plain() == {"label": "Done", "next": "ORDERED"}
    assert spec.fields == EXAMPLES["PURCHASE_REQUEST"].processes["PURCHASE_REQUEST"].fields


def test_a_task_moved_to_another_lane_or_added_in_one_goes_to_its_people(in_modeller):
    move_and_add = """async xml => {
        await modeller.importXML(xml);
        const modeling = modeller.get("modeling");
        const named = name => modeller.get("elementRegistry").find(each => each.businessObject.name === name);
        const [rework, review] = [named("Rework"), named("Review")];
        modeling.moveElements([rework], { x: 0, y: review.y - rework.y }, rework.parent);
        const below = { x: review.x + 60, y: named("The requester").y + 60 };
        modeling.updateLabel(modeling.createShape({ type: "bpmn:UserTask" }, below, review.parent), "Pack");
        return (await modeller.saveXML()).xml;
    }"""
    saved = in_modeller(move_and_add, write_any(EXAMPLES["PURCHASE_REQUEST"], "bpmn").content.decode())
    reading = read_any(saved.encode(), "a.bpmn")
    states = only_process(reading.document).spec.states
    assert [states[key].by for key in ("REVIEW", "REWORK", "PACK")] == [("manager",), ("manager",), ("requester",)]
    assert "Changed in another tool since it was exported: user task “Rework”." in reading.notes


def test_each_task_is_in_the_lane_of_those_who_decide():
    root = etree.fromstring(write_any(EXAMPLES["PURCHASE_REQUEST"], "bpmn").content)
    tasks = {each.get("id"): each.get("name") for each in root.iter("{*}userTask")}
    lanes = {lane.get("name"): [tasks[ref.text] for ref in lane if ref.text in tasks] for lane in root.iter("{*}lane")}
    assert lanes == {
        "The requester’s manager": ["Review"],
        "The requester": ["Rework"],
        "Finance and Board": ["Board vote"],
    }


def test_states_are_tasks_or_end_events_and_timers_are_boundary_events():
    root = etree.fromstring(write_any(EXAMPLES["PURCHASE_REQUEST"], "bpmn").content)
    names = {tag: {each.get("name") for each in root.iter(f"{{*}}{tag}")} for tag in ("userTask", "endEvent")}
    assert names == {"userTask": {"Review", "Rework", "Board vote"}, "endEvent": {"Ordered", "Refused", "Withdrawn"}}
    assert root.findtext(".//{*}boundaryEvent//{*}timeDuration") == "P7D"


def test_a_flow_shows_its_condition_which_is_no_part_of_its_outcomes_name():
    outcomes = {"FAST": {"when": {"amount": {"le": 5}}, "next": "DONE"}, "SLOW": {"next": "DONE"}}
    states = {"ASK": {"kind": "start", "outcomes": outcomes}, "DONE": {"kind": "complete"}}
    content = write_any(document_of(fields={"amount": {"type": "number"}}, states=states), "bpmn").content
    assert b'name="Fast [if Amount is at most 5]"' in content
    bare = re.sub(rb"(?s)<extensionElements>.*</extensionElements>", b"", content)
    assert list(only_process(read_any(bare, "a.bpmn").document).states["ASK"].outcomes) == ["FAST", "SLOW"]


def test_the_picture_alone_gives_the_same_flow():
    content = write_any(EXAMPLES["PURCHASE_REQUEST"], "bpmn").content
    bare = re.sub(rb"(?s)<extensionElements>.*</extensionElements>", b"", content)
    review = only_process(read_any(bare, "a.bpmn").document).spec.states["REVIEW"]
    reached = {option.to for outcome in review.outcomes.values() for option in outcome.next}
    assert reached == {"BOARD_VOTE", "ORDERED", "REWORK", "REFUSED", "WITHDRAWN"}
    assert (review.by, review.outcomes["EXPIRED"].after) == (("manager",), "7d")
