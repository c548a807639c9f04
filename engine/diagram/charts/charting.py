"""From a process to its chart: a node for each state, and one arrow for the outcomes that lead the same way."""

from dataclasses import replace

from engine.definition.compiled import Option, Outcome, Process, State, Track
from engine.definition.conditions import Condition, Test, Tracks
from engine.definition.keys import KeyMap, label_from_key
from engine.definition.spec.places import Place
from engine.definition.targets import Turn
from engine.definition.words import parts as wording
from engine.definition.words.deadlines import deadline_words
from engine.diagram.charts.chart import Arrow, Band, Caption, Chart, Node
from engine.diagram.overlay import transition_key
from engine.diagram.view import View
from engine.messages import joined, say, sentence_case

_DETOURS = ("deny", "cancel", "restart")


def chart_of(process: Process, view: View) -> Chart:
    return _Charter(process, view).chart()


def _tests_of_tracks(*conditions: Condition) -> list[Test]:
    return [test for when in conditions for clause in when for test in clause if isinstance(test.subject, Tracks)]


def _is_a_failure(test: Test) -> bool:
    return test.name not in ("ne", "not_in") and {"denied", "cancelled"}.issuperset(test.operands)


def _look(state: State) -> str:
    if state.kind == "normal" and state.tracks:
        return "holder"
    if state.kind == "normal":
        own = [outcome for outcome in state.outcomes.values() if not outcome.disabled]
        return "routing" if own and all(each.is_instant for each in own) else "normal"
    return "awaiting" if state.kind != "start" and state.status_on_arrival == "open" else state.kind


class _Charter:
    """Of one level. `is_off` if its track or anything round that is disabled."""

    def __init__(self, process: Process, view: View, track: Track | None = None, is_off: bool = False) -> None:
        self._process = process
        self._view = view
        self._track = track
        self._is_off = is_off
        self._usual: dict[str, str] = {}
        own = track.states.values() if track else [state for state in process.states.values() if not state.track]
        self._states = {state.key: self._state_node(state) for state in own if view.disabled or not state.disabled}
        self._is_empty = not own
        self._stubs: dict[tuple[Node, str, str], Node] = {}
        self._arrows: dict[tuple[Node, Node, str], Arrow] = {}

    def chart(self) -> Chart:
        if not self._states:
            return Chart(
                [Node(say("No states yet") if self._is_empty else say("Every state is disabled"), "remark")], []
            )
        for key, node in self._states.items():
            for outcome in self._process.states[key].outcomes.values():
                self._add_outcome(node, Place.of_outcome(key, outcome.key), outcome)
        nodes = [*self._states.values(), *self._everywhere(), *self._stubs.values()]
        return Chart(nodes, list(self._arrows.values()))

    def _everywhere(self) -> list[Node]:
        label = say("From any state of this track") if self._track else say("From any open state")
        node = Node(label, "anywhere", disabled=self._is_off)
        arrows_before = len(self._arrows)
        for outcome in (self._track or self._process).everywhere.values():
            self._add_outcome(node, Place.of_outcome(None, outcome.name), outcome)
        return [node] if node.captions or len(self._arrows) > arrows_before else []

    def _state_node(self, state: State) -> Node:
        place, due = str(Place("state", state.key)), self._view.details and deadline_words(self._process, state)
        is_off = state.disabled or self._is_off
        return Node(
            state.label,
            _look(state),
            place,
            (place,),
            who=self._who_words(state) if self._view.details else "",
            due=sentence_case(due) if due else "",
            phase=state.phase if self._view.phases or self._view.overview else "",
            bands=[self._band(track, is_off) for track in state.tracks if self._view.disabled or not track.disabled],
            disabled=is_off,
            closing=state.kind not in ("start", "normal"),
            is_line=bool(state.line),
        )

    def _band(self, track: Track, holder_is_off: bool) -> Band:
        process, place, is_off = self._process, str(Place("track", track.key)), track.disabled or holder_is_off
        heading = Caption(track.label, place, (place,), disabled=is_off, is_track=True)
        # A band without its condition would say that the track always runs.
        if track.when:
            words = wording.condition_words(process, track.when, brief=True)
            heading.condition = (
                say("only if %(condition)s", condition=words) if self._view.details else say("not always")
            )
        if track.uses:
            piece = KeyMap(process.pieces).find(track.uses)
            name = (piece and piece.label) or label_from_key(track.uses)
            heading.remarks = (say("shared piece: %(piece)s", piece=name),)
        return Band(heading, _Charter(process, self._view, track, is_off).chart())

    def _who_words(self, state: State) -> str:
        who = self._who(state)
        if state.line is None:
            return who and sentence_case(who)
        self._usual[state.key] = wording.target_words(self._process, Turn())
        return say("In turn: %(people)s", people=wording.line_words(self._process, state.line.targets))

    def _who(self, state: State) -> str:
        """Who takes its way on. An arrow names the people of any other outcome."""
        taken = [outcome for outcome in state.outcomes.values() if outcome.actions and not outcome.disabled]
        taken = [outcome for outcome in taken if outcome.awaited] if state.tracks else taken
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
        tests = _tests_of_tracks(outcome.when, *(option.when for option in outcome.options))
        is_join = bool(tests) and outcome.is_instant
        timer = "" if tail.look == "routing" or is_join else wording.timer_words(outcome)
        is_late = bool(timer and not outcome.is_instant)
        return Caption(
            outcome.label,
            str(place),
            (str(place),),
            condition=self._condition(tail, outcome.when),
            timer=timer,
            remarks=(say("by %(who)s", who=who),) if who and who != self._usual.get(tail.place) else (),
            disabled=outcome.disabled or tail.disabled,
            detour=outcome.type in _DETOURS or (all(map(_is_a_failure, tests)) if is_join else is_late),
            stays=outcome.stays,
            is_sole=tail.look == "routing" and len(self._process.states[place.key].outcomes) == 1,
        )

    def _condition(self, tail: Node, when: Condition, otherwise: bool = False) -> str:
        # Without its conditions, a routing state says nothing.
        if not ((when or otherwise) and (self._view.details or tail.look == "routing")):
            return ""
        words = wording.condition_words(self._process, when, brief=True)
        words = say("when %(condition)s", condition=words) if _tests_of_tracks(when) else words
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
