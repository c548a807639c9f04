"""BPMN's own rules, as tokens on the XML's flows. It shares no code with the import, which is held against it."""

import re
from collections import defaultdict
from functools import cache
from itertools import pairwise

from lxml import etree

from engine.definition.spec.scenario import Step
from engine.run.history.events import Taken
from engine.run.moving.routing import offered_in_all
from engine.scenarios.playing.dry_run import DryRun


def tag(element):
    return etree.QName(element).localname


def name_of(element):
    return " ".join(element.get("name", "").split())


def trigger(element):
    return next((tag(e).removesuffix("EventDefinition") for e in element.iterfind("{*}*") if "EventDef" in e.tag), "")


def interrupts(event):
    return "false" not in (event.get("cancelActivity"), event.get("isInterrupting"))


class Model:
    """A token is a tuple: the ids of the activities that it is inside, and then its node's or flow's.

    Any condition may hold and any event may happen. All that shows is the names of tasks, as each is left.
    """

    def __init__(self, content, process):
        root = etree.fromstring(content)
        self.by_id = {each.get("id"): each for each in root.iter("{*}*") if each.get("id")}
        self.out, self.into, self.events = defaultdict(list), defaultdict(list), defaultdict(list)
        for flow in root.iter("{*}sequenceFlow"):
            self.out[flow.get("sourceRef")].append(flow.get("id"))
            self.into[flow.get("targetRef")].append(flow.get("id"))
        for event in root.iter("{*}boundaryEvent"):
            self.events[event.get("attachedToRef")].append(event)
        self.process = [each for each in root.iterfind("{*}process") if each.find("{*}startEvent") is not None][process]
        self.moves = cache(lambda marking: list(self._moves(marking)))
        self.start = self.settled({frozenset({(each.get("id"),)}) for each in self.process.iterfind("{*}startEvent")})
        self.tasks = set(self._tasks_in(self.process))

    def inside(self, node):
        body = self.by_id.get(node.get("calledElement", "").rpartition(":")[2], node)
        return body if body.find("{*}startEvent") is not None else None

    def is_task(self, node):
        return tag(node).lower().endswith(("task", "subprocess", "activity")) and self.inside(node) is None

    def _tasks_in(self, body):
        for node in body.iterfind("{*}*"):
            if self.inside(node) is not None:
                yield from self._tasks_in(self.inside(node))
            elif self.is_task(node) and node.get("isForCompensation") != "true":
                yield name_of(node)

    def settled(self, markings):
        seen, pending = set(markings), list(markings)
        for marking in pending:
            new = {after for name, after in self.moves(marking) if not name} - seen
            seen |= new
            pending += new
        return frozenset(seen)

    def after(self, markings, task):
        return self.settled({after for each in markings for name, after in self.moves(each) if name == task})

    def enabled(self, markings):
        return {name for each in markings for name, _ in self.moves(each) if name}

    def _ways_on(self, scope, node):
        flows = self.out[node.get("id")]
        is_a_choice = any(self.by_id[each].find("{*}conditionExpression") is not None for each in flows)
        if flows and tag(node) != "parallelGateway" and (is_a_choice or tag(node).endswith("Gateway")):
            return [{(*scope, each)} for each in flows]
        return [{(*scope, each) for each in flows}]

    def _moves(self, marking):
        for token in marking:  # What only moves a token along is done first, since its order makes no difference.
            if (moves := self._arrival(marking, token)) is not None:
                yield from (("", frozenset(each)) for each in moves)
                return
        for token in marking:
            yield from ((name, frozenset(after)) for name, after in self._at_node(marking, token))
        for scope in {token[:length] for token in marking for length in range(len(token))}:
            body = self.inside(self.by_id[scope[-1]]) if scope else self.process
            for handler in body.iterfind("{*}subProcess[@triggeredByEvent='true']"):
                start, token = handler.find("{*}startEvent"), (*scope, handler.get("id"))
                if token not in marking and trigger(start) != "compensate":
                    rest = without(marking, scope) if interrupts(start) else marking
                    yield "", frozenset({*rest, token, (*token, start.get("id"))})

    def _arrival(self, marking, token):
        scope, flow = token[:-1], self.by_id[token[-1]]
        if tag(flow) != "sequenceFlow":
            return None
        node = self.by_id[flow.get("targetRef")]
        needed = {(*scope, each) for each in self.into[node.get("id")]} if tag(node) == "parallelGateway" else {token}
        if not needed <= marking:
            return None
        rest, here, body = marking - needed, (*scope, node.get("id")), self.inside(node)
        if tag(node).endswith("Gateway"):
            return [rest | way for way in self._ways_on(scope, node)]
        if body is not None:
            return [rest | {here, (*here, start.get("id"))} for start in body.iterfind("{*}startEvent")]
        return [rest | {here}]

    def _at_node(self, marking, token):
        scope, node = token[:-1], self.by_id[token[-1]]
        if tag(node) == "sequenceFlow":
            return
        name, rest = name_of(node) if self.is_task(node) else "", without(marking, token) - {token}
        if tag(node) == "endEvent" and trigger(node) in ("terminate", "error"):
            yield from (("", each) for each in self._stopped(marking, scope, trigger(node)))
        elif rest == marking - {token}:
            yield from ((name, rest | way) for way in self._ways_on(scope, node))
        for event in self.events[token[-1]]:
            for way in self._ways_on(scope, event) if self.out[event.get("id")] else ():
                yield (name, rest | way) if interrupts(event) else ("", marking | way)

    def _stopped(self, marking, scope, how):
        if how == "terminate" or not scope:
            return [without(marking, scope)]
        events = [each for each in self.events[scope[-1]] if trigger(each) == how]
        rest = without(marking, scope) - {scope}
        caught = [rest | way for event in events for way in self._ways_on(scope[:-1], event)]
        return caught or self._stopped(marking, scope[:-1], how)

    def named_by(self, label):
        """A state may be a task's copy for a refusal, or stand for a block of single tasks."""
        label = label if label in self.tasks else re.sub(r" \([^()]*\)$", "", label)
        return [label] if label in self.tasks else [each for each in re.split(", | and ", label) if each in self.tasks]


