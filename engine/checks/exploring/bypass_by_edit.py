"""A field that chose a route can be changed later, and the request completes without that choice being made again."""

from collections.abc import Iterator

from engine.checks.finding import Finding, Mend
from engine.checks.intended import judged
from engine.checks.support.departures import state_of_choice
from engine.checks.support.evidence import Evidence, Shown
from engine.checks.support.stale_choices import StaleChoices
from engine.definition.compiled import Process
from engine.definition.form.ties import changers_of, with_all
from engine.definition.keys import KeyMap, fold
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import OutcomeSpec, StateSpec
from engine.definition.words.parts import field_label, state_label
from engine.messages import list_of, say
from engine.scenarios.covering.parts import editable_in
from engine.scenarios.explore.budget import OutOfBudget


def findings(evidence: Evidence) -> Iterator[Finding]:
    return judged(evidence.process, _bypasses(evidence))


def _bypasses(evidence: Evidence) -> Iterator[Finding]:
    """One finding for each field and each state in which it is changed."""
    search = StaleChoices(evidence)
    for key, choosers in search.choosers.items():
        found: dict[str, dict[str, Shown]] = {}
        spent = None
        try:
            for chooser in choosers:
                for shown in search.runs(key, chooser):
                    found.setdefault(search.edited_in(shown.legs, key), {})[chooser] = shown
        except OutOfBudget as error:
            spent = error
        yield from (_finding(evidence.process, key, state, runs) for state, runs in found.items())
        if spent:
            raise spent


def _finding(process: Process, key: str, state: str, runs: dict[str, Shown]) -> Finding:
    first, shown = next(iter(runs.items()))
    named = {"field": field_label(process, key), "state": state_label(process, state)}
    message = say(
        "%(field)s chooses the route in %(choosers)s, but can be changed later in %(state)s, and the request then "
        "completes without that choice being made again.",
        choosers=list_of(dict.fromkeys(_chooser_label(process, chooser) for chooser in runs), most=5),
        **named,
    )
    typed = [each for each in _changing(process, key) if each in editable_in(process.states[state])]
    named["field"] = list_of((field_label(process, each) for each in typed), most=5)
    fix = say(
        "Do not let %(field)s be changed in %(state)s, or send the request back through %(chooser)s afterwards.",
        chooser=_chooser_label(process, first),
        **named,
    )
    place, about = Place("state", state), (str(Place("field", key)), *runs)
    mend = _read_only(process, typed, state, say("Make %(field)s read-only in %(state)s", **named))
    return Finding("bypass_by_edit", "error", place, message, fix, shown.steps, shown.people, about, mend=mend)


def _chooser_label(process: Process, chooser: str) -> str:
    return state_label(process, state_of_choice(process, chooser))


def _changing(process: Process, key: str) -> list[str]:
    """The field, and those that it follows."""
    keys = with_all(process.fields, [key], changers_of)
    return [each for each in keys if not process.fields[each].computed]


def _read_only(process: Process, keys: list[str], state: str, label: str) -> Mend | None:
    """None if a piece or an outcome for every state opens the field, since changing that would reach further."""
    if Place("state", state) in process.expansion.inherited:
        return None
    if any(outcome.everywhere and outcome.edit & {*keys} for outcome in process.states[state].while_open.values()):
        return None

    def others(part: StateSpec | OutcomeSpec) -> dict[str, object]:
        return {"edit": tuple(each for each in part.edit if fold(each) not in map(fold, keys))}

    spec: StateSpec = part_at(process.written, Place("state", state))
    outcomes = KeyMap({name: outcome.model_copy(update=others(outcome)) for name, outcome in spec.outcomes.items()})
    return Mend(label, {Place("state", state): spec.model_copy(update=others(spec) | {"outcomes": outcomes})})
