"""From a table's entries to one level's settings. A mistake in the table stays, for the checks to find."""

from collections.abc import Iterator

from engine.definition.keys import NEXT_IN_LINE, PREVIOUS, fold, is_key
from engine.definition.spec.process import MAX_OUTCOMES, MAX_STATES
from engine.formats.errors import FileError
from engine.formats.importing.assembly import Plain, Roles, quoted
from engine.formats.importing.expressions import seems_to_compare
from engine.formats.importing.fields import NOT_COMPARED
from engine.formats.importing.naming import clipped, identity, label_of
from engine.formats.tables.headings import HEADINGS
from engine.formats.tables.reading.closing import Closing
from engine.formats.tables.reading.columns import ALONG_THE_LINE, NOWHERE, PREVIOUS_STATE, STAYS
from engine.formats.tables.reading.conditions import Arrow
from engine.formats.tables.reading.entries import PATH_SEPARATOR, Entry
from engine.formats.tables.reading.roles import with_an_outcome_a_role
from engine.formats.tables.reading.vocabulary import Vocabulary
from engine.formats.tables.track_cells import read_join
from engine.messages import say, say_number

_PLACEHOLDERS = (ALONG_THE_LINE, PREVIOUS_STATE, STAYS, NOWHERE)
_UNNAMED = say("Named after the next state, since the outcome is empty")


