"""From a simplified pool to states."""

from engine.definition.editing.endings import suggested_kind, verdict_in
from engine.definition.keys import RESERVED_STATE_KEYS
from engine.definition.reaching import reached_from
from engine.definition.spec.process import Ending
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.definition.words.parts import TRACK_STATUS_WORDS
from engine.formats.bpmn.graph import HUMAN_TASKS, TASKS, Node, Origins, Pool, is_passed_through
from engine.formats.bpmn.reading.conditions.answers import Answers
from engine.formats.bpmn.reading.exits import QUESTION_MARKS, Exits
from engine.formats.bpmn.terms import term
from engine.formats.importing.assembly import Remarks
from engine.formats.importing.naming import Names, clipped, identity
from engine.formats.importing.steps import REFUSALS, Step
from engine.messages import say

_PASSED_OVER = say("Passed over, since no event is sent or listened for")
_WAITING = say("Waiting")
_LONGEST_NAMESAKE = MAX_LABEL_LENGTH - 12  # It gains its status.
_ENDS_AS: dict[str, Ending] = {"error": "denied", "escalation": "denied", "cancel": "cancelled"}


def _lateness(node: Node) -> tuple[bool, bool]:
    """Ends come last, and a plain one keeps a name that it shares with an error."""
    return node.tag == "endEvent", node.tag == "endEvent" and node.trigger in _ENDS_AS


class Tracer(Exits):
    """Makes the steps, and then their exits."""

    def __init__(self, pool: Pool, remarks: Remarks, origins: Origins, answers: Answers, is_track: bool) -> None:
        super().__init__(pool, remarks, origins, answers, is_track)
        self._entering = {flow.target: flow for flow in pool.flows.values()}
        self._names = Names("STATE", RESERVED_STATE_KEYS)
        for key in (*origins.keys, *origins.shared_ends.values()):
            self._names.keep(key, "")
        self._end_keys = {identity(name): key for name, key in origins.shared_ends.items()}

    def trace(self) -> dict[str, Step[Node]]:
        starts = self._starts()
        start_ids = {node.id for node in starts}
        unnamed_ends = sum(not node.name for node in self._pool.tagged("endEvent"))
        for node in self._in_flow_order(starts):
            if node.tag == "endEvent":
                self._add_end(node, alone=unnamed_ends == 1)
            elif node.id in start_ids or not (is_passed_through(node) or node.tag in ("startEvent", "boundaryEvent")):
                self._add_step(node, node.id in start_ids)
            elif node.tag == "intermediateThrowEvent" or (node.tag == "startEvent" and node.trigger):
                self._remarks.add(_PASSED_OVER, str(node))
            elif node.name and node.tag != "boundaryEvent" and not node.name.endswith(QUESTION_MARKS):
                self._remarks.add(say("Their names are not kept, since they become no state"), str(node))
        for step in self._steps.values():
            if not step.closes_as:
                self._add_exits(step)
        return self._steps

    def _starts(self) -> list[Node]:
        """A start event's one task, or else the event itself, where the request has a choice to make."""
        starts = []
        for event in self._pool.tagged("startEvent"):
            ends = [self._pool.nodes[way[-1].target] for way in self._ways(event)]
            steps = (each for each in ends if each.tag in TASKS or (self._is_track and each.tag != "endEvent"))
            starts.append(next(steps, event) if len(ends) == 1 else event)
        if not starts:
            starts = [node for node in self._pool.tagged(*TASKS) if node.id not in self._entering]
            for node in starts:
                self._remarks.add(say("Taken to be the start, since there is no start event"), str(node))
        return starts

    def _in_flow_order(self, starts: list[Node]) -> list[Node]:
        def following(at: str) -> list[str]:
            return [*(flow.target for flow in self._leaving[at]), *(each.id for each in self._attached.get(at, ()))]

        order = dict.fromkeys([*reached_from((node.id for node in starts), following), *self._pool.nodes])
        return sorted((self._pool.nodes[identifier] for identifier in order), key=_lateness)

    def _add_step(self, node: Node, start: bool) -> None:
        label = node.name or (
            say("Start") if node.tag == "startEvent" else say("Step") if node.tag in TASKS else _WAITING
        )
        if node.is_optional:
            label = clipped(say("Waiting: %(event)s", event=node.name)) if node.name else _WAITING
        self._keys[node.id] = key = self._origins.states.get(node.id) or self._names.new_key(label)
        self._steps[key] = Step(node, label, start, node.tag in HUMAN_TASKS, node.by_requester)
        only_waits = node.trigger == "timer" or node.tag == "eventBasedGateway" or node.main_tracks or node.is_optional
        if node.tag not in HUMAN_TASKS and node.tag != "startEvent" and not only_waits:
            self._remarks.add(say("Nothing is run or received here, so a person says when it is done"), str(node))

    def _add_end(self, node: Node, alone: bool) -> None:
        """End events of one name are one closing state, unless only one of them is an error, say."""
        came_by = self._entering.get(node.id)
        before = came_by and (came_by.name or self._pool.nodes[came_by.source].name)
        label = node.name or (say("End") if alone or not before else clipped(say("End after %(step)s", step=before)))
        named = suggested_kind(node.name) if node.name else verdict_in(node.id)
        closes_as = named or _ENDS_AS.get(node.trigger, "complete")
        closes_as = next((each for each in (*REFUSALS, "complete") if each == node.closes_as), closes_as)
        if self._origins.keys and not node.name:  # In our own export, no refusal is followed along the flows.
            closes_as = suggested_kind(label) or closes_as
        namesake = self._steps.get(self._end_keys.get(identity(label), ""))
        if namesake and namesake.closes_as != closes_as and not self._origins.keys:
            name = label if len(label) <= _LONGEST_NAMESAKE else label[:_LONGEST_NAMESAKE]
            label = clipped(say("%(state)s (%(status)s)", state=name, status=TRACK_STATUS_WORDS[closes_as]))
        key = self._origins.states.get(node.id) or self._end_keys.get(identity(label)) or self._names.new_key(label)
        self._keys[node.id] = key
        self._end_keys.setdefault(identity(label), key)
        self._steps.setdefault(key, Step(node, label, closes_as=closes_as))
        if node.trigger not in ("", "terminate", *_ENDS_AS):
            what = say("the %(trigger)s of %(element)s", trigger=term(node.trigger), element=str(node))
            self._remarks.add(_PASSED_OVER, what)
