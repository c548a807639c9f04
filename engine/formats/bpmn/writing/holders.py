"""A holder as a sub-process round a block, and which of BPMN's ways out each of its outcomes is."""

from itertools import pairwise
from typing import Literal

from engine.definition.compiled import Outcome, Process, State, Track
from engine.definition.conditions import Test, Tracks
from engine.definition.words.parts import condition_words
from engine.diagram.text import plain
from engine.formats.bpmn.graph import Flow, Node, Pool
from engine.formats.exporting.responsibilities import enabled_tracks, taken_in
from engine.formats.importing.steps import REFUSALS

ERROR = "Error."  # not a message: before a status, it is the id of the error that a track so closed throws
Trigger = Literal["", "message", "error", "conditional"]


def _statuses(test: Test) -> set[str]:
    """Those that a test of tracks lets pass."""
    named = {test.operand} if isinstance(test.operand, str) else set(test.operand or ())
    return {"open", "skipped", "complete", *REFUSALS} - named if test.name in ("ne", "not_in") else named


def waits_for_all(state: State, outcome: Outcome) -> bool:
    def closed(clause: tuple[Test, ...]) -> set[str]:
        tests = (test for test in clause if test.name != "any" and not test.fault)
        tracks = (t.subject for t in tests if isinstance(t.subject, Tracks) and "open" not in _statuses(t))
        return {path for each in tracks for path in each.paths}

    paths = {track.key for track in enabled_tracks(state)}
    return bool(outcome.when) and all(closed(clause) >= paths for clause in outcome.when)


def errors_caught(state: State, outcome: Outcome) -> set[tuple[str, str]]:
    """There is one error for each status, so two outcomes cannot share one."""
    caught = _refusals_awaited(outcome)
    others = {status for each in taken_in(state) if each is not outcome for _, status in _refusals_awaited(each)}
    return set() if any(status in others for _, status in caught) else caught


def _refusals_awaited(outcome: Outcome) -> set[tuple[str, str]]:
    """Each track and status, if all that the outcome waits for is that one track refuses."""
    caught = set()
    for clause in outcome.when if outcome.is_instant else ():
        test = clause[0]
        if clause[1:] or test.fault or test.name == "all" or not isinstance(test.subject, Tracks):
            return set()
        if not _statuses(test) <= set(REFUSALS):
            return set()
        caught |= {(path, status) for path in test.subject.paths for status in _statuses(test)}
    return caught


def errors_of(process: Process, track: Track) -> set[str]:
    """The statuses with which the track ends its holder."""
    holder = process.states[track.holder]
    return {status for each in taken_in(holder) for path, status in errors_caught(holder, each) if path == track.key}


def trigger_of(state: State, outcome: Outcome) -> Trigger:
    """Of the boundary event by which it leaves the holder. With none, it follows when the sub-process is through."""
    if errors_caught(state, outcome):
        return "error"
    if waits_for_all(state, outcome) or (outcome.awaited and outcome.actions and not outcome.is_instant):
        return ""
    return "conditional" if outcome.is_instant else "message"


# not a message
def block_of(process: Process, state: State, holder: Node, tracks: list[Node], after: list[Outcome]) -> Pool:
    """`after` are the outcomes that follow the sub-process. If people decide those, they have a task in it."""
    pool = Pool(holder.id, "", is_block=True)

    def node(kind: str, tag: str) -> Node:
        return pool.nodes.setdefault(f"{kind}.{holder.id}", Node(f"{kind}.{holder.id}", tag))

    def lead(*nodes: Node | None) -> Flow:
        """Gives the first of the flows."""
        ends = list(pairwise(node.id for node in nodes if node))
        flows = [Flow(f"From.{a}" if join and b == join.id else f"To.{b}", a, b) for a, b in ends]
        pool.flows |= {flow.id: flow for flow in flows}
        return flows[0]

    specs, decided = enabled_tracks(state), [each for each in after if not each.is_instant]
    beside = any(not waits_for_all(state, each) for each in decided)
    is_optional = any(track.when for track in specs)
    tag = "inclusiveGateway" if is_optional else "parallelGateway"
    first = split = node("Begin", "startEvent")
    if is_optional or len(tracks) + beside > 1:
        split = node("Split", tag)
    pool.nodes |= {each.id: each for each in tracks}
    join = node("Join", tag) if is_optional or tracks[1:] else None
    if split is not first:
        lead(first, split)
    for track, each in zip(specs, tracks, strict=True):
        flow = lead(split, each, join)
        flow.condition = flow.name = plain(condition_words(process, track.when))[:200]
    if join and all(track.when for track in specs):  # BPMN fails where no flow holds.
        split.default = lead(split, join).id
    task = node("Work", "userTask") if decided else None
    if task:
        task.name = holder.name
        task.people = tuple(dict.fromkeys(who for each in decided for action in each.actions for who in action.by))
    last = node("Finish", "endEvent")
    lead(join or tracks[0], None if beside else task, last)
    if task and beside:
        stop = node("Stop", "endEvent")
        stop.trigger, last.trigger = "terminate", "terminate" if len(after) > len(decided) else ""
        lead(split, task, stop)
    return pool
