"""The steps of a holder's tracks, and the conditions on them under which the holder is left."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.definition.reaching import reached_from
from engine.definition.spec.process import CLOSING_KINDS
from engine.formats.bpmn.graph import HUMAN_TASKS, Closing, Flow, Node, Pool, Track, is_passed_through
from engine.formats.bpmn.reading.verdicts import VERDICT_LABELS
from engine.formats.importing.assembly import Plain
from engine.formats.importing.naming import Names
from engine.formats.importing.steps import REFUSALS, Exit, ExitKey, Step

Steps = dict[str, Step[Node]]


def tasks_before(pool: Pool, entering: dict[str, list[Flow]], identifiers: list[str]) -> list[Node]:
    """The people's tasks that come just before these nodes. For a holder, those are the last of its tracks."""

    def preceding(at: str) -> Iterable[str]:
        return (flow.source for flow in entering[at]) if is_passed_through(pool.nodes[at]) else ()

    sources = (flow.source for at in identifiers for flow in entering[at])
    nodes = (pool.nodes[at] for at in reached_from(sources, preceding))
    return [task for node in nodes for task in last_tasks(node) if task.tag in HUMAN_TASKS]


def last_tasks(node: Node) -> list[Node]:
    if not node.main_tracks:
        return list(node.parts) or [node]
    pools = (track.pool for track in node.main_tracks)
    lasts = (tasks_before(pool, pool.entering(), [end.id for end in pool.tagged("endEvent")]) for pool in pools)
    return [task for tasks in lasts for task in tasks]


def statuses(track: Track) -> set[str]:
    """Those with which it can close."""
    steps = track.pool.steps.values()
    endings = (way_out.ends for step in steps for way_out in step.exits.values() if not way_out.routes)
    return {*(step.closes_as for step in steps if step.closes_as), *endings}


def on_closing(holder: Node, closings: Iterable[Closing]) -> list[Plain]:
    given = dict.fromkeys(closings)
    clauses: list[Plain] = []
    for status in CLOSING_KINDS:
        keys = [each.track for each in given if each.status == status]
        if keys[1:] and all(track.key in keys or status not in statuses(track) for track in holder.tracks):
            clauses.append({"tracks": {"any": status}})
        else:
            clauses += ({f"track:{key}": {"eq": status}} for key in keys)
    return clauses


def after_tracks(holder: Node, early: set[Closing], own: dict[ExitKey, Exit], names: Names) -> dict[ExitKey, Exit]:
    """The holder's own ways out wait for its tracks. If there is only one, a track's refusal is carried along it."""
    tracks = holder.main_tracks
    late = {t.key: [s for s in CLOSING_KINDS if s in statuses(t) and Closing(t.key, s) not in early] for t in tracks}

    def when(allowed: list[str], way_out: Exit) -> list[Plain] | None:
        clause: Plain = {"tracks": {"all": allowed}}
        own = {t.key: [s for s in late[t.key] if s in allowed] + ["skipped"] * bool(t.guard) for t in tracks}
        if not all(own.values()):
            return None
        if len(tracks) < len(holder.tracks) or any(each.status in allowed for each in early):
            clause = {f"track:{key}": {"in" if its[1:] else "eq": its} for key, its in own.items()}
        return [clause | each for each in way_out.when or [{}]]

    possible = [status for status in CLOSING_KINDS if any(status in each for each in late.values())]
    if len(own) > 1:
        found = ((key, way_out, when(possible, way_out)) for key, way_out in own.items())
        return {key: replace(way_out, when=clauses) for key, way_out, clauses in found if clauses}
    exits = {}
    for key, way_out in own.items():
        for place, status in enumerate(possible):
            if not (clauses := when(possible[: place + 1], way_out)):
                continue
            if refusal := next((each for each in REFUSALS if each == status), None):
                routes = [replace(route, verdict=refusal) for route in way_out.routes]
                refused = Exit(VERDICT_LABELS[refusal], after="0", when=clauses, routes=routes, ends=refusal)
                exits[ExitKey(names.new_key(refused.label), False)] = refused
            else:
                exits[key] = replace(way_out, after="0", when=clauses)
    return exits


def without_seams(steps: Steps) -> None:
    """An outcome that leads only to where its branch was cut off closes the track itself."""
    seams = {key: step.closes_as for key, step in steps.items() if step.node.is_seam and step.closes_as}
    for way_out in (way_out for step in steps.values() for way_out in step.exits.values()):
        if len(way_out.routes) == 1 and (route := way_out.routes[0]).state in seams and not route.when:
            way_out.routes, way_out.ends = [], seams[route.state]
    reached = {route.state for step in steps.values() for route in step.routes()}
    for key in seams.keys() - reached:
        del steps[key]


def every_step(steps: Steps) -> Iterator[Step[Node]]:
    """However deep, but not those of pieces."""
    for step in steps.values():
        yield step
        for track in step.node.tracks:
            yield from () if track.uses else every_step(track.pool.steps)
