"""The ways out of a step, through any chain of gateways, as its outcomes and their options."""

from collections.abc import Iterator

from engine.definition.editing.endings import verdict_in
from engine.definition.spec.process import Ending
from engine.definition.spec.settings import MAX_TEXT_LENGTH
from engine.formats.bpmn.graph import OPTIONS, Flow, Node, Origins, Pool, Way, is_passed_through
from engine.formats.bpmn.reading.conditions.answers import Answer, Answers
from engine.formats.bpmn.reading.holders import after_tracks, last_tasks, on_closing
from engine.formats.bpmn.reading.verdicts import VERDICT_LABELS, verdict_of_flow
from engine.formats.bpmn.terms import term
from engine.formats.bpmn.timers import from_iso, from_words
from engine.formats.errors import FileError
from engine.formats.importing.assembly import Remarks, quoted
from engine.formats.importing.expressions import seems_to_compare
from engine.formats.importing.fields import NOT_COMPARED, NOT_READ, condition_line
from engine.formats.importing.naming import Names, clipped
from engine.formats.importing.regions import TooIntricateError
from engine.formats.importing.steps import Exit, ExitKey, Route, Step
from engine.messages import joined, say, sentence_case

# Chained gateways multiply the ways through them.
MAX_FLOWS_FOLLOWED = 300_000
MAX_WAYS_OUT = 1_000

_DONE = say("Done")
_THROWN_AS: dict[str, Ending] = {"error": "denied", "cancel": "cancelled"}
QUESTION_MARKS = ("?", "？")
_EVENT_OUTCOMES = {"timer": say("Timed out"), "message": say("Message received"), "": say("Interrupted")}


