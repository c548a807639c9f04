"""The tracks of a request's running holders, ready for a page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.definition.spec.scenario import TrackStatus
from engine.definition.words.parts import in_track_words, state_label, status_words
from engine.messages import say_in
from engine.run.history.events import Event
from engine.run.standing.lines import LinePlace
from studio.deciding.standing import Standing


class TrackRow(NamedTuple):
    path: str
    label: str
    status: TrackStatus
    state: str  # in words: where it is, or where it ended
    running: Standing | None
    line: list[LinePlace]

    @property
    def status_words(self) -> str:
        return say_in("status", "Skipped") if self.status == "skipped" else status_words(self.status)


def track_rows(whole: Standing, history: Sequence[Event]) -> list[TrackRow]:
    """In the file's order, except that on a person's own page those that wait for them come first."""
    return sorted(_rows(whole, history), key=lambda row: not (row.running and row.running.waits_for_you))


def _rows(whole: Standing, history: Sequence[Event]) -> Iterator[TrackRow]:
    process, levels = whole.view.process, whole.request.levels
    lines = {row.state.key: row.places for row in whole.view.lines(history) if row.is_running} if levels else {}
    for path, track in process.tracks.items():
        if (level := levels.get(path)) and not track.disabled:
            label = in_track_words(process, process.states[track.holder].track, track.label)
            state = level.state and state_label(process, level.state)
            yield TrackRow(path, label, level.status, state, whole.by_level.get(path), lines.get(level.state, []))
