"""By the date that they give, a requester can make a timer fire at once, and that timer does not refuse."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Option, Outcome, Process
from engine.definition.fields import Field
from engine.definition.form.ties import operands_of, with_all
from engine.definition.spec.places import Place
from engine.definition.targets import Requester
from engine.definition.words.parts import field_label
from engine.messages import say
from engine.run.moving.wording import quoted_in
from engine.scenarios.covering.parts import enabled_states

_REFUSING = ("denied", "cancelled")


def findings(process: Process) -> Iterator[Finding]:
    for state in enabled_states(process):
        if not state.due_date or not _is_up_to_the_requester(process, state.due_date.field):
            continue
        for outcome in state.while_open.values():
            if outcome.after == "due" and not _refuses(process, outcome):
                date = field_label(process, state.due_date.field)
                named = {"state": state.label, "outcome": outcome.label, "date": date}
                risk = say(
                    "%(state)s is due by %(date)s, which is up to the requester. With a date that is early enough, "
                    "%(outcome)s is taken at once, before anyone can decide.",
                    **named,
                )
                fix = say("Make sure that %(outcome)s skips no approval, or let someone else give %(date)s.", **named)
                place = Place("state", state.key)
                yield Finding("requester_sets_timer", "warning", place, risk, fix, about=(outcome.key,))


def _refuses(process: Process, outcome: Outcome) -> bool:
    options = [option for option in outcome.options if option.leads_to == "enabled"]
    return all(_ends_refused(process, option) for option in options) if options else outcome.ends in _REFUSING


def _ends_refused(process: Process, option: Option) -> bool:
    state = process.states.get(option.state or "")
    if state is None:
        return False
    if ending := state.ending(option.preset):
        return ending.ends in _REFUSING
    endings = (outcome.ends for outcome in state.while_open.values() if outcome.ends)
    return state.kind in _REFUSING and all(each in _REFUSING for each in endings)


def _is_up_to_the_requester(process: Process, key: str) -> bool:
    """Also by way of a calculation, or of an activity that copies."""

    def sources(field: Field) -> set[str]:
        texts = (each.value or "" for each in process.activities.values() if each.field is field)
        return operands_of(field).union(process.fields.respell(name) for text in texts for name in quoted_in(text))

    theirs = set(_given_by_the_requester(process))
    return key in process.fields and not theirs.isdisjoint(with_all(process.fields, [key], sources))


def _given_by_the_requester(process: Process) -> Iterator[str]:
    yield from (key for key, field in process.fields.items() if field.at_start)
    for state in enabled_states(process):
        for outcome in state.while_open.values():
            if any(Requester() in action.by or action.own_requests for action in outcome.all_actions):
                yield from outcome.edit | state.edit if outcome.awaited else outcome.edit
