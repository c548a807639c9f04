"""BPMN's own terms for its elements, as notes and refusals name them."""

import re

from engine.messages import say, say_in, worded

_TERMS = {
    "task": say_in("BPMN", "task"),
    "userTask": say_in("BPMN", "user task"),
    "manualTask": say_in("BPMN", "manual task"),
    "serviceTask": say_in("BPMN", "service task"),
    "scriptTask": say_in("BPMN", "script task"),
    "sendTask": say_in("BPMN", "send task"),
    "receiveTask": say_in("BPMN", "receive task"),
    "businessRuleTask": say_in("BPMN", "business rule task"),
    "callActivity": say_in("BPMN", "call activity"),
    "subProcess": say_in("BPMN", "sub-process"),
    "transaction": say_in("BPMN", "transaction"),
    "adHocSubProcess": say_in("BPMN", "ad hoc sub-process"),
    "exclusiveGateway": say_in("BPMN", "exclusive gateway"),
    "parallelGateway": say_in("BPMN", "parallel gateway"),
    "inclusiveGateway": say_in("BPMN", "inclusive gateway"),
    "complexGateway": say_in("BPMN", "complex gateway"),
    "eventBasedGateway": say_in("BPMN", "event-based gateway"),
    "startEvent": say_in("BPMN", "start event"),
    "endEvent": say_in("BPMN", "end event"),
    "boundaryEvent": say_in("BPMN", "boundary event"),
    "intermediateCatchEvent": say_in("BPMN", "intermediate catch event"),
    "intermediateThrowEvent": say_in("BPMN", "intermediate throw event"),
    "flow": say_in("BPMN", "flow"),
    "messageFlow": say_in("BPMN", "message flow"),
    "pool": say_in("BPMN", "pool"),
    "process": say_in("BPMN", "process"),
    "dataObject": say_in("BPMN", "data object"),
    "dataObjectReference": say_in("BPMN", "data object reference"),
    "dataStoreReference": say_in("BPMN", "data store reference"),
    "textAnnotation": say_in("BPMN", "text annotation"),
    "group": say_in("BPMN", "group"),
    "property": say_in("BPMN", "property"),
    "ioSpecification": say_in("BPMN", "io specification"),
    "message": say_in("BPMN", "message"),
    "timer": say_in("BPMN", "timer"),
    "signal": say_in("BPMN", "signal"),
    "error": say_in("BPMN", "error"),
    "escalation": say_in("BPMN", "escalation"),
    "conditional": say_in("BPMN", "conditional"),
    "compensate": say_in("BPMN", "compensate"),
    "link": say_in("BPMN", "link"),
    "cancel": say_in("BPMN", "cancel"),
    "terminate": say_in("BPMN", "terminate"),
}


def term(tag: str) -> str:
    """Of an element, or of an event's trigger. A rare one goes by its tag."""
    return _TERMS.get(tag) or re.sub("(?<=[a-z])(?=[A-Z])", " ", tag).lower()


def described(tag: str, name: str, identifier: str = "") -> str:
    """`parallel gateway “Split”`, by its id if it has no name."""
    if name:
        return say("%(element)s “%(name)s”", element=term(tag), name=worded(name)[:80])
    return say("%(element)s %(id)s", element=term(tag), id=identifier[:80]) if identifier else term(tag)
