"""A test does not fit its field, or settings contradict each other."""

from collections.abc import Iterable, Iterator

from engine.checks.copied_values import misfit
from engine.checks.finding import Finding
from engine.definition.compiled import Action, Activity, Outcome, Process, State
from engine.definition.conditions import Condition, compile_condition
from engine.definition.fields import Field
from engine.definition.keys import fold
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import ActivityType, OutcomeSpec
from engine.definition.spec.references import PLACEHOLDER
from engine.definition.targets import SITE_TARGETS, WAITING, Target, read_target
from engine.definition.words.parts import place_words, target_words
from engine.scenarios.covering.parts import conditions_of, enabled_outcomes, enabled_states, sound_tests, targets_of

# What is wrong, said of the part, and what to do.
Problems = Iterator[tuple[str, str]]

# For each type of activity: the settings that it reads, of which it cannot do without the first.
_ACTIVITY_SETTINGS: dict[ActivityType, tuple[str, ...]] = {
    "email": ("to", "subject", "text"),
    "note": ("text",),
    "add_stakeholders": ("to",),
    "remove_stakeholders": ("to",),
    "set_field": ("field", "value"),
    "webhook": ("endpoint",),
}
_SETTING_WORDS = {
    "to": "people",
    "subject": "subject",
    "text": "text",
    "field": "field",
    "value": "value",
    "endpoint": "webhook name",
}


def findings(process: Process) -> Iterator[Finding]:
    for place, problems in _parts(process):
        for problem, fix in dict.fromkeys(problems):
            yield Finding("bad_setting", "error", place, f"{place_words(process, place)} {problem}.", f"{fix}.")


def _parts(process: Process) -> Iterator[tuple[Place, Problems]]:
    yield Place(), _process(process)
    for field in process.fields.values():
        yield Place("field", field.key), _field(process, field)
    for action in process.actions.values():
        yield Place("action", action.key), _action(process, action)
    for activity in process.activities.values():
        yield Place("activity", activity.key), _activity(process, activity)
    for state in enabled_states(process):
        yield Place("state", state.key), _state(process, state)
    for place, outcome in enabled_outcomes(process):
        yield place, _outcome(process, place, outcome)
    for number, rule in enumerate(process.spec.rules, 1):
        yield Place("rule", str(number)), _condition(process, compile_condition(rule.when, process.fields, read_target))


def _people(process: Process, targets: Iterable[Target]) -> Problems:
    for target in targets:
        if target.kind == WAITING:
            yield "names whoever the request waits for, which only an email can do", "Choose other people"
        elif target.kind == "field" and (field := process.fields.find(target.key)) and field.type != "person":
            yield f"looks for a person in {field.label}, which is not a person field", "Choose a person field"


def _condition(process: Process, condition: Condition) -> Problems:
    for test in (test for clause in condition for test in clause):
        if test.fault and (isinstance(test.subject, Target) or test.subject in process.fields):
            yield f"has a condition that cannot be tested. {test.fault}", "Change that test"
    for test in sound_tests(condition):
        yield from _people(process, targets_of(test))


def _process(process: Process) -> Problems:
    for target in process.started_by:
        if target.kind not in SITE_TARGETS:
            yield (
                f"is to be started by {target_words(process, target)}, who is not known until a request exists",
                "Let anyone, the admins, a group or a user start it",
            )
    yield from _people(process, process.visible_to)


def _field(process: Process, field: Field) -> Problems:
    spec = process.spec.fields[field.key]
    if field.required and not field.at_start:
        yield "is required, but cannot be given at the start", "Make it optional, and let an outcome require it"
    for word, given, read in (("lowest", spec.min, field.min), ("highest", spec.max, field.max)):
        if given and field.type not in ("number", "date"):
            yield "has a range, which only numbers and dates can have", "Clear the range, or change the type"
        elif given and read is None:
            yield f"has “{given[:40]}” as its {word} value, which is not a {field.type}", f"Give a {field.type}"
    if field.min is not None and field.max is not None and field.min > field.max:  # type: ignore[operator]
        yield "has a lowest value above its highest, so nothing fits", "Correct the range"
    if field.type == "choice" and not field.choices:
        yield "has no choices", "List what can be chosen"
    if field.type != "choice" and field.choices:
        yield "has choices, but is not a choice field", "Clear the choices, or change the type"
    if len({fold(choice.strip()) for choice in field.choices} - {""}) < len(field.choices):
        yield "has a choice that is blank or repeated", "Remove that choice"
    if field.url and field.type != "link":
        yield "has an address, but is not a link field", "Clear the address, or change the type"
    elif field.url and ("{value}" not in field.url or field.address("1") is None):
        yield "has an address that makes no link", "Write it like https://example.org/orders/{value}"


