"""One process's settings from its levels, each of which is built as if it were alone."""

from collections.abc import Container

from engine.definition.keys import fold
from engine.definition.paths import key_of
from engine.definition.spec.levels import level_at
from engine.definition.spec.process import TrackSpec
from engine.formats.importing.assembly import Kinds, Plain, Roles, quoted
from engine.formats.importing.naming import Names
from engine.formats.tables.reading.building import Builder
from engine.formats.tables.reading.closing import Closing
from engine.formats.tables.reading.conditions import Arrow, Arrows, add_conditions, read_cell
from engine.formats.tables.reading.levels import Level
from engine.formats.tables.reading.over_draft.applying import applied
from engine.formats.tables.reading.over_draft.recasting import Cast
from engine.formats.tables.reading.vocabulary import Vocabulary
from engine.formats.tables.track_cells import read_join
from engine.messages import say

_NO_COMPARISON = say("Left out, since only a comparison can say when a track starts")


class Nesting:
    def __init__(self, table: Vocabulary, kinds: Kinds, processes: Names, columns: Container[str]) -> None:
        self._table, self._draft, self._kinds = table, table.draft, kinds
        self._processes, self._columns = processes, columns
        self._roles, self._arrows = Roles(), Arrows()
        self._settings = table.draft.written.plain() if table.draft else {}
        self._cast = table.draft and Cast(table.draft, self._settings, self._roles, table.remarks)
        self._roles.groups.adopt(table.draft.groups if table.draft else {})

    def process(self, top: Level, key: str, name: str) -> Plain:
        """`name` tells this process's questions from another's."""
        said = self._level(top, Closing(self._table, self._kinds, key, name, "", ()))
        if self._cast:
            self._cast.add_newcomers()
        settings = (self._settings or self._roles.settings()) | said
        add_conditions(settings, self._arrows, self._draft, self._table.remarks)
        return settings

    def _level(self, level: Level, closing: Closing) -> Plain:
        table, holders = self._table.at(level.path), {track.holder for track in level.tracks.values()}
        builder = Builder(table, closing._replace(table=table, level=level.path, holders=holders), self._roles)
        said = builder.level(level.rows)
        if table.draft and self._cast:
            said = applied(table.draft, said, self._cast, self._columns)
        for (state, key), rows in builder.arrows.items():
            outcome = (said["states"][state]["outcomes"] if state else said["everywhere"])[key]
            self._arrows.append((outcome, _without_join(outcome, rows, level.names)))
        for key, track in level.tracks.items():
            holder = said["states"].setdefault(track.holder, {})
            holder.setdefault("tracks", {})[key] = settings = self._track(track, level.names, closing)
            if read_cell(track.condition):
                self._arrows.append((settings, [("", track.condition)]))
            elif track.condition:
                table.remarks.add(_NO_COMPARISON, quoted(track.condition))
        if self._draft and "track" not in self._columns:
            for key in said["states"].keys() & self._draft.written.states.keys():
                said["states"][key]["tracks"] = self._settings["states"][key].get("tracks", {})
        return said

    def _track(self, level: Level, names: Names, closing: Closing) -> Plain:
        was = level_at(self._draft.written, level.path) if self._draft else None
        settings: Plain = was.plain() if was else names.settings(key_of(level.path))
        label = self._draft.tracks[level.path].label if self._draft and was else ""
        if level.label and level.label.split() != label.split():
            settings["label"] = level.label
        if "disabled" in self._columns:
            settings["child_disabled"] = level.disabled
        if not level.uses:
            return settings | {"uses": None} | self._level(level, closing)
        piece = self._processes.find(level.uses) or Names("PROCESS").key(level.uses)
        is_the_same = isinstance(was, TrackSpec) and fold(was.uses or "") == fold(piece)
        settings |= {} if is_the_same else {"uses": piece, "states": {}, "everywhere": {}}
        if "disabled" in self._columns:
            self._set_flags(settings, level)
        return settings

    def _set_flags(self, track: Plain, level: Level) -> None:
        """What it switches off or on in its piece. The rest of its context stays."""
        states, everywhere = track.setdefault("states", {}), track.setdefault("everywhere", {})
        outcomes = (each for state in states.values() for each in state.get("outcomes", {}).values())
        for part in (*states.values(), *outcomes, *everywhere.values()):
            part.pop("child_disabled", None)
        for row in level.rows:
            key = self._table.state_key(row)
            part = states.setdefault(key, {}) if key else {"outcomes": everywhere}
            if row.outcome:
                part = part.setdefault("outcomes", {}).setdefault(self._table.outcomes.key(row.outcome), {})
            part["child_disabled"] = row.disabled


def _without_join(outcome: Plain, rows: list[Arrow], tracks: Names) -> list[Arrow]:
    """A condition on tracks goes to the outcome itself, which the clock then takes."""
    joins = {cell: read_join(cell, lambda name: tracks.find(name) or name) for _, cell in rows}
    for when in filter(None, joins.values()):
        outcome |= {"when": when, "after": 0}
    return [(path, "" if joins[cell] else cell) for path, cell in rows]
