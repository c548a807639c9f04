"""A process in plain sentences, for people who will work in it."""

from collections.abc import Iterable, Iterator

from engine.definition.compiled import Activity, Option, Outcome, Process, State
from engine.definition.fields import Field, value_as_text
from engine.definition.time.public_holidays import place_name
from engine.definition.words import parts as wording
from engine.messages import list_of, sentence_case

FIELD_TYPES = {"long_text": "Long text", "boolean": "Yes or no", "file": "Files"}


def paragraph(sentences: Iterable[str]) -> str:
    """A name that ends in a mark of its own, such as “Paid?”, ends the sentence too."""
    return " ".join(each[:-1] if each.endswith(("?.", "!.", "..")) else each for each in sentences)


def about_process(process: Process) -> Iterator[str]:
    starts = list_of((state.label for state in process.starts.values()), "or")
    choice = ", as the requester chooses" if len(process.starts) > 1 else ""
    yield f"A request can be made by {wording.targets_words(process, process.started_by)}."
    if starts:
        yield f"It begins in {starts}{choice}."
    others = f", and to {wording.targets_words(process, process.visible_to, 'and')}" if process.visible_to else ""
    yield f"It is visible to those who take part in it and to the process admins{others}."
    if process.spec.own_requests:
        yield "People may decide on their own requests."


def about_state(process: Process, state: State) -> Iterator[str]:
    if state.kind == "start":
        yield "A request begins here."
    elif state.status_on_arrival != "open":
        yield f"A request that gets here is closed as {state.status_on_arrival}."
    elif state.kind != "normal":
        yield "A request stays open here until its ending is recorded."
    if state.on_enter:
        yield f"On arrival, Waypost {_doings(process, state.on_enter)}."
    if state.due_in:
        yield f"It is due in {state.due_in.in_words()}."
    if state.edit:
        yield f"Those who decide here may change {_fields(process, state.edit)}."
    if off := [
        each.label for key, each in process.everywhere.items() if key not in state.while_open and not each.disabled
    ]:
        yield f"{list_of(off)} cannot be chosen here."


def about_outcome(process: Process, outcome: Outcome) -> Iterator[str]:
    if outcome.when:
        yield f"Only if {wording.condition_words(process, outcome.when)}."
    if outcome.stays:
        yield "The request stays where it is."
    elif outcome.ends:
        yield f"The request is closed as {outcome.ends}."
    yield from _moves(process, outcome)
    needed = [*["a note"] * outcome.needs_note, *["a reason"] * outcome.needs_qualifier]
    if needed := [*needed, *(wording.field_label(process, key) for key in outcome.needs_fields)]:
        yield f"It needs {list_of(needed)}."
    if outcome.qualifiers:
        yield f"The reasons to choose from: {list_of((each.label for each in outcome.qualifiers.values()), 'or')}."
    if outcome.edit:
        yield f"{_fields(process, outcome.edit)} may be changed with it."
    if outcome.then:
        yield f"Waypost then {_doings(process, outcome.then)}."


def who_decides(process: Process, outcome: Outcome) -> str:
    clock = f"automatically, {wording.timer_words(outcome)}" if outcome.after is not None else ""
    people = wording.who_in_general_words(process, outcome)
    return sentence_case("; or ".join(filter(None, (people, clock))))


def deadlines(process: Process, state: State) -> Iterator[str]:
    if state.due_in:
        yield f"Due in {state.due_in.in_words()}."
    for reminder in state.reminders:
        repeats = f", and then every {reminder.every.in_words().removeprefix('1 ')}" if reminder.every else ""
        yield f"After {reminder.after.in_words()}{repeats}, Waypost {_doings(process, reminder.run) or 'does nothing'}."
    for outcome in state.while_open.values():
        if outcome.after is not None and not outcome.is_instant:
            yield f"{sentence_case(wording.timer_words(outcome))}, {outcome.label} is taken automatically."


def working_time(process: Process) -> str:
    calendar = process.spec.calendar
    place = f"{calendar.country}-{calendar.region}".rstrip("-")
    holidays = [f"public holidays in {place_name(place)}"] if calendar.country else []
    closed = list_of([*holidays, *map(str, calendar.closed)])
    days = list_of(day.capitalize() for day in calendar.workdays)
    usual = f"Working time is {calendar.hours} ({calendar.timezone}) on {days}{closed and f', except {closed}'}."
    return f"{usual} These are working days too: {list_of(map(str, calendar.open))}." if calendar.open else usual


def about_field(field: Field) -> Iterator[str]:
    yield "Required." if field.required else "Optional." if field.at_start else "Filled in later."
    if field.choices:
        yield f"One of {list_of(field.choices, 'or')}."
    for word, bound in (("From", field.min), ("Up to", field.max)):
        if bound is not None:
            yield f"{word} {value_as_text(bound)}."


def _moves(process: Process, outcome: Outcome) -> Iterator[str]:
    options = [option for option in outcome.options if option.leads_to != "disabled"]
    if not any(option.when or option.otherwise or option.then for option in options):
        choice = ", as the decider chooses" if len(options) > 1 and outcome.actions else ""
        places = [_place(process, option) for option in (options if outcome.actions else options[:1])]
        yield from [f"The request goes {list_of(places, 'or')}{choice}."] if options else []
        return
    for option in options:
        condition = sentence_case(wording.option_condition_words(process, option)) or "In any case"
        then = f", and Waypost {_doings(process, option.then)}" if option.then else ""
        verb = "goes" if option.when or option.otherwise or len(options) == 1 else "may go"
        yield f"{condition}, it {verb} {_place(process, option)}{then}."


def _place(process: Process, option: Option) -> str:
    if option.state is None:
        return "back to where it came from"
    ending = f" and ends as {wording.outcome_label(process, option.state, option.preset)}" if option.preset else ""
    return f"to {wording.state_label(process, option.state)}{ending}"


def _doings(process: Process, activities: Iterable[Activity]) -> str:
    return list_of(wording.activity_words(process, activity) for activity in activities)


def _fields(process: Process, keys: frozenset[str]) -> str:
    return list_of(field.label for key, field in process.fields.items() if key in keys)
