"""Where a table's process starts, and how its states and endings close a request, where the table is silent."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.editing.endings import says_yes, suggested_kind, verdict_in
from engine.definition.paths import path_in
from engine.definition.spec.process import CLOSING_KINDS, Ending
from engine.formats.errors import FileError
from engine.formats.importing.assembly import Kinds, Plain, grouped, quoted
from engine.formats.importing.closings import settle_closings
from engine.formats.importing.steps import REFUSALS, Exit, ExitKey, Route, Step
from engine.formats.tables.reading.columns import ANY_STATE
from engine.formats.tables.reading.vocabulary import Vocabulary
from engine.messages import say

Endings = Mapping[tuple[str | None, str], Plain]  # by state and outcome
_STILL_COMPLETE = say("Closes a request as complete, since its next state does (give it one of its own)")
_PARTED = say("Added, so that a refusal does not end as an approval does")


class Closing(NamedTuple):
    table: Vocabulary
    kinds: Kinds
    key: str
    name: str  # tells this process's questions from another's
    level: str
    holders: Container[str]

    def settle(self, states: dict[str, Plain], everywhere: Plain, endings: Endings) -> None:
        unsaid = {key for key, state in states.items() if state.get("kind", "closing") == "closing"}
        if self.table.draft:
            self._take_from(self.table.draft, states, endings)
        if states and all(state.get("kind") != "start" for state in states.values()):
            first, state = next(iter(states.items()))
            if state.setdefault("kind", "start") == "start":
                label = self.table.states.labels[first]
                self.table.remarks.add(say("Taken to be the start, since it comes first"), quoted(label))
        for key in (key for key in states if key in self.holders):
            states[key].setdefault("kind", "normal")
        fixed = {*(state for state, _ in endings), *(key for key in states if key in self.holders)}
        refused = self._part_refusals(states, everywhere, unsaid, fixed)
        self._settle_states(states, everywhere, endings, refused)
        for (state_key, key), outcome in endings.items():
            self._settle_ending(state_key, states[state_key].get("kind") if state_key else None, key, outcome)

    def _subject(self, state: str | None, *ending: str) -> str:
        return ".".join((self.key, path_in(self.level, state or "*"), *ending))

    def _take_from(self, draft: Process, states: dict[str, Plain], endings: Endings) -> None:
        """Unless the table says them, or gives cause to guess again: a new first state, a first or last way out."""
        starts_anew = next(iter(states), "") not in draft.states
        starts_anew |= any(state.get("kind") == "start" for state in states.values())
        for key, state in states.items():
            if (was := draft.states.get(key)) is None or self.kinds.is_chosen(self._subject(key)):
                continue
            is_alike = not starts_anew if was.kind == "start" else bool(was.outcomes) == bool(state["outcomes"])
            if ("kind" not in state and is_alike) or (state.get("kind") == "closing" and was.kind in CLOSING_KINDS):
                state["kind"] = was.kind
        for place, outcome in endings.items():
            ending = self.table.drafted(*place)
            if ending and ending.ends and not self.kinds.is_chosen(self._subject(*place)):
                outcome.setdefault("ends", ending.ends)

    def _part_refusals(
        self, states: dict[str, Plain], everywhere: Plain, unsaid: set[str], fixed: set[str | None]
    ) -> dict[str, Ending | None]:
        """Adds the states that refusals need of their own, and gives the kind of each in which only refusals end."""
        steps = {
            key: self._step(key, state, is_fixed=key in fixed or (key not in unsaid and not state["outcomes"]))
            for key, state in states.items()
        }
        steps[ANY_STATE] = self._step(None, {"outcomes": everywhere}, is_fixed=True)
        routes = [route for step in steps.values() for route in step.routes()]
        for route in routes:
            route.state = route.state if route.state in steps and not steps[route.state].start else None
        if all(route.verdict not in REFUSALS for route in routes):
            return {}
        settle_closings(steps)
        for key, step in steps.items():
            if key not in states and key != ANY_STATE:
                states[key] = {name: each for name, each in step.node.items() if name not in ("label", "kind")}
                self.table.states.keep(key, self.table.states.labels.get(key, step.label))
                self.table.remarks.add(_PARTED, quoted(step.label))
            for name, way_out in step.exits.items():
                outcome = step.node["outcomes"][name.outcome]
                moved = {to: route.state or to for to, route in zip(outcome["next"], way_out.routes, strict=True)}
                outcome["next"] = [moved[to] for to in outcome["next"]]
                outcome["rows"] = [(moved.get(to, to), condition) for to, condition in outcome["rows"]]
        return {key: each.closes_as for key, each in steps.items() if each.closes_as in REFUSALS}

    def _step(self, key: str | None, state: Plain, is_fixed: bool) -> Step[Plain]:
        """A state that says for itself how it closes `is_fixed`. Like a start, it is never copied."""
        label = state.get("label") or self.table.states.labels.get(key or "", "")
        step = Step(state, label, start=is_fixed or state.get("kind") == "start")
        step.by_requester = any(each.get("by") == ["requester"] for each in (state, *state["outcomes"].values()))
        if not state["outcomes"]:
            step.closes_as = next((kind for kind in REFUSALS if kind == suggested_kind(label)), "complete")
        for name, outcome in state["outcomes"].items():
            words = outcome.get("label") or self.table.outcomes.labels[name]
            was = self.table.drafted(key, name)
            meant = {each.path for each in was.options if self._closes(each.state)} if was else ()
            routes = [Route(None, to, verdict=None if to in meant else verdict_in(words)) for to in outcome["next"]]
            step.exits[ExitKey(name, False)] = Exit(words, routes=routes)
        return step

    def _closes(self, key: str | None) -> bool:
        """In the draft, whose owner may mean a refusal to end there."""
        return bool((draft := self.table.draft) and (state := draft.states.get(key or "")) and state.is_closing)

    def _settle_states(
        self, states: dict[str, Plain], everywhere: Plain, endings: Endings, refused: Mapping[str, Ending | None]
    ) -> None:
        table, with_ending = self.table, {state for state, _ in endings}
        labels = {key: state.get("label") or table.states.labels[key] for key, state in states.items()}
        choices = [
            [(each.get("label") or table.outcomes.labels[key], to) for key, each in own.items() for to in each["next"]]
            for own in (*(state["outcomes"] for state in states.values()), everywhere)
        ]
        arrivals = grouped(dict.fromkeys((to, outcome) for arrows in choices for outcome, to in arrows))
        guesses = {}
        for key, state in states.items():
            if state.get("kind", "closing") == "closing":
                way_out = any(not outcome["child_disabled"] for outcome in state["outcomes"].values())
                if "kind" in state or key in with_ending or not way_out:
                    guesses[key] = _guess(labels[key], arrivals.get(key, []), refused.get(key))
                elif suggested_kind(labels[key]):
                    guesses[key] = "normal"
        forks = (ends for arrows in choices if len(ends := {to for _, to in arrows}) > 1)
        alike = {to for ends in forks if set(map(guesses.get, ends)) == {"complete"} for to in ends}
        for key, guess in guesses.items():
            names = (labels[key], *arrivals.get(key, ()))
            doubtful = key in alike and not any(suggested_kind(name) or says_yes(name) for name in names)
            states[key]["kind"] = self.kinds.settle(self._subject(key), self.name, labels[key], guess, doubtful)
        for key in (key for key in states if states[key].get("kind") == "complete" and key not in with_ending):
            for name in sorted(arrivals.get(key, ())):
                if suggested_kind(name) in REFUSALS and not self._closes(key):
                    table.remarks.add(_STILL_COMPLETE, quoted(name))

    def _settle_ending(self, state_key: str | None, kind: str | None, key: str, outcome: Plain) -> None:
        table = self.table
        where = f"{table.states.labels[state_key] if state_key else ANY_STATE} › {table.outcomes.labels[key]}"
        if outcome["next"] or outcome.get("stays"):
            problem = say("%(name)s has a row that ends the request and a row that leads on. Keep one.", name=where)
            raise FileError(problem)
        if "ends" not in outcome:
            suggestion = suggested_kind(table.outcomes.labels[key])
            guess = kind if kind in CLOSING_KINDS and suggestion in (None, "complete") else suggestion or "complete"
            outcome["ends"] = self.kinds.settle(self._subject(state_key, key), self.name, where, str(guess))
        if outcome["ends"] == kind and not self.table.draft:
            del outcome["ends"]


def _guess(name: str, arrivals: list[str], refusal: Ending | None) -> str:
    """By its name. If that tells no more than that it is over, by the outcomes that lead to it."""
    own, kinds = suggested_kind(name), set(map(suggested_kind, arrivals))
    if own in REFUSALS or says_yes(name):
        return own or "complete"
    if kinds and kinds <= set(REFUSALS):
        return "denied" if "denied" in kinds else "cancelled"
    return refusal or "complete"
