"""From BPMN's XML to pools. Whatever is passed over is named."""

import re
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from engine.definition.paths import MAX_DEPTH
from engine.definition.spec.settings import MAX_LABEL_LENGTH, MAX_TEXT_LENGTH
from engine.formats.bpmn.graph import MODEL, NODES, SUB_PROCESSES, TASKS, WAYPOST, Flow, Node, Pool, name_in
from engine.formats.bpmn.reading.elements.forms import declared_in
from engine.formats.bpmn.reading.elements.performers import Performers
from engine.formats.bpmn.reading.elements.quorums import count_people
from engine.formats.bpmn.terms import described
from engine.formats.errors import FileError
from engine.formats.importing.assembly import Remarks
from engine.formats.process_file import check_size
from engine.formats.syntax.text import text_of
from engine.messages import say, say_number

MAX_TAGS = 600_000
MAX_NESTING = 2 * MAX_DEPTH + 1  # A holder and its track are each a sub-process.

# The parser reads no encoding of several bytes but Unicode, and would call wrong UTF-8 bad XML.
_DECLARED = re.compile(
    rb"""<\?xml[^>]{0,60}encoding=["'](utf-8|gb\w+|big5|euc-..|shift.jis|(?:cp|ms)9\d\d)["']""", re.I
)
_NO_STEPS = say("Left out, since it has no steps")
_NOT_WORTH_A_NOTE = frozenset({"documentation", "extensionElements", "laneSet", "association", "participant"})
# not a message
_OF_A_TASK = ("incoming", "outgoing", "LoopCharacteristics", "Association", "potentialOwner", "erformer")


def parse(content: bytes, encoding: str | None, remarks: Remarks) -> list[Pool]:
    root = _root(content, encoding)
    resources = {each.get("id", ""): _name(each) for each in root.findall(f"{{{MODEL}}}resource")}
    definitions = {each.get("id", ""): each for each in root if _tag(each).endswith("EventDefinition")}
    pool_names = {}
    for element in root.findall(f"{{{MODEL}}}collaboration/*"):
        if _tag(element) == "participant" and element.get("processRef"):
            pool_names[_reference(element, "processRef")] = _name(element)
        elif _tag(element) == "participant":
            remarks.add(_NO_STEPS, described("pool", _name(element), element.get("id", "")))
        else:
            _pass_over(element, remarks)
    pools = []
    for process in root.findall(f"{{{MODEL}}}process"):
        pool = Pool(process.get("id", ""), pool_names.get(process.get("id", "")) or _name(process))
        pool.definition = process.findtext(f"{{{MODEL}}}extensionElements/{{{WAYPOST}}}definition", "")
        ours = bool(pool.definition)
        _Filler(Performers(process, resources, remarks, ours), definitions, remarks, ours).fill(pool, process)
        if pool.nodes or pool.definition:
            pools.append(pool)
        else:
            remarks.add(_NO_STEPS, described("process", pool.name, pool.id))
    return pools


def _root(content: bytes, encoding: str | None) -> Element:
    check_size(content)
    if content.count(b"<") > MAX_TAGS:
        raise FileError(say("The file has more than %(most)s tags.", most=say_number(MAX_TAGS)))
    if not encoding and (declared := _DECLARED.match(content)):
        encoding = declared[1].decode()
    source = text_of(content, encoding).text if encoding else content
    try:
        root: Element = fromstring(source, forbid_dtd=True)
    except ParseError as error:
        message = say("This is not well-formed XML: %(problem)s.", problem=ErrorString(error.code))
        raise FileError(message, line=error.position[0]) from None
    except DefusedXmlException:
        raise FileError(say("The file has a DOCTYPE, which BPMN does not use. Remove it.")) from None
    except (ValueError, LookupError):
        raise FileError(say("The encoding that the file names cannot be read. Save it as UTF-8."), line=1) from None
    if root.tag != f"{{{MODEL}}}definitions":
        raise FileError(say("This is XML, but not BPMN 2.0: it begins with <%(tag)s>.", tag=_tag(root)[:40]))
    return root


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _name(element: Element) -> str:
    return " ".join(element.get("name", "").split())[:MAX_LABEL_LENGTH]


def _reference(element: Element, attribute: str) -> str:
    return element.get(attribute, "").strip().rpartition(":")[2]  # It may have a namespace's prefix.


def _text(element: Element, tag: str) -> str:
    lines = (line.strip() for each in element.findall(f"{{{MODEL}}}{tag}") for line in (each.text or "").splitlines())
    return "\n".join(lines).strip()[:MAX_TEXT_LENGTH]


