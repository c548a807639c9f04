"""A test does not fit its field, or settings contradict each other."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from engine.checks.finding import Finding
from engine.checks.reading.value_may_not_fit import misfit
from engine.checks.support import leaks, lines, pieces
from engine.checks.support.naming_and_timing import naming_problems, reference_problems, timing_problems
from engine.definition.compiled import Action, Activity, Outcome, Process, State
from engine.definition.conditions import Condition, compile_condition, targets_tested
from engine.definition.fields.base import Problems
from engine.definition.form.operands import Scope
from engine.definition.form.problems import asking_for_computed, field_problems, untestable
from engine.definition.keys import fold
from engine.definition.matrix import Matrix
from engine.definition.spec.levels import all_states
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import ACTIVITY_SETTINGS, OutcomeSpec
from engine.definition.spec.references import PLACEHOLDER
from engine.definition.spec.scenario import Memberships
from engine.definition.targets import Anyone, Target, read_target
from engine.definition.words.parts import place_words, target_words
from engine.messages import say, sentences
from engine.scenarios.covering.parts import enabled_outcomes, enabled_states

_SETTING_WORDS = {
    "to": say("people"),
    "subject": say("subject"),
    "text": say("text"),
    "field": say("field"),
    "value": say("value"),
    "endpoint": say("webhook name"),
    "fields": say("fields to carry"),
}


def findings(process: Process) -> Iterator[Finding]:
    for place, problems_of, part in _parts(process):
        if not any(problems_of(process, part, "")):  # Wording the place takes as long as looking.
            continue
        for problem, fix in dict.fromkeys(problems_of(process, part, place_words(process, place))):
            yield Finding("bad_setting", "error", place, problem, fix)


def _parts(process: Process) -> Iterator[tuple[Place, Callable[[Process, Any, str], Problems], object]]:
    yield Place(), _process, process.started_by
    if process.restricted:
        yield from leaks.parts(process)
    for field in process.fields.values():
        yield Place("field", field.key), field_problems, field
    for key in process.per:
        yield Place("group", key), _group, key
    for name, person in process.spec.test_people.items():
        if any(person.groups.values()):
            yield Place("person", name), _test_person, person.groups
    for action in process.actions.values():
        yield Place("action", action.key), _action, action
    for activity in process.activities.values():
        yield Place("activity", activity.key), _activity, activity
    for state in enabled_states(process):
        yield Place("state", state.key), _state, state
        if state.line:
            yield Place("state", state.key), lines.of_state, state
        for track in (track for track in state.tracks if not track.disabled):
            yield Place("track", track.key), pieces.of_track, track
            yield Place("track", track.key), _condition, track.when
    specs = dict(all_states(process.spec))
    for place, outcome in enabled_outcomes(process):
        own = specs[place.key].outcomes[outcome.key] if place.outcome else part_at(process.spec, place)
        if own.model_fields_set != {"next"} or outcome.conditions:  # Most only lead on.
            yield place, partial(_outcome, spec=own), outcome
        if lines.may_need_one(outcome):
            holder = None if outcome.everywhere else process.states[place.key]
            yield place, partial(lines.of_outcome, state=holder), outcome
    for number, rule in enumerate(process.spec.rules, 1):
        yield Place("rule", str(number)), _condition, compile_condition(rule.when, process.fields, read_target)


def _people(process: Process, targets: Iterable[Target], place: str, for_email: bool = False) -> Problems:
    return filter(None, (target.misfit(process, place, for_email) for target in targets))


def _condition(process: Process, condition: Condition, place: str) -> Problems:
    yield from untestable(condition, process.fields, place)
    yield from _people(process, targets_tested(condition), place)


def _process(process: Process, starters: Iterable[Target], place: str) -> Problems:
    for who in (target_words(process, target) for target in starters if not target.is_of_site):
        problem = say(
            "%(place)s is to be started by %(who)s, who is not known until a request exists.", place=place, who=who
        )
        yield problem, say("Let anyone, the admins, a group or a user start it.")
    yield from _people(process, process.visible_to, place)
    yield from naming_problems(process, place)


def _group(process: Process, key: str, place: str) -> Problems:
    fields = [process.fields[each] for each in process.per[key] if each in process.fields]
    for field in (field for field in fields if not field.is_single_choice):
        named = {"place": place, "field": field.label}
        problem = say("%(place)s has members per %(field)s, which is not a field with a single choice.", **named)
        yield problem, say("Choose a choice field.")
    if len({field.key for field in fields}) < len(fields):
        yield say("%(place)s has members per the same field twice.", place=place), say("Name it once.")


def _test_person(process: Process, groups: Memberships, place: str) -> Problems:
    for key, scope in groups.items():
        try:
            if process.groups.spelling(key) and all(map(process.fields.spelling, scope)):
                Matrix(process, key).cells(scope)
        except ValueError as error:
            problem = say("%(place)s is in a group for values that it does not have.", place=place)
            yield sentences(problem, str(error)), say("Change that test person’s groups.")


def _action(process: Process, action: Action, place: str) -> Problems:
    yield from _people(process, (*action.by, *action.not_by), place)
    if Anyone() in action.not_by or set(action.by) <= set(action.not_by):
        problem = say("%(place)s excludes everyone whom it names.", place=place)
        yield problem, say("Change who decides, or who is excluded.")


def _activity(process: Process, activity: Activity, place: str) -> Problems:
    spec, read = process.spec.activities[activity.key], ACTIVITY_SETTINGS[activity.type]
    if not getattr(spec, read[0]):
        problem = say("%(place)s has no %(setting)s.", place=place, setting=_SETTING_WORDS[read[0]])
        yield problem, say("Give it its %(setting)s.", setting=_SETTING_WORDS[read[0]])
    for setting, words in _SETTING_WORDS.items():
        if getattr(spec, setting) and setting not in read:
            problem = say("%(place)s is of a type that takes no %(setting)s.", place=place, setting=words)
            yield problem, say("Clear the %(setting)s, or change the type.", setting=words)
    yield from _people(process, activity.to, place, for_email=activity.type == "email")
    yield from reference_problems(process, place, activity.subject, activity.text, activity.value or "")
    field, value = activity.field, activity.value or ""
    if field is None or activity.type != "set_field":
        return
    if field.computed:
        problem = say("%(place)s sets %(field)s, which is calculated.", place=place, field=field.label)
        yield problem, say("Set a field that it is calculated from.")
    elif field.required_when == () and not value.strip():
        problem = say("%(place)s clears %(field)s, which is required.", place=place, field=field.label)
        yield problem, say("Give it a value, or make the field optional.")
    elif fold(value.strip()) in field.words_for_now or (field.is_ordered and Scope(process.fields).word(value, field)):
        return
    elif not PLACEHOLDER.search(value):
        try:
            field.read(value)
        except ValueError as error:
            problem = say("%(place)s gives %(field)s a value that does not fit.", place=place, field=field.label)
            yield sentences(problem, str(error)), say("Change the value.")
    elif (found := misfit(process, activity)) and found.is_certain:
        problem = say("%(place)s copies into %(field)s what can never fit.", place=place, field=field.label)
        yield sentences(problem, found.problem), say("Change the value.")


def _state(process: Process, state: State, place: str) -> Problems:
    spec = part_at(process.spec, Place("state", state.key))
    yield from _people(process, map(read_target, spec.by), place)
    yield from timing_problems(process, spec, place)
    yield from asking_for_computed(process, spec.edit, place) if spec.edit else ()
    for reminder in spec.reminders:
        if reminder.every == "0":
            problem = say("%(place)s has a reminder that repeats with no time between.", place=place)
            yield problem, say("Give the repeat a time above 0, or clear it.")
        if not reminder.run:
            problem = say("%(place)s has a reminder that does nothing.", place=place)
            yield problem, say("Choose what the reminder runs, or remove it.")
    for outcome in state.while_open.values() if state.has_timers and not spec.due_in else ():
        if outcome.after == "due" and not outcome.everywhere:
            named = {"place": place, "state": state.label, "outcome": outcome.label}
            problem = say("%(place)s has no due time, yet %(outcome)s is to be taken when it is due.", **named)
            yield problem, say("Say when %(state)s is due, or give %(outcome)s a time of its own.", **named)


def _outcome(process: Process, outcome: Outcome, place: str, spec: OutcomeSpec) -> Problems:
    if bool(spec.next) + bool(spec.ends) + spec.stays > 1:
        problem = say("%(place)s is set to do more than one of moving on, ending and staying.", place=place)
        yield problem, say("Keep one of them.")
    if spec.by and spec.needs:
        problem = say("%(place)s names both who decides and the actions that it needs.", place=place)
        yield problem, say("Keep one of the two.")
    if spec.stays and spec.needs:
        problem = say("%(place)s stays in its state, which takes one person, yet it needs actions.", place=place)
        yield problem, say("Name who decides instead.")
    if spec.stays and spec.after is not None:
        problem = say("%(place)s stays in its state, so it cannot have a timer.", place=place)
        yield problem, say("Clear its time, or use a reminder.")
    if spec.also_by and not outcome.actions:
        problem = say("%(place)s is taken only automatically, yet names people who may decide it alone.", place=place)
        yield problem, say("Name who decides it too.")
    if (
        outcome.everywhere
        and outcome.after == "due"
        and not any(s.due_in or s.due_date for s in enabled_states(process))
    ):
        problem = say("%(place)s is to be taken when due, but no state has a due time.", place=place)
        yield problem, say("Give a state a due time.")
    if outcome.needs_qualifier and outcome.actions and not outcome.qualifiers:
        problem = say("%(place)s requires a qualifier, but offers none.", place=place)
        yield problem, say("Add or enable a qualifier, or do not require one.")
    if any(option.otherwise and option.when for option in spec.next):
        problem = say("%(place)s has an option that is both for a condition and for all other cases.", place=place)
        yield problem, say("Keep one of the two.")
    if named := (*spec.by, *spec.also_by):
        yield from _people(process, map(read_target, named), place)
    if asked := (*spec.edit, *spec.require):
        yield from asking_for_computed(process, asked, place)
    for condition in outcome.conditions:
        yield from _condition(process, condition, place)
