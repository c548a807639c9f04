"""A lane for each party that decides, and what it means when another tool puts a task in one."""

from collections.abc import Mapping

from engine.definition.compiled import Outcome, Process
from engine.diagram.charts.parties import party_words, performers
from engine.diagram.text import plain
from engine.formats.bpmn.graph import TASKS, Pool
from engine.formats.bpmn.reading.elements.performers import named_target

_LONGEST_NAME = 100


def add_lanes(pool: Pool, process: Process, outcomes_of_tasks: Mapping[str, list[Outcome]]) -> None:
    """A task is in the lane of those whom it waits for. Every other node is in that of a node before it."""
    for identifier, outcomes in outcomes_of_tasks.items():
        people = performers(outcomes)
        name = plain(party_words(process, people)[:_LONGEST_NAME]) or "Automatic"  # not a message
        pool.nodes[identifier].lane = name
        pool.lanes.setdefault(name, tuple(people))
    following = pool.following()
    for start in pool.tagged("startEvent"):
        start.lane = pool.nodes[following[start.id][0].target].lane
    pending = [node for node in pool.nodes.values() if node.lane]
    while pending:
        node = pending.pop()
        for target in (pool.nodes[flow.target] for flow in following[node.id]):
            if not target.lane:
                target.lane = node.lane
                pending.append(target)
    for node in pool.nodes.values():
        node.lane = pool.nodes[node.attached_to or node.id].lane or next(iter(pool.lanes), "")


def follow_lanes(pool: Pool, drawn: Pool) -> None:
    """A task that is new or in another lane goes to that lane's people, unless it was given people of its own."""
    for task in (node for node in pool.nodes.values() if node.tag in TASKS and node.lane):
        was = drawn.nodes.get(task.id)
        is_moved = was and was.people and was.lane != task.lane and set(was.people) == set(task.people)
        if is_moved or not (was or task.people):
            task.people = drawn.lanes.get(task.lane, (named_target(task.lane),))
