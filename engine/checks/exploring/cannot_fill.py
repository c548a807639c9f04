"""Some run asks an eligible person for a blank field that they cannot see or change."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from engine.checks.finding import Finding
from engine.checks.support.evidence import MAX_FINDINGS, MAX_RUNS_TRIED, Evidence, Shown
from engine.checks.support.sight import deciders_of, surely_sees
from engine.definition.compiled import Outcome, State
from engine.definition.fields import Field
from engine.definition.keys import fold
from engine.definition.spec.places import Place
from engine.definition.spec.scenario import ADMIN, Step
from engine.definition.words.parts import place_words
from engine.messages import say
from engine.run.form.filling import Filling
from engine.run.form.working_out import is_shown
from engine.run.handlers.editing import editable_with
from engine.run.moving.routing import offered
from engine.run.seats.eligibility import is_eligible
from engine.run.view.hiding import hidden_fields
from engine.scenarios.covering.parts import enabled_states, place_of
from engine.scenarios.explore.forms.real_data import typed_for, valuation_of
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.moves import is_in
from engine.scenarios.explore.searching.nodes import Region
from engine.scenarios.explore.sets import ALL, NONE
from engine.scenarios.explore.showing.paths import runs_into
from engine.scenarios.explore.showing.steps import typed_in
from engine.scenarios.playing.runner import first_failure


class _Demand(NamedTuple):
    """The outcome requires the field itself, or else what is typed `with_it` makes the field required."""

    state: State
    outcome: Outcome
    field: Field
    with_it: frozenset[str] = frozenset()


def findings(evidence: Evidence) -> Iterator[Finding]:
    """One for each field, in each state."""
    return islice(_findings(evidence), MAX_FINDINGS)


def _findings(evidence: Evidence) -> Iterator[Finding]:
    graph, reported = evidence.graph, set[tuple[str | None, str]]()
    if not (graph.process.restricted or graph.variables.tied):
        return
    for demand in _demands(graph):
        place = place_of(demand.state, demand.outcome)
        about = None if demand.outcome.everywhere else demand.state.key, demand.field.key
        region = _asked(graph, demand)
        if about in reported or not region or evidence.is_faulty(place):
            continue
        runs = list(islice(runs_into(graph, region), MAX_RUNS_TRIED // 2))
        played = filter(None, (evidence.played(legs, present=graph.world.added) for legs in runs))
        if finding := next(filter(None, (_borne_out(graph, demand, place, shown) for shown in played)), None):
            reported.add(about)
            yield finding
        evidence.has_doubts |= bool(runs) and not finding


def _demands(graph: Graph) -> Iterator[_Demand]:
    """An outcome may require a field that its deciders see and cannot change: someone else can have filled it in."""
    survey = graph.survey
    for state in enabled_states(graph.process):
        for outcome in (each for each in state.while_open.values() if each.actions):
            people, restricted = list(deciders_of(outcome)), survey.typed if graph.process.restricted else ()
            hidden = {key for key in restricted if not all(surely_sees(survey, who, key) for who in people)}
            for key in filter(hidden.__contains__, outcome.needs_fields):
                yield _Demand(state, outcome, survey.fields[key])
            editable = (outcome.edit | state.edit if outcome.awaited else outcome.edit) & survey.typed
            for field in survey.ties.made_required_by(editable) if editable else ():
                if field.key not in editable or field.key in hidden:
                    yield _Demand(state, outcome, field, editable - {field.key})


def _asked(graph: Graph, demand: _Demand) -> Region:
    variables, sets, key, region = graph.variables, graph.variables.sets, demand.field.key, Region()
    for node, there in graph.resting_in(demand.state.key).items():
        answers = graph.answers(node.request.requester, demand.state.track)
        if demand.with_it:
            asked = variables.relation.edited(ALL, variables.editable(demand.with_it), None, True, key)
        else:
            asked = sets.intersection(variables.blank(key), answers.to(demand.field.shown_when)[True])
        seated = sets.any_of(answers.people(tuple(deciders_of(demand.outcome))).values())
        is_live = node.request.status == "open" or demand.outcome.key in demand.state.once_closed
        if is_live and (data := sets.all_of([there, asked, seated, answers.to(demand.outcome.when)[True]])):
            region[node] = data
    return region


def _borne_out(graph: Graph, demand: _Demand, place: Place, shown: Shown) -> Finding | None:
    if not is_in(shown.run.situation.request, demand.state.key):
        return None
    situation, outcome, field = shown.run.situation.at(demand.state.track), demand.outcome, demand.field
    names = (
        sorted(situation.people.active, key=lambda name: (name == ADMIN, name)) if outcome in offered(situation) else []
    )
    tried = set[frozenset[str]]()
    for name in (name for name in names if is_eligible(situation, name, outcome)):
        keys, is_hidden = editable_with(situation, name, outcome), fold(field.key) in hidden_fields(situation, name)
        if field.key in keys or not (is_hidden or demand.with_it) or keys in tried:
            continue
        tried.add(keys)
        if (typed := _asking(graph, demand, shown, keys & demand.with_it)) is None:
            continue
        step = {"as": name, "decide": outcome.name, "data": typed_in(typed), "refused": "missing_value"}
        if not first_failure(shown.run.fork(), [last := Step.model_validate(step)]):
            message, fix = _words(place_words(graph.process, place), field, is_hidden)
            about = (str(Place("field", field.key)),)
            return Finding("cannot_fill", "error", place, message, fix, (*shown.steps, last), shown.people, about)
    return None


def _asking(graph: Graph, demand: _Demand, shown: Shown, keys: frozenset[str]) -> dict[str, object] | None:
    """What to type so as to be asked for the field."""
    variables, situation, key = graph.variables, shown.run.situation, demand.field.key
    if not demand.with_it:
        is_asked = key not in situation.request.data and is_shown(situation, demand.field, situation.request.data)
        return {} if is_asked else None
    real = variables.sets.only(valuation_of(graph, situation.request.data), variables.tied)
    wanted = variables.relation.edited(real, variables.editable(keys), None, False, key)
    typed = typed_for(graph, situation, keys, wanted, {}, may_lack=True) if wanted != NONE else None
    return typed if typed and any(each.about == key for each in Filling(situation, typed, keys).blanks()) else None


def _words(place: str, field: Field, is_hidden: bool) -> tuple[str, str]:
    named = {"place": place, "field": field.label}
    if is_hidden:
        return (
            say("%(place)s can ask for %(field)s from someone who may not see it.", **named),
            say("Let them see and change %(field)s, or see that it is filled in before.", field=field.label),
        )
    return (
        say("A change made with %(place)s can make %(field)s required, which cannot be filled in there.", **named),
        say("Let %(field)s be changed there too, or keep what makes it required from changing.", field=field.label),
    )
