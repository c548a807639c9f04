"""Who does a task, in the several ways in which tools say it."""

import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from engine.definition.keys import fold
from engine.definition.targets import Group, Manager, Requester, Target, User, as_older_target, as_target
from engine.formats.bpmn.graph import MODEL, Node, attribute
from engine.formats.importing.assembly import Remarks, quoted
from engine.formats.importing.words import APPROVING, EMPLOYEE, MANAGER, REQUESTER, SOMEBODY, words_of
from engine.messages import say

_ROLES = tuple(f"{{{MODEL}}}{tag}" for tag in ("potentialOwner", "humanPerformer", "performer"))
_CALL = re.compile(r"(group|user)\((.+)\)")
_VARIABLE = re.compile(r"[$#]\{(.+)\}|=\s*\[?([^\]]+)\]?|\$(\w+)")
_PLAIN_NAME = re.compile(r"[^\W\d][\w.]*")
_OF_A_VARIABLE = re.compile(r"(?: (?:candidate|assignee|user|list|name|email|id|group|task)s?)+$")


def as_expression(target: Target) -> str:
    return f"{target.kind}({target.key})" if target.group or target.user else f"${{{target}}}"


def named_target(name: str) -> Target:
    return Requester() if fold(name) == Requester.kind else Group(name)


def _names(kind: str, text: str) -> Iterator[str]:
    return filter(None, (" ".join(name.split()) for name in text.split("\n" if kind == "names" else ",")))


class Performers:
    def __init__(self, process: Element, resources: Mapping[str, str], remarks: Remarks, ours: bool) -> None:
        """In our own export nothing is guessed, and a lane only repeats who does the task until that is moved."""
        self._ours = ours
        self._resources = resources
        self._made_up: set[Target] = set()  # groups that are named after variables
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
        self._starting_lanes = {self.lanes.get(start.get("id", "")) for start in starts}

    def assign(self, task: Element, node: Node) -> None:
        """By the first way of saying it that names someone."""
        statements = [
            {name: self._target(kind, name) for name in _names(kind, text)}
            for kind, text in self._statements(task, self._lane_of(node))
        ]
        if not self._ours:  # A lane or a group would shut the requester out of their own task.
            statements.sort(key=lambda named: set(named.values()) != {Requester()} or node.lane in named)
        people: tuple[Target, ...] = ()
        for named in statements:
            people = people or tuple(dict.fromkeys(filter(None, named.values())))
            for name, target in named.items():
                if not target:
                    what = say("%(name)s as who does %(element)s", name=name[:60], element=str(node))
                    self._remarks.add(say("Left out, since expressions are not run"), what)
                elif fold(str(target)) not in (fold(str(each)) for each in people):
                    what = say("“%(name)s” on %(element)s", name=name[:60], element=str(node))
                    self._remarks.add(say("Left out, since the task names other people"), what)
        for group in filter(self._made_up.__contains__, people):
            self._remarks.add(say("No program says who these are, so each became a group"), quoted(group.key))
        node.people = people

    def _lane_of(self, task: Node) -> str:
        is_the_requesters = EMPLOYEE.are(task.lane) and task.lane in self._starting_lanes
        lane = "requester" if is_the_requesters and not APPROVING.occur_in(task.name) else task.lane
        return "" if self._ours else lane

    def _statements(self, task: Element, lane: str) -> Iterator[tuple[str, str]]:
        holders = [task, *task.findall(f"{{{MODEL}}}extensionElements/{{*}}assignmentDefinition")]
        yield "groups", ",".join(attribute(holder, "candidateGroups") for holder in holders)
        roles = [role for role in task if role.tag in _ROLES]
        for tag, kind in zip(_ROLES, ("groups", "users", "groups"), strict=True):
            path = f"{{{MODEL}}}resourceAssignmentExpression/*"
            yield kind, ",".join(role.findtext(path, "") for role in roles if role.tag == tag)
        references = (role.findtext(f"{{{MODEL}}}resourceRef", "").strip().rpartition(":")[2] for role in roles)
        yield "names", "\n".join(self._resources.get(reference, "") for reference in references)
        yield "names", lane
        # In a multi-instance task the assignee is each of a collection in turn.
        loops = task.findall(f"{{{MODEL}}}multiInstanceLoopCharacteristics")
        loops += task.findall(f"{{{MODEL}}}multiInstanceLoopCharacteristics//{{*}}loopCharacteristics")
        each_one = {attribute(loop, name) for loop in loops for name in ("elementVariable", "inputElement")} - {""}
        users = [attribute(each, name) for each in holders for name in ("assignee", "candidateUsers")]
        yield "users", ",".join(text for text in users if text.strip("$#={} ") not in each_one)
        collections = (attribute(loop, name) for loop in loops for name in ("collection", "inputCollection"))
        yield "users", ",".join(f"${{{text.strip('$#={} ')}}}" for text in collections if text)

    def _target(self, kind: str, name: str) -> Target | None:
        if kind != "names":
            if variable := _VARIABLE.fullmatch(name):
                return self._held_by((variable[1] or variable[2] or variable[3]).strip())
            if "{" in name or "}" in name:
                return None
            if call := _CALL.fullmatch(name):
                kind, name = f"{call[1]}s", call[2].strip()
        if not self._ours and REQUESTER.are(name):
            return Requester()
        return User(name) if kind == "users" and User.takes_key(name) else named_target(name)

    def _held_by(self, variable: str) -> Target | None:
        """Whoever a program would put in a variable such as `deptLeader` is a group of that name."""
        if target := (as_target if self._ours else as_older_target)(
            "requester" if variable in self._initiators else variable
        ):
            return target
        if re.fullmatch(r"""(["'])[^"']+\1""", variable):
            return self._target("groups", variable[1:-1])
        if self._ours or not _PLAIN_NAME.fullmatch(variable) or SOMEBODY.are(variable):
            return None
        last = re.sub(r"(?i)(?:\.(?:properties|user_?name|user_?id|id|name|email))+$", "", variable).rpartition(".")[2]
        if REQUESTER.are(last) or EMPLOYEE.are(last):
            return Requester()
        if MANAGER.are(last):
            return Manager()
        group = Group(_OF_A_VARIABLE.sub("", words_of(variable)).capitalize())
        self._made_up.add(group)
        return group
