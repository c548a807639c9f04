"""Parts of a process in plain words, for refusals, findings, diagrams and pages."""

from collections.abc import Callable, Iterable
from typing import Literal

from engine.definition.compiled import Action, Activity, Option, Outcome, Process
from engine.definition.conditions import LIST_TESTS, Condition, Test, compile_condition
from engine.definition.fields import value_as_text
from engine.definition.keys import PREVIOUS, label_from_key
from engine.definition.spec.places import Place
from engine.definition.spec.process import IntendedSpec, RuleSpec
from engine.definition.targets import Target, read_target
from engine.messages import list_of

# From a user name to what the person is called.
Display = Callable[[str], str]

PLAIN_TARGET_WORDS = {
    "anyone": "anyone",
    "requester": "the requester",
    "manager": "the requester’s manager",
    "stakeholders": "the stakeholders",
    "admins": "the process admins",
    "waiting": "whoever it waits for",
}
TEST_WORDS = {
    "eq": "is",
    "ne": "is not",
    "lt": "is less than",
    "le": "is at most",
    "gt": "is more than",
    "ge": "is at least",
    "in": "is one of",
    "not_in": "is none of",
}
DATE_TEST_WORDS = {"lt": "is before", "le": "is on or before", "gt": "is after", "ge": "is on or after"}
TARGET_TEST_WORDS = {"in": "is among", "not_in": "is not among"}


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def field_label(process: Process, key: str) -> str:
    field = process.fields.find(key)
    return field.label if field else label_from_key(key)


def group_labels(process: Process, keys: Iterable[str]) -> list[str]:
    return [process.groups.find(key) or key for key in keys]


def state_label(process: Process, key: str) -> str:
    state = process.states.find(key)
    return state.label if state else process.library.label("state", key)


def outcome_label(process: Process, state_key: str | None, key: str) -> str:
    state = process.states.find(state_key) if state_key else None
    outcome = (state and state.outcomes.find(key)) or process.everywhere.find(key)
    return outcome.label if outcome else process.library.label("outcome", key)


def path_words(process: Process, path: str) -> str:
    """`APPLICATION_CLOSED.HIRED` reads `Application closed › Hired`."""
    if path == PREVIOUS:
        return "Back to the previous state"
    state, _, outcome = path.partition(".")
    label = state_label(process, state)
    return f"{label} › {outcome_label(process, state, outcome)}" if outcome else label


def place_words(process: Process, place: Place) -> str:
    match place.section:
        case "":
            return process.label
        case "state":
            return path_words(process, str(place))
        case "everywhere":
            return f"Everywhere › {outcome_label(process, None, place.key)}"
        case "field":
            return f"Field {field_label(process, place.key)}"
        case "group":
            return f"Group {process.groups.get(place.key, place.key)}"
        case "action" | "activity":
            part = (process.actions if place.section == "action" else process.activities).get(place.key)
            return f"{place.section.capitalize()} {part.label if part else place.key}"
    return f"{ {'person': 'Test person', 'rule': 'Rule', 'scenario': 'Test'}[place.section] } {place.key}"


def target_words(process: Process, target: Target, display: Display = str) -> str:
    match target.kind:
        case "group":
            return process.groups.find(target.key) or label_from_key(target.key)
        case "user":
            return display(target.key)
        case "field":
            return f"the person in {field_label(process, target.key)}"
        case "decider":
            return f"whoever decided {state_label(process, target.key)}"
    return PLAIN_TARGET_WORDS[target.kind]


def targets_words(
    process: Process, targets: Iterable[Target], conjunction: Literal["and", "or"] = "or", display: Display = str
) -> str:
    return list_of((target_words(process, target, display) for target in targets), conjunction) or "nobody"


def action_words(process: Process, action: Action, display: Display = str) -> str:
    """`2 of Board, but not whoever decided Review`."""
    share = {1: "", "all": "all of ", "majority": "a majority of "}.get(action.count, f"{action.count} of ")
    but = f", but not {targets_words(process, action.not_by, display=display)}" if action.not_by else ""
    return f"{share}{targets_words(process, action.by, 'or' if action.count == 1 else 'and', display)}{but}"