def without(marking, scope):
    return frozenset(token for token in marking if token[: len(scope)] != scope or token == scope)


def walk(process, model, chance, length=60):
    """A request that moves at random. Gives the pairs of tasks done in a row, and whether it closed.

    Each task must be one that the model allows by then, and the request may close only where the model can end.
    """
    run, markings, done = DryRun(process), model.start, [None]
    data = {key: _value(field, chance) for key, field in process.spec.fields.items() if field.at_start}
    assert not run.play(Step(start={"data": data, "state": chance.choice(list(process.starts))})).refusal
    idleness, whim = chance.choice([0, 0.3, 0.95]), chance.choice([0.02, 1])
    for _ in range(length):
        if run.request.status != "open":
            assert frozenset() in markings, done
            break
        for event in _move(run, chance, idleness, whim):
            state = process.states[event.state] if isinstance(event, Taken) else None
            is_done = state and (not state.tracks or state.label in model.tasks)
            for task in model.named_by(state.label) if is_done else ():
                markings = model.after(markings, task)
                done.append(task)
                assert markings, done
    return set(pairwise(done)), run.request.status != "open"


def _value(field, chance):
    return chance.choice({"boolean": [True, False], "number": [0, 5, 5000]}.get(field.type, field.choices or ["x"]))


def _move(run, chance, idleness, whim):
    outcomes = [each for each in offered_in_all(run.situation) if each.actions]
    if run.request.wake_at and (not outcomes or chance.random() < idleness):
        return run.wait_until(run.request.wake_at).events
    (outcome,), events = chance.choices(outcomes, [1 if each.awaited else whim for each in outcomes]), []
    data = {key: _value(run.process.spec.fields[key], chance) for key in outcome.needs_fields}
    for person in run.cast:
        events += run.play(Step.model_validate({"decide": outcome.name, "as": person, "data": data})).events
        if any(isinstance(each, Taken) for each in events):
            return events
    raise AssertionError(f"Nobody can take {outcome.name}.")


def pairs_allowed(model):
    """Every two tasks that the model lets be done in a row, with None before a first one."""
    pairs, seen = set(), {(None, model.start)}
    pending = list(seen)
    for last, markings in pending:
        for task in model.enabled(markings):
            pairs.add((last, task))
            if (following := (task, model.after(markings, task))) not in seen:
                seen.add(following)
                pending.append(following)
    return pairs
