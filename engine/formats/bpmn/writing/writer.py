"""Processes as BPMN 2.0, with a picture, and with the whole definition in an extension element."""

import json
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from engine.definition.compile import compile_document
from engine.definition.compiled import Process
from engine.definition.spec.declarations import Topic
from engine.definition.spec.document import Document
from engine.definition.time.durations import Duration
from engine.definition.words.parts import targets_words
from engine.diagram.text import plain
from engine.formats.bpmn.graph import MODEL, WAYPOST, Node, Pool
from engine.formats.bpmn.reading.elements.performers import as_expression
from engine.formats.bpmn.writing.holders import ERROR, errors_of
from engine.formats.bpmn.writing.interchange import DrawnLane, Picture, drawn_lanes
from engine.formats.bpmn.writing.measuring import lay_out
from engine.formats.bpmn.writing.modelling import model_of
from engine.formats.bpmn.writing.sizes import heading_length
from engine.formats.exporting.omissions import has_contexts, has_disabled_parts, omitted
from engine.formats.exporting.options import ExportOptions, Output
from engine.formats.importing.assembly import grouped
from engine.messages import say

_NAMESPACES = {
    "xmlns": MODEL,
    "xmlns:bpmndi": "http://www.omg.org/spec/BPMN/20100524/DI",
    "xmlns:dc": "http://www.omg.org/spec/DD/20100524/DC",
    "xmlns:di": "http://www.omg.org/spec/DD/20100524/DI",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xmlns:waypost": WAYPOST,
}
_FORMAL = {"xsi:type": "tFormalExpression"}
_MARGIN = 60
_LOWEST_POOL = 100


def write_bpmn(document: Document, options: ExportOptions) -> Output:  # not a message
    """Each process is a pool."""
    processes = list(compile_document(document).values())
    calls = grouped((t.uses, errors_of(each, t)) for each in processes for t in each.tracks.values() if t.uses)
    pools = [model_of(process, set().union(*calls.get(process.key, ())))[0] for process in processes]
    root = Element("definitions", _NAMESPACES, id="Definitions", targetNamespace=WAYPOST, exporter="Waypost")
    for error in sorted({error for pool in pools for error in _errors_in(pool)}):
        SubElement(root, "error", id=error, name=error.removeprefix(ERROR), errorCode=error.removeprefix(ERROR))
    collaboration = SubElement(root, "collaboration", id="Collaboration")
    title = plain(f"{', '.join(pool.name for pool in pools)} {options.version}")
    diagram = Element("bpmndi:BPMNDiagram", id="Diagram", name=title)
    SubElement(diagram, "bpmndi:BPMNPlane", id="Plane", bpmnElement="Collaboration").text = "\n"
    top, figures = _MARGIN, list[str]()
    for process, pool in zip(processes, pools, strict=True):
        part = document.only([process.key])
        # The first carries the whole library, so that the file reads back the same.
        part = part.model_copy(update={"library": document.library}) if pool is pools[0] else part
        pool.definition = json.dumps(part.plain(), ensure_ascii=False).translate({0xFFFE: r"\ufffe", 0xFFFF: r"\uffff"})
        layout = lay_out(pool, max(heading_length(pool.name), _LOWEST_POOL))
        lanes = drawn_lanes(pool, layout)
        root.append(_process(pool, process, lanes))
        SubElement(collaboration, "participant", id=f"Pool.{pool.id}", name=pool.name, processRef=pool.id)
        figures += Picture(2 * _MARGIN, top).of_pool(pool, layout, lanes)
        top += layout.height + _MARGIN
    root.append(diagram)
    indent(root)
    before, plane_end, after = tostring(root, "unicode").rpartition("</bpmndi:BPMNPlane>")
    drawing = "".join(f"      {figure}\n" for figure in figures)
    text = f"<?xml version='1.0' encoding='UTF-8'?>\n{before}{drawing}    {plane_end}{after}\n"
    return text.encode(errors="xmlcharrefreplace"), [note for each in processes for note in _notes(each)]


def _errors_in(pool: Pool) -> Iterator[str]:
    for node in pool.nodes.values():
        yield from [node.value] if node.trigger == "error" and node.value else ()
        yield from _errors_in(node.inside) if node.inside else ()


