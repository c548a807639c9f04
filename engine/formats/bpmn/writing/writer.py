"""Processes as BPMN 2.0, with a picture, and with the whole definition in an extension element."""

import json
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from engine.definition.compile import compile_document
from engine.definition.compiled import Process
from engine.definition.spec.declarations import Topic
from engine.definition.spec.document import Document
from engine.definition.time.durations import Duration
from engine.definition.words.parts import targets_words
from engine.diagram.text import plain
from engine.formats.bpmn.graph import GATEWAYS, MODEL, WAYPOST, Node, Pool
from engine.formats.bpmn.reading.elements.performers import as_expression
from engine.formats.bpmn.writing.modelling import model_of
from engine.formats.bpmn.writing.placing import place
from engine.formats.bpmn.writing.routing import route
from engine.formats.bpmn.writing.sizes import Box
from engine.formats.exporting.omissions import omitted
from engine.formats.exporting.options import ExportOptions, Output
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
_HEADING = 30  # of a pool, left of its lanes


def write_bpmn(document: Document, options: ExportOptions) -> Output:  # not a message
    """Each process is a pool."""
    processes = list(compile_document(document).values())
    pools = [model_of(process)[0] for process in processes]
    root = Element("definitions", _NAMESPACES, id="Definitions", targetNamespace=WAYPOST, exporter="Waypost")
    collaboration = SubElement(root, "collaboration", id="Collaboration")
    title = plain(f"{', '.join(pool.name for pool in pools)} {options.version}")
    diagram = Element("bpmndi:BPMNDiagram", id="Diagram", name=title)
    plane = SubElement(diagram, "bpmndi:BPMNPlane", id="Plane", bpmnElement="Collaboration")
    top = 0.0
    for process, pool in zip(processes, pools, strict=True):
        part = document.only([process.key])
        # The first carries the whole library, so that the file reads back the same.
        part = part.model_copy(update={"library": document.library}) if pool is pools[0] else part
        pool.definition = json.dumps(part.plain(), ensure_ascii=False).translate({0xFFFE: r"\ufffe", 0xFFFF: r"\uffff"})
        root.append(_process(pool, process))
        SubElement(collaboration, "participant", id=f"Pool.{pool.id}", name=pool.name, processRef=pool.id)
        top = _Picture(plane, top).add(pool)
    root.append(diagram)
    indent(root)
    return tostring(root, "UTF-8", xml_declaration=True) + b"\n", [note for each in processes for note in _notes(each)]


def _notes(process: Process) -> Iterator[str]:
    name, states = process.label, process.states.values()
    if lost := omitted(process, Topic.TIMERS, Topic.DESCRIPTIONS):
        yield say(
            "BPMN cannot say these of %(name)s, so only Waypost will read them back: %(lost)s.", name=name, lost=lost
        )
    if any(state.disabled or any(each.disabled for each in state.outcomes.values()) for state in states):
        yield say("What is disabled in %(name)s is not drawn.", name=name)
    delays = (s.due_in if o.after == "due" else o.after for s in states for o in s.while_open.values())
    if any(isinstance(delay, Duration) and delay.is_working_time for delay in delays):
        yield say("Other tools will count the working days and hours of %(name)s as plain ones.", name=name)


def _element(parent: Element, tag: str, documentation: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: value for name, value in attributes.items() if value})
    if documentation:
        SubElement(element, "documentation").text = "\n".join(map(plain, documentation.splitlines()))
    return element


def _process(pool: Pool, process: Process) -> Element:
    element = _element(Element(""), "process", pool.documentation, id=pool.id, name=pool.name, isExecutable="false")
    SubElement(SubElement(element, "extensionElements"), "waypost:definition").text = pool.definition
    if pool.lanes:
        lane_set = SubElement(element, "laneSet", id=f"Lanes.{pool.id}")  # not a message
        lanes = {name: SubElement(lane_set, "lane", id=each, name=name) for name, each in _lane_ids(pool).items()}
        for node in pool.nodes.values():
            SubElement(lanes[node.lane], "flowNodeRef").text = node.id
    entering = pool.entering()
    for identifier, leaving in pool.leaving().items():
        node = pool.nodes[identifier]
        attributes = {"id": node.id, "name": node.name, "attachedToRef": node.attached_to, "default": node.default}
        child = _element(element, node.tag, node.documentation, **attributes)
        for flow in entering[identifier]:
            SubElement(child, "incoming").text = flow.id
        for flow in leaving:
            SubElement(child, "outgoing").text = flow.id
        _add_details(child, node, process)
    for flow in pool.flows.values():
        attributes = {"id": flow.id, "name": flow.name, "sourceRef": flow.source, "targetRef": flow.target}
        child = _element(element, "sequenceFlow", flow.documentation, **attributes)
        if flow.condition:
            SubElement(child, "conditionExpression", _FORMAL).text = flow.condition
    return element


def _lane_ids(pool: Pool) -> dict[str, str]:  # not a message
    return {name: f"Lane{number}.{pool.id}" for number, name in enumerate(pool.lanes, 1)}


def _add_details(element: Element, node: Node, process: Process) -> None:
    if node.people:
        owner = SubElement(element, "potentialOwner", name=plain(targets_words(process, node.people)))
        expression = SubElement(SubElement(owner, "resourceAssignmentExpression"), "formalExpression")
        expression.text = ", ".join(map(as_expression, node.people))
    if node.trigger:
        SubElement(SubElement(element, "timerEventDefinition"), "timeDuration", _FORMAL).text = node.value


class _Picture(NamedTuple):  # not a message
    """One pool's part of the diagram."""

    plane: Element
    top: float

    def add(self, pool: Pool) -> float:
        """Gives the top for the next pool."""
        placing = place(pool)
        *_, last = placing.lanes.values()
        height = last.y + last.height / 2
        frame = Box(last.x - _HEADING / 2, height / 2, last.width + _HEADING, height)
        self._bounds(self._figure("Shape", f"Pool.{pool.id}", isHorizontal="true"), frame)
        for name, identifier in _lane_ids(pool).items():
            self._bounds(self._figure("Shape", identifier, isHorizontal="true"), placing.lanes[name])
        for identifier, box in placing.shapes.items():
            marker = {"isMarkerVisible": "true"} if pool.nodes[identifier].tag in GATEWAYS else {}
            self._bounds(shape := self._figure("Shape", identifier, **marker), box)
            self._label(shape, placing.labels.get(identifier))
        for identifier, points in route(pool, placing).items():
            edge = self._figure("Edge", identifier)
            for x, y in points:
                SubElement(edge, "di:waypoint", self._point(x, y))
            self._label(edge, placing.labels.get(identifier))
        return self.top + height + _MARGIN

    def _figure(self, kind: str, identifier: str, **attributes: str) -> Element:
        return SubElement(self.plane, f"bpmndi:BPMN{kind}", attributes, id=f"Di.{identifier}", bpmnElement=identifier)

    def _point(self, x: float, y: float) -> dict[str, str]:
        return {"x": str(round(x + 2 * _MARGIN)), "y": str(round(y + self.top + _MARGIN))}

    def _bounds(self, parent: Element, box: Box) -> None:
        corner = self._point(box.x - box.width / 2, box.y - box.height / 2)
        SubElement(parent, "dc:Bounds", corner, width=str(round(box.width)), height=str(round(box.height)))

    def _label(self, parent: Element, box: Box | None) -> None:
        if box:
            self._bounds(SubElement(parent, "bpmndi:BPMNLabel"), box)
