"""From a process to BPMN's nodes and flows. The same process always gives the same ids."""

from collections import Counter
from collections.abc import Container, Iterator
from hashlib import sha256
from typing import NamedTuple

from engine.definition.compiled import Option, Outcome, Process, State
from engine.definition.keys import fold
from engine.definition.paths import TOP, key_of
from engine.definition.time.durations import Duration
from engine.definition.words import parts as wording
from engine.definition.words.deadlines import deadline_words
from engine.diagram.text import plain
from engine.formats.bpmn.graph import MAX_INTERRUPTIONS, OPTIONS, Flow, Node, Origins, Pool
from engine.formats.bpmn.timers import as_iso
from engine.formats.bpmn.writing.holders import (
    ERROR,
    block_of,
    errors_caught,
    errors_of,
    trigger_of,
    waits_for_all,
)
from engine.formats.bpmn.writing.lanes import add_lanes
from engine.formats.exporting.responsibilities import enabled_tracks, taken_in
from engine.messages import ENGLISH, read_in

# An end event that more states than this lead to stands for its state by name, and not by id.
MAX_FLOWS_INTO_AN_END = 2


class _End(NamedTuple):
    """An end event: of a closing state, of one of a state's endings, or of an ending that any state has."""

    state: str
    ending: str
    label: str


def model_of(process: Process, errors: Container[str] = (), flows_drawn: Container[str] = ()) -> tuple[Pool, Origins]:
    """`errors` are the statuses with which it ends a process that calls it.

    An import gives the ids of its file's flows, since 0.1.0 drew every outcome of `everywhere` as flows.
    """
    with read_in(ENGLISH):  # An import finds what another tool changed by drawing the same names again.
        return _Modeller(process, TOP, errors).model(flows_drawn)


def process_id(key: str) -> str:
    return f"Process.{_safe(key)}"  # not a message


def _safe(key: str) -> str:
    """bpmn-js takes only ASCII in an id."""
    return key if key.isascii() else f"x-{sha256(fold(key).encode()).hexdigest()[:12]}"