class Builder:
    """What it builds holds no more than the table says, with what had to be guessed where no draft tells."""

    def __init__(self, table: Vocabulary, closing: Closing, roles: Roles) -> None:
        self.roles = roles
        self.arrows: dict[tuple[str | None, str], list[Arrow]] = {}  # of the outcomes that have a condition
        self._table, self._draft, self._note = table, table.draft, table.remarks.add
        self._closing = closing
        self._states: dict[str, Plain] = {}
        self._everywhere: Plain = {}
        self._endings: dict[tuple[str | None, str], Plain] = {}
        self._paths: dict[tuple[str | None, str], dict[str, None]] = {}

    def level(self, entries: list[Entry]) -> Plain:
        table, entries = self._table, with_an_outcome_a_role(entries, self._table, self.roles)
        for entry in entries:
            self._add_state(entry)
        # Rows of states that have an ending go last, when all the other states are known.
        endings = (each for each in entries if each.outcome and not each.disabled and (each.ends or not each.options))
        ending = set(map(table.state_key, endings)) - {None}
        for entry in sorted(entries, key=lambda entry: table.state_key(entry) in ending):
            if entry.outcome or entry.options:
                self._add_outcome(entry, table.state_key(entry) in ending)
        self._drop_footers(entries)
        self._settle_phases(entries)
        self._closing.settle(self._states, self._everywhere, self._endings)
        self._note_missing_roles(entries)
        self._note_joined_roles(entries)
        if self.roles.needs_managers and not self._draft:
            heading = say("Read as the requester’s own manager (for a group, write group:MANAGER)")
            self._note(heading, say("the role Manager"))
        for state, outcomes in (*((k, each["outcomes"]) for k, each in self._states.items()), (None, self._everywhere)):
            for key, outcome in outcomes.items():
                rows = outcome.pop("rows")
                if any(condition for _, condition in rows):
                    self.arrows[state, key] = rows
        return {"states": self._states, "everywhere": self._everywhere}

    def _state(self, key: str, row: int) -> Plain:
        if key not in self._states and len(self._states) == MAX_STATES:
            raise FileError(say("A process has at most %(most)s states.", most=say_number(MAX_STATES)), line=row)
        return self._states.setdefault(key, {"outcomes": {}})

    def _add_state(self, entry: Entry) -> None:
        if (key := self._table.state_key(entry)) is None:
            return
        state = self._state(key, entry.row)
        _set_once(state, "kind", entry.kind, entry, entry.state)
        _set_once(state, "label", entry.labels.get("state"), entry, entry.state)
        if not entry.outcome and not entry.options:
            if entry.condition:
                self._note(
                    say("Conditions that were left out, since their rows have no outcome"), quoted(entry.condition)
                )
            state["child_disabled"] = entry.disabled or state.get("child_disabled", False)
            state["by"] = list(dict.fromkeys([*state.get("by", ()), *map(self.roles.target, entry.roles)]))

    def _add_outcome(self, entry: Entry, state_has_ending: bool) -> None:
        table, state = self._table, self._table.state_key(entry)
        name = entry.outcome or clipped(say("To %(state)s", state=label_of(entry.options[0])))
        if not entry.outcome:
            self._note(_UNNAMED, say("row %(number)s", number=entry.row))
        key = table.outcomes.key(name)
        outcomes = self._everywhere if state is None else self._states[state]["outcomes"]
        roles = list(dict.fromkeys(map(self.roles.target, entry.roles)))
        outcome = outcomes.setdefault(key, {"by": [], "next": [], "qualifiers": {}, "rows": []})
        what = f"{entry.state} › {name}"
        outcome["by"] = list(dict.fromkeys([*outcome["by"], *roles]))
        if seems_to_compare(name) and not (entry.condition or self._draft):
            self._note(NOT_COMPARED, quoted(name))
        if max(len(outcomes), len(outcome["by"])) > MAX_OUTCOMES:
            problem = say("A state has at most %(most)s outcomes, and as many roles.", most=say_number(MAX_OUTCOMES))
            raise FileError(problem, line=entry.row)
        _set_once(outcome, "child_disabled", entry.disabled, entry, what)
        _set_once(outcome, "ends", entry.ends, entry, what)
        _set_once(outcome, "label", entry.labels.get("outcome"), entry, what)
        qualifiers, paths = dict(entry.qualifiers), self._paths.setdefault((state, key), {})
        leads_on, reached = False, []
        for option in self._options(entry):
            if entry.ends or (state_has_ending and not self._is_destination(option)):
                qualifiers.setdefault(option, False)
                if not entry.ends:
                    self._note(say("Read as qualifiers of an ending, since they are no states"), quoted(option))
                continue
            leads_on = True
            if fold(option) == STAYS:
                outcome["stays"] = True
            elif fold(option) != NOWHERE:
                path = self._path(option, entry.row)
                if self._draft or path not in paths:  # A draft's options to one state can differ in their conditions.
                    outcome["next"].append(path)
                paths[path] = None
                reached.append(path)
        outcome["rows"] += ((path, entry.condition) for path in reached or [""])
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
        if fold(option) == ALONG_THE_LINE:
            return NEXT_IN_LINE
        name, ending = self._split(option)
        key = states.key(name)
        if key not in self._states:
            if not (self._draft and key in self._draft.states):
                self._note(say("Added as states, though no row begins with them"), _in_row(name, row))
            self._state(key, row)
        return f"{key}.{self._table.outcomes.key(ending)}" if ending else key

    def _drop_footers(self, entries: list[Entry]) -> None:
        """A name alone in its row, such as a total or a date, is a state only if something leads to it."""
        reached = {path.partition(".")[0] for paths in self._paths.values() for path in paths}
        for entry in entries[1:]:
            key = self._table.state_key(entry)
            if key in self._states and key not in reached and not any(self._states[key].values()):
                del self._states[key]
                self._note(say("Left out, since nothing leads to or from it"), _in_row(entry.state, entry.row))

    def _settle_phases(self, entries: list[Entry]) -> None:
        spellings: dict[str, str] = {}
        for entry in entries:
            if entry.phase and (key := self._table.state_key(entry)) in self._states:
                phase = spellings.setdefault(identity(entry.phase), " ".join(entry.phase.split()))
                if self._states[key].setdefault("phase", phase) != phase:
                    self._note(say("Put in the first of the phases that its rows name"), quoted(entry.state))

    def _note_missing_roles(self, entries: list[Entry]) -> None:
        """In a table that names roles, a gap is more likely forgotten than meant."""
        for entry in entries if any(entry.roles for entry in entries) else ():
            if (
                entry.outcome
                and not (entry.disabled or read_join(entry.condition))
                and (key := self._table.state_key(entry))
            ):
                state = self._states[key]
                outcome = self._table.outcomes.key(entry.outcome)
                if not (state.get("by") or state["outcomes"][outcome]["by"] or self._table.drafted(key, outcome)):
                    what = f"{entry.state} › {entry.outcome}"
                    self._note(say("Left to the process admins, since no role is named"), what)

    def _note_joined_roles(self, entries: list[Entry]) -> None:
        """A comma or a slash may mean “or”, mean “and”, or be part of a name, so it is not guessed at."""
        for role in dict.fromkeys(role for entry in entries for role in entry.roles):
            if any(sign in role for sign in ",，、/\n") and not (self._draft and role in self._draft.groups.values()):
                self._note(say("Read as one role (for several, put ; between them)"), quoted(label_of(role)))


def _in_row(name: str, row: int) -> str:
    return say("“%(name)s” (row %(number)s)", name=name, number=row)


def _set_once(settings: Plain, name: str, value: object, entry: Entry, what: str) -> None:
    if value is not None and settings.setdefault(name, value) != value:
        said = {"column": HEADINGS.get(name.removeprefix("child_"), say("Label")), "place": what}
        problem = say("This row and an earlier one disagree on %(column)s for %(place)s.", **said)
        raise FileError(problem, line=entry.row)
