"""What the exploring checks share: the graph, and a way to show what they find in it."""

from collections.abc import Container, Iterable
from itertools import islice
from typing import NamedTuple

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.form.form import parts_of
from engine.definition.form.operands import Part
from engine.definition.spec.places import Place
from engine.definition.spec.scenario import Step, TestPerson
from engine.definition.words.fields import part_label
from engine.messages import list_of, say
from engine.run.request import Data
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge, Hop, Region
from engine.scenarios.explore.sets import ALL, NONE
from engine.scenarios.explore.showing.paths import Leg
from engine.scenarios.explore.showing.script import script_of
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.expectations import OBSERVERS
from engine.scenarios.playing.recording import observed
from engine.scenarios.playing.runner import first_failure

MAX_RUNS_TRIED = 8
# More findings of one kind than this would only bury the first ones.
MAX_FINDINGS = 25


def example_of(process: Process, data: Data, keys: Container[str]) -> str:
    facts = [
        say("%(field)s is %(value)s", field=field.label, value=field.in_words(data[key]))
        if key in data
        else say("%(field)s is blank", field=field.label)
        for key, field in process.fields.items()
        if key in keys
    ]
    return say("This happens when %(facts)s.", facts=list_of(facts[:5])) if facts else ""


def _blanks_behind(process: Process, data: Data, keys: Container[str]) -> list[Part]:
    """Nobody fills in a computed field, so a blank one gives way to what it is worked out from."""
    fields = dict(parts_of(process.fields))
    found = [Part(key) for key in process.fields if key in keys and key not in data]
    for computed in (fields[part].computed for part in found):
        read = (computed.reads if computed else frozenset()).intersection(fields).difference(found)
        found += (part for part in fields if part in read and (part.column or part.field not in data))
    given = (part for part in found if not fields[part].computed)
    return [part for part in given if not (part.column and fields[part].required_when == ())]


class Shown(NamedTuple):
    """A scenario that passes, and the dry run at its end."""

    steps: tuple[Step, ...]
    people: dict[str, TestPerson]
    run: DryRun
    legs: list[Leg]
    also_left: frozenset[str]  # by the timers of other levels

    def example(self, keys: Container[str]) -> str:
        """`This happens when Amount is 5000.`, or nothing if there are no such fields."""
        return example_of(self.run.process, self.run.request.data if self.run.request else {}, keys)

    def advice_on_blanks(self, keys: Container[str]) -> str:
        """Nothing if none of these fields is blank."""
        process = self.run.process
        blanks = _blanks_behind(process, self.run.situation.request.data, keys)[:5]
        labels = list_of(part_label(process, part) for part in blanks)
        if any(not process.fields[part.field].at_start for part in blanks):
            return say("Let an earlier outcome require %(fields)s.", fields=labels)
        return say("Make %(fields)s required on the form.", fields=labels) if blanks else ""


class Evidence:
    def __init__(self, graph: Graph, errors: list[Finding]) -> None:
        """`errors` are those of the quick checks, whose consequences are not reported again."""
        self.graph, self.process = graph, graph.process
        self.faulty = {finding.place for finding in errors}
        self.has_doubts = False
        self.gaps: dict[str, str] = {}  # what a check could not settle, as `not_proved` takes it
        # The states in which the search has guessed what `previous` means, where that was not good enough.
        self.to_remember: set[str] = set()

    def is_faulty(self, place: Place) -> bool:
        """Whether an outcome has an error, or may depend on a part that has."""
        shared = any(each.section in ("action", "field") for each in self.faulty)
        return shared or place in self.faulty or place._replace(outcome=None) in self.faulty

    def taking(self, edges: Iterable[Edge]) -> Region:
        """The requests that can take one of these edges."""
        sets, region = self.graph.variables.sets, Region()
        for edge in edges:
            data = sets.intersection(edge.source.reached, self.graph.backward(Hop.freely(edge), ALL))
            region[edge.source] = sets.union(region.get(edge.source, NONE), data)
        return region

    def show(
        self,
        runs: Iterable[list[Leg]],
        *,
        timers_as_found: bool = False,
        is_a_warning: bool = False,
        unless_left: Iterable[str] = (),
    ) -> Shown | None:
        """The first of these runs that a dry run bears out. Nothing is reported on the graph's word alone.

        It shows nothing if the timers of another level have meanwhile left one of the states in `unless_left`.
        """
        tried, guessed = False, set[str]()
        for legs in islice(runs, MAX_RUNS_TRIED):
            tried = True
            guessed.update(leg.hop.edge.source.request.state for leg in legs if leg.hop.edge.is_a_guess)
            if (shown := self.played(legs, timers_as_found=timers_as_found)) and shown.also_left.isdisjoint(
                unless_left
            ):
                return shown
        # With computed fields the graph has runs that no data gives, so a warning that none shows is dropped.
        self.has_doubts |= tried and not (is_a_warning and (self.graph.survey.ties.inexact or self.process.tracks))
        self.to_remember |= guessed
        return None

    def played(self, legs: list[Leg], *, timers_as_found: bool = False, present: Iterable[str] = ()) -> Shown | None:
        script = script_of(self.graph, legs, timers_as_found=timers_as_found, present=present)
        if script is None or first_failure(run := DryRun(self.process, script.people), script.steps):
            return None
        steps = script.steps
        if run.request:
            names = ["state", "status", *(["stuck"] if OBSERVERS["stuck"](run) else [])]
            names += ["outcome"] if run.request.outcome else []
            names += ["active", "tracks"] if run.request.levels else []
            steps.append(observed(run, names))
        return Shown(tuple(steps), script.people, run, legs, script.also_left)
