"""From a process to its chart: a node for each state, and one arrow for the outcomes that lead the same way."""

from dataclasses import replace

from engine.definition.compiled import Option, Outcome, Process, State
from engine.definition.conditions import Condition
from engine.definition.spec.places import Place
from engine.definition.targets import Turn
from engine.definition.words import parts as wording
from engine.definition.words.deadlines import deadline_words
from engine.diagram.charts.chart import Arrow, Caption, Chart, Node
from engine.diagram.overlay import transition_key
from engine.diagram.view import View
from engine.messages import joined, say, sentence_case

_DETOURS = ("deny", "cancel", "restart")


def chart_of(process: Process, view: View) -> Chart:
    return _Charter(process, view).chart()


def _look(state: State) -> str:
    if state.kind == "normal":
        own = [outcome for outcome in state.outcomes.values() if not outcome.disabled]
        return "routing" if own and all(each.is_instant for each in own) else "normal"
    return "awaiting" if state.kind != "start" and state.status_on_arrival == "open" else state.kind


class _Charter:
    def __init__(self, process: Process, view: View) -> None:
        self._process = process
        self._view = view
        self._usual: dict[str, str] = {}
        self._states = {
            key: self._state_node(state) for key, state in process.states.items() if view.disabled or not state.disabled
        }
        self._stubs: dict[tuple[Node, str, str], Node] = {}
        self._arrows: dict[tuple[Node, Node, str], Arrow] = {}

    def chart(self) -> Chart:
        for key, node in self._states.items():
            for outcome in self._process.states[key].outcomes.values():
                self._add_outcome(node, Place.of_outcome(key, outcome.key), outcome)
        nodes = [*self._states.values(), *self._everywhere(), *self._stubs.values()]
        return Chart(nodes, list(self._arrows.values()))

    def _everywhere(self) -> list[Node]:
        node = Node(say("From any open state"), "anywhere")
        arrows_before = len(self._arrows)
        for outcome in self._process.everywhere.values():
            self._add_outcome(node, Place.of_outcome(None, outcome.key), outcome)
        return [node] if node.captions or len(self._arrows) > arrows_before else []

    def _state_node(self, state: State) -> Node:
        place, due = str(Place("state", state.key)), self._view.details and deadline_words(self._process, state)
        return Node(
            state.label,
            _look(state),
            place,
            (place,),
            who=self._who_words(state) if self._view.details else "",
            due=sentence_case(due) if due else "",
            phase=state.phase if self._view.phases or self._view.overview else "",
            disabled=state.disabled,
            closing=state.kind not in ("start", "normal"),
            is_line=bool(state.line),
        )

    def _who_words(self, state: State) -> str:
        who = self._who(state)
        if state.line is None:
            return who and sentence_case(who)
        self._usual[state.key] = wording.target_words(self._process, Turn())
        return say("In turn: %(people)s", people=wording.line_words(self._process, state.line.targets))

    def _who(self, state: State) -> str:
        """Who takes its way on. An arrow names the people of any other outcome."""
        taken = [outcome for outcome in state.outcomes.values() if outcome.actions and not outcome.disabled]
        usual = min(taken, key=lambda outcome: (not outcome.awaited, outcome.type in _DETOURS), default=None)
        self._usual[state.key] = wording.who_words(self._process, usual) if usual else ""
        return self._usual[state.key]

    def _add_outcome(self, tail: Node, place: Place, outcome: Outcome) -> None:
        if outcome.disabled and not self._view.disabled:
            return
        caption = self._caption(tail, place, outcome)
        if outcome.ends:
            end = self._stub(tail, sentence_case(wording.status_words(outcome.ends)), outcome.ends)
            self._connect(tail, end, replace(caption, closes_as=outcome.ends))
        elif outcome.stays or (caption.disabled and not outcome.options):
            tail.captions.append(caption)
        elif not outcome.options:
            self._connect(tail, self._stub(tail, say("No next step"), "missing"), caption)
        for option in outcome.options:
            if option.passes:
                onward = self._option_caption(tail, place, caption, option)
                text = joined(" → ", (caption.text, say("next in line")))
                condition = caption.condition if option.otherwise else onward.condition
                tail.captions.append(replace(onward, text=text, condition=condition, closes_as="", stays=True))
            elif self._view.disabled or option.leads_to != "disabled":
                self._connect(
                    tail, self._head(tail, option), self._option_caption(tail, place, caption, option, outcome.may_pass)
                )

    def _caption(self, tail: Node, place: Place, outcome: Outcome) -> Caption:
        who = wording.who_in_general_words(self._process, outcome) if self._view.details else ""
        timer = "" if tail.look == "routing" else wording.timer_words(outcome)
        return Caption(
            outcome.label,
            str(place),
            (str(place),),
            condition=self._condition(tail, outcome.when),
            timer=timer,
            remarks=(say("by %(who)s", who=who),) if who and who != self._usual.get(tail.place) else (),
            disabled=outcome.disabled or tail.disabled,
            detour=outcome.type in _DETOURS or bool(timer and not outcome.is_instant),
            stays=outcome.stays,
            is_sole=tail.look == "routing" and len(self._process.states[place.key].outcomes) == 1,
        )

    def _condition(self, tail: Node, when: Condition, otherwise: bool = False) -> str:
        # Without its conditions, a routing state says nothing.
        if not ((when or otherwise) and (self._view.details or tail.look == "routing")):
            return ""
        words = wording.condition_words(self._process, when, brief=True)
        return joined(": ", (say("otherwise"), words)) if otherwise else words

    def _option_caption(
        self, tail: Node, place: Place, outcome: Caption, option: Option, after_line: bool = False
    ) -> Caption:
        condition = self._condition(tail, option.when, option.otherwise)
        if after_line and option.otherwise and not option.when and self._view.details:
            condition = say("after the last in line")
        caption = replace(
            outcome,
            keys=(*outcome.keys, transition_key(place, option.path)),
            condition=joined("; ", (outcome.condition, condition)) if outcome.condition else condition,
            disabled=outcome.disabled or option.leads_to == "disabled",
        )
        state = self._process.states.get(option.state or "")
        ending = state.ending(option.preset) if state else None
        if ending and ending.ends:
            caption.preset, caption.closes_as = ending.label, ending.ends
        elif state and state.status_on_arrival != "open":
            caption.closes_as = state.status_on_arrival
        if option.preset and not ending:
            preset = wording.outcome_label(self._process, option.state, option.preset)
            caption.remarks += (say("presets %(outcome)s, which is no ending", outcome=preset),)
        return caption

    def _head(self, tail: Node, option: Option) -> Node:
        if option.state is None:
            return self._stub(tail, say("Previous state"), "previous")
        if option.leads_to == "missing":
            return self._stub(tail, wording.state_label(self._process, option.state), "missing")
        head = self._states[option.state]
        return self._stub(tail, say("This state again"), "again") if head is tail else head

    def _stub(self, tail: Node, label: str, look: str) -> Node:
        return self._stubs.setdefault((tail, label, look), Node(label, look, stub=True))

    def _connect(self, tail: Node, head: Node, caption: Caption) -> None:
        arrow = self._arrows.setdefault((tail, head, caption.preset), Arrow(tail, head, []))
        arrow.captions.append(caption)
        if head.stub:
            head.place = head.place or caption.place
            head.keys += caption.keys
            head.disabled = arrow.disabled
