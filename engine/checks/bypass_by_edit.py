"""A field that chose a route can be changed later, and the request completes without that choice being made again."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from engine.checks.evidence import MAX_FINDINGS, Evidence, Shown
from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.places import Place
from engine.definition.wording import field_label, state_label
from engine.scenarios.explore.graph import Edge, Graph, Hop, Node
from engine.scenarios.explore.paths import Leg, Watcher, run_to, runs_until, some_arrival
from engine.scenarios.explore.variables import Change

# With more condition fields, finding the very shortest example for each of them would use up the budget.
_MOST_FIELDS_FOR_SHORTEST = 5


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
    reported, doubtful = set(), []
    # Remembering every choice is costly, so it waits until guessing has found what it can.
    for (state, key), makers in choosing.items():
        undoing = frozenset.intersection(*(earlier[edge.source.request.state] for edge in makers)) | {state}
        if key in reported or not _is_conceivable(graph, makers, key, undoing):
            continue
        if (legs := _guess(graph, state, key, undoing)) is None:
            continue
        if _stands(legs, state, key) and (shown := evidence.show([legs])):
            reported.add(key)
            yield _finding(process, state, key, shown)
        else:
            doubtful.append((state, key))
    for state, key in doubtful:
        runs = runs_until(graph, _watcher(graph, state, key, None), _Memory(), _is_bypass)
        if key not in reported and (shown := evidence.show(runs)):
            reported.add(key)
            yield _finding(process, state, key, shown)


def _finding(process: Process, state: str, key: str, shown: Shown) -> Finding:
    edited_in = [leg.hop.edge.source.request.state for leg in shown.legs if leg.hop.forced][-1]
    field, there, here = field_label(process, key), state_label(process, state), state_label(process, edited_in)
    return Finding(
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


def _guess(graph: Graph, state: str, key: str, undoing: frozenset[str]) -> list[Leg] | None:
    """A run that is a bypass, unless it makes again some earlier choice that is not in `undoing`."""
    search = graph, _watcher(graph, state, key, undoing), _Memory(), _is_bypass
    if len(graph.variables.fields) <= _MOST_FIELDS_FOR_SHORTEST:
        return next(runs_until(*search), None)
    arrival = some_arrival(*search)
    return run_to(graph, arrival) if arrival else None


def _stands(legs: list[Leg], state: str, key: str) -> bool:
    memory = _Memory()
    for hop, _, _ in legs:
        memory = _after(memory._replace(changed=memory.changed or bool(hop.forced)), hop.edge, state, key, None)
    return memory.chosen and memory.changed


def _is_bypass(node: Node, memory: _Memory) -> bool:
    return memory.changed and node.request.status == "complete"


def _after(memory: _Memory, edge: Edge, state: str, key: str, undoing: frozenset[str] | None) -> _Memory:
    """With `undoing`, those choices are taken to be the ones that stand, and none is remembered."""
    for what, about, fields in edge.happenings:
        standing = memory.choices
        if what == "chose" and (not memory.chosen or about in (undoing or standing)):
            standing = standing[: standing.index(about)] if about in standing else standing
            memory = _Memory(() if undoing else (*standing, str(about)), about == state and key in fields)
    return memory


def _watcher(graph: Graph, state: str, key: str, undoing: frozenset[str] | None) -> Watcher:
    number = graph.variables.number[key]

    def watch(memory: _Memory, edge: Edge) -> Iterator[tuple[Hop, Hashable]]:
        if edge.refusal:
            return
        unchanged = _after(memory, edge, state, key, undoing)
        if memory.chosen and not memory.changed and number in edge.editable:
            yield Hop(edge, edge.editable - {number}), unchanged
            changed = _after(memory._replace(changed=True), edge, state, key, undoing)
            yield Hop(edge, edge.editable, Change(number, True)), changed
        else:
            yield Hop.freely(edge), unchanged

    return watch
