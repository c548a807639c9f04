"""A first design from a log: a state for each activity, and a way on for each succession."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.definition.design import Design
from engine.definition.editing.endings import suggested_kind
from engine.definition.keys import UNWISE_STATE_KEYS, key_from_label
from engine.definition.reaching import reached_from
from engine.definition.spec.document import Document
from engine.definition.spec.places import Place
from engine.definition.spec.process import Ending
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.diagram.overlay import Overlay, transition_key
from engine.formats.errors import FileError
from engine.formats.importing.assembly import Plain, Roles, assembled, grouped
from engine.formats.importing.naming import Names, identity
from engine.formats.importing.words import REQUESTER
from engine.logs.adding import CLOSE, DONE
from engine.logs.log import EventLog, Variant
from engine.messages import say, say_count, say_number, worded

USUAL_PERCENT = 90
MOST_TESTS = 10
_LONGEST_TEST = 100


class FirstDesign(NamedTuple):
    document: Document
    key: str
    counts: Overlay  # how often the kept cases took each state and arrow
    summary: str
    states: dict[str, str]  # the key of each activity
    done: str  # the key of the outcome that leads on
    endings: dict[str, tuple[str, Ending]]  # by activity, the outcome that closes a case there, if one does, and how

    @property
    def design(self) -> Design:
        return Design.in_document(self.document, self.key)


def first_design(log: EventLog, percent: float = USUAL_PERCENT, name: str = "") -> FirstDesign:
    """Of the commonest paths that cover this share of the cases."""
    if not (kept := log.commonest(percent)):
        raise FileError(say("No step in the log has been completed."))
    return _Drafter(log, kept).design(" ".join((name or log.name).split())[:MAX_LABEL_LENGTH])


class _Drafter:
    def __init__(self, log: EventLog, kept: Sequence[Variant]) -> None:
        self._log, self._kept = log, kept
        self._visits, self._ends = Counter[str](), Counter[str]()
        self._onward: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for variant in kept:
            for activity in variant.steps:
                self._visits[activity] += variant.count
            for before, after in pairwise(variant.steps):
                self._onward[before][after] += variant.count
            if variant.status != "open":
                self._ends[variant.steps[-1]] += variant.count
        self._starts = {variant.steps[0] for variant in kept}
        self._end_what_runs_on()
        self._names, self._outcomes, self._roles = Names("STATE", UNWISE_STATE_KEYS), Names("OUTCOME"), Roles()
        keys = {activity: self._names.new_key(activity) for activity in log.activities}  # the same for every share
        self._keys = {activity: keys[activity] for activity in self._visits}
        self._names.labels.update({key: activity for activity, key in self._keys.items()})
        self._done, self._close = (self._outcomes.key(self._unlike_an_activity(worded(each))) for each in (DONE, CLOSE))
        self._endings = {activity: self._ending(activity) for activity in self._ends}

    def _end_what_runs_on(self) -> None:
        """Where only unfinished cases have been, a request would otherwise be stuck."""
        before = defaultdict(list, grouped((each, at) for at, following in self._onward.items() for each in following))
        closing = set(reached_from(list(self._ends), before.__getitem__))
        for variant in sorted(self._kept, key=lambda variant: -len(variant.steps)):
            if (last := variant.steps[-1]) not in closing:
                self._ends[last] = 0
                closing.update(reached_from([last], before.__getitem__))

    def _unlike_an_activity(self, name: str) -> str:
        """Or else that activity would be taken for this outcome."""
        taken = set(map(identity, self._log.activities))
        while identity(name) in taken:
            name = worded(say("%(outcome)s here", outcome=name))
        return name

    def _ending(self, activity: str) -> tuple[str, Ending]:
        is_usual = 2 * self._ends[activity] >= self._visits[activity] or not self._onward[activity]
        kind = suggested_kind(activity)
        # Cases that stop after "Check done", where most go on, were given up.
        kind = kind if kind in ("denied", "cancelled") else "complete" if is_usual else "cancelled"
        if self._onward[activity]:
            return self._close, kind
        return self._done if self._log.activities[activity].role or activity in self._starts else "", kind

    def _by(self, activity: str) -> str | None:
        role = self._log.activities[activity].role
        return ("requester" if REQUESTER.are(role) else self._roles.group(role)) if role else None

    def _state(self, activity: str) -> Plain:
        state: Plain = {"kind": "start"} if activity in self._starts else {}
        outcomes: Plain = {}
        if following := self._onward[activity]:
            outcomes[self._done] = {"next": [self._keys[each] for each, _ in following.most_common()]}
        if activity in self._endings:
            outcome, kind = self._endings[activity]
            if not (following or state):
                state["kind"] = kind
            if outcome:
                outcomes[outcome] = {"ends": kind}
        return state | {"outcomes": outcomes} | ({"by": by} if (by := self._by(activity)) else {})

    def _test(self, variant: Variant) -> list[Plain]:
        steps: list[Plain] = [{"start": {"state": self._keys[variant.steps[0]]} if len(self._starts) > 1 else {}}]
        for before, after in pairwise(variant.steps):
            choice = {"next": self._keys[after]} if len(self._onward[before]) > 1 else {}
            steps.append({"as": self._person(before), "decide": self._done, **choice})
        outcome, status = self._endings[last := variant.steps[-1]]
        steps += [{"as": self._person(last), "decide": outcome}] if outcome else []
        return [*steps, {"expect": {"path": [self._keys[each] for each in variant.steps], "status": status}}]

    def _person(self, activity: str) -> str:
        kind, _, group = (self._by(activity) or "admin").partition(":")
        return next((name for name, each in self._people.items() if each["groups"] == group), kind)

    def _counts(self) -> Overlay:
        counts = {self._keys[activity]: times for activity, times in self._visits.items()}
        for activity, key in self._keys.items():
            way = Place.of_outcome(key, self._done)
            counts |= {transition_key(way, self._keys[each]): n for each, n in self._onward[activity].items()}
            if self._ends[activity] and (outcome := self._endings[activity][0]):
                counts[str(Place.of_outcome(key, outcome))] = self._ends[activity]
        return Overlay({}, {key: say_count("%(count)s time", "%(count)s times", n) for key, n in counts.items()})

    def _summary(self) -> str:
        return say_count(
            "It is drawn from the commonest of %(paths)s paths, which %(kept)s of %(cases)s cases took.",
            "It is drawn from the %(count)s commonest of %(paths)s paths, which %(kept)s of %(cases)s cases took.",
            len(self._kept),
            paths=say_number(sum(bool(variant.steps) for variant in self._log.variants)),
            kept=say_number(sum(variant.count for variant in self._kept)),
            cases=say_number(self._log.case_count),
        )

    def design(self, label: str) -> FirstDesign:
        states = {key: self._state(activity) for activity, key in self._keys.items()}
        settings = self._roles.settings()
        self._people: Plain = settings["test_people"]
        closed = (each for each in self._kept if each.status != "open" and len(each.steps) <= _LONGEST_TEST)
        tests = {
            worded(say_count("Path %(n)s, %(count)s case", "Path %(n)s, %(count)s cases", each.count, n=n)): self._test(
                each
            )
            for n, each in zip(range(1, MOST_TESTS + 1), closed, strict=False)
        }
        used = {outcome for state in states.values() for outcome in state["outcomes"]}
        library = {
            "states": {key: self._names.settings(key) for key in states},
            "outcomes": {key: self._outcomes.settings(key) for key in (self._done, self._close) if key in used},
        }
        key = key_from_label(label, "PROCESS")
        document = assembled(library, {key: {"label": label, **settings, "states": states, "scenarios": tests}})
        return FirstDesign(document, key, self._counts(), self._summary(), self._keys, self._done, self._endings)
