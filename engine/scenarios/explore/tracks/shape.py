"""Which tracks can run at once, and which of them a move can touch."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from engine.definition.compiled import Process, State, Track
from engine.definition.conditions import fields_read
from engine.scenarios.covering.parts import editable_in, enabled_states, holders_of, may_run_together

if TYPE_CHECKING:
    from engine.scenarios.explore.telling_apart.survey import Survey


class OfTrack(NamedTuple):
    """What a variable holds: where a track is `at`, the `detail` of that, or what `previous` means in a state of it."""

    track: str
    what: str


class Tracks:
    def __init__(self, process: Process, survey: "Survey") -> None:
        self._process, self._survey = process, survey
        self.states: dict[str, list[State]] = {}  # the enabled ones of each track that has an enabled holder
        self._within: dict[str, list[Track]] = {}
        for state in enabled_states(process) if process.tracks else ():
            self.states |= {track.key: [] for track in state.tracks}
            if state.track:
                self.states[state.track].append(state)
        self.all = [track for path, track in process.tracks.items() if path in self.states]
        for track in self.all:
            for holder in holders_of(process, track.key):
                self._within.setdefault(holder.key, []).append(track)

    def top_of(self, state: str) -> str:
        holders = holders_of(self._process, self._process.states[state].track)
        return [state, *(holder.key for holder in holders)][-1]

    def within(self, holder: str) -> list[Track]:
        """However deep, in the clock's order."""
        return self._within.get(holder, [])

    def from_here_in(self, track: str) -> list[str]:
        return [track, *(inner.key for state in self.states[track] for inner in self.within(state.key))]

    def states_within(self, holder: str) -> list[State]:
        return [state for track in self.within(holder) for state in self.states[track.key]]

    def beside(self, state: State) -> Iterator[State]:
        """Those of other levels that a request can be in at the same time, and in which data can be changed."""
        others = self._editing.get(self.top_of(state.key), ()) if state.track or state.tracks else ()
        return (other for other in others if may_run_together(self._process, state, other))

    @cached_property
    def _editing(self) -> dict[str, list[State]]:
        """By the top level's holder."""
        found: dict[str, list[State]] = {}
        for state in filter(editable_in, enabled_states(self._process)):
            found.setdefault(self.top_of(state.key), []).append(state)
        return found

    def returns(self, track: str) -> bool:
        return track in self._returning

    @cached_property
    def _returning(self) -> set[str]:
        return {track for track, states in self.states.items() if any(state.uses_previous for state in states)}

    def subjects(self, track: str) -> list[OfTrack]:
        states = self.states[track]
        has_detail = self.returns(track) or any(state.has_timers or state.line for state in states)
        names = ["at", *["detail"] * has_detail, *(state.key for state in states if state.uses_previous)]
        return [OfTrack(track, name) for name in names]

    def touched_by(self, holder: str, mover: str, beside: str, edits: bool) -> tuple[str, ...]:
        """The tracks that a try must have whole. A change of data reaches into every line."""
        lined = self._survey.lines.levels if edits or self._activities_change_lines else ()
        others = (track.key for track in self.within(holder) if track.key in lined) if lined else ()
        return tuple(dict.fromkeys(filter(None, (mover, beside and self._process.states[beside].track, *others))))

    @cached_property
    def _activities_change_lines(self) -> bool:
        survey = self._survey
        written = survey.ties.changed_with([copy.field.key for copy in survey.copies.values()])
        return not set(written).isdisjoint(survey.lines.fields)

    def can_race(self, keys: frozenset[str]) -> bool:
        """Whether to change these with a decision can differ from changing them just before it."""
        return not self._raced.isdisjoint(self._survey.ties.changed_with(keys))

    @cached_property
    def _raced(self) -> set[str]:
        survey = self._survey
        timed = (when for outcome in survey.outcomes if outcome.after is not None for when in outcome.conditions)
        seated = (key for action in survey.actions for each in (*action.by, *action.not_by) for key in each.fields_read)
        tied = survey.ties.made_required_by_edits()
        return {*seated, *tied, *survey.dates, *survey.lines.fields, *survey.lines.signed}.union(
            *map(fields_read, timed)
        )