class Exits:
    def __init__(self, pool: Pool, remarks: Remarks, origins: Origins, answers: Answers, is_track: bool) -> None:
        self._is_track = is_track
        self._pool, self._remarks, self._origins, self._answers = pool, remarks, origins, answers
        self._keys: dict[str, str] = {}  # each node's state
        self._steps: dict[str, Step[Node]] = {}  # by state
        self._leaving, self._attached = pool.leaving(), pool.attached()
        self._followed = 0

    def _ways(self, source: Node) -> Iterator[Way]:
        pending: list[Way] = [(flow,) for flow in reversed(self._leaving[source.id])]
        while pending:
            way = pending.pop()
            self._followed += len(way)
            if self._followed > MAX_FLOWS_FOLLOWED:
                raise _too_many_ways(source)
            reached = way[-1].target
            if not is_passed_through(self._pool.nodes[reached]) or not self._leaving[reached]:
                yield way
            elif all(flow.source != reached for flow in way):  # A loop of gateways leads nowhere new.
                pending += ((*way, flow) for flow in reversed(self._leaving[reached]))

    def _add_exits(self, step: Step[Node]) -> None:
        node = step.node
        outcomes = Names("OUTCOME")
        for taken in self._origins.keys.get(self._keys[node.id], ()):
            outcomes.keep(taken, "")
        for source in (node, *self._attached.get(node.id, ())):
            answers = self._answers_at(source)
            after = self._delay(source, answers)
            may_not_happen = node.is_optional if source is node else node.tag != "eventBasedGateway"
            optional = may_not_happen and not (after or source.closings)
            for answer in answers:
                routes = list(self._routes(source, answer))
                key, label = self._outcome(source, answer, routes, alone=len(answers) == 1)
                blank = Exit(clipped(label), self._description(answer.flows), after, optional, answer.when)
                if source.closings:
                    blank.when = [a | b for a in on_closing(node, source.closings) for b in answer.when or [{}]]
                way_out = step.exits.setdefault(ExitKey(key or outcomes.new_key(label), source is not node), blank)
                way_out.routes += routes
            if source is not node and source.trigger != "timer" and not source.closings:
                self._remarks.add(say("A person says when this happens, as an outcome"), str(source))
        self._mind_flows_out(step, outcomes)
        if node.main_tracks:
            self._wait_for_tracks(step, outcomes)

    def _wait_for_tracks(self, step: Step[Node], outcomes: Names) -> None:
        node = step.node
        own = {key: step.exits.pop(key) for key in list(step.exits) if not key.by_event}
        early = {each for event in self._attached.get(node.id, ()) for each in event.closings}
        step.exits = after_tracks(node, early, own, outcomes) | step.exits
        if len(own) > 1:
            node.parts = tuple(last_tasks(node))
            self._remarks.add(say("When its tracks are through, those who did their last tasks choose"), str(node))

    def _answers_at(self, source: Node) -> list[Answer]:
        if len(ways := list(self._ways(source))) > MAX_WAYS_OUT:
            raise _too_many_ways(source)
        try:
            return self._answers.among(ways)
        except TooIntricateError:
            raise _too_many_ways(source) from None

    def _routes(self, source: Node, answer: Answer) -> Iterator[Route]:
        for way, when in answer.branches:
            option = next((self._origins.options[f.id] for f in way if f.id in self._origins.options), None)
            said = (self._verdict(flow, source) for flow in reversed(way) if self._is_a_branch(flow))
            event = source.name if source.attached_to and source.trigger != "error" else ""  # An error may be mended.
            verdict = next(filter(None, said), None) or verdict_in(answer.words or event)
            verdict = verdict or (_THROWN_AS.get(source.trigger) if source.closings else None)
            yield Route(option, self._keys.get(way[-1].target), when or [], when is None, verdict)

    def _is_a_branch(self, flow: Flow) -> bool:
        return len(self._leaving[flow.source]) > 1

    def _verdict(self, flow: Flow, source: Node) -> Ending | None:
        if self._answers.is_chosen(flow):
            return verdict_of_flow(flow, self._pool.nodes[flow.source], source)
        return verdict_in(flow.name)

    def _mind_flows_out(self, step: Step[Node], outcomes: Names) -> None:
        node, flows = step.node, self._leaving[step.node.id]
        if node.tag == "eventBasedGateway":
            return
        if not flows:
            step.exits[ExitKey(outcomes.new_key(_DONE), False)] = Exit(_DONE)
            if not (node.is_block or self._is_track):
                self._remarks.add(say("No flow leaves it, so it completes the request"), str(node))
        elif sum(self._answers.is_chosen(f) for f in flows if not f.condition and f.id != node.default) > 1:
            self._remarks.add(say("A person chooses one of its flows, where BPMN would follow them all"), str(node))

    def _delay(self, source: Node, answers: list[Answer]) -> str | None:
        if source.closings:
            return "0" if len(answers) == 1 else None
        if source.tag == "startEvent":
            is_routed_by_data = len(answers) == 1 and any(when for _, when in answers[0].branches)
            return "0" if is_routed_by_data else None
        after = self._time_of(source) if source.trigger == "timer" else None
        if after and answers[1:]:
            self._remarks.add(say("The first of the ways that follow is taken automatically"), str(source))
        return after

    def _time_of(self, timer: Node) -> str | None:
        if after := from_iso(timer.value):
            return after
        if not timer.value and (after := from_words(timer.name)):
            self._remarks.add(say("The timer has no value, so its name was read as its time"), str(timer))
            return after
        what = joined(" ", (str(timer), timer.value and f"({timer.value[:60]})"))
        self._remarks.add(say("The timer gives no fixed span of time, so a person takes its outcome"), what)
        return None

    def _outcome(self, source: Node, answer: Answer, routes: list[Route], alone: bool) -> tuple[str | None, str]:
        """Its key, if we drew it and nobody has added a choice to it, and its label."""
        origins = self._origins
        named = [flow for flow in answer.flows if flow.name]
        drawn = next((flow for flow in answer.flows if flow.id in origins.outcomes), None)
        if drawn and all(flow is drawn or flow.id in origins.options for flow in named):
            return origins.outcomes[drawn.id], drawn.name
        ours = [flow for flow in named[:-1] if flow.target == OPTIONS + flow.id]  # It names the options after it.
        named = [flow for flow in named if alone or drawn or self._is_a_branch(flow) or flow in ours]
        if len(named) > 1:
            return None, " › ".join(f"{self._question(flow)} {flow.name}".strip() for flow in named)
        if named:
            return None, named[0].name
        verdict, *others = {route.verdict for route in routes}
        if verdict and not (alone or others or verdict_in(answer.words)):
            return None, VERDICT_LABELS[verdict]
        if answer.words:
            return None, answer.words
        if (source.attached_to or source.is_optional) and alone:
            return None, source.name or _EVENT_OUTCOMES.get(source.trigger, sentence_case(term(source.trigger)))
        reached = self._steps.get(routes[0].state or "")
        return None, say("To %(state)s", state=reached.label) if reached and not alone else _DONE

    def _question(self, flow: Flow) -> str:
        gateway = self._pool.nodes[flow.source]
        return gateway.name if is_passed_through(gateway) and gateway.name.endswith(QUESTION_MARKS) else ""

    def _description(self, way: Way) -> str:
        lines = []
        for flow in way:
            lines += [flow.documentation, self._question(flow) and f"{self._question(flow)} {flow.name}".strip()]
            if flow.condition and self._answers.guards.of(flow).picked:
                lines.append(condition_line(flow.condition))
                self._remarks.add(NOT_READ, quoted(" ".join(flow.condition.split())[:60]))
            elif self._answers.guards.of(flow).picked and self._is_a_branch(flow) and not self._origins.keys:
                for caption in filter(seems_to_compare, (self._pool.nodes[flow.source].name, flow.name)):
                    self._remarks.add(NOT_COMPARED, quoted(caption[:60]))
        return "\n".join(filter(None, lines))[:MAX_TEXT_LENGTH]


def _too_many_ways(source: Node) -> FileError:
    problem = say("There are too many ways through the gateways after %(node)s. Put tasks between.", node=str(source))
    return FileError(problem)
