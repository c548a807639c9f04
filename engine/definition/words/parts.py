"""Parts of a process in plain words, for refusals, findings, diagrams and pages."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Literal

from engine.definition.compiled import Action, Activity, Option, Outcome, Process
from engine.definition.conditions import Condition, Test, Tracks, compile_condition
from engine.definition.fields import ANY_TEXT, Field, field_holding
from engine.definition.fields.date import TODAY
from engine.definition.keys import NEXT_IN_LINE, PREVIOUS, fold, label_from_key
from engine.definition.paths import key_of, track_of
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import IntendedSpec, RuleSpec
from engine.definition.spec.scenario import Status
from engine.definition.spec.when import TRACKS_TESTS
from engine.definition.targets import Target, read_target
from engine.messages import joined, list_of, say, say_count, say_in, sentence_case

# From a user name to what the person is called.
Display = Callable[[str], str]

NOBODY_WORDS = say("nobody")
TRACK_STATUS_WORDS = {
    "open": say_in("track", "open"),
    "complete": say_in("track", "complete"),
    "denied": say_in("track", "denied"),
    "cancelled": say_in("track", "cancelled"),
    "skipped": say_in("track", "skipped"),
}
_SIGNS = {"eq": "=", "ne": "≠", "lt": "<", "le": "≤", "gt": ">", "ge": "≥"}
_ENDINGS = {"complete": say("Ends as complete"), "denied": say("Ends as denied"), "cancelled": say("Ends as cancelled")}


def status_words(status: Status) -> str:
    return {
        "open": say_in("status", "Open"),
        "complete": say_in("status", "Complete"),
        "denied": say_in("status", "Denied"),
        "cancelled": say_in("status", "Cancelled"),
    }[status]


def field_label(process: Process, key: str) -> str:
    field = process.fields.find(key)
    return field.label if field else label_from_key(key)


def group_labels(process: Process, keys: Iterable[str]) -> list[str]:
    """With the values for which someone belongs, if `keys` are memberships."""

    def words(key: str) -> str:
        label, scope = process.groups.find(key) or key, keys[key] if isinstance(keys, Mapping) else {}
        values = joined(" · ", (list_of(each, "commas") for each in scope.values()))
        return say("%(group)s (%(values)s)", group=label, values=values) if values else label

    return list(map(words, keys))


def activity_label(process: Process, key: str) -> str:
    activity = process.activities.find(key)
    return activity.label if activity else label_from_key(key_of(key))


def state_label(process: Process, key: str) -> str:
    state = process.states.find(key)
    return state.label if state else process.library.label("state", key)


def track_label(process: Process, path: str) -> str:
    track = process.tracks.find(path)
    return track.label if track else label_from_key(key_of(path))


def in_track_words(process: Process, track: str, words: str) -> str:
    """`Equipment › Order`, for a part that is named apart from its track.

    One that is named like its track says the name once, unless a state outside has it too.
    """
    if not track:
        return words
    label, outside = track_label(process, track), track_of(track)
    is_namesake = words.partition(" › ")[0] == label
    is_clear = is_namesake and not any((s.track, s.label) == (outside, label) for s in process.states.values())
    return in_track_words(process, outside, words if is_clear else joined(" › ", (label, words)))


def outcome_label(process: Process, state_key: str | None, key: str) -> str:
    """Without a state, one under `everywhere` goes by its path."""
    state = process.states.find(state_key) if state_key else None
    track = process.tracks.find(state.track if state else track_of(key))
    shared = track.everywhere if track else process.everywhere
    outcome = (state and state.outcomes.find(key_of(key))) or shared.find(key_of(key))
    return outcome.label if outcome else process.library.label("outcome", key)


def path_words(process: Process, path: str) -> str:
    """`APPLICATION_CLOSED.HIRED` reads `Application closed › Hired`."""
    if path == PREVIOUS:
        return say("Back to the previous state")
    if fold(path) == NEXT_IN_LINE and not process.states.spelling(path):
        return say("Next in line")
    state, _, outcome = path.partition(".")
    label = state_label(process, state)
    return f"{label} › {outcome_label(process, state, outcome)}" if outcome else label


def full_path_words(process: Process, path: str) -> str:
    return in_track_words(process, track_of(path), path_words(process, path))


def place_words(process: Process, place: Place) -> str:
    match place.section:
        case "":
            return process.label
        case "state":
            return full_path_words(process, str(place))
        case "everywhere":
            words = say("Everywhere › %(outcome)s", outcome=outcome_label(process, None, place.key))
            return in_track_words(process, place.track, words)
        case "track":
            return say("Track %(label)s", label=in_track_words(process, place.track, track_label(process, place.key)))
        case "field":
            return say("Field %(label)s", label=field_label(process, place.key))
        case "group":
            return say("Group %(label)s", label=process.groups.get(place.key, place.key))
        case "action":
            return say("Action %(label)s", label=getattr(process.actions.get(place.key), "label", place.key))
        case "activity":
            return say("Activity %(label)s", label=activity_label(process, place.key))
        case "person":
            return say("Test person %(name)s", name=place.key)
        case "rule":
            return say("Rule %(number)s", number=place.key)
    return say("Test %(name)s", name=place.key)


def referent_label(process: Process, target: Target, display: Display = str) -> str:
    """Of what a target refers to, if anything."""
    if target.field:
        return field_label(process, target.field)
    if target.state:
        return full_path_words(process, target.state)
    if target.group:
        return process.groups.find(target.group) or label_from_key(target.group)
    return display(target.user) if target.user else ""


def target_words(process: Process, target: Target, display: Display = str) -> str:
    field = process.fields.find(target.field) if target.field else None
    if field and field.holds_addresses:
        return say("the address in %(field)s", field=field.label)
    if field and field.holds_several:
        return say("the people in %(field)s", field=field.label)
    return target.words(referent_label(process, target, display))


def role_words(process: Process, target: Target) -> str:
    """As a heading."""
    words = target_words(process, target)
    return words if target.group or target.user else sentence_case(words)


def targets_words(
    process: Process, targets: Iterable[Target], conjunction: Literal["and", "or"] = "or", display: Display = str
) -> str:
    return list_of((target_words(process, target, display) for target in targets), conjunction) or NOBODY_WORDS


def line_words(process: Process, targets: Iterable[Target]) -> str:
    """`the requester’s manager, then the people in Approvers`."""
    words = [target_words(process, target) for target in targets]
    return list_of([*words[:1], *(say("then %(people)s", people=each) for each in words[1:])], "commas")


def action_words(process: Process, action: Action, display: Display = str) -> str:
    """`2 of Board, but not whoever decided Review`."""
    people = targets_words(process, action.by, "or" if action.count == 1 else "and", display)
    if action.count == "all":
        people = say("all of %(people)s", people=people)
    elif action.count == "majority":
        people = say("a majority of %(people)s", people=people)
    elif action.count != 1:
        people = say_count("%(count)s of %(people)s", "%(count)s of %(people)s", action.count, people=people)
    if not action.not_by:
        return people
    others = targets_words(process, action.not_by, "or", display)
    return say("%(people)s, but not %(others)s", people=people, others=others)


def who_words(process: Process, outcome: Outcome) -> str:
    """Who takes an outcome. Empty if only the clock does."""
    people = joined(" + ", (action_words(process, action) for action in outcome.actions))
    if not outcome.also_by:
        return people
    return say("%(people)s; or %(others)s alone", people=people, others=targets_words(process, outcome.also_by.by))


def who_in_general_words(process: Process, outcome: Outcome) -> str:
    """The same, for where an `everywhere` outcome stands apart from any state."""
    spec = part_at(process.spec, Place("everywhere", outcome.name)) if outcome.everywhere else None
    if spec and outcome.actions and not (spec.by or spec.needs):
        return say("whoever decides in that state")
    return who_words(process, outcome)


def timer_words(outcome: Outcome) -> str:
    if outcome.after is None:
        return ""
    if isinstance(outcome.after, str):
        return say("when due")
    return say("after %(duration)s", duration=outcome.after.in_words()) if outcome.after.amount else say("at once")


def _tracks_test_words(process: Process, test: Test, subject: Tracks) -> str:
    statuses = list_of((TRACK_STATUS_WORDS.get(fold(each), each) for each in test.operands), "or")
    if not subject.is_named and test.name == "all":
        return say("every track is %(status)s", status=statuses)
    if not subject.is_named:
        return say("any track is %(status)s", status=statuses)
    named = {"track": track_label(process, subject.paths[0]), "status": statuses}
    if test.name in ("ne", "not_in"):
        return say("the track %(track)s is not %(status)s", **named)
    return say("the track %(track)s is %(status)s", **named)


def _test_words(process: Process, test: Test, brief: bool) -> str:
    if isinstance(test.subject, Tracks):
        return _tracks_test_words(process, test, test.subject)
    name = "in" if test.name in TRACKS_TESTS else test.name  # Its fault says the rest.
    if isinstance(test.subject, Target):
        people = target_words(process, test.subject)
        if test.name == "empty" and test.operand is False:
            return say("%(people)s is somebody", people=people)
        if test.name == "empty":
            return say("%(people)s is nobody", people=people)
        others = list_of((target_words(process, each) if not test.fault else each for each in test.operand), "commas")
        if test.name == "in" and brief and (short := test.subject.briefly_among(others)):
            return short
        if test.name == "in":
            return say("%(people)s is among %(others)s", people=people, others=others)
        if test.name == "not_in":
            return say("%(people)s is not among %(others)s", people=people, others=others)
        return ANY_TEXT.test_phrases[name](field=people, values=others)
    label = field_label(process, test.subject)
    if test.name == "empty":
        is_filled = test.operand is False
        return say("%(field)s is filled in", field=label) if is_filled else say("%(field)s is blank", field=label)
    if brief and test.name in _SIGNS and not test.fault:
        return joined(f" {_SIGNS[test.name]} ", (label, field_holding(test.operand).in_words(test.operand)))
    values = list_of((field_holding(each).in_words(each) for each in test.operands), "commas")
    return process.fields.get(test.subject, ANY_TEXT).test_phrases[name](field=label, values=values)


def condition_words(process: Process, condition: Condition, brief: bool = False) -> str:
    """`Amount is more than 5,000 and Category is IT, or Urgent is Yes`, or in brief `Amount > 5,000`."""
    clauses = []
    for clause in condition:
        tests = [_test_words(process, test, brief) for test in clause]
        clauses.append(joined(" ", [*tests[:1], *(say("and %(test)s", test=test) for test in tests[1:])]))
    return list_of([*clauses[:1], *(say("or %(tests)s", tests=tests) for tests in clauses[1:])], "commas")


def option_condition_words(process: Process, option: Option) -> str:
    if not option.when:
        return say("otherwise") if option.otherwise else ""
    condition = condition_words(process, option.when)
    if option.otherwise:
        return say("otherwise if %(condition)s", condition=condition)
    return say("if %(condition)s", condition=condition)


def destination_words(process: Process, outcome: Outcome) -> str:
    if outcome.stays:
        return say("Stays here")
    if outcome.ends:
        return _ENDINGS[outcome.ends]
    return list_of((path_words(process, option.path) for option in outcome.options), "or")


def _value_words(field: Field | None, value: str) -> str:
    """Of what an activity sets."""
    if field and (word := fold(value.strip())) in field.words_for_now:
        return say("today") if word == TODAY else say("the requester")
    return field.given_words(value) if field and field.holds in (bool, Decimal) else value


def activity_words(process: Process, activity: Activity) -> str:
    if activity.type == "webhook" and activity.fields:
        fields = list_of(field_label(process, key) for key in activity.fields)
        return say("calls the webhook %(endpoint)s, sending %(fields)s too", endpoint=activity.endpoint, fields=fields)
    people = targets_words(process, activity.to, "and")
    field = activity.field.label if activity.field else say("a field")
    return {
        "email": say("emails %(people)s", people=people),
        "note": say("adds a note"),
        "add_stakeholders": say("adds %(people)s to the stakeholders", people=people),
        "remove_stakeholders": say("removes %(people)s from the stakeholders", people=people),
        "set_field": say("clears %(field)s", field=field)
        if activity.value is None
        else say("sets %(field)s to %(value)s", field=field, value=_value_words(activity.field, activity.value)),
        "webhook": say("calls the webhook %(endpoint)s", endpoint=activity.endpoint),
    }[activity.type]


def rule_words(process: Process, rule: RuleSpec) -> str:
    when = condition_words(process, compile_condition(rule.when, process.fields, read_target))
    place, earlier = (full_path_words(process, path or "") for path in (rule.never or rule.reach, rule.only_after))
    named = {"place": place, "earlier": earlier, "condition": when}
    if rule.never and when:
        return say("Never reach %(place)s when %(condition)s", **named)
    if rule.never:
        return say("Never reach %(place)s", **named)
    if when:
        return say("Reach %(place)s only after %(earlier)s when %(condition)s", **named)
    return say("Reach %(place)s only after %(earlier)s", **named)


def intended_words(process: Process, entry: IntendedSpec) -> str:
    """What is accepted, without why."""
    if entry.finding == "not_proved":
        return say("The process is not proved")
    place = place_words(process, Place.read(entry.at))
    parts = [Place.read(text) for text in entry.about]
    if entry.finding == "condition_overlap":
        if ways := list_of(path_words(process, path) for path in entry.about):
            return say("%(options)s can be open at once in %(place)s", options=ways, place=place)
        return say("Several options can be open at once in %(place)s", place=place)
    if fields := list_of(field_label(process, part.key) for part in parts if part.section == "field"):
        return say("%(fields)s can be changed in %(place)s after choosing a route", fields=fields, place=place)
    return say("A field can be changed in %(place)s after choosing a route", place=place)
