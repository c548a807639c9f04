"""What another tool's model leaves to the program round it: who the requester is, and who gives each answer."""

from dataclasses import replace

from engine.definition.editing.endings import verdict_in
from engine.definition.reaching import reached_from
from engine.definition.targets import Requester
from engine.formats.bpmn.graph import HUMAN_TASKS, MACHINE_TASKS, TASKS, Flow, Node, Pool
from engine.formats.importing.assembly import Remarks
from engine.formats.importing.expressions import comparisons, read_expression
from engine.formats.importing.words import APPLYING, APPROVING, HANDLING, REVISING, VERDICT
from engine.messages import say

_MOST_COPIES = 100


def find_requesters_tasks(pool: Pool, remarks: Remarks, is_first: bool = True) -> None:
    """Nobody decides in their own request, so "Fill in the request" would otherwise be for anyone but its author."""
    leaving = pool.leaving()
    starts = [node.id for node in pool.tagged("startEvent") if is_first]
    first = reached_from(starts, lambda at: () if pool.nodes[at].tag in TASKS else (f.target for f in leaving[at]))
    for task in pool.nodes.values():
        for track in (track for track in task.tracks if not track.uses):
            find_requesters_tasks(track.pool, remarks, task.id in first and not track.event)
        is_named_so = (APPLYING.occur_in(task.name) and task.id in first) or REVISING.occur_in(task.name)
        judges = APPROVING.occur_in(task.name) or HANDLING.occur_in(task.name) or verdict_in(task.name)
        is_open = task.tag in HUMAN_TASKS and (task.id in first or not task.people) and not (task.parts or task.quorum)
        if is_named_so and is_open and not judges and not task.by_requester:
            task.people += (Requester(),)
            remarks.add(say("Taken by its name to be a task for the requester"), str(task))


def bring_answers_forward(pool: Pool) -> None:
    """In review → record → "approved?", the reviewer answers. So the choice moves up before the record."""
    leaving, entering, attached = pool.leaving(), pool.entering(), pool.attached()
    for gateway in pool.tagged("exclusiveGateway"):
        chain: list[Node] = []
        node = gateway
        while len(entering[node.id]) == 1 and len(chain) < _MOST_COPIES:
            came_by = entering[node.id][0]
            node = pool.nodes[came_by.source]
            if node.tag not in MACHINE_TASKS - {"businessRuleTask"} or node.id in attached or leaving[node.id][1:]:
                break
            if node.tracks:
                break
            chain.insert(0, node)
        branches = leaving[gateway.id]
        if chain and len(chain) * len(branches) <= _MOST_COPIES and _answers(node, branches, chain):
            for task in chain:
                del pool.nodes[task.id], pool.flows[leaving[task.id][0].id]
            came_by.target = gateway.id
            for branch in branches:
                _lead_through(pool, branch, chain)


def _answers(decider: Node, branches: list[Flow], chain: list[Node]) -> bool:
    expressions = filter(None, (read_expression(flow.condition) for flow in branches))
    names = {each.variable for tested in expressions for each in comparisons(tested) if each.test in ("eq", "ne")}
    is_theirs = names & decider.sets.keys() or (APPROVING.occur_in(decider.name) and any(map(VERDICT.occur_in, names)))
    return decider.tag in HUMAN_TASKS and bool(is_theirs) and not any(names & task.sets.keys() for task in chain)


def _lead_through(pool: Pool, branch: Flow, chain: list[Node]) -> None:
    words = branch.name or pool.nodes[branch.target].name
    for task in reversed(chain):
        copy = replace(task, id=f"{task.id} on {branch.id}", name=f"{task.name} ({words})" if words else task.name)
        pool.nodes[copy.id] = copy
        pool.flows[f"from {copy.id}"] = Flow(f"from {copy.id}", copy.id, branch.target)
        branch.target = copy.id
