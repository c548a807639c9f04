"""A process's parts in plain words, and what differs between two designs."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from engine.definition.compiled import Activity, Option, Outcome, Process, State
from engine.definition.design import Design
from engine.definition.keys import label_from_key
from engine.definition.library_changes import is_reordered
from engine.definition.places import SECTIONS, Place, part_at, siblings
from engine.definition.targets import read_target
from engine.definition.wording import (
    action_words,
    condition_words,
    counted,
    field_label,
    join_words,
    option_condition_words,
    path_words,
    place_words,
    rule_words,
    targets_words,
    timer_words,
    who_words,
)

Aspects = dict[str, str]


class Change(NamedTuple):
    place: Place
    kind: Literal["added", "removed", "changed"]
    subject: str
    details: list[str]


def _yes(flag: object) -> str:
    return "yes" if flag else ""


def _labels(activities: Iterable[Activity]) -> str:
    return ", ".join(activity.label for activity in activities)


def _fields(process: Process, keys: Iterable[str]) -> str:
    return ", ".join(sorted(field_label(process, key) for key in keys))


def _state(process: Process, state: State) -> Aspects:
    reminders = (
        f"{_labels(each.run) or 'nothing'} after {each.after.in_words()}"
        + (f" and every {each.every.in_words()}" if each.every else "")
        for each in state.reminders
    )
    by = process.spec.states[state.key].by
    return {
        "Name": state.label,
        "Kind": state.kind,
        "Disabled": _yes(state.disabled),
        "Decided by": targets_words(process, map(read_target, by)) if by else "",
        "May change": _fields(process, state.edit),
        "Due in": state.due_in.in_words() if state.due_in else "",
        "Reminders": "; ".join(reminders),
        "On arrival": _labels(state.on_enter),
        "Phase": state.phase,
        "Description": state.description,
    }


def _option(process: Process, option: Option) -> str:
    runs = f"(runs {_labels(option.then)})" if option.then else ""
    return " ".join(filter(None, (path_words(process, option.path), option_condition_words(process, option), runs)))


def _outcome(process: Process, outcome: Outcome) -> Aspects:
    required = ["a note"] * outcome.needs_note + ["a qualifier"] * outcome.needs_qualifier
    return {
        "Name": outcome.label,
        "Disabled": _yes(outcome.disabled),
        "Leads to": "; ".join(_option(process, option) for option in outcome.options),
        "Ends as": outcome.ends or "",
        "Stays": _yes(outcome.stays),
        "Decided by": who_words(process, outcome),
        "Nobody is waited for": _yes(outcome.actions and not (outcome.awaited or outcome.stays or outcome.everywhere)),
        "Taken by the clock": timer_words(outcome),
        "Offered only if": condition_words(process, outcome.when),
        "Requires": join_words([*required, *(field_label(process, key) for key in outcome.needs_fields)]),
        "May change": _fields(process, outcome.edit),
        "Qualifiers": ", ".join(
            each.label + f" ({each.description})" * bool(each.description) for each in outcome.qualifiers.values()
        ),
        "Afterwards": _labels(outcome.then),
        "Button": outcome.type or "",
        "Description": outcome.description,
    }


def _process(process: Process) -> Aspects:
    spec, calendar = process.spec, process.spec.calendar
    return {
        "Name": process.label,
        "Description": spec.description,
        "Started by": targets_words(process, process.started_by),
        "Also visible to": targets_words(process, process.visible_to, "and") if process.visible_to else "",
        "People may decide their own requests": _yes(spec.own_requests),
        "Time zone": calendar.timezone,
        "Public holidays": calendar.country,
        "Working time": f"{', '.join(calendar.workdays)} {calendar.hours}",
        "Also closed on": ", ".join(calendar.closed),
    }


def _plainly(settings: dict[str, Any]) -> Aspects:
    def text(value: Any) -> str:
        return (
            ("yes" if value else "no")
            if isinstance(value, bool)
            else ", ".join(value)
            if isinstance(value, list)
            else str(value)
        )

    return {label_from_key(name): text(value) for name, value in settings.items()}


def aspects(design: Design, place: Place) -> Aspects:
    """What there is to say about a part, under headings. One that is not there has none."""
    process, part = design.process, part_at(design.spec, place)
    if part is None:
        return {}
    match place.section:
        case "":
            found = _process(process)
        case "state":
            state = process.states[place.key]
            found = _outcome(process, state.outcomes[place.outcome]) if place.outcome else _state(process, state)
        case "everywhere":
            found = _outcome(process, process.everywhere[place.key])
        case "action":
            found = {
                "By": action_words(process, process.actions[place.key]),
                **_plainly(part.plain(without={"by", "not_by", "count"})),
            }
        case "rule":
            found = {"Rule": rule_words(process, part)}
        case "scenario":
            found = {"Steps": counted(len(part), "step")}
        case _:
            found = _plainly(part.plain())
    return {heading: text for heading, text in found.items() if text}


def part_lines(design: Design, place: Place) -> list[str]:
    return [f"{heading}: {text}" for heading, text in aspects(design, place).items()]


def _places(design: Design) -> Iterator[Place]:
    yield Place()
    for key, state in design.spec.states.items():
        yield Place("state", key)
        yield from (Place("state", key, name) for name in state.outcomes)
    for section in list(SECTIONS)[1:]:
        yield from (Place(section, key) for key in siblings(design.spec, Place(section)))


def _reordered(before: Design, after: Design, place: Place) -> list[str]:
    """Of the lists within a part, those whose common items stand in another order."""
    if place.kind == "state":
        lists = {"outcomes": place._replace(outcome="")}
    else:
        lists = (
            {}
            if place.section
            else {"states": Place("state"), "fields": Place("field"), "outcomes everywhere": Place("everywhere")}
        )
    details = []
    for name, among in lists.items():
        old, new = siblings(before.spec, among), siblings(after.spec, among)
        if is_reordered([*old], [*new]):
            details.append(f"Its {name} are in another order")
    return details


def changes(before: Design, after: Design) -> list[Change]:
    found = []
    old_places, new_places = dict.fromkeys(_places(before)), dict.fromkeys(_places(after))
    for place in new_places | old_places:
        if place not in new_places:
            if place.parent in new_places:
                found.append(Change(place, "removed", place_words(before.process, place), []))
        elif place not in old_places:
            details = [
                line for line in part_lines(after, place) if not line.startswith(("Name:", "Label:", "Kind: normal"))
            ]
            found.append(Change(place, "added", place_words(after.process, place), details))
        elif details := _differences(before, after, place):
            found.append(Change(place, "changed", place_words(after.process, place), details))
    return found


def _differences(before: Design, after: Design, place: Place) -> list[str]:
    old, new = aspects(before, place), aspects(after, place)
    details = [
        f"{heading}: {new[heading]} (was {old.get(heading, 'not set')})"
        if heading in new
        else f"{heading}: no longer set (was {old[heading]})"
        for heading in new | old
        if old.get(heading) != new.get(heading)
    ]
    if place.section == "scenario" and not details:
        was, now = ([step.plain() for step in part_at(design.spec, place)] for design in (before, after))
        details = ["Its steps differ"] * (was != now)
    return details + _reordered(before, after, place)
