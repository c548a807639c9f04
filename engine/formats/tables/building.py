"""From a table's entries to one process's settings. A mistake in the table stays, for the checks to find."""

from collections.abc import Iterator

from engine.definition.compiled import Outcome, Process
from engine.definition.endings import suggested_kind
from engine.definition.keys import PREVIOUS, fold, is_key
from engine.definition.process import CLOSING_KINDS, MAX_OUTCOMES, MAX_STATES
from engine.formats.assembly import Kinds, Plain, Roles
from engine.formats.errors import FileError, Problem
from engine.formats.naming import identity, label_of
from engine.formats.tables.columns import ANY_STATE, NOWHERE, PREVIOUS_STATE, STAYS
from engine.formats.tables.entries import PATH_SEPARATOR, Entry
from engine.formats.tables.vocabulary import Vocabulary, adopt

_PLACEHOLDERS = (PREVIOUS_STATE, STAYS, NOWHERE)


def _is_bare_ending(entry: Entry) -> bool:
    return bool(entry.outcome) and not entry.disabled and (bool(entry.ends) or not entry.options)


class Builder:
    """What it builds holds no more than the table says, with what had to be guessed where no draft tells."""

    def __init__(self, table: Vocabulary, kinds: Kinds, key: str, name: str, draft: Process | None) -> None:
        """`name` tells this process's questions from another's."""
        self.roles = Roles()
        self._table = table
        self._kinds = kinds
        self._key = key
        self._name = name
        self._draft = draft
        self._states: dict[str, Plain] = {}
        self._everywhere: Plain = {}
        self._endings: dict[tuple[str | None, str], Plain] = {}
        self._paths: dict[tuple[str | None, str], dict[str, None]] = {}
        if draft:
            adopt(self.roles.groups, draft.groups)

    def process(self, entries: list[Entry]) -> Plain:
        table = self._table
        for entry in entries:
            self._add_state(entry)
        # Rows of states that have an ending go last, when all the other states are known.
        ending = {table.state_key(entry) for entry in entries if _is_bare_ending(entry)} - {None}
        for entry in sorted(entries, key=lambda entry: table.state_key(entry) in ending):
            if entry.outcome or entry.options:
                self._add_outcome(entry, table.state_key(entry) in ending)
        self._drop_footers(entries)
        self._settle_phases(entries)
        if self._draft:
            self._take_kinds_from(self._draft)
        self._settle_kinds()
        self._note_missing_roles(entries)
        self._note_joined_roles(entries)
        if "manager" in self.roles.plain and not self._draft:
            table.remarks.add(
                "Read as the requester’s own manager (for a group, write group:MANAGER)", "the role Manager"
            )
        return {"states": self._states, "everywhere": self._everywhere}

    def _state(self, key: str, row: int) -> Plain:
        if key not in self._states and len(self._states) == MAX_STATES:
            raise FileError(Problem(row, f"A process has at most {MAX_STATES:,} states."))
        return self._states.setdefault(key, {"outcomes": {}})

    def _add_state(self, entry: Entry) -> None:
        if (key := self._table.state_key(entry)) is None:
            return
        state = self._state(key, entry.row)
        _set_once(state, "kind", entry.kind, entry, entry.state)
        _set_once(state, "label", entry.labels.get("state"), entry, entry.state)
        if not entry.outcome and not entry.options:
            state["child_disabled"] = entry.disabled or state.get("child_disabled", False)
            state["by"] = list(dict.fromkeys([*state.get("by", ()), *map(self.roles.target, entry.roles)]))

    def _add_outcome(self, entry: Entry, state_has_ending: bool) -> None:
        table, state = self._table, self._table.state_key(entry)
        name = entry.outcome or f"To {label_of(entry.options[0])}"[:200]
        if not entry.outcome:
            table.remarks.add("Named after the next state, since the outcome is empty", f"row {entry.row}")
        key = table.outcomes.key(name)
        outcomes = self._everywhere if state is None else self._states[state]["outcomes"]
        roles = list(dict.fromkeys(map(self.roles.target, entry.roles)))
        outcome = outcomes.setdefault(key, {"by": roles, "next": [], "qualifiers": {}})
        what = f"{entry.state} › {name}"
        if roles and set(roles) != set(outcome["by"]):
            outcome["by"] = list(dict.fromkeys([*outcome["by"], *roles]))
            table.remarks.add(
                "An outcome’s rows name different roles, so each of them may take any of its options", what
            )
        if max(len(outcomes), len(outcome["by"])) > MAX_OUTCOMES:
            raise FileError(Problem(entry.row, f"A state has at most {MAX_OUTCOMES:,} outcomes, and as many roles."))
        _set_once(outcome, "child_disabled", entry.disabled, entry, what)
        _set_once(outcome, "ends", entry.ends, entry, what)
        _set_once(outcome, "label", entry.labels.get("outcome"), entry, what)
        qualifiers, paths = dict(entry.qualifiers), self._paths.setdefault((state, key), {})
        leads_on = False
        for option in self._options(entry):
            if entry.ends or (state_has_ending and not self._is_destination(option)):
                qualifiers.setdefault(option, False)
                if not entry.ends:
                    table.remarks.add("Read as qualifiers of an ending, since they are no states", f"“{option}”")
                continue
            leads_on = True
            if fold(option) == STAYS:
                outcome["stays"] = True
            elif fold(option) != NOWHERE:
                path = self._path(option, entry.row)
                if self._draft or path not in paths:  # A draft's options to one state can differ in their conditions.
                    outcome["next"].append(path)
                paths[path] = None
        for qualifier, disabled in qualifiers.items():
            outcome["qualifiers"][table.qualifiers.key(qualifier)] = {"child_disabled": disabled}
        if not leads_on and not entry.disabled:
            self._endings[state, key] = outcome

    def _options(self, entry: Entry) -> Iterator[str]:
        for option in entry.options:
            yield from [option] if self._table.states.find(option) else filter(None, map(str.strip, option.split(";")))

    def _split(self, option: str) -> tuple[str, str]:
        """The state, and the ending that is preset there. A name may hold a dot too."""
        known = self._table.states.find
        if not known(option):
            for dot in PATH_SEPARATOR.finditer(option):
                state, ending = option[: dot.start()].strip(), option[dot.end() :].strip()
                if known(state) or (is_key(state) and is_key(ending) and option.isupper()):
                    return state, ending
        return option, ""

    def _is_destination(self, option: str) -> bool:
        return fold(option) in (*_PLACEHOLDERS, PREVIOUS) or bool(self._table.states.find(self._split(option)[0]))

    def _path(self, option: str, row: int) -> str:
        states = self._table.states
        if fold(option) == PREVIOUS_STATE or (fold(option) == PREVIOUS and not states.find(option)):
            return PREVIOUS
        name, ending = self._split(option)
        key = states.key(name)
        if key not in self._states:
            if not (self._draft and key in self._draft.states):
                self._table.remarks.add("Added as states, though no row begins with them", f"“{name}” (row {row})")
            self._state(key, row)
        return f"{key}.{self._table.outcomes.key(ending)}" if ending else key

    def _drop_footers(self, entries: list[Entry]) -> None:
        """A name alone in its row, such as a total or a date, is a state only if something leads to it."""
        reached = {path.partition(".")[0] for paths in self._paths.values() for path in paths}
        for entry in entries[1:]:
            key = self._table.state_key(entry)
            if key in self._states and key not in reached and not any(self._states[key].values()):
                del self._states[key]
                self._table.remarks.add(
                    "Left out, since nothing leads to or from it", f"“{entry.state}” (row {entry.row})"
                )

    def _settle_phases(self, entries: list[Entry]) -> None:
        spellings: dict[str, str] = {}
        for entry in entries:
            if entry.phase and (key := self._table.state_key(entry)) in self._states:
                phase = spellings.setdefault(identity(entry.phase), " ".join(entry.phase.split()))
                if self._states[key].setdefault("phase", phase) != phase:
                    self._table.remarks.add("Put in the first of the phases that its rows name", f"“{entry.state}”")

    def _note_missing_roles(self, entries: list[Entry]) -> None:
        """In a table that names roles, a gap is more likely forgotten than meant."""
        for entry in entries if any(entry.roles for entry in entries) else ():
            if entry.outcome and not entry.disabled and (key := self._table.state_key(entry)):
                state = self._states[key]
                outcome = self._table.outcomes.key(entry.outcome)
                if not (state.get("by") or state["outcomes"][outcome]["by"] or self._drafted(key, outcome)):
                    what = f"{entry.state} › {entry.outcome}"
                    self._table.remarks.add("Left to the process admins, since no role is named", what)

    def _note_joined_roles(self, entries: list[Entry]) -> None:
        """A comma or a slash may mean “or”, mean “and”, or be part of a name, so it is not guessed at."""
        for role in dict.fromkeys(role for entry in entries for role in entry.roles):
            if any(sign in role for sign in ",，、/\n") and not (self._draft and role in self._draft.groups.values()):
                self._table.remarks.add("Read as one role (for several, put ; between them)", f"“{label_of(role)}”")

    def _subject(self, state: str | None, *ending: str) -> str:
        return ".".join((self._key, state or "*", *ending))

    def _drafted(self, state: str | None, key: str) -> Outcome | None:
        if self._draft and state:
            return self._draft.states[state].outcomes.get(key) if state in self._draft.states else None
        return self._draft.everywhere.get(key) if self._draft else None

    def _take_kinds_from(self, draft: Process) -> None:
        """Unless the table says them, or gives cause to guess again: a new first state, a first or last way out."""
        starts_anew = next(iter(self._states), "") not in draft.states
        starts_anew |= any(state.get("kind") == "start" for state in self._states.values())
        for key, state in self._states.items():
            if (was := draft.states.get(key)) is None or self._kinds.is_chosen(self._subject(key)):
                continue
            is_alike = not starts_anew if was.kind == "start" else bool(was.outcomes) == bool(state["outcomes"])
            if ("kind" not in state and is_alike) or (state.get("kind") == "closing" and was.kind in CLOSING_KINDS):
                state["kind"] = was.kind
        for place, outcome in self._endings.items():
            if (ending := self._drafted(*place)) and ending.ends and not self._kinds.is_chosen(self._subject(*place)):
                outcome.setdefault("ends", ending.ends)

    def _settle_kinds(self) -> None:
        table = self._table
        if self._states and all(state.get("kind") != "start" for state in self._states.values()):
            first, state = next(iter(self._states.items()))
            if state.setdefault("kind", "start") == "start":
                table.remarks.add("Taken to be the start, since it comes first", f"“{table.states.labels[first]}”")
        with_ending = {state for state, _ in self._endings}
        for key, state in self._states.items():
            if state.get("kind", "closing") != "closing":
                continue
            label = state.get("label") or table.states.labels[key]
            way_out = any(not outcome["child_disabled"] for outcome in state["outcomes"].values())
            closing = "kind" in state or key in with_ending or not way_out
            if (suggestion := suggested_kind(label)) or closing:
                guess = (suggestion or "complete") if closing else "normal"
                state["kind"] = self._kinds.settle(self._subject(key), self._name, label, guess)
        for (state_key, key), outcome in self._endings.items():
            self._settle_ending(state_key, key, outcome)

    def _settle_ending(self, state_key: str | None, key: str, outcome: Plain) -> None:
        table = self._table
        where = f"{table.states.labels[state_key] if state_key else ANY_STATE} › {table.outcomes.labels[key]}"
        if outcome["next"] or outcome.get("stays"):
            raise FileError(
                Problem(None, f"{where} has a row that ends the request and a row that leads on. Keep one.")
            )
        kind = self._states[state_key].get("kind") if state_key else None
        if "ends" not in outcome:
            suggestion = suggested_kind(table.outcomes.labels[key])
            guess = kind if kind in CLOSING_KINDS and suggestion in (None, "complete") else suggestion or "complete"
            outcome["ends"] = self._kinds.settle(self._subject(state_key, key), self._name, where, str(guess))
        if outcome["ends"] == kind and not self._draft:
            del outcome["ends"]


def _set_once(settings: Plain, name: str, value: object, entry: Entry, what: str) -> None:
    if value is not None and settings.setdefault(name, value) != value:
        column = {"child_disabled": "Disabled", "ends": "Ends as"}.get(name, name.capitalize())
        raise FileError(Problem(entry.row, f"This row and an earlier one disagree on {column} for {what}."))
