"""A table applied over a draft: what the table says differently changes, and everything else stays."""

from collections.abc import Container
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process, State
from engine.definition.keys import fold
from engine.definition.spec.process import CLOSING_KINDS, OptionSpec, OutcomeSpec
from engine.formats.exporting.responsibilities import outcomes_of
from engine.formats.importing.assembly import Plain
from engine.formats.importing.naming import identity
from engine.formats.tables.reading.columns import ANY_STATE
from engine.formats.tables.reading.entries import EMPTY
from engine.formats.tables.reading.over_draft.recasting import Cast


def applied(draft: Process, said: Plain, cast: Cast, columns: Container[str]) -> Plain:
    """`draft` has only one level. `said` is what the table alone gives, and `columns` what it has columns for."""
    editor = _Editor(draft, columns, cast)
    options = (option for outcome in outcomes_of(draft) for option in outcome.options)
    lacking = {fold(option.state or "") for option in options if option.leads_to == "missing"}
    states = {
        key: editor.state(key, state)
        for key, state in said["states"].items()
        if "by" in state or state["outcomes"] or fold(key) not in lacking  # An arrow that led nowhere still does.
    }
    return {"states": states, "everywhere": editor.outcomes(None, said["everywhere"], "normal", has_people=False)}


class _Editor(NamedTuple):
    draft: Process
    columns: Container[str]
    cast: Cast

    def state(self, key: str, said: Plain) -> Plain:
        was, kind = self.draft.states.get(key), said.get("kind", "normal")
        outcomes = self.outcomes(key, said["outcomes"], kind, bool(said.get("by")))
        if was is None:
            self.cast.welcome(said.get("by", ()))
            return said | {"outcomes": outcomes}
        settings = self.draft.spec.states[key].plain(without={"outcomes"}) | {"kind": kind, "outcomes": outcomes}
        _relabel(settings, said, was)
        if "disabled" in self.columns:
            settings["child_disabled"] = said.get("child_disabled", False)
        phase = said.get("phase", "")
        if "phase" in self.columns and identity(phase) != identity("" if was.phase in EMPTY else was.phase):
            settings["phase"] = phase
        if said.get("by"):
            settings["by"] = self.cast.welcome(said["by"])
        return settings

    def outcomes(self, state: str | None, said: Plain, kind: str, has_people: bool) -> Plain:
        """`has_people` says that the table names roles for the whole state."""
        draft, name = self.draft, ANY_STATE
        drafted, specs = (draft.everywhere, draft.spec.everywhere) if state is None else ({}, {})
        if state and state in draft.states:
            drafted, specs = draft.states[state].outcomes, draft.spec.states[state].outcomes
            name = draft.states[state].label
        outcomes = {}
        for key, outcome in said.items():
            if key in drafted:
                outcomes[key] = self._outcome(drafted[key], specs[key], outcome, kind)
                if "role" in self.columns and (outcome["by"] or not has_people):
                    self.cast.recast(outcomes[key], drafted[key], outcome["by"], f"{name} › {drafted[key].label}")
            else:
                self.cast.welcome(outcome["by"])
                outcomes[key] = outcome | {"next": list(dict.fromkeys(outcome["next"]))}
        return outcomes

    def _outcome(self, was: Outcome, spec: OutcomeSpec, said: Plain, kind: str) -> Plain:
        settings = spec.plain()
        _relabel(settings, said, was)
        if "disabled" in self.columns:
            settings["child_disabled"] = said["child_disabled"]
        stays, ends = said.get("stays", False), said.get("ends")
        options = _rerouted(list(zip((option.path for option in was.options), spec.next, strict=False)), said["next"])
        if stays != was.stays or (not stays and options != list(spec.next)):
            settings |= {"stays": stays, "next": [option.plain() for option in options], "ends": None}
        implied = settings.get("ends") or (kind if kind in CLOSING_KINDS else None)
        if not stays and not options and ends != implied and (ends or not said["child_disabled"]):
            settings["ends"] = ends
        if changes := self._qualifiers(was, said):
            listed = {key: each.plain() for key, each in spec.qualifiers.items()}
            settings["qualifiers"] = {
                key: listed.get(key, {}) | changes.get(key, {}) for key in listed | changes if changes.get(key) != {}
            }
        return settings

    def _qualifiers(self, was: Outcome, said: Plain) -> Plain:
        """New settings for each that changes, and empty ones for each that goes."""
        disabled = {each.key: {"child_disabled": each.disabled} for each in was.all_qualifiers}
        changes = {key: flag for key, flag in said["qualifiers"].items() if flag != disabled.get(key)}
        lists_offered = "qualifiers" in self.columns or ("path" in self.columns and "ends" in said)
        for each in was.all_qualifiers:
            would_be_listed = "disabled_qualifiers" in self.columns if each.disabled else lists_offered
            if would_be_listed and each.key not in said["qualifiers"]:
                changes[each.key] = {"child_disabled": True} if each.inherited else {}
        return changes


def _relabel(settings: Plain, said: Plain, was: State | Outcome) -> None:
    if said.get("label", was.label).split() != was.label.split():
        settings["label"] = said["label"]


def _rerouted(options: list[tuple[str, OptionSpec]], paths: list[str]) -> list[OptionSpec]:
    """A condition goes wherever its arrow now does. A table has one cell for all the options with one path."""
    old, new = list(dict.fromkeys(fold(path) for path, _ in options)), list(map(fold, paths))
    cells = _cells_of(old, new)
    placed = [
        (cell, option if new[cell] == fold(path) else option.model_copy(update={"to": paths[cell]}))
        for path, option in options
        if (cell := cells.get(fold(path))) is not None
    ]
    reached = {new[cell] for cell in cells.values()}
    for cell, path in enumerate(new):
        if path not in reached:
            reached.add(path)
            placed.append((cell, OptionSpec(to=paths[cell])))
    first_cells = list(dict.fromkeys(cell for cell, _ in placed))
    if first_cells != sorted(first_cells):
        placed.sort(key=lambda each: each[0])
    return [option for _, option in placed]


def _cells_of(old: list[str], new: list[str]) -> dict[str, int]:
    """For each old path, the cell that still names it, or else the one that took its place."""
    anywhere = {path: cell for cell, path in reversed(list(enumerate(new)))}
    in_place = {path: cell for cell, path in enumerate(old) if new[cell : cell + 1] == [path]}
    cells = {path: anywhere[path] for path in old if path in anywhere} | in_place
    gone = [path for path in old if path not in cells]
    spare = sorted(set(range(len(new))) - set(cells.values()))
    return cells | dict(zip(gone, spare, strict=False))
