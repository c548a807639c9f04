"""Everything in a process that names something else, and where it stands."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from engine.definition.keys import PLACEHOLDERS, PREVIOUS, fold
from engine.definition.spec.document import outcome_contexts
from engine.definition.spec.places import Place
from engine.definition.spec.process import OutcomeSpec, ProcessSpec
from engine.definition.targets import as_target

PLACEHOLDER = re.compile(r"\{([^\s{}:,.\"']{1,100})\}")

_TARGET_SECTIONS = {"group": "group", "field": "field", "decider": "state"}


class Reference(NamedTuple):
    """The `setting` at `source` names `target`, in the spelling that it was written in."""

    source: Place
    setting: str
    target: Place


def references(process: ProcessSpec) -> Iterator[Reference]:
    """Scenarios are left out: what they name wrongly makes them fail, which is their job."""
    here = Place()
    yield from _targets(here, "started_by", process.started_by)
    yield from _targets(here, "visible_to", process.visible_to)
    for key, action in process.actions.items():
        yield from _targets(Place("action", key), "by", action.by)
        yield from _targets(Place("action", key), "not_by", action.not_by)
    for key, activity in process.activities.items():
        here = Place("activity", key)
        yield from _targets(here, "to", activity.to)
        yield from _keys(here, "field", "field", filter(None, [activity.field]))
        for setting in ("subject", "text", "value"):
            names = PLACEHOLDER.findall(getattr(activity, setting) or "")
            yield from _keys(here, setting, "field", (name for name in names if fold(name) not in PLACEHOLDERS))
    for key, state in process.states.items():
        here = Place("state", key)
        yield from _targets(here, "by", state.by)
        yield from _keys(here, "edit", "field", state.edit)
        yield from _keys(here, "on_enter", "activity", state.on_enter)
        for reminder in state.reminders:
            yield from _keys(here, "reminders", "activity", reminder.run)
    for state_key, key, outcome in outcome_contexts(process):
        yield from _outcome(Place.of_outcome(state_key, key), outcome)
    for number, rule in enumerate(process.rules, 1):
        here = Place("rule", str(number))
        for setting in ("reach", "only_after", "never"):
            if path := getattr(rule, setting):
                yield Reference(here, setting, Place.read(path))
        yield from _condition(here, "when", rule.when)
    for name, person in process.test_people.items():
        yield from _keys(Place("person", name), "groups", "group", person.groups)


def references_to(process: ProcessSpec, place: Place) -> list[Reference]:
    """What names this part, or for a state, the state or any of its outcomes."""
    key, outcome = fold(place.key), place.outcome and fold(place.outcome)

    def names_it(target: Place) -> bool:
        same_outcome = outcome is None or fold(target.outcome or "") == outcome
        return target.section == place.section and fold(target.key) == key and same_outcome

    return [reference for reference in references(process) if names_it(reference.target)]


def _outcome(here: Place, outcome: OutcomeSpec) -> Iterator[Reference]:
    # Each test spares a generator, and most outcomes have few settings.
    if outcome.when:
        yield from _condition(here, "when", outcome.when)
    if outcome.by or outcome.also_by:
        yield from _targets(here, "by", outcome.by)
        yield from _targets(here, "also_by", outcome.also_by)
    if outcome.needs or outcome.then:
        yield from _keys(here, "needs", "action", outcome.needs)
        yield from _keys(here, "then", "activity", outcome.then)
    if outcome.edit or outcome.require:
        yield from _keys(here, "edit", "field", outcome.edit)
        yield from _keys(here, "require", "field", (k for k in outcome.require if fold(k) not in ("note", "qualifier")))
    for option in outcome.next:
        if option.to != PREVIOUS:
            yield Reference(here, "next", Place.read(option.to))
        if option.when or option.then:
            yield from _condition(here, "next", option.when)
            yield from _keys(here, "next", "activity", option.then)


def _keys(source: Place, setting: str, section: str, keys: Iterable[str]) -> Iterator[Reference]:
    return (Reference(source, setting, Place(section, key)) for key in keys)


def _targets(source: Place, setting: str, texts: Iterable[str]) -> Iterator[Reference]:
    for target in filter(None, map(as_target, texts)):
        if target.kind in _TARGET_SECTIONS:
            yield Reference(source, setting, Place(_TARGET_SECTIONS[target.kind], target.key))


def _condition(
    source: Place, setting: str, when: Iterable[Mapping[str, Mapping[str, tuple[str, ...]]]]
) -> Iterator[Reference]:
    for subject, tests in (entry for clause in when for entry in clause.items()):
        if as_target(subject):
            yield from _targets(source, setting, [subject, *tests.get("in", ()), *tests.get("not_in", ())])
        else:
            yield Reference(source, setting, Place("field", subject))
