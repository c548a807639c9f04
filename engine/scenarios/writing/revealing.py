"""Writing what it takes for the tests to notice a fault: an expectation, a refusal, or a few more moves."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from typing import Any

from engine.definition.compiled import Process
from engine.definition.spec.scenario import ADMIN, Expectation, Step, TestPerson
from engine.run.handlers.starting import asked_at_start
from engine.scenarios.explore.budget import OutOfBudget
from engine.scenarios.explore.showing.steps import typed_in
from engine.scenarios.faults.fault import OF_SEATS, Fault
from engine.scenarios.faults.harmless import Suspects
from engine.scenarios.faults.judging import is_same, replayed, under
from engine.scenarios.faults.suite import Spot, key_of
from engine.scenarios.playing.dry_run import DryRun, ScriptError
from engine.scenarios.playing.expectations import OBSERVERS, PARTIAL
from engine.scenarios.playing.recording import checkpoint
from engine.scenarios.playing.rights import allowed, on_offer
from engine.scenarios.writing.deeds import Deeds
from engine.scenarios.writing.growing import Growing
from engine.scenarios.writing.moves import start_data, taking
from engine.scenarios.writing.purposes import purpose_of

# Where the runs themselves differ, in the order in which a person would look.
_OF_THE_STEP = ("ran", "sent", "path")
_OF_PLACES = ("state", "status", "active", "tracks", "outcome")
_OF_THE_RUN = (*_OF_PLACES, "data", "due", "tracks_due", "stakeholders", "title", *_OF_THE_STEP)
# What a setting changes even where they do not.
_OF_THE_DESIGN = {
    **dict.fromkeys((*OF_SEATS, "line"), ("allowed", "waiting_for")),
    **dict.fromkeys(("when", "child_disabled"), ("allowed", "offered")),
    "next": ("choices",),
    "edit": ("editable",),
    "visible_to": ("hidden",),
}
_MAX_LOOKS, _MAX_SPOTS, _MAX_RETOLD, _EFFORT = 300, 10, 3, 500


class Revealer:
    """For one fault that no test notices yet."""

    def __init__(self, growing: Growing, fault: Fault, faulty: Process) -> None:
        self._growing, self._process, self._fault, self._faulty = growing, growing.process, fault, faulty
        self._deeds = Deeds(growing.process, faulty, fault)
        self._effort = _EFFORT  # how many more steps may be played
        self._is_trying = False  # so that nothing is written

    def _pairs(self) -> list[tuple[Spot, DryRun]]:
        """Tests that are being written come first, since more in them makes no more tests."""
        found = islice(replayed(self._growing.suite, self._fault, self._faulty), _MAX_LOOKS)
        return sorted(found, key=lambda each: (each[0].is_saved, each[0].depth))

    def by_a_look(self) -> bool:
        return any(self._look(spot, run) for spot, run in self._pairs())

    def by_other_values(self) -> bool:
        """By the way to the fault, begun with a value on either side of it."""
        asked, self._effort = asked_at_start(self._process), _EFFORT // 10
        spots = (spot for spot, _ in _unalike(self._pairs(), _MAX_RETOLD, closed_too=True))
        ways = (_begun_with(spot, {key: value}) for spot in spots for key, value in self._fault.telling if key in asked)
        return any(map(self._from_the_start, ways))

    def from_the_tests(self) -> bool:
        root, pairs, self._effort = self._growing.suite.root, self._pairs(), _EFFORT
        if any(self._look(spot, run) for spot, run in pairs):
            return True
        places = [(root, under(self._faulty, root.run)), *_unalike([each for each in pairs if each[0] is not root])]
        if any(self._by_a_deed(spot, run) for spot, run in places):
            return True
        self._effort = _EFFORT
        retold = (steps for spot, _ in _unalike(pairs, _MAX_RETOLD, closed_too=True) for steps in self._retold(spot))
        if any(map(self._from_the_start, takewhile(lambda _: self._effort > 0, retold))):
            return True
        return self._fault.place.kind == "field" and self._by_another_beginning(spot for spot, _ in pairs)

    def _by_another_beginning(self, spots: Iterable[Spot]) -> bool:
        """The field is given later, and goes by what is given at the start."""
        root, self._effort = self._growing.suite.root, _EFFORT
        for spot in islice((each for each in spots if self._deeds.can_give_the_field(each.run)), _MAX_RETOLD):
            ways = (_begun_with(spot, typed_in(data)) for data in islice(self._deeds.beginnings(root.run), _MAX_SPOTS))
            if any(map(self._from_the_start, takewhile(lambda _: self._effort > 0, ways))):
                return True
        return False

    def from_the_search(self, suspects: Suspects) -> bool:
        growing, self._effort = self._growing, 2 * _EFFORT
        with suppress(OutOfBudget):
            for legs in takewhile(lambda _: self._effort > 0, suspects.runs(self._fault, self._faulty)):
                for steps, people in growing.scripted(suspects.graph, legs):
                    are_there = not people or (self._is_shown_among(people, steps) and growing.add_people(people))
                    if are_there and self._from_the_start(steps):
                        return True
        return False

    def _is_shown_among(self, people: dict[str, TestPerson], steps: list[Step]) -> bool:
        self._is_trying = True
        is_shown = self._from_the_start(steps, self._growing.root_with(people))
        self._is_trying, self._effort = False, _EFFORT if is_shown else self._effort
        return is_shown

    def _retold(self, spot: Spot) -> Iterator[list[Step]]:
        """The way to a spot with the whole form filled in, with someone in another group, and begun by someone else."""
        yield _begun_with(spot, {}, typed_in(start_data(self._growing.suite.root.run, asked_at_start(self._process))))
        if self._fault.setting in ("to", "visible_to", "line"):
            yield from ([change, *_begun_with(spot, {})] for change in self._deeds.regroupings(spot.run))
            start, *rest = _begun_with(spot, {})
            for name in (
                islice(spot.run.cast, _MAX_SPOTS) if start.start else ()
            ):  # Nobody is awaited in their own request.
                yield [Step.model_validate(start.plain() | {"as": name}), *rest]

    def _from_the_start(self, steps: list[Step], root: Spot | None = None) -> bool:
        root = root or self._growing.suite.root
        self._effort -= len(steps) // 4
        end = self._follow(root, under(self._faulty, root.run), steps)
        return end is True or (end is not False and self._by_a_deed(*end))

    def _by_a_deed(self, spot: Spot, faulty_run: DryRun) -> bool:
        tried = set[str]()
        for steps in takewhile(lambda _: self._effort > 0, self._deeds.at(spot.run, faulty_run)):
            self._effort -= 1 + len(steps)
            if (key := "".join(map(key_of, steps))) not in tried:
                tried.add(key)
                end = self._follow(spot, faulty_run, steps)
                if end is True or (end and steps and not is_same(end[0].run, end[1]) and self._goes_on(*end)):
                    return True
        return False

    def _goes_on(self, spot: Spot, faulty_run: DryRun) -> bool:
        """The runs differ in what cannot be seen yet."""
        moves = (taking(spot.run, outcome) for _, outcome in islice(on_offer(spot.run), 3))
        return any(self._follow(spot, faulty_run, steps) is True for steps in moves)

    def _follow(self, spot: Spot, faulty_run: DryRun, steps: Sequence[Step]) -> bool | tuple[Spot, DryRun]:
        """True once the fault has shown and is written down, and False at a step that both refuse."""
        faulty_run = faulty_run.fork()
        for step in steps:
            step, run = _as_refused(step, None), spot.run.fork()
            try:
                ours, theirs = (
                    refusal and refusal.code for refusal in (r.play(step).refusal for r in (run, faulty_run))
                )
            except ScriptError:
                return False
            if ours:
                if ours != theirs:
                    self._write(spot, _as_refused(step, ours))
                return ours != theirs
            spot = spot.children.get(key_of(step)) or Spot(spot, step, run, spot.depth + 1)
            if theirs:
                self._write(spot, checkpoint(spot.run, closely=False))
            if theirs or self._look(spot, faulty_run):
                return True
        return spot, faulty_run

    def _look(self, spot: Spot, faulty_run: DryRun) -> bool:
        if not (spot.run.request and faulty_run.request):
            return False
        is_apart = spot.run.request != faulty_run.request
        settings = [*(_OF_THE_RUN if is_apart else _OF_THE_STEP), *_OF_THE_DESIGN.get(self._fault.setting, ())]
        settings += ["waiting_for"] * is_apart
        for setting in settings:
            ours, theirs = (OBSERVERS[setting](run) for run in (spot.run, faulty_run))
            if ours != theirs and (expected := _what_differs(setting, ours, theirs)) is not _NOTHING:
                spot = self._write(spot, Step(expect=Expectation.model_validate({setting: expected})))
                if setting == "allowed" and self._fault.setting in ("by", "also_by", "not_by"):
                    self._turn_away(spot, faulty_run)
                return True
        return False

    def _turn_away(self, spot: Spot, faulty_run: DryRun) -> None:
        """`allowed` says it all. One refusal beside it shows the reader what that means."""
        if any(step.refused == "not_allowed" for step in spot.written):
            return
        ours, requester = allowed(spot.run), spot.run.situation.request.requester
        for outcome, names in allowed(faulty_run).items():
            for name in sorted(
                set(names).difference(ours.get(outcome, ())), key=lambda name: (name != requester, name)
            )[:1]:
                step = Step.model_validate({"as": None if name == ADMIN else name, "decide": outcome})
                with suppress(ScriptError):
                    if (refusal := spot.run.fork().play(step).refusal) and refusal.code == "not_allowed":
                        self._write(spot, _as_refused(step, refusal.code))
                        return

    def _write(self, spot: Spot, step: Step) -> Spot:
        return spot if self._is_trying else self._growing.write(spot, step, lambda: purpose_of(self._fault, spot.run))


_NOTHING = object()


def _what_differs(setting: str, ours: Any, theirs: Any) -> Any:
    """Some expectations are about only what they name."""
    if setting not in PARTIAL:
        return ours
    blank: Any = [] if setting in ("sent", "hidden") else None
    differing = {
        key: ours.get(key, blank) for key in {**ours, **theirs} if ours.get(key, blank) != theirs.get(key, blank)
    }
    return (ours if setting == "hidden" and len(ours) <= _MAX_SPOTS else differing) if differing else _NOTHING


def _begun_with(spot: Spot, data: dict[str, Any], unless_given: dict[str, Any] | None = None) -> list[Step]:
    def changed(step: Step) -> Step:
        if not (step.start and (data or unless_given)):
            return step
        start = step.start.plain() | {"data": {**(unless_given or {}), **step.start.data, **data}}
        return Step.model_validate(step.plain() | {"start": start})

    return [changed(each.step) for each in spot.way() if each.step]


def _as_refused(step: Step, code: str | None) -> Step:
    return step if step.refused == code else Step.model_validate(step.plain() | {"refused": code})


def _unalike(
    pairs: list[tuple[Spot, DryRun]], most: int = _MAX_SPOTS, *, closed_too: bool = False
) -> Iterator[tuple[Spot, DryRun]]:
    seen = list[object]()
    for spot, run in pairs:
        request = spot.run.request
        if request and (closed_too or request.status == "open" or spot.run.situation.state.once_closed):
            likeness = request.state, request.levels, request.data, request.visit, request.deciders, request.lines
            if likeness not in seen:
                seen.append(likeness)
                yield spot, run
        if len(seen) == most:
            return
