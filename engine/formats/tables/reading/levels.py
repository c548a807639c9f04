"""One process's rows, sorted into its levels by the Track column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.definition.editing.endings import suggested_kind
from engine.definition.keys import fold
from engine.definition.paths import MAX_DEPTH, TOP, key_of, path_in
from engine.formats.errors import FileError
from engine.formats.importing.assembly import quoted
from engine.formats.importing.naming import Names, identity
from engine.formats.importing.steps import REFUSALS
from engine.formats.tables.reading.entries import Entry
from engine.formats.tables.reading.vocabulary import Vocabulary
from engine.formats.tables.track_cells import ALL_COMPLETE, THE_TRACK, piece_in, read_join
from engine.messages import say


@dataclass(slots=True)
class Level:
    path: str = TOP
    holder: str = ""  # its key
    label: str = ""  # where a column gives one
    uses: str = ""  # a process's name
    disabled: bool = False
    condition: str = ""  # under which it starts
    rows: list[Entry] = field(default_factory=list)
    tracks: dict[str, "Level"] = field(default_factory=dict)
    names: Names = field(default_factory=lambda: Names("TRACK"))  # of its tracks

    def all_levels(self) -> Iterator["Level"]:
        yield self
        for track in self.tracks.values():
            yield from track.all_levels()


def levels_of(entries: list[Entry], table: Vocabulary) -> Level:
    sorter = _Sorter(table, entries)
    for entry in entries:
        sorter.add(entry)
    for level in sorter.top.all_levels():
        for holder in dict.fromkeys(track.holder for track in level.tracks.values()):
            sorter.join(level, holder)
    return sorter.top


class _Sorter:
    def __init__(self, table: Vocabulary, entries: list[Entry]) -> None:
        self._table, self._first = table, entries[0]
        self._drafted = table.draft.tracks if table.draft else {}
        self._outermost = {identity(entry.state) for entry in entries if not entry.track}
        self._by_cell: dict[str, Level] = {}
        self.top = self._by_cell[""] = self._level(TOP, "")

    def _level(self, path: str, holder: str) -> Level:
        level = Level(path, holder)
        own = {key_of(key): each.label for key, each in self._drafted.items() if key == path_in(path, key_of(key))}
        level.names.adopt(own)
        return level

    def add(self, entry: Entry) -> None:
        if entry.track not in self._by_cell:
            self._by_cell[entry.track] = self._found(entry)
        level, piece = self._by_cell[entry.track], piece_in(entry.state)
        level.label = level.label or entry.labels.get("track", "")
        if piece or fold(entry.state) == THE_TRACK:
            if level is self.top:
                raise FileError(say("This row is about a track, so name one under Track."), line=entry.row)
            level.uses, level.disabled = piece or level.uses, entry.disabled
            level.condition = entry.condition or level.condition
        else:
            level.rows.append(entry)
        rows = level.rows if piece else level.rows[-1:]
        if level.uses and (level.tracks or any(row.options or row.roles or row.ends for row in rows)):
            problem = say("The track %(name)s uses a piece, so its rows can only disable.", name=quoted(entry.track))
            raise FileError(problem, line=entry.row)

    def _found(self, entry: Entry) -> Level:
        """A cell names a holder and then its track, for each level. A lone name is a track."""
        level, first = self.top, re.split("[/>]", entry.track)[0].strip()
        has_slashes = "›" not in entry.track and (identity(first) in self._outermost or level.names.find(first))
        parts = [part for part in map(str.strip, re.split("[/>]" if has_slashes else "›", entry.track)) if part]
        while parts:
            is_a_pair = len(parts) % 2 == 0 and (self._table.states.find(parts[0]) or not level.names.find(parts[0]))
            holder = self._table.states.key(parts.pop(0)) if is_a_pair else ""
            level = self._track(level, holder, parts.pop(0), entry)
            if level.path.count("/") >= MAX_DEPTH:
                raise FileError(say("Tracks are nested more than %(most)s deep.", most=MAX_DEPTH), line=entry.row)
        return level

    def _track(self, level: Level, holder: str, name: str, entry: Entry) -> Level:
        key = level.names.key(name)
        if key in level.tracks and holder not in ("", level.tracks[key].holder):  # Two holders may share a name.
            key = level.names.key(f"{name} ({holder})")
        if key not in level.tracks:
            path = path_in(level.path, key)
            holder = holder or (key_of(self._drafted[path].holder) if path in self._drafted else "")
            level.tracks[key] = self._level(path, holder or self._state_above(level, name, entry))
        return level.tracks[key]

    def _state_above(self, level: Level, name: str, entry: Entry) -> str:
        """That of the latest row of the outer level."""
        above = level.rows[-1] if level.rows else None
        if not above or not self._table.state_key(above):
            problem = say("It is not clear which state holds this track. Write it as STATE › %(name)s.", name=name[:60])
            raise FileError(problem, line=entry.row)
        holder = above.state
        what = say("“%(track)s” in “%(state)s”", track=name, state=holder)
        self._table.remarks.add(say("Put in the state above it (for another, write STATE › TRACK)"), what)
        return self._table.states.key(holder)

    def join(self, level: Level, holder: str) -> None:
        """A new holder whose rows say nothing of its tracks is left when they are through, or when one refuses."""
        table = self._table
        places = [n for n, row in enumerate(level.rows) if table.state_key(row) == holder and row.outcome]
        was = table.draft.states.get(path_in(level.path, holder)) if table.draft else None
        if (was and was.tracks) or any(read_join(level.rows[n].condition) for n in places):
            return
        if not places:
            blank = Entry(self._first.row, "", holder, columns=self._first.columns)
            level.rows.append(blank._replace(outcome=say("Done"), ends="complete"))
            places = [len(level.rows) - 1]
        outcomes: dict[str, str] = {}
        for place in places:
            row = level.rows[place]
            kind = suggested_kind(row.outcome)
            cell = f"any track {kind}" if kind in REFUSALS else ALL_COMPLETE  # not a message
            if not (row.roles or row.condition) and outcomes.setdefault(cell, row.outcome) == row.outcome:
                level.rows[place] = row._replace(condition=cell)
                what = say("“%(outcome)s” (%(condition)s)", outcome=row.outcome, condition=cell)
                table.remarks.add(say("Taken automatically, since its state has tracks and it names no role"), what)