class _Modeller:  # not a message
    def __init__(self, process: Process, level: str, errors: Container[str]) -> None:
        self._process, self._level, self._errors = process, level, errors
        self._prefix = "-".join(map(_safe, filter(None, (process.key, *level.split("/")))))
        self._pool = Pool(process_id(process.key), plain(process.label), process.spec.description)
        states = process.tracks[level].states.values() if level else [s for s in process.states.values() if not s.track]
        self._everywhere = process.everywhere_in(level)
        self._origins = Origins(keys={key_of(each.key): [*each.outcomes, *self._everywhere] for each in states})
        self._states = {state.key: state for state in states if not state.disabled}
        self._taken = {key: taken_in(state) for key, state in self._states.items()}
        self._senders: dict[str, dict[str, None]] = {key: {} for key in self._states}
        for key, outcomes in self._taken.items():
            for option in (option for outcome in outcomes for option in outcome.options):
                if option.state in self._senders and option.state != key and not option.preset:
                    self._senders[option.state][key] = None
        self._own_outcomes: dict[str, list[Outcome]] = {}  # by task
        self._to_ends: list[tuple[Flow, str, _End]] = []
        self._interruptions: dict[str, tuple[Outcome, _End]] = {}  # by the outcome's key

    def model(self, flows_drawn: Container[str]) -> tuple[Pool, Origins]:
        self._interruptions = self._found_interruptions(flows_drawn)
        for state in (each for each in self._states.values() if each.kind == "start"):
            start = self._node(Node(self._id("Start", state.key), "startEvent"))
            self._flow(Flow(self._id("Begin", state.key), start.id, ""), state.key, state)
        for state in self._states.values():
            if not self._is_end(state):
                self._add_task(state)
        for outcome, end in self._interruptions.values():
            self._add_interruption(outcome, end)
        self._add_ends()
        if not self._level:
            add_lanes(self._pool, self._process, self._own_outcomes)
        return self._pool, self._origins

    def _id(self, kind: str, *keys: str) -> str:
        return ".".join((kind, self._prefix, *(_safe(key_of(key)) for key in keys)))

    def _node(self, node: Node) -> Node:
        return self._pool.nodes.setdefault(node.id, node)

    def _is_end(self, state: State) -> bool:
        return state.status_on_arrival != "open" and not self._taken[state.key]

    def _flow(self, flow: Flow, state_key: str, to: State | _End | Node) -> Flow:
        if isinstance(to, State) and self._is_end(to):
            to = _End(to.key, "", to.label)
        if isinstance(to, _End):
            self._to_ends.append((flow, state_key, to))
        else:
            flow.target = to.id if isinstance(to, Node) else self._id("Task", to.key)
        return self._pool.flows.setdefault(flow.id, flow)

    def _found_interruptions(self, flows_drawn: Container[str]) -> dict[str, tuple[Outcome, _End]]:
        """Outcomes by which a person can end the request in every state. Each is drawn once, and not at each task."""
        tasks = [state for state in self._states.values() if not self._is_end(state)]
        if len(tasks) <= MAX_FLOWS_INTO_AN_END or not all(map(self._has_a_flow_of_its_own, tasks)):
            return {}
        found = {}
        for outcome in self._taken[tasks[0].key]:
            is_plain = outcome.everywhere and outcome.actions and not (outcome.when or outcome.after or outcome.stays)
            if (
                is_plain
                and (end := self._only_end(tasks[0], outcome))
                and all(
                    any(each.everywhere and each.key == outcome.key for each in self._taken[state.key])
                    and self._id("Outcome", state.key, outcome.key) not in flows_drawn
                    for state in tasks
                )
            ):
                found[outcome.key] = outcome, end
        return found if len(found) <= MAX_INTERRUPTIONS else {}

    def _has_a_flow_of_its_own(self, state: State) -> bool:
        """BPMN ends at a task that no flow leaves."""
        own = [outcome for outcome in self._taken[state.key] if not outcome.everywhere]
        if enabled_tracks(state):
            return True
        return any(each.actions for each in own) or (bool(own) and all(each.is_instant for each in own))

    def _only_end(self, state: State, outcome: Outcome) -> _End | None:
        if outcome.ends:
            return self._ending(state, outcome)
        if len(outcome.options) != 1 or (option := outcome.options[0]).when or option.state not in self._states:
            return None
        (to,) = self._reached(state, option)
        return to if isinstance(to, _End) else _End(to.key, "", to.label) if self._is_end(to) else None

    def _add_interruption(self, outcome: Outcome, end: _End) -> None:
        identifier = self._id("Anytime", outcome.key)
        start = Node(f"Start.{identifier}", "startEvent", plain(outcome.label), trigger="message")
        last = Node(f"End.{identifier}", "endEvent", plain(end.label))
        self._mark_error(last, self._closes_as(end))
        flow = Flow(f"Flow.{identifier}", start.id, last.id)
        inside = Pool(identifier, "", nodes={start.id: start, last.id: last}, flows={flow.id: flow})
        self._node(Node(identifier, "subProcess", "At any step", by_event=True, inside=inside))
        self._origins.interruptions[identifier], self._own_outcomes[identifier] = outcome.key, [outcome]

    def _add_task(self, state: State) -> None:
        outcomes = [each for each in self._taken[state.key] if each.key not in self._interruptions]
        own = [outcome for outcome in outcomes if not outcome.everywhere]
        routing = bool(enabled_tracks(state)) or (bool(own) and all(each.is_instant for each in own))
        tag = "businessRuleTask" if routing else "userTask"
        task = self._node(Node(self._id("Task", state.key), tag, plain(state.label), state.description))
        task.people = tuple(dict.fromkeys(who for each in own for action in each.actions for who in action.by))
        self._origins.states[task.id], self._own_outcomes[task.id] = key_of(state.key), own
        chosen = [outcome for outcome in outcomes if outcome.actions or (routing and outcome.is_instant)]
        if enabled_tracks(state):
            chosen = self._hold_tracks(state, task, [each for each in chosen if not each.stays])
        rests = state.status_on_arrival != "open"  # It is closed, and yet can be reopened.
        source = task
        if len(chosen) + rests > 1 or any(each.stays or _shows_its_condition(state, each) for each in chosen):
            source = self._node(Node(self._id("Choice", state.key), "exclusiveGateway"))
            self._flow(Flow(self._id("Decide", state.key), task.id, ""), state.key, source)
        for outcome in chosen:
            self._add_outcome(state, outcome, source, "Outcome")
        if rests:
            self._flow(Flow(self._id("Rest", state.key), source.id, ""), state.key, _End(state.key, "", state.label))
        for outcome in outcomes:
            delay = (state.due_in or state.due_date) if outcome.after == "due" else outcome.after
            if delay and not (routing and outcome.is_instant):
                words = (
                    deadline_words(self._process, state) if delay is state.due_date else wording.timer_words(outcome)
                )
                timer = Node(self._id("Timer", state.key, outcome.key), "boundaryEvent", words)
                timer.trigger, timer.attached_to = "timer", task.id
                timer.value = as_iso(delay) if isinstance(delay, Duration) else ""
                self._add_outcome(state, outcome, self._node(timer), "Timeout")

    def _hold_tracks(self, state: State, holder: Node, outcomes: list[Outcome]) -> list[Outcome]:
        """Draws the outcomes that interrupt the tracks, and gives the others."""
        process, after, nodes = self._process, [], []
        for outcome in outcomes:
            if not (trigger := trigger_of(state, outcome)):
                after.append(outcome)
                continue
            event = Node(self._id("Event", state.key, outcome.key), "boundaryEvent", trigger=trigger)
            event.attached_to, statuses = holder.id, {status for _, status in errors_caught(state, outcome)}
            if trigger == "conditional":
                event.name = plain(wording.condition_words(process, outcome.when))[:200]
            event.value = ERROR + statuses.pop() if len(statuses) == 1 else ""
            self._add_outcome(state, outcome, self._node(event), "Outcome")
        origins = self._origins.holders[holder.id] = {}
        for track in enabled_tracks(state):
            nodes.append(node := Node(self._id("Track", track.key), "subProcess", plain(track.label)))
            if track.uses:
                node.tag, node.calls, inner = "callActivity", process_id(track.uses), Origins()
            else:
                pool, inner = _Modeller(process, track.key, errors_of(process, track)).model(())
                pool.name, node.inside = "", pool if pool.nodes else None
            origins[node.id] = key_of(track.key), inner
        holder.tag, holder.people, holder.inside = "subProcess", (), block_of(process, state, holder, nodes, after)
        self._own_outcomes[holder.id] = list(_outcomes_within(state))
        return after

    def _add_outcome(self, state: State, outcome: Outcome, source: Node, kind: str) -> None:
        flow = Flow(self._id(kind, state.key, outcome.key), source.id, "", plain(outcome.label), outcome.description)
        if source.tag == "exclusiveGateway":
            flow.condition = plain(wording.condition_words(self._process, outcome.when))
            flow.shows_condition = True
        self._origins.outcomes[flow.id] = outcome.key
        if outcome.stays or outcome.ends:
            self._flow(flow, state.key, state if outcome.stays else self._ending(state, outcome))
            return
        routes = [
            (index, option, to) for index, option in enumerate(outcome.options) for to in self._reached(state, option)
        ]
        if len(routes) == 1:
            index, option, to = routes[0]
            if not (option.when or (to is state and source.tag != "exclusiveGateway")):
                self._origins.options[flow.id] = index
                self._flow(flow, state.key, to)
                return
        gateway = self._node(Node(OPTIONS + flow.id, "exclusiveGateway"))
        self._flow(flow, state.key, gateway)
        for number, (index, option, to) in enumerate(routes, 1):
            words = wording.option_condition_words(self._process, option)
            words = f"{words} next in line" if option.passes else words
            name = plain(words if option.state else f"{words} back to {to.label}")[:200]
            leg = Flow(f"Option{number}.{flow.id}", gateway.id, "", name.strip())
            leg.condition = plain(wording.condition_words(self._process, option.when))
            if option.otherwise and not option.when:
                gateway.default = gateway.default or leg.id
            self._origins.options[leg.id] = index
            self._flow(leg, state.key, to)

    def _ending(self, state: State, outcome: Outcome) -> _End:
        if outcome.everywhere:
            return _End("", outcome.key, outcome.label)
        return _End(state.key, outcome.key, f"{state.label}: {outcome.label}")

    def _reached(self, state: State, option: Option) -> list[State | _End]:
        if option.state is None:
            return [self._states[key] for key in self._senders[state.key]]
        if option.state not in self._states:
            return []
        target = self._states[option.state]
        ending = target.ending(option.preset)
        return [self._ending(target, ending) if ending else target]

    def _add_ends(self) -> None:
        senders = Counter(end for _, end in {(sender, end) for _, sender, end in self._to_ends})
        for flow, sender, end in self._to_ends:
            flow.target = self._end_event(end, sender if senders[end] > MAX_FLOWS_INTO_AN_END else "")
        reached = {*senders, *(end for _, end in self._interruptions.values())}
        for state in self._states.values():
            if self._is_end(state) and (end := _End(state.key, "", state.label)) not in reached:
                self._end_event(end, "")

    def _closes_as(self, end: _End) -> str:
        if not end.ending:
            return self._states[end.state].status_on_arrival
        outcomes = self._states[end.state].outcomes if end.state else self._everywhere
        return outcomes[end.ending].ends or ""

    def _end_event(self, end: _End, beside: str) -> str:
        state = self._states[end.state] if not end.ending and self._is_end(self._states[end.state]) else None
        identifier = self._id("End", end.state, end.ending, beside).rstrip(".")
        node = self._node(Node(identifier, "endEvent", plain(end.label)[:400], state.description if state else ""))
        node.closes_as = self._closes_as(end)
        self._mark_error(node, node.closes_as)
        if state and not beside:
            self._origins.states[identifier] = key_of(state.key)
        else:
            key = key_of(state.key if state else f"{end.state}_{end.ending}")
            self._origins.shared_ends.setdefault(node.name, key if state else key[:90])
        return identifier

    def _mark_error(self, end: Node, status: str) -> None:
        if status in self._errors:
            end.trigger, end.value = "error", ERROR + status


def _shows_its_condition(state: State, outcome: Outcome) -> bool:
    """Not where the end of a sub-process says as much."""
    only_joins = state.tracks and waits_for_all(state, outcome) and all(len(clause) == 1 for clause in outcome.when)
    return bool(outcome.when) and not only_joins


def _outcomes_within(state: State) -> Iterator[Outcome]:
    yield from (each for each in taken_in(state) if not each.everywhere)
    for inner in (inner for track in enabled_tracks(state) for inner in track.states.values() if not inner.disabled):
        yield from _outcomes_within(inner)
