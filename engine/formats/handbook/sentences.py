"""A process in plain sentences, for people who will work in it."""

from collections.abc import Iterable, Iterator
from datetime import date

from babel.dates import get_day_names

from engine.definition.compiled import Activity, Option, Outcome, Process, State, Track
from engine.definition.fields import Field
from engine.definition.form.readers import readers_of
from engine.definition.keys import label_from_key
from engine.definition.time.calendar import WEEKDAYS
from engine.definition.time.durations import Duration
from engine.definition.time.public_holidays import place_name
from engine.definition.words import parts as wording
from engine.definition.words.deadlines import due_date_words
from engine.formats.exporting.responsibilities import enabled_tracks
from engine.messages import list_of, readers_language, say, say_count, say_day, sentence_case, sentences, worded

_ENDINGS = {"complete": say("complete"), "denied": say("denied"), "cancelled": say("cancelled")}
_EVERY_ONE = {
    "m": say("every minute"),
    "h": say("every hour"),
    "d": say("every day"),
    "bh": say("every working hour"),
    "bd": say("every working day"),
}


def paragraph(whole: Iterable[str]) -> str:
    """A name that ends in a mark of its own, such as “Paid?”, ends the sentence too."""
    return sentences(*(each[:-1] if each.endswith(("?.", "!.", "..")) else each for each in map(worded, whole)))


def about_process(process: Process) -> Iterator[str]:
    if process.spec.started_by == ("nobody",):
        yield say("It runs only as a part of other processes.")
    else:
        yield say("A request can be made by %(people)s.", people=wording.targets_words(process, process.started_by))
    starts = list_of((state.label for state in process.starts.values()), "or")
    if len(process.starts) > 1:
        yield say("It begins in %(states)s, as the requester chooses.", states=starts)
    elif starts:
        yield say("It begins in %(state)s.", state=starts)
    if process.numbering:
        yield say("Requests are numbered like this: %(pattern)s.", pattern=process.numbering.pattern)
    if process.spec.title:
        yield say("Each is given the title “%(title)s”.", title=process.spec.title)
    if process.visible_to:
        others = wording.targets_words(process, process.visible_to, "and")
        yield say("It is visible to those who take part in it and to the process admins, and to %(who)s.", who=others)
    else:
        yield say("It is visible to those who take part in it and to the process admins.")
    if process.spec.own_requests:
        yield say("People may decide on their own requests.")


def about_track(process: Process, track: Track) -> Iterator[str]:
    if track.when:
        condition = wording.condition_words(process, track.when)
        yield say("It runs if %(condition)s, or if that is not known.", condition=condition)
    if track.uses and (piece := process.pieces.get(track.uses)):
        yield say("It is the shared piece %(name)s.", name=piece.label or label_from_key(track.uses))
    if track.start:
        yield say("It begins in %(state)s.", state=track.start.label)


def _about_kind(state: State) -> Iterator[str]:
    if state.track and state.status_on_arrival != "open":
        yield say("The track closes here as %(status)s.", status=_ENDINGS[state.status_on_arrival])
    elif state.track and state.is_closing:
        yield say("The track stays open here until its ending is recorded.")
    elif state.track:
        return
    elif state.kind == "start":
        yield say("A request begins here.")
    elif state.status_on_arrival != "open":
        yield say("A request that gets here is closed as %(status)s.", status=_ENDINGS[state.status_on_arrival])
    elif state.kind != "normal":
        yield say("A request stays open here until its ending is recorded.")


def about_state(process: Process, state: State) -> Iterator[str]:
    yield from _about_kind(state)
    if tracks := [track.label for track in enabled_tracks(state)]:
        names = list_of(tracks)
        yield say_count("Its track is %(names)s.", "Its tracks %(names)s run side by side.", len(tracks), names=names)
        yield say("A track that is still open stops when the request leaves.")
    if state.line:
        yield say(
            "It goes to one person after another: %(people)s.", people=wording.line_words(process, state.line.targets)
        )
        yield say("If someone changes the data, those who have signed are asked again.")
    if state.on_enter:
        yield say("On arrival, Waypost %(does)s.", does=_doings(process, state.on_enter))
    if state.due_in:
        yield say("It is due in %(duration)s.", duration=state.due_in.in_words())
    elif state.due_date:
        yield say("It is due %(by_when)s, at closing time.", by_when=due_date_words(process, state.due_date))
    if state.edit:
        yield say("Those who decide here may change %(fields)s.", fields=_fields(process, state.edit))
    enabled = (outcome for outcome in process.everywhere_in(state.track).values() if not outcome.disabled)
    if off := list_of(outcome.label for outcome in enabled if outcome.key not in state.while_open):
        yield say("%(outcomes)s cannot be chosen here.", outcomes=off)