def _pass_over(element: Element, remarks: Remarks) -> None:
    if _tag(element) not in _NOT_WORTH_A_NOTE:
        name = _name(element) or " ".join(_text(element, "text").split())
        remarks.add(say("Left out, since it does not change the flow"), described(_tag(element), name))


class _Filler:
    def __init__(self, people: Performers, definitions: dict[str, Element], remarks: Remarks, ours: bool) -> None:
        self._people, self._definitions, self._remarks, self._ours = people, definitions, remarks, ours
        self._ids: set[str] = set()

    def fill(self, pool: Pool, process: Element, lane: str = "", depth: int = 0) -> None:
        if depth > MAX_NESTING:
            raise FileError(say("Sub-processes are nested more than %(most)s deep.", most=MAX_NESTING))
        pool.documentation = _text(process, "documentation")
        for element in process:
            tag, identifier = _tag(element), element.get("id", "").strip()
            if tag not in NODES and tag != "sequenceFlow":
                if not (depth and tag.endswith(_OF_A_TASK)):
                    _pass_over(element, self._remarks)
                continue
            identifier = identifier or f"without an id ({len(self._ids)})"  # not a message
            if identifier in self._ids:
                raise FileError(say("Two elements have the id %(id)s. Give each its own.", id=identifier[:80]))
            self._ids.add(identifier)
            if tag == "sequenceFlow":
                pool.flows[identifier] = _flow(element, identifier)
            elif _compensates(element):
                what = described(tag, _name(element), identifier)
                self._remarks.add(say("Left out, since nothing is compensated"), what)
            else:
                pool.nodes[identifier] = self._node(element, identifier, lane, depth)
            for extension in element.findall(f"{{{MODEL}}}extensionElements/*"):
                if _tag(extension) not in ("assignmentDefinition", "calledElement"):
                    self._remarks.add(say("Left out, as another tool’s own settings"), _tag(extension)[:60])

    def _node(self, element: Element, identifier: str, lane: str, depth: int) -> Node:
        node = _node(element, identifier, self._definitions)
        node.lane = self._people.lanes.get(identifier, lane)
        if node.tag in SUB_PROCESSES and any(_tag(child) in NODES for child in element):
            node.inside = Pool(identifier, node.name)
            self.fill(node.inside, element, node.lane, depth + 1)
        if node.tag in TASKS and not node.by_event:
            self._people.assign(element, node)
            count_people(element, node, self._remarks, self._ours)
        return node


def _compensates(element: Element) -> bool:
    handles = element.find(f"{{{MODEL}}}startEvent/{{{MODEL}}}compensateEventDefinition") is not None
    return handles or element.get("isForCompensation") == "true"


def _flow(element: Element, identifier: str) -> Flow:
    ends = _reference(element, "sourceRef"), _reference(element, "targetRef")
    texts = _text(element, "documentation"), _text(element, "conditionExpression")
    caption = " ".join(element.get("name", "").split())
    name = name_in(caption) if texts[1] else caption
    return Flow(identifier, *ends, name[:MAX_LABEL_LENGTH], *texts)


def _node(element: Element, identifier: str, definitions: dict[str, Element]) -> Node:
    node = Node(identifier, _tag(element), _name(element), _text(element, "documentation"))
    node.attached_to = _reference(element, "attachedToRef") if node.tag == "boundaryEvent" else ""
    node.sets = declared_in(element)
    node.default = _reference(element, "default")
    node.interrupting = element.get("cancelActivity", element.get("isInterrupting")) not in ("false", "0")
    node.by_event = node.tag == "subProcess" and element.get("triggeredByEvent") in ("true", "1")
    node.calls = _reference(element, "calledElement") or _called_by_extension(element)
    for child in element:
        if _tag(child) == "eventDefinitionRef":
            child = definitions.get((child.text or "").strip().rpartition(":")[2], child)
        if _tag(child).endswith("EventDefinition"):
            node.trigger = _tag(child).removesuffix("EventDefinition")
            times = (_text(child, tag) for tag in ("timeDuration", "timeCycle", "timeDate"))
            node.value = (_name(child) or node.name) if node.trigger == "link" else "".join(times)
            node.value = node.value or _reference(child, f"{node.trigger}Ref")  # not a message
            node.value = node.value if node.trigger in ("link", "timer", "error", "escalation") else ""
    return node


def _called_by_extension(element: Element) -> str:
    """As Camunda 8 says it."""
    called = element.find(f"{{{MODEL}}}extensionElements/{{*}}calledElement")
    return "" if called is None else called.get("processId", "")
