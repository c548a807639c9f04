"""A request in its process, among today's people, at one moment. Every question is asked of one."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from engine.definition.compiled import Process, State, Targets
from engine.definition.paths import TOP
from engine.definition.targets import Target
from engine.run.line_progress import AFRESH
from engine.run.recorder import Recorder
from engine.run.request import NOBODY, Data, Request
from engine.run.seats.people import People

_ONLY_TOP = (TOP,)


class Situation:
    __slots__ = ("now", "people", "process", "recorder", "request")

    def __init__(
        self, process: Process, request: Request, people: People, now: datetime, recorder: Recorder | None = None
    ) -> None:
        self.process = process
        self.request = request
        self.people = people
        self.now = now
        self.recorder = recorder

    def unrecorded(self) -> "Situation":
        return Situation(self.process, self.request, self.people, self.now)

    @property
    def state(self) -> State:
        return self.process.states[self.request.state]

    def with_request(self, request: Request | None) -> "Situation":
        """As a step gave it, which has none only after a refused start."""
        assert request is not None
        return Situation(self.process, request, self.people, self.now)

    def at(self, track: str) -> "Situation":
        """Looking at another level."""
        if track == self.request.track:
            return self
        return Situation(self.process, self.request.at(track), self.people, self.now, self.recorder)

    def running_levels(self) -> Sequence[str]:
        """This level and the open tracks within it: from the outside in, and in the file's order."""
        request = self.request
        return [request.track, *self._open_tracks(request.state)] if request.levels else _ONLY_TOP

    def _open_tracks(self, holder: str) -> Iterator[str]:
        for track in self.process.states[holder].tracks:
            if (level := self.request.levels.get(track.key)) and level.is_running:
                yield track.key
                yield from self._open_tracks(level.state)

    def running(self) -> Sequence["Situation"]:
        """The visit of each of those."""
        return [self.at(track) for track in self.running_levels()] if self.request.levels else (self,)

    def all_running(self) -> Sequence["Situation"]:
        """Of the whole request, whichever level is looked at."""
        return self.at(TOP).running() if self.request.levels else (self,)

    def passed(self) -> frozenset[str]:
        return self.request.lines.get(self.request.state, AFRESH).passed

    def turn(self) -> frozenset[str]:
        """The first person of today's line who has not been passed, or nobody."""
        state = self.process.states.get(self.request.state)
        if state is None or state.line is None:
            return NOBODY
        first = next(state.line.people(self, self.request.data, self.passed()), None)
        return frozenset((first,)) if first else NOBODY

    def named(self, target: Target, data: Data) -> frozenset[str]:
        """Whom a target names, deactivated people included."""
        if self.recorder:
            self.recorder.read_people((target,), data)
        return target.people(self, data)

    def all_named(self, targets: Targets, data: Data) -> frozenset[str]:
        if self.recorder:
            self.recorder.read_people(targets, data)
        if len(targets) == 1:
            return targets[0].people(self, data)
        return NOBODY.union(*(target.people(self, data) for target in targets))

    def active_people(self, targets: Targets) -> frozenset[str]:
        return self.all_named(targets, self.request.data) & self.people.active
