"""A run breaks one of the process's rules."""

from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple

from engine.checks.finding import Finding
from engine.checks.support.evidence import Evidence
from engine.definition.compiled import Process
from engine.definition.conditions import fields_read
from engine.definition.paths import TOP, track_of
from engine.definition.rules import Rule
from engine.definition.spec.places import Place
from engine.definition.words.parts import condition_words, field_label, path_words
from engine.messages import list_of, say, sentences
from engine.run.history.events import Entered, Stayed, Taken
from engine.run.lines import goes_on_in_line
from engine.scenarios.covering.parts import holders_of
from engine.scenarios.explore.budget import WATCHING_COST
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge, Hop, Node
from engine.scenarios.explore.sets import ALL, NONE, numbers_in
from engine.scenarios.explore.showing.paths import runs_until
from engine.scenarios.explore.telling_apart.variables import Change

_NOT_YET, _PASSED, _BROKEN = range(3)


class _Happening(NamedTuple):
    """A request gets to a path or has been through it, or an activity sets a variable. `values` are set by then."""

    what: Literal["reached", "passed", "set"]
    about: str | int
    values: int
    value: int = 0


def findings(evidence: Evidence) -> Iterator[Finding]:
    graph = evidence.graph
    happenings = {edge: list(_happenings(graph, edge)) for edge in graph.edges()} if graph.survey.rules else {}
    concerning: dict[str | int, list[Edge]] = {}
    for edge, each in happenings.items():
        for about in {happening.about for happening in each}:
            concerning.setdefault(about, []).append(edge)
    for rule in (rule for rule in graph.survey.rules if rule.reach in concerning):
        watched = graph.variables.numbers(fields_read(rule.when))
        gate = (rule.only_after or "").partition(".")[0]
        rounds = tuple(holder.key for holder in holders_of(graph.process, track_of(gate)))
        subjects: list[str | int] = [rule.reach, rule.only_after or "", *rounds, *numbers_in(watched)]
        telling = {edge: happenings[edge] for about in subjects for edge in concerning.get(about, ())}
        watcher = _Watcher(graph, rule, watched, telling, rounds)
        places = sum(map(graph.variables.whereabouts.bits_of, {track_of(gate), track_of(rule.reach)} - {TOP}))
        runs = runs_until(graph, watcher.hops, _NOT_YET, _is_broken, watched | places)
        if shown := evidence.show(runs, unless_left=[gate]):
            changed = any(leg.hop.forced for leg in shown.legs)
            message, fix = _words(evidence.process, rule, changed)
            place = Place("rule", str(rule.number))
            yield Finding("rule_broken", "error", place, message, fix, shown.steps, shown.people)


def _happenings(graph: Graph, edge: Edge) -> Iterator[_Happening]:
    sets, writes, values = graph.variables.sets, list(edge.writes), ALL
    for place, event in enumerate((*edge.events, None)):
        while writes and writes[0].events_before <= place:
            _, variable, value = writes.pop(0)
            yield _Happening("set", variable, values, value)
            values = sets.after_setting(values, sets.exactly({variable: value}))
        if isinstance(event, Entered):
            yield _Happening("reached", event.state, values)
            yield from [_Happening("passed", event.state, values)] if event.status != "open" else ()
        elif isinstance(event, Taken | Stayed):
            state = event.state if isinstance(event, Taken) else edge.state
            is_through = not goes_on_in_line(graph.process, edge.events, place)
            yield from [_Happening("passed", state, values)] if isinstance(event, Taken) and is_through else ()
            yield _Happening("reached", f"{state}.{event.outcome}", values)
            yield from [_Happening("passed", f"{state}.{event.outcome}", values)] if is_through else ()


def _is_broken(_: Node, standing: int) -> int:
    return ALL if standing == _BROKEN else NONE


class _Watcher(NamedTuple):
    graph: Graph
    rule: Rule
    watched: int
    happenings: dict[Edge, list[_Happening]]
    holders: tuple[str, ...]  # of the gate. To enter one again is to forget its tracks' earlier round

    def hops(self, standing: int, edge: Edge) -> Iterator[tuple[Hop, int]]:
        if edge.refusal or standing == _BROKEN:
            return
        hop, editable = Hop.freely(edge), edge.editable & self.watched
        if standing == _NOT_YET or not editable:
            yield from self._after(hop, standing) if edge in self.happenings else [(hop, standing)]
            return
        yield from self._after(hop._replace(editable=edge.editable & ~editable), standing)
        # A change that conditions can see makes the better example, so it comes first.
        for far, number in product((True, False), numbers_in(editable)):
            yield from self._after(hop._replace(forced=Change(number, far)), _NOT_YET)

    def _after(self, hop: Hop, standing: int) -> Iterator[tuple[Hop, int]]:
        """The hop, in parts by how the rule then stands."""
        sets, rule, edge = self.graph.variables.sets, self.rule, hop.edge
        self.graph.budget.spend(WATCHING_COST * (3 + len(self.happenings.get(edge, ()))))
        guards = [hop.guard if each == standing else NONE for each in range(3)]

        def shift(was: int, becomes: int, where: int) -> None:
            shifted = sets.intersection(guards[was], where)
            guards[was], guards[becomes] = sets.without(guards[was], shifted), sets.union(guards[becomes], shifted)

        for what, about, values, value in self.happenings.get(edge, ()):
            if what == "reached":
                if about == rule.reach:
                    false = self.graph.answers(edge.target.request.requester, track_of(about)).to(rule.when)[False]
                    shift(_NOT_YET, _BROKEN, sets.before_setting(sets.without(ALL, false), values))
                if about in self.holders:
                    shift(_PASSED, _NOT_YET, ALL)
            elif what == "passed" and about == rule.only_after:
                shift(_NOT_YET, _PASSED, ALL)
            elif isinstance(about, int) and self.watched >> about & 1:
                shift(_PASSED, _NOT_YET, sets.before_setting(sets.without(ALL, sets.exactly({about: value})), values))
        return ((hop._replace(guard=guard), each) for each, guard in enumerate(guards) if guard)


def _words(process: Process, rule: Rule, changed: bool) -> tuple[str, str]:
    named = {"goal": path_words(process, rule.reach), "gate": path_words(process, rule.only_after or "")}
    fix = say("Follow the dry run, and remove or redirect the option that skips %(gate)s.", **named)
    if rule.only_after is None:
        run = say("A request can get to %(goal)s.", **named)
        fix = say("Follow the dry run, and remove or add a condition to the option that lets it through.")
    elif changed:
        fields = list_of((field_label(process, key) for key in sorted(fields_read(rule.when))), "or")
        run = say(
            "%(fields)s can be changed after %(gate)s, and the request still gets to %(goal)s.", fields=fields, **named
        )
        fix = say("Do not let it be changed there, or send the changed request through %(gate)s again.", **named)
    else:
        run = say("A request can get to %(goal)s without going through %(gate)s.", **named)
    when = condition_words(process, rule.when)
    ban = say("A rule forbids that when %(condition)s.", condition=when) if when else say("A rule forbids that.")
    return sentences(run, ban), fix
