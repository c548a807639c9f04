"""Who does a task, in the several ways in which tools say it."""

import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from engine.definition.keys import fold
from engine.definition.targets import Target, as_target
from engine.formats.assembly import Remarks
from engine.formats.bpmn.graph import MODEL, Node

_ROLES = tuple(f"{{{MODEL}}}{tag}" for tag in ("potentialOwner", "humanPerformer", "performer"))
_CALL = re.compile(r"(group|user)\((.+)\)")
_VARIABLE = re.compile(r"[$#]\{(.+)\}|=(.+)")


def as_expression(target: Target) -> str:
    return f"{target.kind}({target.key})" if target.kind in ("group", "user") else f"${{{target}}}"


def named_target(name: str) -> str:
    return "requester" if fold(name) == "requester" else f"group:{name}"


def attribute(element: Element, name: str) -> str:
    """In whichever tool's namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "").strip()


class Performers:
    def __init__(self, process: Element, resources: Mapping[str, str], remarks: Remarks) -> None:
        self._resources = resources
        self._remarks = remarks
        starts = process.findall(f"{{{MODEL}}}startEvent")
        self._initiators = {"initiator", *(attribute(start, "initiator") for start in starts)}
        # A nested lane comes after its parent, and so wins.
        self.lanes = {
            (reference.text or "").strip(): name
            for lane in process.iter(f"{{{MODEL}}}lane")
            if (name := " ".join(lane.get("name", "").split()))
            for reference in lane.findall(f"{{{MODEL}}}flowNodeRef")
        }

    def of(self, task: Element, node: Node, lane: str) -> tuple[str, ...]:
        """The first way of saying it that names someone."""
        people: tuple[str, ...] = ()
        for kind, text in self._statements(task, lane):
            named = {name: self._target(kind, name) for name in self._names(kind, text)}
            people = people or tuple(dict.fromkeys(filter(None, named.values())))
            for name, target in named.items():
                if not target:
                    self._remarks.add("Left out, since expressions are not run", f"{name[:60]} as who does {node}")
                elif fold(target) not in map(fold, people):
                    self._remarks.add("Left out, since the task names other people", f"“{name[:60]}” on {node}")
        return people

    def _statements(self, task: Element, lane: str) -> Iterator[tuple[str, str]]:
        holders = [task, *task.findall(f"{{{MODEL}}}extensionElements/{{*}}assignmentDefinition")]
        yield "groups", ",".join(attribute(holder, "candidateGroups") for holder in holders)
        roles = [role for role in task if role.tag in _ROLES]
        for tag, kind in zip(_ROLES, ("groups", "users", "groups"), strict=True):
            texts = (
                role.findtext(f"{{{MODEL}}}resourceAssignmentExpression/*", "") for role in roles if role.tag == tag
            )
            yield kind, ",".join(texts)
        references = (role.findtext(f"{{{MODEL}}}resourceRef", "").strip().rpartition(":")[2] for role in roles)
        yield "names", "\n".join(self._resources.get(reference, "") for reference in references)
        yield "names", lane
        yield "users", ",".join(attribute(each, name) for each in holders for name in ("assignee", "candidateUsers"))

    @staticmethod
    def _names(kind: str, text: str) -> Iterator[str]:
        return filter(None, (" ".join(name.split()) for name in text.split("\n" if kind == "names" else ",")))

    def _target(self, kind: str, name: str) -> str | None:
        if kind != "names":
            if variable := _VARIABLE.fullmatch(name):
                inner = (variable[1] or variable[2]).strip()
                target = as_target("requester" if inner in self._initiators else inner)
                return str(target) if target else None
            if "{" in name or "}" in name:
                return None
            if call := _CALL.fullmatch(name):
                kind, name = f"{call[1]}s", call[2].strip()
        if kind == "users" and as_target(f"user:{name}"):
            return f"user:{name}"
        return named_target(name)
