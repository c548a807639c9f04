"""Which variables belong side by side, and which are still needed from each state on.

Both come from what the design mentions where. A poor guess costs time, and never a finding.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from engine.definition.compiled import Activity, Outcome, State
from engine.definition.conditions import Condition, sound_tests, targets_of
from engine.definition.form.ties import ties_of
from engine.definition.targets import Decider, Target, Turn
from engine.scenarios.covering.parts import along_the_arrows, editable_in, enabled_states, options_in, targets_seated
from engine.scenarios.explore.telling_apart.survey import STAKEHOLDERS, Survey, activities_in
from engine.scenarios.explore.telling_apart.world import Fact, World
from engine.scenarios.explore.tracks.shape import OfTrack

# A field's key, a fact, or something of a track.
Subject = str | Fact | OfTrack
# A larger set says little about which of its members go together.
_MOST_THAT_GO_TOGETHER = 8


class Layout:
    def __init__(self, survey: Survey, world: World, facts: Iterable[Fact]) -> None:
        self._survey, self._world = survey, world
        self._facts: dict[Target, list[Fact]] = {}
        for fact in facts:
            self._facts.setdefault(fact.target, []).append(fact)

    def in_order(self, subjects: list[Subject]) -> list[Subject]:
        """Each follows those that it is first mentioned with. Related variables far apart make sets large."""
        sets = [list(dict.fromkeys(filter(set(subjects).__contains__, each))) for each in self._sets_mentioned()]
        places: dict[Subject, tuple[int, ...]] = {}
        for together in sorted([*sets, subjects], key=lambda each: not 1 < len(each) <= _MOST_THAT_GO_TOGETHER):
            is_close = len(together) <= _MOST_THAT_GO_TOGETHER
            beside = max((places[each] for each in together if is_close and each in places), default=())
            for subject in together:
                places.setdefault(subject, (*beside, len(places)))
        # A person field picks whose facts count, so it comes before them.
        choosers = {t.field for t in self._survey.tested if len(self._world.facts) > _MOST_THAT_GO_TOGETHER}
        return self._with_tracks(sorted(subjects, key=lambda subject: (subject not in choosers, places[subject])))

    def _with_tracks(self, subjects: list[Subject]) -> list[Subject]:
        """Each track comes last, with what no other mentions, so that tracks which share nothing add up."""
        tracks, survey = self._survey.tracks, self._survey
        owners: dict[Subject, str] = {}
        for track in tracks.all:
            own = [*self._tested(track.when), *self._facts.get(Turn(track.key), ())]
            for state in tracks.states[track.key]:
                own += (*self._mentioned_in(state), *survey.with_counts(editable_in(state)))
                own += self._facts.get(Decider(state.key), ())
            for subject in own:
                owners[subject] = track.key if owners.get(subject, track.key) == track.key else ""
        ordered: dict[str, list[Subject]] = {"": [], **{each.key: [*tracks.subjects(each.key)] for each in tracks.all}}
        for subject in subjects:
            ordered["" if subject in survey.ties.keys else owners.get(subject, "")].append(subject)
        return [subject for each in ordered.values() for subject in each]

    def _sets_mentioned(self) -> Iterator[list[Subject]]:
        states = self._survey.process.states
        for key in self._survey.ties.keys:
            yield [*sorted(ties_of(self._survey.fields[key])), key]
        leading_to: dict[str | None, list[Subject]] = {}
        for outcome in self._survey.outcomes:
            for option in outcome.options:
                leading_to.setdefault(option.state, []).extend(self._tested(option.when + outcome.when))
        in_tracks = (state for each in self._survey.tracks.states.values() for state in each)
        for state in (*(states[key] for key in along_the_arrows(self._survey.process) if key), *in_tracks):
            written = [subject for activity in activities_in(state) for subject in self._touched(activity)]
            written += self._facts.get(Decider(state.key), ())
            for outcome in state.while_open.values():
                yield from (self._tested((clause,)) for when in outcome.conditions for clause in when)
                yield [*self._read_by(outcome), *(s for activity in outcome.then for s in self._touched(activity))]
            tested = (s for o in state.while_open.values() for when in o.conditions for s in self._tested(when))
            yield [*leading_to.get(state.key, ()), *written]
            yield [*tested, *written]

    def _tested(self, condition: Condition) -> list[Subject]:
        tests = list(sound_tests(condition))
        keys = (test.subject for test in tests if isinstance(test.subject, str))
        return [*keys, *self._naming(target for test in tests for target in targets_of(test))]

    def _naming(self, targets: Iterable[Target]) -> Iterator[Subject]:
        for target in targets:
            yield from (*target.fields_read, *self._facts.get(target, ()))

    def _read_by(self, outcome: Outcome) -> Iterator[Subject]:
        yield from (subject for when in outcome.conditions for subject in self._tested(when))
        yield from outcome.needs_fields
        yield from self._naming(targets_seated(outcome))

    def _touched(self, activity: Activity) -> Iterator[Subject]:
        if copy := self._survey.copies.get(activity):
            yield from (field.key for field in (*copy.sources, copy.field))
        elif activity in self._survey.stakeholder_changes:
            yield from self._naming(activity.to)
            yield from (Fact(STAKEHOLDERS, name) for target in activity.to for name in self._world.may_name(target))

    def needed_from(self, as_bits: Callable[[Iterable[Subject]], int]) -> dict[str, int]:
        """For each state, what is mentioned in it or beyond."""
        needed: dict[str, int] = {}
        leading_to: dict[str | None, set[str]] = {None: set()}
        of_tracks, tracks = dict[str, int](), self._survey.tracks
        for state in (state for state in enabled_states(self._survey.process) if not state.track):
            needed[state.key] = as_bits(self._mentioned_in(state))
            if within := tracks.within(state.key):
                needed[state.key] |= as_bits(chain(*map(self._mentioned_in, tracks.states_within(state.key))))
                needed[state.key] |= as_bits(subject for track in within for subject in self._tested(track.when))
                of_tracks[state.key] = as_bits(subject for track in within for subject in tracks.subjects(track.key))
            for option in options_in(state):
                leading_to.setdefault(option.state, set()).add(state.key)
        todo = dict.fromkeys(needed)
        while todo:
            key, _ = todo.popitem()
            for earlier in leading_to.get(key, set()) | leading_to[None]:
                if needed[key] & ~needed[earlier]:
                    needed[earlier] |= needed[key]
                    todo[earlier] = None
        return needed | {key: needed[key] | own for key, own in of_tracks.items()}

    def _mentioned_in(self, state: State) -> Iterator[Subject]:
        yield from self._survey.with_counts([state.due_date.field]) if state.due_date else ()
        yield from (subject for outcome in state.while_open.values() for subject in self._read_by(outcome))
        yield from (subject for activity in activities_in(state) for subject in self._touched(activity))
