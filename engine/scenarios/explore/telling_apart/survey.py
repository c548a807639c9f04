"""The parts of a process that its runs can depend on. Whatever is not listed here is left out of the search."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from engine.definition.compiled import Activity, Outcome, Process, State
from engine.definition.conditions import Test, fields_read, sound_tests, targets_of, targets_tested
from engine.definition.fields import Field
from engine.definition.rules import rules_of
from engine.definition.targets import InField, Requester, Stakeholders, Target
from engine.scenarios.covering.parts import enabled_states, live_outcomes_of, targets_seated, voters_for
from engine.scenarios.explore.forms.results import Results
from engine.scenarios.explore.forms.tied import Ties
from engine.scenarios.explore.lines.shape import TURN, Lines
from engine.scenarios.explore.telling_apart.copies import NOTE, Copy, copy_of
from engine.scenarios.explore.telling_apart.dates import dates_of
from engine.scenarios.explore.tracks.shape import Tracks

STAKEHOLDERS = Stakeholders()


class Survey:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.outcomes = live_outcomes_of(process)
        self.actions = list(dict.fromkeys(action for outcome in self.outcomes for action in outcome.all_actions))
        self.rules = list(rules_of(process))
        conditions = [*(c for o in self.outcomes for c in o.conditions), *(rule.when for rule in self.rules)]
        self.tracks = Tracks(process, self)
        conditions += (track.when for track in self.tracks.all if not track.disabled)
        required = (Test(key, "empty", False) for outcome in self.outcomes for key in outcome.needs_fields)
        self.tests = list(dict.fromkeys([*sound_tests(*conditions), *required]))
        self.tested = dict.fromkeys(targets_tested(*conditions))
        self.targets = self.tested | dict.fromkeys(t for action in self.actions for t in (*action.by, *action.not_by))
        self.lines = Lines(process, self)
        self.targets |= dict.fromkeys([TURN, *self.lines.targets] if self.lines.of else ())
        activities = list(_activities_run(process))
        self.stakeholder_changes = [
            a for a in activities if a.type.endswith("_stakeholders") and STAKEHOLDERS in self.targets
        ]
        self.gathered = dict.fromkeys(target for activity in self.stakeholder_changes for target in activity.to)
        self.targets |= self.gathered
        keys = [test.subject for test in self.tests if isinstance(test.subject, str)]
        keys += (key for target in self.targets for key in target.fields_read)
        self.dates = dates_of(process)
        self.counts = {key: dated.variable.key for key, dated in self.dates.items()}
        keys += (key for key, dated in self.dates.items() if not dated.field.computed)
        self.read = set(keys)
        keys += self.lines.signed
        # With all that is copied into them, the title and a decision's note too.
        self.fields: dict[str, Field] = {key: process.fields[key] for key in keys if key in process.fields}
        self.fields |= {dated.variable.key: dated.variable for dated in self.dates.values()}
        self.tests += (Test(d.variable.key, "eq", count) for d in self.dates.values() for count in d.variable.choices)
        self.copies: dict[Activity, Copy] = {}
        setters = [(a, a.field) for a in activities if a.type == "set_field" and a.field]
        self.ties, self.results = Ties(process), Results(process)
        self._take_in(self.ties.made_required_by_edits())
        while new := {a: copy_of(process, a, f) for a, f in setters if f.key in self.fields and a not in self.copies}:
            self.copies |= new
            self.fields |= {source.key: source for copy in new.values() for source in copy.sources}
            self._take_in(())
        self.tests = list(dict.fromkeys([*self.tests, *self.ties.tests(self.tests)])) if self.ties.keys else self.tests
        self.read |= self.fields.keys() - (self.lines.signed.keys() - set(self.ties.keys))
        self.read |= {source.key for copy in self.copies.values() for source in copy.sources}
        self._sources: dict[tuple[Target, bool], list[Target]] = {}
        self.watched_by_rules = {key for rule in self.rules for key in fields_read(rule.when)}

    def with_counts(self, keys: Iterable[str]) -> list[str]:
        """Fields, and beside each date the count of its deadlines that have passed."""
        return [each for key in keys for each in (key, self.counts.get(key)) if each]

    @cached_property
    def blind_spots(self) -> dict[str, str]:
        gaps = {f"field:{key}": gap for key, dated in self.dates.items() if (gap := dated.blind_spot(self.process))}
        return gaps | self.lines.blind_spots

    def _take_in(self, keys: Iterable[str]) -> None:
        """These fields, and all that are tied to those that matter."""
        if self.ties.has_a_form:
            tied = self.ties.follow([*self.fields, *keys])
            self.fields |= {key: self.results.narrowed(self.process.fields[key]) for key in tied}

    @cached_property
    def typed(self) -> frozenset[str]:
        """The fields that matter and that people can give."""
        return frozenset(key for key, field in self.fields.items() if not field.computed)

    @property
    def needs_a_manager(self) -> bool:
        """One who would only stand in a line is not needed: the line is then shorter."""
        seated = (target for action in self.actions for target in (*action.by, *action.not_by))
        return any(target.kept_in == "manager" for target in (*self.tested, *self.gathered, *seated))

    def matters(self, activity: Activity) -> bool:
        return activity in self.copies or activity in self.stakeholder_changes

    def copies_of(self, outcome: Outcome, placeholder: str) -> bool:
        """Whether the `actor`, `note` or `qualifier` of a decision may be put into a field that matters."""
        copying = self._copying.get(placeholder)
        return bool(copying and not copying.isdisjoint(self._activities_of(outcome)))

    @cached_property
    def copies_a_cause(self) -> bool:
        """Whether an activity at a track's start may copy from the decision that led there."""
        starts = (track.start for track in self.tracks.all if track.start)
        return any(self.copies[each].placeholders for start in starts for each in start.on_enter if each in self.copies)

    @cached_property
    def _copying(self) -> dict[str, set[Activity]]:
        copying: dict[str, set[Activity]] = {}
        for activity, copy in self.copies.items():
            for source in copy.placeholders:
                if isinstance(source, str) or source is NOTE:
                    copying.setdefault(source if isinstance(source, str) else "note", set()).add(activity)
        return copying

    def _activities_of(self, outcome: Outcome) -> Iterator[Activity]:
        yield from outcome.then
        for option in outcome.options:
            yield from option.then
            states = self.process.states
            for state in [states.get(option.state)] if option.state else states.values():
                if state:
                    yield from self._on_entering(state)
                    yield from ending.then if (ending := state.ending(option.preset)) else ()

    def _on_entering(self, state: State) -> Iterator[Activity]:
        yield from state.on_enter
        yield from (each for track in self.tracks.within(state.key) if track.start for each in track.start.on_enter)

    def sources(self, target: Target, *, by_vote: bool = True) -> list[Target]:
        """The target, and those whose people can come to be its own: by an activity, or by voting."""
        if target.is_known_at_start:
            return [target]
        if (target, by_vote) not in self._sources:
            found = self._sources[target, by_vote] = [target]
            for each in found:
                voters = (t for o in self._decided_by(each) for action in o.all_actions for t in action.by)
                found += [
                    t for t in dict.fromkeys([*self._put_in(each), *(voters if by_vote else ())]) if t not in found
                ]
        return self._sources[target, by_vote]

    def _put_in(self, target: Target) -> Iterator[Target]:
        yield from self.gathered if target == STAKEHOLDERS else ()
        yield from self.lines.targets if target == TURN else ()
        field = self.process.fields.get(target.field or "")
        if field and field.default and field.default.source == "requester" and not field.at_start:
            yield Requester()
        for copy in self.copies_into(target.field):
            yield from (InField(source.key) for source in copy.sources if source.names_people)
            yield from [Requester()] if "requester" in copy.placeholders else ()
        at_start = (
            self.copies.get(each) for state in self.process.starts.values() for each in self._on_entering(state)
        )
        if any(copy and copy.field.key == target.field and "actor" in copy.placeholders for copy in at_start):
            yield Requester()

    def _decided_by(self, target: Target) -> Iterable[Outcome]:
        """The outcomes whose voters it comes to name."""
        if target.state in self.process.states:
            return self.process.states[target.key].while_open.values()
        if any("actor" in copy.placeholders for copy in self.copies_into(target.field)):
            return [outcome for outcome in self.outcomes if self.copies_of(outcome, "actor")]
        return ()

    def copies_into(self, key: str | None) -> list[Copy]:
        return [copy for copy in self.copies.values() if copy.field.key == key]

    @cached_property
    def voters_told_apart(self) -> int:
        """How many people of one kind it takes to try every way in which voters can be the same or differ."""
        if all(target.is_known_at_start for target in self.targets) and not self.copies:
            return 1
        meetings = [targets_of(test) for test in self.tests]
        meetings += (tuple(targets_seated(o)) for o in self.outcomes if _has_a_seat_from_the_request(o))
        if any(activity.type == "remove_stakeholders" for activity in self.stakeholder_changes):
            meetings.append(tuple(self.gathered))
        rivals = set[Target]()
        for targets in meetings:
            voted_in = {s for target in targets for s in self.sources(target, by_vote=False) if self._decided_by(s)}
            rivals |= voted_in if len(voted_in) > 1 else set()
        seats = sum(max(map(seats_wanted, self._decided_by(target))) for target in rivals)
        return max(seats, 1 + any(self._decided_by(InField(key)) for key in self.watched_by_rules))


def seats_wanted(outcome: Outcome) -> int:
    return sum(map(voters_for, outcome.actions))


def _has_a_seat_from_the_request(outcome: Outcome) -> bool:
    return any(not target.is_known_at_start for action in outcome.all_actions for target in action.by)


def activities_in(state: State) -> Iterator[Activity]:
    """Those that are run on entering it, while there, or on leaving it."""
    yield from state.on_enter
    yield from (activity for reminder in state.reminders for activity in reminder.run)
    for outcome in state.while_open.values():
        yield from outcome.then
        yield from (activity for option in outcome.options for activity in option.then)


def _activities_run(process: Process) -> Iterator[Activity]:
    """One that nothing runs changes nothing, and leaves no gap in a proof."""
    run = {each for state in enabled_states(process) for each in activities_in(state)} if process.activities else ()
    return (activity for activity in process.activities.values() if activity in run)
