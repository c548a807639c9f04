"""Where a table's process starts, and how its states and endings close a request, where the table is silent."""

from collections.abc import Mapping

from engine.definition.compiled import Outcome, Process
from engine.definition.editing.endings import says_yes, suggested_kind
from engine.definition.spec.process import CLOSING_KINDS
from engine.formats.errors import FileError, Problem
from engine.formats.importing.assembly import Kinds, Plain
from engine.formats.tables.reading.columns import ANY_STATE
from engine.formats.tables.reading.vocabulary import Vocabulary

Endings = Mapping[tuple[str | None, str], Plain]  # by state and outcome


def drafted(draft: Process | None, state: str | None, key: str) -> Outcome | None:
    if draft and state:
        return draft.states[state].outcomes.get(key) if state in draft.states else None
    return draft.everywhere.get(key) if draft else None


class Closing:
    def __init__(self, table: Vocabulary, kinds: Kinds, key: str, name: str, draft: Process | None) -> None:
        """`name` tells this process's questions from another's."""
        self._table = table
        self._kinds = kinds
        self._key = key
        self._name = name
        self._draft = draft

    def settle(self, states: dict[str, Plain], everywhere: Plain, endings: Endings) -> None:
        if self._draft:
            self._take_from(self._draft, states, endings)
        if states and all(state.get("kind") != "start" for state in states.values()):
            first, state = next(iter(states.items()))
            if state.setdefault("kind", "start") == "start":
                label = self._table.states.labels[first]
                self._table.remarks.add("Taken to be the start, since it comes first", f"“{label}”")
        self._settle_states(states, everywhere, endings)
        for (state_key, key), outcome in endings.items():
            self._settle_ending(state_key, states[state_key].get("kind") if state_key else None, key, outcome)

    def _subject(self, state: str | None, *ending: str) -> str:
        return ".".join((self._key, state or "*", *ending))

    def _take_from(self, draft: Process, states: dict[str, Plain], endings: Endings) -> None:
        """Unless the table says them, or gives cause to guess again: a new first state, a first or last way out."""
        starts_anew = next(iter(states), "") not in draft.states
        starts_anew |= any(state.get("kind") == "start" for state in states.values())
        for key, state in states.items():
            if (was := draft.states.get(key)) is None or self._kinds.is_chosen(self._subject(key)):
                continue
            is_alike = not starts_anew if was.kind == "start" else bool(was.outcomes) == bool(state["outcomes"])
            if ("kind" not in state and is_alike) or (state.get("kind") == "closing" and was.kind in CLOSING_KINDS):
                state["kind"] = was.kind
        for place, outcome in endings.items():
            ending = drafted(draft, *place)
            if ending and ending.ends and not self._kinds.is_chosen(self._subject(*place)):
                outcome.setdefault("ends", ending.ends)

    def _settle_states(self, states: dict[str, Plain], everywhere: Plain, endings: Endings) -> None:
        table, with_ending = self._table, {state for state, _ in endings}
        labels = {key: state.get("label") or table.states.labels[key] for key, state in states.items()}
        choices = [
            [(each.get("label") or table.outcomes.labels[key], to) for key, each in own.items() for to in each["next"]]
            for own in (*(state["outcomes"] for state in states.values()), everywhere)
        ]
        arrivals: dict[str, set[str]] = {}
        for outcome, destination in (arrow for arrows in choices for arrow in arrows):
            arrivals.setdefault(destination, set()).add(outcome)
        guesses = {}
        for key, state in states.items():
            if state.get("kind", "closing") == "closing":
                way_out = any(not outcome["child_disabled"] for outcome in state["outcomes"].values())
                if "kind" in state or key in with_ending or not way_out:
                    guesses[key] = _guess(labels[key], arrivals.get(key, set()))
                elif suggested_kind(labels[key]):
                    guesses[key] = "normal"
        ends = ({to for _, to in arrows} for arrows in choices)
        alike = {
            to for each in ends if len(each) > 1 and {guesses.get(to) for to in each} == {"complete"} for to in each
        }
        for key, guess in guesses.items():
            names = (labels[key], *arrivals.get(key, ()))
            doubtful = key in alike and not any(suggested_kind(name) or says_yes(name) for name in names)
            kind = self._kinds.settle(self._subject(key), self._name, labels[key], guess, doubtful=doubtful)
            states[key]["kind"] = kind
            for name in sorted(arrivals.get(key, ())) if kind == "complete" and key not in with_ending else ():
                if suggested_kind(name) in ("denied", "cancelled"):
                    opening = "Closes a request as complete, since its next state does (give it one of its own)"
                    table.remarks.add(opening, f"“{name}”")

    def _settle_ending(self, state_key: str | None, kind: str | None, key: str, outcome: Plain) -> None:
        table = self._table
        where = f"{table.states.labels[state_key] if state_key else ANY_STATE} › {table.outcomes.labels[key]}"
        if outcome["next"] or outcome.get("stays"):
            raise FileError(
                Problem(None, f"{where} has a row that ends the request and a row that leads on. Keep one.")
            )
        if "ends" not in outcome:
            suggestion = suggested_kind(table.outcomes.labels[key])
            guess = kind if kind in CLOSING_KINDS and suggestion in (None, "complete") else suggestion or "complete"
            outcome["ends"] = self._kinds.settle(self._subject(state_key, key), self._name, where, str(guess))
        if outcome["ends"] == kind and not self._draft:
            del outcome["ends"]


def _guess(name: str, arrivals: set[str]) -> str:
    """By its name. If that tells no more than that it is over, by the outcomes that lead to it."""
    own, kinds = suggested_kind(name), set(map(suggested_kind, arrivals))
    if own in (None, "complete") and not says_yes(name) and kinds and kinds <= {"denied", "cancelled"}:
        return "denied" if "denied" in kinds else "cancelled"
    return own or "complete"