def _action(process: Process, action: Action) -> Problems:
    yield from _people(process, (*action.by, *action.not_by))
    if Target("anyone") in action.not_by or set(action.by) <= set(action.not_by):
        yield "excludes everyone whom it names", "Change who decides, or who is excluded"


def _activity(process: Process, activity: Activity) -> Problems:
    spec, read = process.spec.activities[activity.key], _ACTIVITY_SETTINGS[activity.type]
    if not getattr(spec, read[0]):
        yield f"has no {_SETTING_WORDS[read[0]]}", f"Give it its {_SETTING_WORDS[read[0]]}"
    for setting, words in _SETTING_WORDS.items():
        if getattr(spec, setting) and setting not in read:
            yield f"is of a type that takes no {words}", f"Clear the {words}, or change the type"
    yield from _people(process, (t for t in activity.to if t.kind != WAITING or activity.type != "email"))
    field, value = activity.field, activity.value or ""
    if field is None or activity.type != "set_field":
        return
    if field.required and not value.strip():
        yield f"clears {field.label}, which is required", "Give it a value, or make the field optional"
    elif not PLACEHOLDER.search(value):
        try:
            field.read(value)
        except ValueError as error:
            yield f"gives {field.label} a value that does not fit. {error}", "Change the value"
    elif (found := misfit(process, activity)) and found.is_certain:
        yield f"copies into {field.label} what can never fit. {found.reason.removesuffix('.')}", "Change the value"


def _state(process: Process, state: State) -> Problems:
    spec = process.spec.states[state.key]
    yield from _people(process, map(read_target, spec.by))
    for reminder in spec.reminders:
        if reminder.every == "0":
            yield "has a reminder that repeats with no time between", "Give the repeat a time above 0, or clear it"
        if not reminder.run:
            yield "has a reminder that does nothing", "Choose what the reminder runs, or remove it"
    if state.has_timers and not state.due_in:
        for outcome in state.while_open.values():
            if outcome.after == "due" and not outcome.everywhere:
                yield (
                    f"has no due time, yet {outcome.label} is to be taken when it is due",
                    f"Say when {state.label} is due, or give {outcome.label} a time of its own",
                )


def _outcome(process: Process, place: Place, outcome: Outcome) -> Problems:
    spec: OutcomeSpec = part_at(process.spec, place)
    if bool(spec.next) + bool(spec.ends) + spec.stays > 1:
        yield "is set to do more than one of moving on, ending and staying", "Keep one of them"
    if spec.by and spec.needs:
        yield "names both who decides and the actions that it needs", "Keep one of the two"
    if spec.stays and spec.needs:
        yield "stays in its state, which takes one person, yet it needs actions", "Name who decides instead"
    if spec.stays and spec.after is not None:
        yield "stays in its state, so the clock cannot take it", "Clear its time, or use a reminder"
    if spec.also_by and not outcome.actions:
        yield "is taken only by the clock, yet names people who may decide it alone", "Name who decides it too"
    if outcome.everywhere and outcome.after == "due" and not any(s.due_in for s in enabled_states(process)):
        yield "is to be taken when due, but no state has a due time", "Give a state a due time"
    if outcome.needs_qualifier and outcome.actions and not outcome.qualifiers:
        yield "requires a qualifier, but offers none", "Add or enable a qualifier, or do not require one"
    if any(option.otherwise and option.when for option in spec.next):
        yield "has an option that is both for a condition and for all other cases", "Keep one of the two"
    if spec.by or spec.also_by:
        yield from _people(process, map(read_target, (*spec.by, *spec.also_by)))
    for condition in conditions_of(outcome):
        yield from _condition(process, condition)
