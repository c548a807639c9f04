"""What a process's lines ask of the search: how long they must be, and where their signatures can still count."""

from collections.abc import Iterator
from functools import cached_property
from itertools import permutations
from typing import TYPE_CHECKING

from engine.definition.compiled import Activity, Outcome, Process, State
from engine.definition.conditions import Test, sound_tests, targets_of
from engine.definition.targets import Decider, Manager, Managers, Target, Turn
from engine.messages import say
from engine.run.line_progress import AFRESH, LineProgress
from engine.run.request import Request
from engine.scenarios.covering.parts import editable_in, enabled_states, options_in, voters_for

if TYPE_CHECKING:
    from engine.scenarios.explore.telling_apart.survey import Survey

MANAGERS, TURN = Managers(), Turn()
MAX_LENGTH = 4


class Lines:
    def __init__(self, process: Process, survey: "Survey") -> None:
        self._process, self._survey = process, survey
        self.of = {state.key: state.line for state in enabled_states(process) if state.line}
        self.levels = {process.states[key].track: None for key in self.of}
        self.targets = dict.fromkeys(t for line in self.of.values() for t in line.targets if t.stands_in_line)
        self.fields = [t.key for t in self.targets if t.field in process.fields and process.fields[t.key].names_people]
        self._open_in = {key: self._leading_back_to(key) for key in self.of}
        # A change to one of these can void signatures, so it matters even where no condition can tell.
        self.signed = dict.fromkeys(
            key
            for open_in in enabled_states(process)
            if any(open_in.key in states for states in self._open_in.values())
            for state in (open_in, *survey.tracks.beside(open_in))
            for key in sorted(editable_in(state))
            if key in process.fields and not process.fields[key].computed
        )

    def _leading_back_to(self, key: str) -> set[str]:
        """The states from which a line may go on where it was, its own included."""
        if not any(outcome.may_pass for outcome in self._process.states[key].while_open.values()):
            return set()
        level = self._process.states[key].track
        states = (state for state in enabled_states(self._process) if state.track == level)
        arrows = [(s.key, option.state) for s in states for option in options_in(s)]
        found: set[str] = set()
        while more := {source for source, to in arrows if to is None or to in found} - found - {key}:
            found |= more
        return found | {key}

    def progress_of(self, request: Request) -> dict[str, LineProgress]:
        """As much as can still be read. Who decided is held by variables."""
        passed = {key: request.lines.get(key, AFRESH).passed for key in self.of if request.state in self._open_in[key]}
        own = {request.state: AFRESH} if request.state in self.of else {}
        return own | {key: LineProgress(names) for key, names in passed.items() if names}

    def beside(self, target: Target) -> list[Target]:
        """Those that stand in a line with it. Where two name one person, the line is shorter."""
        lines = (line.targets for line in self.of.values() if target in line.targets)
        return [other for targets in lines for other in targets if other != target and other in self.targets]

    @cached_property
    def length(self) -> int:
        return min(self._length_wanted, MAX_LENGTH)

    @cached_property
    def _length_wanted(self) -> int:
        """Someone who is last, someone who is not, and one more for each trace that a person can leave behind.

        Anybody else can be taken out of a line, and the run goes the same way without them.
        """
        growing = [t for t in self._survey.targets if t == MANAGERS or t.field in self.fields]
        seats = (
            sum(voters_for(a) for a in outcome.actions if self._is_among(a.by, growing))
            + any(a.request_not_by and self._is_among(a.by, growing) for a in outcome.actions)
            for outcome in self._survey.outcomes
        )
        states = [self._process.states[key] for key in self.of if self._can_grow(key)]
        traces = sum(sum(self._traces(state)) for state in states)
        return max([2, *seats]) + (traces + self._ways_back(states) + self._looked_for(growing) if states else 0)

    def _ways_back(self, states: list[State]) -> int:
        """Each that is open to only some people may need one of its own, who is there again in the next line."""
        arrows = [(s.key, o.state) for s in enabled_states(self._process) for o in options_in(s)]
        ahead: set[str | None] = {None, *self.of}
        while more := {source for source, to in arrows if to in ahead} - ahead:
            ahead |= more
        choosy = (outcome for state in states for outcome in state.while_open.values() if _asks_whose_turn(outcome))
        ways = sum(option.state in ahead and not option.passes for outcome in choosy for option in outcome.options)
        kinds: int = 2 ** sum(map(_is_about_the_person, self._survey.tests))
        return min(ways, kinds - 1)

    def _looked_for(self, growing: list[Target]) -> int:
        """The first manager may have to be of one kind, and somebody further on of another."""
        tests = [targets_of(test) for test in self._survey.tests if test.name != "empty"]
        is_searched = any(TURN not in targets and not set(growing).isdisjoint(targets) for targets in tests)
        return is_searched + (MANAGERS in self.targets and any(Manager() in targets for targets in tests))

    def _is_among(self, seated: tuple[Target, ...], growing: list[Target]) -> bool:
        return any(source in growing for each in seated if each != TURN for source in self._survey.sources(each))

    def _can_grow(self, key: str) -> bool:
        fields, line = self._process.fields, self.of[key]
        return MANAGERS in line.targets or any(k in self.fields and fields[k].holds_several for k in line.fields)

    def _traces(self, state: State) -> Iterator[int]:
        if not self._open_in[state.key]:
            return
        survey = self._survey
        yield self._traces_of(state.on_enter)
        asked = (t for test in survey.tests for t in targets_of(test))
        yield sum(Decider(state.key) in survey.sources(target) for target in asked)
        for outcome in state.while_open.values():
            activities = outcome.activities
            edits = any(key in survey.read and key not in self.fields for key in outcome.edit)
            if outcome.may_pass or (outcome.stays and _asks_whose_turn(outcome)):
                yield max(self._traces_of(activities), edits)

    def _traces_of(self, activities: tuple[Activity, ...]) -> int:
        """What is copied from field to field can count the turns, so no length is enough."""
        survey = self._survey
        copies = [survey.copies[each] for each in activities if each in survey.copies]
        written = {copy.field.key for copy in survey.copies.values()}
        if any(source.key in written for copy in copies for source in copy.sources):
            return MAX_LENGTH
        return any(map(survey.matters, activities))

    @property
    def blind_spots(self) -> dict[str, str]:
        gaps: dict[str, str] = {}
        if (self.of or MANAGERS in self._survey.targets) and self._length_wanted > MAX_LENGTH:
            gaps["search:line"] = say(
                "The search tries lines of up to %(most)s people, and here a longer one may make a difference.",
                most=MAX_LENGTH,
            )
        for test in self._survey.tests if MANAGERS in self._survey.targets else ():
            sides = permutations(map(self._survey.sources, targets_of(test)), 2)
            if any({Manager(), MANAGERS}.intersection(one) and any(t.user for t in other) for one, other in sides):
                gaps["search:managers"] = say("The search cannot try a named user at every place among the managers.")
        return gaps


def _asks_whose_turn(outcome: Outcome) -> bool:
    return any(_is_about_the_person(test) for test in sound_tests(*outcome.conditions))


def _is_about_the_person(test: Test) -> bool:
    return test.name != "empty" and TURN in targets_of(test)
