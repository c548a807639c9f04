"""What to type so that the tied fields of a real request come to be in a set of valuations."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

from engine.definition.fields import Field
from engine.run.form.live import before_start
from engine.run.form.working_out import worked_out
from engine.run.handlers.starting import asked_at_start
from engine.run.history.events import Ran
from engine.run.request import Data, with_values
from engine.run.situation import Situation
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.sets import Valuation
from engine.scenarios.explore.showing.paths import Leg
from engine.scenarios.explore.telling_apart.variables import Change
from engine.scenarios.playing.solving import Aim, Foresight, Misses, Solver, anything
from engine.scenarios.playing.typing_in import Typist

# How many other mixes of classes are tried, where the nearest cannot be made.
_MAX_MIXES = 3


def valuation_of(graph: Graph, data: Data) -> Valuation:
    """Of the tied fields, but for any whose value is in no class, as one that is out of range."""
    variables = graph.variables
    classes = ((key, variables.classes.class_of(key, data.get(key))) for key in graph.survey.ties.keys)
    return {variables.number[key]: number for key, number in classes if number is not None}


def _nearest(graph: Graph, wanted: int, data: Data) -> tuple[Valuation, Misses]:
    """A member of a set that is like this data, and the values of the classes in which it differs."""
    variables, real = graph.variables, valuation_of(graph, data)
    nearest = variables.sets.pick(wanted, real)
    classes = ((key, variables.number[key], nearest.get(variables.number[key], 0)) for key in graph.survey.ties.keys)
    return nearest, {key: variables.classes.values[key][n] for key, number, n in classes if real.get(number) != n}


def _foresight(graph: Graph, situation: Situation, legs: Sequence[Leg]) -> Foresight | None:
    """For the results that activities have worked out again, before anything more is typed."""
    legs = [legs[0], *takewhile(lambda leg: not leg.hop.editable & graph.variables.tied, legs[1:])]
    if not any(leg.hop.edge.alternatives for leg in legs):
        return None
    activities, copies = graph.process.activities, graph.survey.copies

    def after(data: Data) -> tuple[Data, Misses]:
        for leg in legs:
            ran = (activities[event.activity] for event in leg.hop.edge.events if isinstance(event, Ran))
            for copy in (copies[activity] for activity in ran if activity in copies):
                parts = [copy.as_text(p, data.get(p.key)) if isinstance(p, Field) else "" for p in copy.placeholders]
                with suppress(ValueError):
                    data = worked_out(situation, with_values(data, {copy.field.key: copy.field.read(copy.text(parts))}))
            if misses := _nearest(graph, leg.need, data)[1]:
                return data, misses
        return data, {}

    return after


def typed_for(
    graph: Graph,
    situation: Situation,
    keys: frozenset[str],
    wanted: int,
    given: Mapping[str, Any],
    *,
    forced: Change | None = None,
    also: Aim = anything,
    foresight: Foresight | None = None,
    seed: int = 0,
    may_lack: bool = False,
) -> dict[str, Any] | None:
    """Changes to `keys`, as near to `given` as can be found."""
    variables, sets, old = graph.variables, graph.variables.sets, situation.request.data
    numbers = {key: variables.number[key] for key in graph.survey.ties.keys}
    must_change = next((key for key, number in numbers.items() if forced and number == forced.variable), None)
    if forced and must_change and forced.to_other_class:
        wanted = sets.without(wanted, sets.only(valuation_of(graph, old), 1 << forced.variable))
    nearest: Valuation = {}

    def misses(data: Data) -> Misses:
        nonlocal nearest
        nearest, found = _nearest(graph, wanted, data)
        if must_change and data.get(must_change) == old.get(must_change):
            classes = variables.classes.values[must_change]
            found.setdefault(
                must_change, [value for each in classes for value in each if value != old.get(must_change)]
            )
        return {**also(data), **found}

    for _ in range(_MAX_MIXES):
        if not wanted:
            break
        solver = Solver(situation, keys, misses, graph.budget.spend, seed=seed, may_lack=may_lack, foresight=foresight)
        if (changes := solver.solve(given, list(numbers))) is not None:
            return changes
        wanted = sets.without(wanted, sets.only(nearest, variables.numbers(graph.survey.ties.inexact)))
    return None


def typed_on(
    graph: Graph, legs: Sequence[Leg], situation: Situation, changes: Mapping[str, Any], lead: int, seed: int
) -> dict[str, Any] | None:
    """For the first leg. `changes` are by classes, and the request of a start has them as its data."""
    process, variables, leg = graph.process, graph.variables, legs[0]
    hop, wanted = leg.hop, leg.aim
    tied, dates = graph.survey.ties.keys, graph.survey.dates
    if hop.edge.move.verb == "start":
        keys, data = asked_at_start(process), situation.request.data
        given: dict[str, Any] = {
            key: None for key in graph.survey.fields if key in keys and process.fields[key].default
        }
        situation = before_start(process, hop.edge.move.actor, situation.people, situation.now)
        for field in (process.fields[key] for key in data if key in keys):
            given[field.key] = Typist(situation).sample(field) if field.holds_rows else data[field.key]
    else:
        keys = frozenset(key for key in hop.edge.move.editable if hop.editable & variables.numbers([key]))
        given = {key: value for key, value in changes.items() if key in keys and (key not in tied or key in dates)}
        held = variables.sets.only(valuation_of(graph, situation.request.data), variables.tied & ~hop.editable)
        wanted = variables.sets.intersection(wanted, held)
    passed = {key: leg.edited.get(variables.number[graph.survey.counts[key]], 0) for key in dates if key in keys}
    days = {key: list(dates[key].days_with(count, situation.now, lead)) for key, count in passed.items()}

    def deadlines_missed(data: Data) -> Misses:
        return {
            key: days[key] for key in days if key in data and dates[key].passed(data[key], situation.now) != passed[key]
        }

    return typed_for(
        graph,
        situation,
        keys,
        wanted,
        given,
        forced=hop.forced,
        also=deadlines_missed,
        foresight=_foresight(graph, situation, legs),
        seed=seed,
    )
