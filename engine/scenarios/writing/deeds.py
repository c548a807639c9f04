"""What to try where a run stands, to show a fault. Each deed is a few steps, which may or may not be accepted."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from engine.definition.compiled import Outcome, Process
from engine.definition.form.ties import bearing_on
from engine.definition.keys import PREVIOUS
from engine.definition.spec.scenario import Step
from engine.definition.targets import read_target
from engine.run.handlers.starting import asked_at_start, may_start
from engine.scenarios.covering.parts import targets_seated
from engine.scenarios.faults.fault import OF_SEATS, Fault
from engine.scenarios.faults.reach.anywhere import outcomes_at
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.rights import on_offer, running
from engine.scenarios.writing.form_trials import FormTrials
from engine.scenarios.writing.moves import blank_form, start_data, start_step, taking, waiting, wakings

_MAX_WAKINGS, _MAX_PATHS, _MAX_JOINERS = 12, 8, 8
_ONLY_FOR_DECIDERS = (*OF_SEATS, "require", "edit")
_ABOUT_PEOPLE = (*OF_SEATS, "to", "line", "visible_to")


class Deeds:
    def __init__(self, process: Process, faulty: Process, fault: Fault) -> None:
        self._process, self._faulty, self._fault = process, faulty, fault
        self._outcomes = {(state.key, key) for state, key in outcomes_at(process, fault.place)}
        self._typed = set[tuple[bool, frozenset[str]]]()

    def at(self, run: DryRun, faulty_run: DryRun) -> Iterator[list[Step]]:
        if self._fault.place.kind == "field":
            yield from self._in_a_form(run)
        elif run.request is None:
            yield from self._starting(run)
        else:
            yield from self._deciding(run, faulty_run)
            yield from self._waiting(run, faulty_run)
            yield from self._joining(run)

    def _starting(self, run: DryRun) -> Iterator[list[Step]]:
        if self._fault.setting == "started_by":
            start = start_step(run, start_data(run)).plain()
            outsiders = (name for name in run.cast if not may_start(self._process, name, run.people))
            yield from ([Step.model_validate(start | {"as": name})] for name in outsiders)

    def _in_question(self, run: DryRun) -> Iterator[Outcome]:
        is_anywhere = self._fault.place.kind in ("activity", "track")
        return (o for at, o in on_offer(run) if is_anywhere or (at.state.key, o.key) in self._outcomes)

    def _deciding(self, *runs: DryRun) -> Iterator[list[Step]]:
        """As each side would take it, and then with one thing lacking or one field changed."""
        for run in runs:
            for outcome in self._in_question(run):
                paths = [option.path for option in outcome.options[:_MAX_PATHS]] if len(outcome.options) > 1 else ()
                for steps in filter(None, (taking(run, outcome, path) for path in (None, *paths))):
                    yield steps
                    if self._fault.setting == "next" and any(not option.state for option in outcome.options):
                        # Named, the way back is refused if it has given way to the very state that it means here.
                        yield [*steps[:-1], Step.model_validate(steps[-1].plain() | {"next": PREVIOUS})]
                    if self._fault.setting == "require":
                        yield from ([step] for step in _lacking_one_thing(steps[0], outcome))
                editable = outcome.edit | run.situation.at(outcome.track).state.edit
                for key, value in (each for each in self._fault.telling if each[0] in editable):
                    yield taking(run, outcome, None, {key: value})

    def _waiting(self, *runs: DryRun) -> Iterator[list[Step]]:
        if self._fault.setting not in _ONLY_FOR_DECIDERS:
            moments = {later.now for run in runs for later in wakings(run, _MAX_WAKINGS)}
            yield from (waiting(runs[0], moment) for moment in sorted(moments)[:_MAX_WAKINGS])

    def _joining(self, run: DryRun) -> Iterator[list[Step]]:
        """Someone joins or leaves a group that is in question, and perhaps a vote follows."""
        if self._fault.setting not in _ABOUT_PEOPLE:
            return
        for change in self.regroupings(run):
            yield [change]
            changed = run.fork()
            changed.play(change)
            yield from ([change, *taking(changed, outcome)] for outcome in islice(self._in_question(changed), 3))

    def regroupings(self, run: DryRun) -> Iterator[Step]:
        request, texts = run.request, self._fault.value if self._fault.setting in ("by", "to", "also_by") else ()
        targets = [
            *map(read_target, texts),
            *(each for outcome in self._in_question(run) for each in targets_seated(outcome)),
        ]
        targets += self._process.activities[self._fault.place.key].to if self._fault.place.kind == "activity" else ()
        involved = {request.requester, *request.past_voters, *request.stakeholders} if request else set[str]()
        involved |= {
            name
            for situation in running(run)[:1]
            for each in targets
            if not each.is_of_site
            for name in situation.named(each, situation.request.data)
        }
        people = sorted(run.cast, key=lambda name: name not in involved)[:_MAX_JOINERS]
        for group in dict.fromkeys(each.group for each in targets if each.group in self._process.groups):
            members = run.people.members(group or "")
            yield from (Step.model_validate({"leave" if name in members else "join": {name: group}}) for name in people)

    def _in_a_form(self, run: DryRun) -> Iterator[list[Step]]:
        bearing = bearing_on(self._process.fields, self._fault.place.key)
        if run.request is None:
            asked = asked_at_start(self._process)
            if (not asked.isdisjoint(bearing) or self._fault.setting == "computed") and self._is_first_time(run, asked):
                trials = FormTrials(blank_form(run), self._faulty, self._fault, asked)
                yield from ([start_step(run, data)] for data in trials.each(start_data(run)))
            return
        for situation, outcome in on_offer(run):
            editable = outcome.edit | situation.state.edit
            if not editable.isdisjoint(bearing) and self._is_first_time(run, editable):
                trials = FormTrials(situation, self._faulty, self._fault, editable)
                yield from (taking(run, outcome, None, data) for data in trials.each({}))

    def can_give_the_field(self, run: DryRun) -> bool:
        return any(self._fault.place.key in outcome.edit | at.state.edit for at, outcome in on_offer(run))

    def beginnings(self, run: DryRun) -> Iterator[dict[str, Any]]:
        """Data to start with, for a field that depends on it. After each, the field is tried afresh."""
        trials = FormTrials(blank_form(run), self._faulty, self._fault, asked_at_start(self._process))
        for data in trials.beginnings(start_data(run)):
            self._typed.clear()
            yield data

    def _is_first_time(self, run: DryRun, typed: frozenset[str]) -> bool:
        """That the faulty field is tried with just these of the fields that bear on it, at the start or later."""
        trial = run.request is None, typed.intersection(bearing_on(self._process.fields, self._fault.place.key))
        is_first = trial not in self._typed
        self._typed.add(trial)
        return is_first


def _lacking_one_thing(step: Step, outcome: Outcome) -> Iterator[Step]:
    whole = step.plain()
    yield from (Step.model_validate(whole | {name: None}) for name in ("note", "qualifier") if name in whole)
    for key in outcome.needs_fields:
        yield Step.model_validate(whole | {"data": {name: v for name, v in step.data.items() if name != key}})
        yield Step.model_validate(whole | {"data": {**step.data, key: None}})
