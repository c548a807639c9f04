"""A run breaks one of the process's rules."""

from collections.abc import Hashable, Iterator

from engine.checks.finding import Finding
from engine.checks.support.evidence import Evidence
from engine.definition.compiled import Process
from engine.definition.conditions import fields_read
from engine.definition.spec.places import Place
from engine.definition.words.parts import condition_words, field_label, path_words
from engine.messages import list_of, say, sentences
from engine.scenarios.explore.graph import Edge, Graph, Hop, Node
from engine.scenarios.explore.paths import Watcher, runs_until
from engine.scenarios.explore.reading import Happening
from engine.scenarios.explore.sets import ALL, NONE
from engine.scenarios.explore.survey import Rule
from engine.scenarios.explore.variables import Change

_NOT_YET, _PASSED, _BROKEN = range(3)


def findings(evidence: Evidence) -> Iterator[Finding]:
    graph = evidence.graph
    happenings = {happening for edge in graph.edges() for happening in edge.happenings} if graph.survey.rules else set()
    for rule in graph.survey.rules:
        if Happening("reached", rule.number) in happenings:
            runs = runs_until(graph, _watcher(graph, rule), _NOT_YET, _is_broken)
            if shown := evidence.show(runs):
                changed = any(leg.hop.forced for leg in shown.legs)
                message, fix = _words(evidence.process, rule, changed)
                place = Place("rule", str(rule.number))
                yield Finding("rule_broken", "error", place, message, fix, shown.steps, shown.people)


def _is_broken(_: Node, standing: int) -> int:
    return ALL if standing == _BROKEN else NONE


def _watcher(graph: Graph, rule: Rule) -> Watcher:
    keys = fields_read(rule.when)
    watched = graph.variables.numbers(keys)

    def after(standing: int, edge: Edge) -> int:
        for what, about in edge.happenings:
            if what == "reached" and about == rule.number and standing == _NOT_YET:
                return _BROKEN
            if what == "passed" and about == rule.number:
                standing = _PASSED
            elif what == "changed" and about in keys:
                standing = _NOT_YET
        return standing

    def watch(standing: int, edge: Edge) -> Iterator[tuple[Hop, Hashable]]:
        if edge.refusal or standing == _BROKEN:
            return
        if standing == _NOT_YET:
            yield Hop.freely(edge), after(standing, edge)
            return
        yield Hop(edge, edge.editable - watched), after(standing, edge)
        # A change that conditions can see makes the better example, so it comes first.
        for far in (True, False):
            for number in sorted(edge.editable & watched):
                yield Hop(edge, edge.editable, Change(number, far)), after(_NOT_YET, edge)

    return watch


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