def who_words(process: Process, outcome: Outcome) -> str:
    """Who takes an outcome. Empty if only the clock does."""
    who = " + ".join(action_words(process, action) for action in outcome.actions)
    return f"{who}; or {targets_words(process, outcome.also_by.by)} alone" if outcome.also_by else who


def who_in_general_words(process: Process, outcome: Outcome) -> str:
    """The same, for where an `everywhere` outcome stands apart from any state."""
    spec = process.spec.everywhere[outcome.key] if outcome.everywhere else None
    if spec and outcome.actions and not (spec.by or spec.needs):
        return "whoever decides in that state"
    return who_words(process, outcome)


def timer_words(outcome: Outcome) -> str:
    if outcome.after is None:
        return ""
    if isinstance(outcome.after, str):
        return "when due"
    return f"after {outcome.after.in_words()}" if outcome.after.amount else "at once"


def _test_words(process: Process, test: Test) -> str:
    if isinstance(test.subject, Target):
        subject, verbs = target_words(process, test.subject), TARGET_TEST_WORDS
    else:
        field = process.fields.get(test.subject)
        subject = field_label(process, test.subject)
        verbs = DATE_TEST_WORDS if field and field.type == "date" else {}
    if test.name == "empty":
        states = ("is nobody", "is somebody") if isinstance(test.subject, Target) else ("is blank", "is filled in")
        return f"{subject} {states[test.operand is False]}"
    operands = test.operand if test.name in LIST_TESTS or test.fault else (test.operand,)
    values = (target_words(process, each) if isinstance(each, Target) else value_as_text(each) for each in operands)
    return f"{subject} {verbs.get(test.name) or TEST_WORDS[test.name]} {', '.join(values)}"


def condition_words(process: Process, condition: Condition) -> str:
    """`Amount is more than 5000 and Category is IT, or Urgent is Yes`."""
    return ", or ".join(" and ".join(_test_words(process, test) for test in clause) for clause in condition)


def option_condition_words(process: Process, option: Option) -> str:
    condition = f"if {condition_words(process, option.when)}" if option.when else ""
    return f"otherwise {condition}".strip() if option.otherwise else condition


def destination_words(process: Process, outcome: Outcome) -> str:
    if outcome.stays:
        return "Stays here"
    if outcome.ends:
        return f"Ends as {outcome.ends}"
    return list_of((path_words(process, option.path) for option in outcome.options), "or")


def activity_words(process: Process, activity: Activity) -> str:
    people = targets_words(process, activity.to, "and")
    field = activity.field.label if activity.field else "a field"
    return {
        "email": f"emails {people}",
        "note": "adds a note",
        "add_stakeholders": f"adds {people} to the stakeholders",
        "remove_stakeholders": f"removes {people} from the stakeholders",
        "set_field": f"clears {field}" if activity.value is None else f"sets {field} to {activity.value}",
        "webhook": f"calls the webhook {activity.endpoint}",
    }[activity.type]


def rule_words(process: Process, rule: RuleSpec) -> str:
    condition = compile_condition(rule.when, process.fields, read_target)
    when = f" when {condition_words(process, condition)}" if condition else ""
    if rule.never:
        return f"Never reach {path_words(process, rule.never)}{when}"
    return (
        f"Reach {path_words(process, rule.reach or '')} only after {path_words(process, rule.only_after or '')}{when}"
    )


def intended_words(process: Process, entry: IntendedSpec) -> str:
    """What is accepted, without the reason."""
    if entry.finding == "not_proved":
        return "The process is not proved"
    place = place_words(process, Place.read(entry.at))
    parts = [Place.read(text) for text in entry.about]
    if entry.finding == "condition_overlap":
        if ways := list_of(path_words(process, path) for path in entry.about):
            return f"{ways} can be open at once in {place}"
        return f"Several options can be open at once in {place}"
    if fields := list_of(field_label(process, part.key) for part in parts if part.section == "field"):
        return f"{fields} can be changed in {place} after choosing a route"
    return f"A field can be changed in {place} after choosing a route"
