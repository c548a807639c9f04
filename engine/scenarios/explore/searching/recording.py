"""From one try of the step to all the valuations for which it would have gone the same way."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from engine.definition.compiled import Action, Activity, Option, Targets, Track
from engine.definition.conditions import Condition
from engine.definition.fields import Field, FieldValue
from engine.definition.line import Line
from engine.definition.targets import Target
from engine.definition.time.due_dates import DueDate
from engine.run.form.working_out import is_shown
from engine.run.history.events import Entered, Event, Reminded, Taken
from engine.run.moving.conditions import holds
from engine.run.request import Data, with_values
from engine.run.situation import Situation
from engine.run.working_copy import Cause, WorkingCopy
from engine.scenarios.explore.budget import READING_COST, STEP_COST
from engine.scenarios.explore.searching.answers import Answers
from engine.scenarios.explore.sets import ALL, NONE, Valuation, bits
from engine.scenarios.explore.telling_apart.timing import NOW
from engine.scenarios.explore.telling_apart.variables import FORGOTTEN, Variables

_FAR_OFF = NOW.replace(year=9000)


class Paused(Exception):
    """The clock has more to do at this instant."""

    def __init__(self, work: WorkingCopy) -> None:
        self.work = work


class Forgotten(Exception):
    """The step asked what `previous` means, and the valuation does not say."""


class Write(NamedTuple):
    events_before: int
    variable: int
    value: int


class Recording:
    """A `Recorder`. The request has the valuation `old`, and the command's changes make that `new`."""

    def __init__(
        self, variables: Variables, answers: Answers, old: Valuation, new: Valuation, editable: int = 0
    ) -> None:
        self._variables, self._sets, self.answers_for_all = variables, variables.sets, answers
        self._old, self._now, self._editable = old, new, editable & ~(variables.tied << 1)
        self.typed: frozenset[str] | None = None
        self._spend = variables.sets.budget.spend
        self._read_before: list[int] = []
        self._read_after: list[int] = []
        self._written = ALL
        self.unedited: Data | None = None  # the request's own data, until the changes are in
        self.may_move = False  # whether the clock may make one move
        self.events_so_far = 0  # of earlier commands
        self.writes: list[Write] = []
        self.picked: list[int] = []  # the class of each result that is worked out after an activity, in turn
        self.other_picks: list[tuple[int, ...]] = []
        self._picks, self._is_as_it_was = 0, False
        self.previous: dict[str, str] = {}
        self.values: dict[int, int] = {}  # all that was written
        self._turn_is_known_in: set[str] | None = None  # once it may have moved

    @property
    def before(self) -> int:
        """Where all that was read of the data before the changes is the same."""
        return self._sets.all_of(self._read_before) if self._read_before else ALL

    @property
    def guard(self) -> int:
        """The same for all else that was read, of the data with the changes."""
        return self._sets.all_of(set(self._read_after)) if self._read_after else ALL

    def _reader(self, data: Data | None) -> Callable[[int], bool]:
        return self._read_unedited if self._editable and data is not None and data is self.unedited else self._read

    def _read(self, part: int) -> bool:
        """Whether the request is in this set. Only those on the same side of it are like this one."""
        self._spend(READING_COST)
        if part in (NONE, ALL):
            return part == ALL
        sets = self._sets
        is_in = sets.contains(part, self._now)
        self._read_after.append(sets.before_setting(part if is_in else sets.without(ALL, part), self._written))
        return is_in

    def _read_unedited(self, part: int) -> bool:
        sets = self._sets
        if not sets.variables_of(part) & self._editable:
            return self._read(part)
        self._spend(READING_COST)
        is_in = sets.contains(part, self._old)
        self._read_before.append(part if is_in else sets.without(ALL, part))
        return is_in

    def _write(self, work: WorkingCopy | None, values: dict[int, int]) -> None:
        self.writes += (Write(self.events_so_far + (len(work.events) if work else 0), *each) for each in values.items())
        self._set(values)

    def _set(self, values: dict[int, int]) -> None:
        self._now, self.values = {**self._now, **values}, {**self.values, **values}
        self._written = self._sets.after_setting(self._written, self._sets.exactly(values))

    def _answers_in(self, situation: Situation) -> Answers:
        return self.answers_for_all.at(situation.request.track) if situation.process.tracks else self.answers_for_all

    def holds(self, situation: Situation, condition: Condition, data: Data) -> bool | None:
        return next(answer for answer in (True, False, None) if self.has_answer(situation, condition, data, answer))

    def has_answer(self, situation: Situation, condition: Condition, data: Data, answer: bool | None) -> bool:
        if not condition:
            return answer is True
        self._keep_up_with_the_turn(situation)
        is_so = holds(situation.unrecorded(), condition, data) is answer
        if self._reader(data)(self._answers_in(situation).to(condition)[answer]) != is_so:
            raise AssertionError(condition)  # The search would go on with another process than the step's.
        return is_so

    def answers(self, situation: Situation, options: Sequence[Option], data: Data) -> Sequence[bool | None]:
        self._keep_up_with_the_turn(situation)
        return _Answers(self, situation, options, data)

    def any_unknown(self, situation: Situation, options: Sequence[Option], data: Data) -> bool:
        return self._reader(data)(self._answers_in(situation).any_unknown(options))

    def pool(self, situation: Situation, action: Action, changed: Data | None) -> Callable[[str | None], None] | None:
        if not (answers := self._answers_in(situation)).varies(action):
            return None
        self._spend(STEP_COST // 2)
        read, people, sets = self._reader(situation.request.data), answers.people, self._sets
        allowed, barred = people(action.by), people(action.not_by)

        def asked(person: str | None) -> None:
            for name in [person] if person else allowed:
                if read(sets.without(allowed.get(name, NONE), barred.get(name, NONE))) and changed is not None:
                    self._read(barred.get(name, NONE))

        return asked

    def read_people(self, targets: Targets, data: Data, person: str | None = None) -> None:
        read, people = self._reader(data), self.answers_for_all.people(targets)
        for name in [person] if person else people:
            read(people.get(name, NONE))

    def read_whether_blank(self, key: str, data: Data) -> None:
        if key in self._variables.number:
            self._reader(data)(self._variables.blank(key))

    def read_value(self, key: str) -> None:
        self._read(self._sets.only(self._now, self._variables.numbers([key])))

    def _is_blank(self, key: str) -> bool:
        return key in self._variables.number and self._read(self._variables.blank(key))

    def due_by(self, rule: DueDate) -> datetime | None:
        survey = self._variables.survey
        dated = survey.dates.get(rule.field)
        if not dated or rule not in dated.rules or self._is_blank(rule.field):
            return None
        counts = bits(range(dated.rules.index(rule) + 1, len(dated.rules) + 1))
        has_passed = self._read(self._sets.where(self._variables.number[survey.counts[rule.field]], counts))
        return NOW - timedelta(days=1) if has_passed else _FAR_OFF

    def pass_a_deadline(self, key: str) -> bool:
        """The next one from this date. False if there is none."""
        survey = self._variables.survey
        number = self._variables.number[survey.counts[key]]
        self._read(self._sets.only(self._now, 1 << number))
        if (passed := self._now.get(number, 0)) == len(survey.dates[key].rules) or self._is_blank(key):
            return False
        self._write(None, {number: passed + 1})
        return True

    def read_previous(self, state: str) -> None:
        number = self._variables.previous[state]
        self._read(self._sets.only(self._now, 1 << number))
        if self._now.get(number) == FORGOTTEN:
            raise Forgotten

    def read_turn(self, level: str) -> frozenset[str]:
        turns = self.answers_for_all.at(level).turns
        self._read(self._sets.only(self._now, turns.bits))
        return turns.held_in(self._now)

    def read_who_follows(self, situation: Situation, line: Line, data: Data, passed: frozenset[str]) -> None:
        if data is not situation.request.data and situation.passed():
            self._read_whether_outlasted(line)
        self._reader(data)(self.answers_for_all.turns.first(line, passed)[None])

    def _read_whether_outlasted(self, line: Line) -> None:
        for was, harmless in self.answers_for_all.turns.outlasting(line, self._old, self._editable):
            self._read_unedited(was)
            if not self._read(harmless):
                return

    def _keep_up_with_the_turn(self, situation: Situation) -> None:
        known = self._turn_is_known_in
        if known is not None and situation.request.track not in known and isinstance(situation, WorkingCopy):
            known.add(situation.request.track)
            self._write(situation, self._new_turn(situation))

    def end_with_the_turn(self, situation: Situation, events: Sequence[Event]) -> None:
        """A rule that asks whose turn it is on getting to a state sees the new one."""
        values, count = self._new_turn(situation), len(self.writes)
        self._write(None, values)
        place = next((place for place, event in enumerate(events) if isinstance(event, Entered)), len(events))
        place = max([place, *(write.events_before for write in self.writes[:count] if write.variable in values)])
        self.writes[count:] = (Write(place, *each) for each in values.items())
        self.writes.sort(key=lambda write: write.events_before)

    def _new_turn(self, situation: Situation) -> dict[int, int]:
        """The values that differ from those for the last turn, which was read as the try began."""
        request = situation.request
        turns, person = self.answers_for_all.at(request.track).turns, None
        if request.state and (line := situation.state.line) and (request.status == "open" or not request.track):
            person = min(Situation.turn(situation), default=None)
            if not self._read(turns.first(line, situation.passed()).get(person, NONE)):
                raise AssertionError(person)  # The search would go on with another line than the step's.
        return {n: value for n, value in turns.values(person).items() if self._now.get(n, 0) != value}

    def edited(self, work: WorkingCopy) -> None:
        if (lines := self._variables.survey.lines).of and self.unedited is not None and self._editable:
            self._turn_is_known_in = set()
            for key in (key for key, progress in work.request.lines.items() if progress.passed):
                self._read_whether_outlasted(lines.of[key])
        if work.request.visit.parked and self.unedited is not None:  # A real change sets those timers going again.
            self._read_unedited(self._sets.only(self._old, self._editable))
            self._read(self._sets.only(self._now, self._editable))
        self.unedited = None

    def follows(self, activity: Activity) -> bool:
        return self._variables.survey.matters(activity)

    def wrote_value(self, work: WorkingCopy, key: str, value: FieldValue | None) -> None:
        if key in (lines := self._variables.survey.lines).fields:  # The step may have asked for the turn meanwhile.
            self._read(self._sets.only(self._now, self._variables.numbers(lines.fields)))
            self._turn_is_known_in = set()
        variable, number = self._variables.number[key], self._variables.classes.number_of(key, value)
        is_alone = self._variables.tied >> variable & 1 and len(self._variables.classes.values[key][number]) == 1
        self._is_as_it_was = bool(is_alone) and self._read(self._sets.exactly({variable: number}))
        self._write(work, {variable: number})
        if dated := self._variables.survey.dates.get(key):
            self._write(work, {self._variables.number[dated.variable.key]: dated.passed(value, NOW)})

    def worked_out(self, work: WorkingCopy, key: str, data: Data) -> Data:
        variables, ties = self._variables, self._variables.survey.ties
        followers, changed = set() if self._is_as_it_was else set(ties.changed_with([key])[1:]), {key}
        for field in (variables.survey.fields[each] for each in ties.keys if each in followers):
            was_blank, value = self._read(variables.blank(field.key)), None
            if was_blank and not field.computed:
                continue
            if is_shown(work, field, data):
                if not field.computed or (not was_blank and changed.isdisjoint(ties.calculated_from(field.key))):
                    continue
                value = self._result(field)
            changed.add(field.key)
            self.wrote_value(work, field.key, value)
            data = with_values(data, {field.key: value})
        return data

    def _result(self, field: Field) -> FieldValue | None:
        """One of those that a computed field can now have. The others are left to further tries."""
        sets, number = self._sets, self._variables.number[field.key]
        can_be, classes = self._variables.relation.worked_out(field), self._variables.classes.values[field.key]
        results = [n for n in range(len(classes)) if self._read(sets.before_setting(can_be, sets.exactly({number: n})))]
        if self._picks == len(self.picked):
            self.other_picks += ((*self.picked, other) for other in results[1:])
            self.picked.append(results[0])
        self._picks += 1
        return classes[self.picked[self._picks - 1]][0]

    def wrote_people(self, work: WorkingCopy, target: Target, ins: Iterable[str], outs: Iterable[str] | None) -> None:
        if facts := self._variables.facts.get(target):
            values = dict.fromkeys(facts if outs is None else outs, 0) | dict.fromkeys(ins, 1)
            self._write(work, {facts[name]: value for name, value in values.items() if name in facts})

    def wrote_previous(self, state: str, previous: str) -> None:
        self.previous[state] = previous

    def put_off(self, work: WorkingCopy, track: Track, cause: Cause) -> None:
        raise AssertionError(track)  # A `TracksRecording` has these two.

    def stopped(self, work: WorkingCopy, track: str) -> None:
        raise AssertionError(track)

    def minds(self, work: WorkingCopy) -> bool:
        return True

    def paused(self, work: WorkingCopy) -> None:
        """The step was stopped in this level."""

    def before_looking(self, work: WorkingCopy) -> None:
        if any(isinstance(event, Entered | Taken | Reminded) for event in work.events):
            raise Paused(work)

    def before_moving(self, work: WorkingCopy) -> None:
        if not self.may_move:
            raise Paused(work)
        self.may_move = False

    def before_reminding(self, work: WorkingCopy) -> None:
        self.before_moving(work)


class _Answers(Sequence[bool | None]):
    """Each is worked out when it is looked at."""

    def __init__(self, recording: Recording, situation: Situation, options: Sequence[Option], data: Data) -> None:
        self._recording, self._situation, self._options, self._data = recording, situation, options, data

    def __len__(self) -> int:
        return len(self._options)

    def __getitem__(self, number: Any) -> Any:
        return self._recording.holds(self._situation, self._options[number].when, self._data)

    def __contains__(self, answer: object) -> bool:
        if answer is None:
            return self._recording.any_unknown(self._situation, self._options, self._data)
        return answer in list(self)

    def index(self, answer: Any, *_: int) -> int:
        """Only to word a refusal, so it is not recorded."""
        plain = self._situation.unrecorded()
        return [holds(plain, option.when, self._data) for option in self._options].index(answer)
