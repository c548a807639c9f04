"""What to type so that the tied fields of a real request come to be in a set of valuations."""

from collections.abc import Mapping
from typing import Any

from engine.run.form.live import before_start
from engine.run.handlers.starting import asked_at_start
from engine.run.request import Data
from engine.run.situation import Situation
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.paths import Leg
from engine.scenarios.explore.sets import Valuation
from engine.scenarios.explore.variables import Change
from engine.scenarios.playing.solving import Aim, Misses, Solver, anything
from engine.scenarios.playing.typing_in import Typist

# How many other mixes of classes are tried, where the nearest cannot be made.
_MAX_MIXES = 3


def valuation_of(graph: Graph, data: Data) -> Valuation:
    """Of the tied fields, but for any whose value is in no class, as one that is out of range."""
    variables = graph.variables
    classes = ((key, variables.classes.class_of(key, data.get(key))) for key in graph.survey.ties.keys)
    return {variables.number[key]: number for key, number in classes if number is not None}


def typed_for(
    graph: Graph,
    situation: Situation,
    keys: frozenset[str],
    wanted: int,
    given: Mapping[str, Any],
    *,
    forced: Change | None = None,
    also: Aim = anything,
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
        real = valuation_of(graph, data)
        nearest = sets.pick(wanted, real)
        off = (key for key, number in numbers.items() if real.get(number) != nearest.get(number, 0))
        found: Misses = {key: variables.classes.values[key][nearest.get(numbers[key], 0)] for key in off}
        if must_change and data.get(must_change) == old.get(must_change):
            classes = variables.classes.values[must_change]
            found.setdefault(
                must_change, [value for each in classes for value in each if value != old.get(must_change)]
            )
        return {**also(data), **found}

    for _ in range(_MAX_MIXES):
        if not wanted:
            break
        solver = Solver(situation, keys, misses, graph.budget.spend, seed=seed, may_lack=may_lack)
        if (changes := solver.solve(given, list(numbers))) is not None:
            return changes
        wanted = sets.without(wanted, sets.only(nearest, variables.numbers(graph.survey.ties.inexact)))
    return None


def typed_on(
    graph: Graph, leg: Leg, situation: Situation, changes: Mapping[str, Any], lead: int, seed: int
) -> dict[str, Any] | None:
    """For a start or an edit. `changes` are by classes, and the request of a start has them as its data."""
    process, variables, hop, wanted = graph.process, graph.variables, leg.hop, leg.aim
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

    return typed_for(graph, situation, keys, wanted, given, forced=hop.forced, also=deadlines_missed, seed=seed)