def about_outcome(process: Process, outcome: Outcome) -> Iterator[str]:
    if outcome.when:
        yield say("Only if %(condition)s.", condition=wording.condition_words(process, outcome.when))
    if outcome.stays:
        yield say("The request stays where it is.")
    elif outcome.ends and outcome.track:
        yield say("The track closes as %(status)s.", status=_ENDINGS[outcome.ends])
    elif outcome.ends:
        yield say("The request is closed as %(status)s.", status=_ENDINGS[outcome.ends])
    yield from _moves(process, outcome)
    given = [*[say("a note")] * outcome.needs_note, *[say("a qualifier")] * outcome.needs_qualifier]
    if needed := list_of([*given, *(wording.field_label(process, key) for key in outcome.needs_fields)]):
        yield say("It needs %(things)s.", things=needed)
    if qualifiers := list_of((each.label for each in outcome.qualifiers.values()), "or"):
        yield say("The qualifiers to choose from: %(qualifiers)s.", qualifiers=qualifiers)
    if outcome.edit:
        yield say("%(fields)s may be changed with it.", fields=_fields(process, outcome.edit))
    if outcome.then:
        yield say("Waypost then %(does)s.", does=_doings(process, outcome.then))


def who_decides(process: Process, outcome: Outcome) -> str:
    people, clock = wording.who_in_general_words(process, outcome), wording.timer_words(outcome)
    if people and clock:
        return sentence_case(say("%(people)s; or automatically, %(when)s", people=people, when=clock))
    return say("Automatically, %(when)s", when=clock) if clock else sentence_case(people)


def deadlines(process: Process, state: State) -> Iterator[str]:
    if state.due_in:
        yield say("Due in %(duration)s.", duration=state.due_in.in_words())
    elif state.due_date:
        yield say("Due %(by_when)s, at closing time.", by_when=due_date_words(process, state.due_date))
    for reminder in state.reminders:
        span = reminder.before_due or reminder.after
        said = {"duration": span and span.in_words(), "does": _doings(process, reminder.run) or say("does nothing")}
        if reminder.before_due:
            yield say("%(duration)s before it is due, Waypost %(does)s.", **said)
        elif reminder.every:
            yield say("After %(duration)s, and then %(often)s, Waypost %(does)s.", often=_every(reminder.every), **said)
        else:
            yield say("After %(duration)s, Waypost %(does)s.", **said)
    for outcome in state.while_open.values():
        if outcome.after is not None and not outcome.is_instant:
            when = sentence_case(wording.timer_words(outcome))
            yield say("%(when)s, %(outcome)s is taken automatically.", when=when, outcome=outcome.label)


def working_time(process: Process) -> Iterator[str]:
    calendar, names = process.spec.calendar, get_day_names("wide", locale=readers_language.get())
    days = list_of(names[WEEKDAYS.index(day)] for day in calendar.workdays)
    yield say(
        "Working time is %(hours)s (%(zone)s) on %(days)s.", hours=calendar.hours, zone=calendar.timezone, days=days
    )
    if calendar.country:
        place = place_name(f"{calendar.country}-{calendar.region}".rstrip("-"))
        yield say("Public holidays in %(place)s are days off.", place=place)
    if calendar.closed:
        yield say("These are days off: %(days)s.", days=_days(calendar.closed))
    if calendar.open:
        yield say("These are working days too: %(days)s.", days=_days(calendar.open))


def _days(days: Iterable[str]) -> str:
    return list_of(say_day(date.fromisoformat(day)) for day in days)


def who_sees(process: Process, field: Field) -> str:
    if field.visible_to:
        return say("Seen only by %(people)s.", people=wording.targets_words(process, field.visible_to, "and"))
    hidden = readers_of(process.restricted, field.key)
    return say("Seen only by those who see all that it is calculated from.") if hidden else ""


def _moves(process: Process, outcome: Outcome) -> Iterator[str]:
    options = [option for option in outcome.options if option.leads_to != "disabled"]
    if any(option.when or option.otherwise or option.then for option in options):
        for option in options:
            case = sentence_case(wording.option_condition_words(process, option)) or say("In any case")
            if option.when or option.otherwise or len(options) == 1:
                yield say("%(case)s, it goes %(where)s.", case=case, where=_place(process, option))
            else:
                yield say("%(case)s, it may go %(where)s.", case=case, where=_place(process, option))
            if option.then:
                yield say("On that way, Waypost %(does)s.", does=_doings(process, option.then))
    elif len(options) > 1 and outcome.actions:
        places = list_of((_place(process, option) for option in options), "or")
        if outcome.track:
            yield say("The track goes %(where)s, as the decider chooses.", where=places)
        else:
            yield say("The request goes %(where)s, as the decider chooses.", where=places)
    elif options and outcome.track:
        yield say("The track goes %(where)s.", where=_place(process, options[0]))
    elif options:
        yield say("The request goes %(where)s.", where=_place(process, options[0]))


def _place(process: Process, option: Option) -> str:
    if option.passes:
        return say("to the next in line, if there is one")
    if option.state is None:
        return say("back to where it came from")
    state = wording.state_label(process, option.state)
    if not option.preset:
        return say("to %(state)s", state=state)
    ending = wording.outcome_label(process, option.state, option.preset)
    return say("to %(state)s and ends as %(ending)s", state=state, ending=ending)


def _every(span: Duration) -> str:
    return _EVERY_ONE[span.unit] if span.amount == 1 else say("every %(duration)s", duration=span.in_words())


def _doings(process: Process, activities: Iterable[Activity]) -> str:
    return list_of(wording.activity_words(process, activity) for activity in activities)


def _fields(process: Process, keys: frozenset[str]) -> str:
    return list_of(field.label for key, field in process.fields.items() if key in keys)