def _notes(process: Process) -> Iterator[str]:
    name, states = process.label, process.states.values()
    if lost := omitted(process, Topic.TIMERS, Topic.DESCRIPTIONS, Topic.TRACKS):
        yield say(
            "BPMN cannot say these of %(name)s, so only Waypost will read them back: %(lost)s.", name=name, lost=lost
        )
    if has_disabled_parts(process):
        yield say("What is disabled in %(name)s is not drawn.", name=name)
    if any(outcome.stays for state in states if state.tracks for outcome in state.while_open.values()):
        yield say("Outcomes of %(name)s that stay in a state with tracks are not drawn.", name=name)
    if has_contexts(process):
        yield say("Other tools will see the pieces of %(name)s without the settings that it gives them.", name=name)
    if any(state.due_date and outcome.after == "due" for state in states for outcome in state.while_open.values()):
        yield say("The timers of %(name)s that go by a date in the request are drawn, but have no time.", name=name)
    delays = (s.due_in if o.after == "due" else o.after for s in states for o in s.while_open.values())
    if any(isinstance(delay, Duration) and delay.is_working_time for delay in delays):
        yield say("Other tools will count the working days and hours of %(name)s as plain ones.", name=name)


def _element(parent: Element, tag: str, documentation: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: value for name, value in attributes.items() if value})
    if documentation:
        SubElement(element, "documentation").text = "\n".join(map(plain, documentation.splitlines()))
    return element


def _process(pool: Pool, process: Process, lanes: list[DrawnLane]) -> Element:
    element = _element(Element(""), "process", pool.documentation, id=pool.id, name=pool.name, isExecutable="false")
    SubElement(SubElement(element, "extensionElements"), "waypost:definition").text = pool.definition
    if lanes:
        _add_lanes(SubElement(element, "laneSet", id=f"Lanes.{pool.id}"), lanes)  # not a message
    _add_contents(element, pool, process)
    return element


def _add_contents(element: Element, pool: Pool, process: Process) -> None:
    entering = pool.entering()
    for identifier, leaving in pool.leaving().items():
        node = pool.nodes[identifier]
        attributes = {"id": node.id, "name": node.name, "attachedToRef": node.attached_to, "default": node.default}
        child = _element(element, node.tag, node.documentation, **attributes, calledElement=node.calls)
        for flow in entering[identifier]:
            SubElement(child, "incoming").text = flow.id
        for flow in leaving:
            SubElement(child, "outgoing").text = flow.id
        _add_details(child, node, process)
    for flow in pool.flows.values():
        attributes = {"id": flow.id, "name": flow.caption, "sourceRef": flow.source, "targetRef": flow.target}
        child = _element(element, "sequenceFlow", flow.documentation, **attributes)
        if flow.condition:
            SubElement(child, "conditionExpression", _FORMAL).text = flow.condition


def _add_lanes(lane_set: Element, lanes: list[DrawnLane]) -> None:
    for identifier, lane, inner in lanes:
        element = SubElement(lane_set, "lane", id=identifier, name=lane.name)
        for member in lane.members:
            SubElement(element, "flowNodeRef").text = member
        if inner:
            _add_lanes(SubElement(element, "childLaneSet", id=f"Lanes.{identifier}"), inner)  # not a message


def _add_details(element: Element, node: Node, process: Process) -> None:
    if node.people:
        owner = SubElement(element, "potentialOwner", name=plain(targets_words(process, node.people)))
        expression = SubElement(SubElement(owner, "resourceAssignmentExpression"), "formalExpression")
        expression.text = ", ".join(map(as_expression, node.people))
    if node.trigger == "timer" and node.value:
        SubElement(SubElement(element, "timerEventDefinition"), "timeDuration", _FORMAL).text = node.value
    elif node.trigger == "conditional":
        SubElement(SubElement(element, "conditionalEventDefinition"), "condition", _FORMAL).text = node.name
    elif node.trigger == "error":
        _element(element, "errorEventDefinition", "", errorRef=node.value)
    elif node.trigger:
        _element(element, f"{node.trigger}EventDefinition", "", name=node.value)
    if node.by_event:
        element.set("triggeredByEvent", "true")
    if node.inside:
        _add_contents(element, node.inside, process)
