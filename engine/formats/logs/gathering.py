"""From events in any order to the cases that they make up."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from math import isnan, nan
from typing import NamedTuple

from engine.definition.keys import fold
from engine.definition.spec.scenario import Status
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.formats.errors import FileError
from engine.formats.importing.naming import identity
from engine.logs.log import Activity, EventLog, Variant
from engine.messages import say, say_number, sentences

MAX_EVENTS = 3_000_000
MAX_ACTIVITIES = 1_000
MAX_KINDS = 100_000
MAX_CASE_LENGTH = 200
UNKNOWN = nan

_COMPLETE, _START, _GIVEN_UP, _OTHER = range(4)
PHASES = {  # not a message: XES's standard lifecycle, and how tables say it
    **dict.fromkeys(("", "complete", "completed", "end", "ended", "finish", "finished", "done"), _COMPLETE),
    **dict.fromkeys(("완료", "종료", "完了", "終了", "完成"), _COMPLETE),
    **dict.fromkeys(("start", "started", "begin", "began", "시작", "開始", "开始"), _START),
    **dict.fromkeys(("ate_abort", "pi_abort", "withdraw"), _GIVEN_UP),
    **dict.fromkeys(("schedule", "assign", "reassign", "suspend", "resume", "autoskip", "manualskip"), _OTHER),
    "unknown": _OTHER,
}
BLANKS = {"undefined", "unknown", "missing", "none", "null", "nan", "n/a", "-", "?"}  # not a message

# An event's activity, role, lifecycle and state as the file has them, and whether an admin's move ended it.
Kind = tuple[str, str, str, str, bool]


class _Meaning(NamedTuple):
    activity: str  # its identity
    phase: int
    moved: bool


class Gathering:
    """A reader appends three numbers to a case's array for each event: its moment, its kind, and when it began."""

    def __init__(self) -> None:
        self.cases: dict[Hashable, array[float]] = {}  # by name, or by a name and a number where names may repeat
        self.statuses: dict[Hashable, Status] = {}
        self.kinds: dict[Kind, int] = {}
        self._meanings: list[_Meaning] = []
        self._identities: set[str] = set()

    def new_kind(self, kind: Kind, line: int) -> int:
        activity, _, lifecycle, _, moved = kind
        if not (activity := activity.strip()):
            raise FileError(say("This event has no activity."), line=line)
        if len(activity) > MAX_LABEL_LENGTH:
            raise FileError(say("An activity has at most %(most)s characters.", most=MAX_LABEL_LENGTH), line=line)
        if (phase := PHASES.get(fold(lifecycle.strip()))) is None:
            problem = say("The lifecycle is start or complete, and not “%(given)s”.", given=lifecycle[:40])
            raise FileError(problem, line=line)
        self._identities.add(same := identity(activity))
        if len(self._identities) > MAX_ACTIVITIES:
            problem = say("The log has more than %(most)s different activities.", most=say_number(MAX_ACTIVITIES))
            raise FileError(sentences(problem, say("Check which column holds the activity.")), line=line)
        if len(self.kinds) >= MAX_KINDS:
            problem = say("The log has more than %(most)s pairs of activity and role.", most=say_number(MAX_KINDS))
            raise FileError(sentences(problem, say("Check which column holds the role.")), line=line)
        self.kinds[kind] = len(self._meanings)
        self._meanings.append(_Meaning(same, phase, moved))
        return self.kinds[kind]

    def log(self, name: str) -> EventLog:
        """It uses up what was gathered."""
        if not self.cases:
            raise FileError(say("The log has no events."))
        by_kinds: dict[tuple[object, ...], Variant] = {}
        tally: Counter[float] = Counter()
        are_all_steps = all(meaning.phase == _COMPLETE for meaning in self._meanings)
        activity_of = {float(code): meaning.activity for code, meaning in enumerate(self._meanings)}
        moves = {float(code) for code, meaning in enumerate(self._meanings) if meaning.moved}
        for key in list(self.cases):
            events, status = _in_order(self.cases.pop(key)), self.statuses.get(key)
            if not are_all_steps:
                events, is_running = self._completions(events)
                status = status or ("open" if is_running else None)
            kinds = events[1::3]
            tally.update(kinds)
            moved = tuple(place for place, kind in enumerate(kinds) if kind in moves) if moves else ()
            alike = (tuple(map(activity_of.__getitem__, kinds)), status, moved)
            variant = by_kinds.get(alike) or by_kinds.setdefault(alike, Variant(*alike))
            variant.count += 1
            variant.names.append(key[0] if isinstance(key, tuple) else str(key))
            variant.ended += events[::3]
            variant.began += events[2::3]
        names, activities = self._activities(tally)
        for variant in by_kinds.values():
            variant.steps = tuple(map(names.__getitem__, variant.steps))
        variants = sorted(by_kinds.values(), key=lambda v: (-v.count, len(v.steps), v.steps, v.status or "", v.moved))
        return EventLog(name, variants, activities)

    def _completions(self, events: "array[float]") -> tuple["array[float]", bool]:
        """Each with the moment of its start event. Also whether a step is still running."""
        steps = array("d")
        running: defaultdict[str, list[float]] = defaultdict(list)
        early: list[tuple[str, float]] = []  # completions whose start may follow at the same moment
        for moment, kind, began in zip(events[::3], events[1::3], events[2::3], strict=True):
            activity, phase, _ = self._meanings[int(kind)]
            if phase == _START and (activity, moment) in early:
                early.remove((activity, moment))
            elif phase == _START:
                running[activity].append(moment)
            elif phase != _OTHER:
                start = running[activity].pop(0) if running[activity] else None
                if start is None and isnan(began):
                    early = [*(each for each in early[-10:] if each[1] == moment), (activity, moment)]
                if phase == _COMPLETE:
                    steps.extend((moment, kind, start if start is not None and isnan(began) else began))
        return steps, any(running.values())

    def _activities(self, tally: Counter[float]) -> tuple[dict[str, str], dict[str, Activity]]:
        """The commonest spelling of each, by its identity, and what is known of each, by that spelling."""
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        roles: defaultdict[str, Counter[str]] = defaultdict(Counter)
        states: defaultdict[str, set[str]] = defaultdict(set)
        for (activity, role, _, state, _), code in self.kinds.items():
            if times := tally[code]:
                same = self._meanings[code].activity
                spellings[same][_one_line(activity)] += times
                if (role := _one_line(role)) and fold(role) not in BLANKS and "@" not in role:
                    roles[same][role[:MAX_LABEL_LENGTH]] += times
                states[same].update(filter(None, [state]))
        names = {same: _commonest(counts.items()) for same, counts in spellings.items()}
        found = {
            name: Activity(spellings[same].total(), _commonest(roles[same].items()), tuple(sorted(states[same])))
            for same, name in names.items()
        }
        return names, dict(sorted(found.items(), key=lambda item: (-item[1].times, item[0])))


def too_many_events(line: int) -> FileError:
    return FileError(say("The log has more than %(most)s events.", most=say_number(MAX_EVENTS)), line=line)


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split()) or text.strip()


def _commonest(counts: Iterable[tuple[str, int]]) -> str:
    return min(counts, key=lambda item: (-item[1], item[0]), default=("", 0))[0]


def _in_order(events: "array[float]") -> "array[float]":
    """Ties keep the file's order."""
    moments = events[::3].tolist()
    if moments == sorted(moments):
        return events
    ordered = array("d")
    for place in sorted(range(len(moments)), key=moments.__getitem__):
        ordered += events[3 * place : 3 * place + 3]
    return ordered
