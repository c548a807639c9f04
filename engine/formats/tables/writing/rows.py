"""A process as the rows of a table, spelled so that they read back the same."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from engine.definition.compiled import Option, Outcome, Process, State
from engine.definition.keys import fold
from engine.definition.paths import TOP, key_of, path_in
from engine.definition.spec.levels import LevelSpec
from engine.definition.spec.library import LEVELS, Level, Library
from engine.definition.spec.process import OutcomeSpec, StateSpec
from engine.definition.targets import PLAIN_TARGETS, Group, Target, as_older_target
from engine.formats.exporting.responsibilities import deciders
from engine.formats.importing.assembly import role_of
from engine.formats.importing.naming import identity, label_of
from engine.formats.importing.naming import key_of as key_of_name
from engine.formats.importing.words import REQUESTER
from engine.formats.tables.reading.columns import ALONG_THE_LINE, ANY_STATE, NOWHERE, PREVIOUS_STATE, STAYS
from engine.formats.tables.track_cells import BETWEEN, THE_TRACK, join_cell, uses_cell


class Line(NamedTuple):
    """One outcome, or a state that needs a row of its own."""

    cells: dict[str, str]  # by the meanings of `columns.HEADINGS`
    options: list[str]


def spellings(labels: Mapping[str, str]) -> dict[str, str]:
    """For each key: its label where that gives the key again and could be nothing else, or else the key."""
    alike = Counter(same for key, label in labels.items() for same in {identity(key), identity(label)})

    def suits(key: str, label: str) -> bool:
        # A bracket at the front could make a placeholder, such as (stays).
        plain = not any(sign in label for sign in ".;；›") and not fold(label).startswith("(")
        plain = plain and label_of(label) == label
        return plain and fold(key_of_name(label, "")) == fold(key) and alike[identity(label)] == 1

    return {key: label if suits(key, label) else key for key, label in labels.items()}


def path_cell(state: str, outcome: str) -> str:
    # 1.2 would read as one name, as it does in "Step 1.2".
    return f"{state} . {outcome}" if state[-1].isdigit() and outcome[0].isdigit() else f"{state}.{outcome}"


def role_names(process: Process) -> dict[Target, str]:
    """Those that differ from how a process file writes the target."""
    names = spellings(process.groups).items()
    groups = {Group(key): name for key, name in names if not (as_older_target(name) or REQUESTER.are(name))}
    return groups | {target: role_of(target).capitalize() for target in PLAIN_TARGETS}


class Rows:
    def __init__(self, library: Library, processes: Mapping[str, str], wide: bool) -> None:
        """`processes` are their names, by key."""
        self._processes, self._wide = processes, wide
        labels = {level: {key: library.label(level, key) for key in library.items_at(level)} for level in LEVELS}
        self._names = {level: spellings(labels[level]) for level in LEVELS if level == "qualifier" or not wide}
        self.lost_labels: list[str] = []

    def lines(self, process: Process) -> Iterator[Line]:
        roles, name = role_names(process), self._processes.get(process.key, process.key)
        self.lost_labels += (label for k, label in process.groups.items() if label_of(roles.get(Group(k), k)) != label)
        about_process = {"process": name, "process_label": _unless_implied(process.label, name)}
        yield from self._of_level(process, TOP, process.written, about_process, roles)

    def _of_level(
        self, process: Process, path: str, level: LevelSpec, about: dict[str, str], roles: Mapping[Target, str]
    ) -> Iterator[Line]:
        """A holder's rows are followed by those of its tracks."""
        tracks = {key_of(each.key): each for key in level.states for each in process.states[path_in(path, key)].tracks}
        names = {} if self._wide else spellings({key: track.label for key, track in tracks.items()})
        for state_key, spec in level.states.items():
            state = process.states[path_in(path, state_key)]
            about_state = about | self._about(state)
            if state.disabled or not state.outcomes:
                yield Line(about_state | {"disabled": "Y" if state.disabled else "N"}, [])
            for key, outcome in state.outcomes.items():
                stated = spec.by or spec.line or spec.outcomes[key].by or spec.outcomes[key].needs or outcome.also_by
                join = {"condition": join_cell(spec.outcomes[key])} if spec.tracks else {}
                yield self._line(about_state | join, outcome, roles if stated else None)
            for key, written in spec.tracks.items():
                track, name = tracks[key], names.get(key, key)
                cell = BETWEEN.join(filter(None, (about.get("track"), about_state["state"], name)))
                about_track = about | {"track": cell, "track_label": _unless_implied(track.label, name)}
                if track.uses or track.disabled or not (written.states or written.everywhere):
                    itself = uses_cell(self._processes.get(track.uses, track.uses)) if track.uses else THE_TRACK
                    yield Line(about_track | {"state": itself, "disabled": "Y" if track.disabled else "N"}, [])
                if track.uses:
                    yield from self._flags(written, about_track)
                else:
                    yield from self._of_level(process, track.key, written, about_track, roles)
        for key, outcome in process.everywhere_in(path).items():
            stated = level.everywhere[key].by or level.everywhere[key].needs or outcome.also_by
            yield self._line(about | {"state": ANY_STATE}, outcome, roles if stated else None)

    def _flags(self, track: LevelSpec, about: dict[str, str]) -> Iterator[Line]:
        """What a track switches off or on in its piece."""
        parts: list[tuple[str, str, StateSpec | OutcomeSpec]] = []
        for key, state in track.states.items():
            name = self._name("state", key)
            parts += [(name, "", state), *((name, *each) for each in state.outcomes.items())]
        for name, key, part in (*parts, *((ANY_STATE, *each) for each in track.everywhere.items())):
            if "child_disabled" in part.model_fields_set:
                outcome = {"outcome": self._name("outcome", key)} if key else {}
                yield Line(about | outcome | {"state": name, "disabled": "Y" if part.child_disabled else "N"}, [])

    def _name(self, level: Level, key: str) -> str:
        return self._names.get(level, {}).get(key, key)

    def _about(self, state: State) -> dict[str, str]:
        name = self._name("state", key_of(state.key))
        label = _unless_implied(state.label, name)
        return {"state": name, "phase": state.phase, "kind": state.kind, "state_label": label}

    def _line(self, about: dict[str, str], outcome: Outcome, roles: Mapping[Target, str] | None) -> Line:
        name = self._name("outcome", outcome.key)
        spelled = {each: self._name("qualifier", each.key) for each in outcome.all_qualifiers}
        self.lost_labels += (each.label for each, name in spelled.items() if label_of(name) != each.label)
        offered = [name for each, name in spelled.items() if not each.disabled]
        options = list(dict.fromkeys(map(self._path, outcome.options)))
        if outcome.ends and self._wide:
            options, offered = offered, []
        elif not (options or outcome.ends or (outcome.disabled and not outcome.stays)):
            options = [STAYS if outcome.stays else NOWHERE]
        cells = {
            "outcome": name,
            "outcome_label": _unless_implied(outcome.label, name),
            "role": "; ".join(roles.get(target, str(target)) for target in deciders(outcome)) if roles else "",
            "disabled": "Y" if outcome.disabled else "N",
            "ends": outcome.ends or "",
            "qualifiers": "; ".join(offered),
            "disabled_qualifiers": "; ".join(name for each, name in spelled.items() if each.disabled),
        }
        return Line(about | cells, options)

    def _path(self, option: Option) -> str:
        if option.passes:
            return ALONG_THE_LINE
        if option.state is None:
            return PREVIOUS_STATE
        state = self._name("state", key_of(option.state))
        return path_cell(state, self._name("outcome", option.preset)) if option.preset else state


def _unless_implied(label: str, name: str) -> str:
    return "" if label_of(name) == label else label
