"""Where each track stands, as the values of its variables, and back."""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from engine.definition.compiled import State
from engine.definition.conditions import Test, Tracks
from engine.definition.spec.scenario import TrackStatus
from engine.run.level import Level
from engine.run.line_progress import LineProgress
from engine.run.moving.conditions import statuses_pass
from engine.run.request import Request
from engine.run.visit import EMPTY_VISIT, Visit
from engine.scenarios.covering.parts import holders_of
from engine.scenarios.explore.sets import ALL, Valuation, bits
from engine.scenarios.explore.telling_apart.timing import NO_TIMERS, NOW, Timetable
from engine.scenarios.explore.tracks.shape import OfTrack

if TYPE_CHECKING:
    from engine.scenarios.explore.telling_apart.variables import Variables

# The first values of `at`: not started, the ways to end, and open with no start. Its states follow.
_STATUSES: tuple[TrackStatus, ...] = ("open", "skipped", "complete", "denied", "cancelled", "open")
_FIRST_STATE = len(_STATUSES)
_HERE = ""


class Detail(NamedTuple):
    """All of a running track's place but its state. They are numbered as the search meets them."""

    timetable: Timetable = NO_TIMERS
    due: tuple[str, ...] = ()
    reminders: tuple[bool, ...] = ()
    rested_in: str | None = _HERE
    lines: tuple[tuple[str, LineProgress], ...] = ()

    @property
    def visit(self) -> Visit:
        reminders = tuple(NOW if is_due else None for is_due in self.reminders)
        return Visit(None, dict.fromkeys(self.due, NOW), reminders) if self.due or reminders else EMPTY_VISIT


def values_of_at(states: Collection[State]) -> int:
    return _FIRST_STATE + len(states)


class Whereabouts:
    def __init__(self, variables: "Variables") -> None:
        self._variables, self._sets, self._survey = variables, variables.sets, variables.survey
        self._states = states = variables.survey.tracks.states
        self.at = {track: variables.number[OfTrack(track, "at")] for track in states}
        self._detail = {track: n for track in states if (n := variables.number.get(OfTrack(track, "detail")))}
        self._value = {state.key: n for each in states.values() for n, state in enumerate(each, _FIRST_STATE)}
        self._details, self._numbers = [Detail()], {Detail(): 0}

    def bits_of(self, track: str) -> int:
        return bits(filter(None, (self.at[track], self._detail.get(track))))

    def in_state(self, *states: str) -> int:
        """Any of these, which are of one level. The top level's is the node's affair."""
        track = self._survey.process.states[states[0]].track
        return self._sets.where(self.at[track], bits(map(self._value.__getitem__, states))) if track else ALL

    def running(self, track: str) -> int:
        return self._sets.where(self.at[track], bits(self._value[state.key] for state in self._states[track]))

    def state_of(self, track: str, valuation: Valuation) -> State | None:
        value = valuation.get(self.at[track], 0)
        return self._states[track][value - _FIRST_STATE] if value >= _FIRST_STATE else None

    def status_of(self, track: str, valuation: Valuation) -> TrackStatus:
        return _status(valuation.get(self.at[track], 0))

    def detail_of(self, track: str, valuation: Valuation) -> Detail:
        return self._details[valuation.get(self._detail.get(track, -1), 0)]

    def passing(self, test: Test, subject: Tracks) -> int:
        """The step's own answer for each track alone settles that for them all."""

        def alone(track: str) -> int:
            values = range(values_of_at(self._states[track]))
            return self._sets.where(self.at[track], bits(n for n in values if statuses_pass(test, [_status(n)])))

        return (self._sets.any_of if test.name == "any" else self._sets.all_of)(map(alone, subject.paths))

    def fill_in(self, request: Request, valuation: Valuation, whole: Collection[str]) -> None:
        """Of tracks that are not `whole`, their holders have their state, and the rest only a status."""
        process, levels = self._survey.process, dict[str, Level]()
        outer = {holder.track for track in whole for holder in holders_of(process, track)}
        todo = list(process.states[request.state].tracks)
        for track in todo:
            key = track.key
            if (key in whole or key in outer) and (state := self.state_of(key, valuation)):
                detail = self.detail_of(key, valuation) if key in whole else Detail()
                rested_in = state.key if detail.rested_in == _HERE else detail.rested_in
                levels[key] = Level(state.key, "open", detail.visit, rested_in)
                request.lines = {**request.lines, **dict(detail.lines)}
                todo += state.tracks
            elif value := valuation.get(self.at[key]):
                levels[key] = Level(status=_status(value))
        request.levels = levels

    def place(self, track: str, level: Level) -> dict[int, int]:
        """The value of `at`."""
        ended = _STATUSES.index(level.status, 1)
        return {self.at[track]: self._value[level.state] if level.is_running else ended}

    def details(
        self, request: Request, track: str, rested_in: str | None, timetables: Iterable[Timetable]
    ) -> Iterator[dict[int, int]]:
        """The values of `detail`, for each of these timetables."""
        if track not in self._detail or not request.levels[track].is_running:
            yield {self._detail[track]: 0} if track in self._detail else {}
            return
        request = request.at(track)
        due = tuple(key for key, moment in request.visit.deadlines.items() if moment <= NOW)
        reminders = tuple(moment is not None and moment <= NOW for moment in request.visit.reminders)
        rested_in = rested_in if rested_in != request.state and self._survey.tracks.returns(track) else _HERE
        lines = tuple(self._survey.lines.progress_of(request).items())
        for timetable in timetables:
            detail = Detail(timetable, due, reminders if any(reminders) else (), rested_in, lines)
            if detail not in self._numbers:
                self._numbers[detail] = len(self._details)
                self._details.append(detail)
            yield {self._detail[track]: self._numbers[detail]}


def _status(value: int) -> TrackStatus:
    return _STATUSES[value] if value < _FIRST_STATE else "open"
