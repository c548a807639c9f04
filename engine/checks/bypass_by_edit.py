"""A field that chose a route can be changed later, and the request completes without that choice being made again."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from engine.checks.evidence import MAX_FINDINGS, Evidence
from engine.checks.finding import Finding
from engine.definition.places import Place
from engine.definition.wording import field_label, state_label
from engine.scenarios.explore.graph import Edge, Graph, Hop, Node
from engine.scenarios.explore.paths import Watcher, arrivals, run_to
from engine.scenarios.explore.variables import Change


class _Memory(NamedTuple):
    """The choices that stand, oldest first, as far as the one being watched."""

    choices: tuple[str, ...] = ()
    chosen: bool = False
    changed: bool = False


def findings(evidence: Evidence) -> Iterator[Finding]:
    yield from islice(_bypasses(evidence), MAX_FINDINGS)


def _bypasses(evidence: Evidence) -> Iterator[Finding]:
    """One finding for each field."""
    graph, process = evidence.graph, evidence.process
    edges = [edge for edge in graph.edges() if not edge.refusal]
    editable = {key for edge in edges for key in edge.move.editable}
    choosing: dict[tuple[str, str], list[Edge]] = {}
    for edge in edges if editable else ():
        for what, state, fields in edge.happenings:
            for key in sorted(fields & editable) if what == "chose" else ():
                choosing.setdefault((str(state), key), []).append(edge)
    earlier = _always_chosen_before(graph) if choosing else {}
    reported = set()
    for (state, key), makers in choosing.items():
        if key in reported:
            continue
        undoing = frozenset.intersection(*(earlier[edge.source.request.state] for edge in makers)) | {state}
        if not _is_conceivable(graph, makers, key, undoing):
            continue
        found = arrivals(graph, _watcher(graph, state, key), _Memory())
        bypasses = (each for each in found if each.memory.changed and each.node.request.status == "complete")
        if shown := evidence.show(run_to(graph, arrival) for arrival in bypasses):
            reported.add(key)
            edited_in = [leg.hop.edge.source.request.state for leg in shown.legs if leg.hop.forced][-1]
            field, there, here = field_label(process, key), state_label(process, state), state_label(process, edited_in)
            yield Finding(
                "bypass_by_edit",
                "warning",
                Place("state", edited_in),
                f"{field} chooses the route in {there}, but can be changed later in {here}, and the request then "
                "completes without that choice being made again.",
                f"Do not let {field} be changed in {here}, or send the request back through {there} afterwards.",
                shown.steps,
                shown.people,
            )


def _choices(edge: Edge) -> list[str]:
    return [str(about) for what, about, _ in edge.happenings if what == "chose"]


def _always_chosen_before(graph: Graph) -> dict[str, frozenset[str]]:
    """For each state, the choices that every way to it has made."""
    leaving: dict[str, set[tuple[str, frozenset[str]]]] = {}
    for edge in graph.edges():
        leaving.setdefault(edge.source.request.state, set()).add((edge.target.request.state, frozenset(_choices(edge))))
    made, todo = {"": frozenset[str]()}, [""]
    while todo:
        state = todo.pop()
        for following, choices in leaving.get(state, ()):
            graph.budget.spend()
            arriving = made[state] | choices
            if following not in made or not made[following] <= arriving:
                made[following] = made.get(following, arriving) & arriving
                todo.append(following)
    return made


def _is_conceivable(graph: Graph, makers: list[Edge], key: str, undoing: frozenset[str]) -> bool:
    """Whether the arrows alone allow it, which spares most processes the search with data."""

    def keeps(edge: Edge) -> bool:
        graph.budget.spend()
        return not edge.refusal and undoing.isdisjoint(_choices(edge))

    chosen = _beyond((edge.target for edge in makers), keeps)
    edits = (edge for node in chosen for edge in node.out if key in edge.move.editable and keeps(edge))
    return any(node.request.status == "complete" for node in _beyond((edge.target for edge in edits), keeps))


def _beyond(nodes: Iterable[Node], allowed: Callable[[Edge], bool]) -> set[Node]:
    found = set(nodes)
    todo = list(found)
    while todo:
        new = {edge.target for edge in todo.pop().out if allowed(edge)} - found
        found |= new
        todo += new
    return found


def _watcher(graph: Graph, state: str, key: str) -> Watcher:
    number = graph.variables.number[key]

    def after(memory: _Memory, edge: Edge) -> _Memory:
        for what, about, fields in edge.happenings:
            if what == "chose" and (about in memory.choices or not memory.chosen):
                standing = memory.choices
                standing = standing[: standing.index(about)] if about in standing else standing
                memory = _Memory((*standing, str(about)), about == state and key in fields)
        return memory

    def watch(memory: _Memory, edge: Edge) -> Iterator[tuple[Hop, Hashable]]:
        if edge.refusal:
            return
        if memory.chosen and not memory.changed and number in edge.editable:
            yield Hop(edge, edge.editable - {number}), after(memory, edge)
            yield Hop(edge, edge.editable, Change(number, True)), after(memory._replace(changed=True), edge)
        else:
            yield Hop.freely(edge), after(memory, edge)

    return watch
