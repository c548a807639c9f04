"""An activity copies into a field what that field may refuse."""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from engine.checks.finding import Finding
from engine.definition.compiled import Activity, Outcome, Process, State
from engine.definition.fields import Field
from engine.definition.keys import PLACEHOLDERS, REFERENCE, fold
from engine.definition.spec.places import Place
from engine.definition.spec.references import PLACEHOLDER
from engine.messages import say, sentences
from engine.scenarios.covering.parts import enabled_states

_MAX_TRIED = 2_000
_ANY_TEXT = "any text"  # not a message


def findings(process: Process) -> Iterator[Finding]:
    """A value that can never fit is a `bad_setting`."""
    for activity in process.activities.values():
        if activity.field and (found := misfit(process, activity)) and not found.is_certain:
            named = {"activity": activity.label, "field": activity.field.label}
            risk = say(
                "Activity %(activity)s can give %(field)s a value that does not fit, which leaves %(field)s as it was.",
                **named,
            )
            fix = say(
                "Let %(field)s take all that can be copied, or copy from a field with the same type and limits.",
                **named,
            )
            place = Place("activity", activity.key)
            yield Finding("value_may_not_fit", "warning", place, sentences(risk, found.problem), fix)


class Misfit(NamedTuple):
    problem: str
    is_certain: bool  # whether nothing that it copies can fit


def misfit(process: Process, activity: Activity) -> Misfit | None:
    """None if all fits, or if the activity copies nothing. Blanks are left out: copying one is no mistake."""
    field, pieces = activity.field, PLACEHOLDER.split((activity.value or "").strip())
    names = pieces[1::2]
    if field is None or activity.type != "set_field" or not names:
        return None
    sources = [process.fields.find(name) for name in names]
    if any(
        source is None and fold(name) not in (*PLACEHOLDERS, REFERENCE)
        for name, source in zip(names, sources, strict=True)
    ):
        return None  # An unknown name has its own finding.
    is_whole = len(names) == 1 and not any(pieces[::2])
    if is_whole and sources[0] and sources[0].holds_several and field.holds_several:
        return _not_all_among(sources[0], field)
    if field.names_people:
        return _no_person(names[0], sources[0], is_whole)
    known = [_texts(process, activity, field, name) for name in names]
    refused, fits = [], None in known or not is_whole
    for texts in islice(product(*([_ANY_TEXT] if each is None else each for each in known)), _MAX_TRIED):
        pieces[1::2] = texts
        try:
            field.read("".join(pieces))
            fits = True
        except ValueError:
            refused.append("".join(pieces))
    if not refused:
        return None
    problem = say("It would not take “%(text)s”.", text=refused[0][:40])
    if None in known:
        problem = say("What is copied can be any text.")
    return Misfit(problem, not fits and len(refused) < _MAX_TRIED)


def _not_all_among(source: Field, field: Field) -> Misfit | None:
    """For a copy of several values, which are copied as they are."""
    if field.names_people and not source.names_people:
        return Misfit(say("It must be the name of a user."), False)
    for value in source.samples(source.choices):
        try:
            field.read(value)
        except ValueError:
            return Misfit(say("It would not take “%(text)s”.", text=source.as_text(value)[:40]), False)
    return None


def _no_person(name: str, source: Field | None, is_whole: bool) -> Misfit | None:
    if is_whole and (
        source.names_people and not source.holds_several if source else fold(name) in ("actor", "requester")
    ):
        return None
    may_be_a_name = is_whole and source is not None and source.may_spell_a_user
    return Misfit(say("It must be the name of a user."), not may_be_a_name)


def _texts(process: Process, activity: Activity, target: Field, name: str) -> list[str] | None:
    """Telling values of a placeholder, or None if it can be any text."""
    match fold(name):
        case "state":
            return [state.label for state in dict.fromkeys(state for state, _ in _occasions(process, activity))]
        case "outcome":
            return [outcome.label for outcome in _outcomes(process, activity)]
        case "qualifier":
            return [each.label for outcome in _outcomes(process, activity) for each in outcome.qualifiers.values()]
        case "url":
            return ["https://example.org/requests/1"]
    source = process.fields.find(name)
    if source is None or source.can_be_any_text:
        return None
    named = [source.convert(limit) for limit in (target.min, target.max, *target.choices) if source.fits(limit)]
    return list(map(source.as_text, source.samples(named)))


def _outcomes(process: Process, activity: Activity) -> list[Outcome]:
    return list(dict.fromkeys(outcome for _, outcome in _occasions(process, activity) if outcome))


def _occasions(process: Process, activity: Activity) -> Iterator[tuple[State, Outcome | None]]:
    """Where the request is when the activity runs, and the outcome that set it off."""
    for state in enabled_states(process):
        if any(activity in each.run for each in state.reminders) or (
            state.kind == "start" and activity in state.on_enter
        ):
            yield state, None
        for outcome in state.while_open.values():
            if not outcome.options and activity in outcome.then:
                yield state, outcome
            for option in outcome.options:
                if option.state and option.leads_to == "enabled":
                    following = process.states[option.state]
                    ending = following.ending(option.preset)
                    if activity in (*outcome.then, *option.then, *following.on_enter, *(ending.then if ending else ())):
                        yield following, outcome
                elif activity in (*outcome.then, *option.then) and not option.state:
                    yield from ((other, outcome) for other in enabled_states(process) if other.outcomes)
