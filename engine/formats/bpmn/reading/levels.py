"""Tracing a simplified pool with all its tracks, innermost first."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from engine.definition.keys import RESERVED_STATE_KEYS, unused_key
from engine.definition.paths import TOP, path_in
from engine.definition.spec.process import Ending
from engine.definition.targets import Target
from engine.definition.words.parts import status_words
from engine.formats.bpmn.graph import Node, Origins, Pool, Track
from engine.formats.bpmn.reading.conditions.answers import Answers
from engine.formats.bpmn.reading.holders import Steps, every_step, tasks_before, without_seams
from engine.formats.bpmn.reading.tracing import Tracer
from engine.formats.importing.assembly import Remarks
from engine.formats.importing.closings import settle_closings
from engine.formats.importing.fields import condition_line
from engine.formats.importing.naming import clipped
from engine.formats.importing.steps import Exit, ExitKey, Route, Step
from engine.messages import say

Ask = Callable[[str, str, Ending], Ending]


def flattened(pool: Pool) -> Pool:
    """All its levels in one, so that a variable means the same in each. It has the flows that start tracks too."""
    flat = Pool(pool.id, pool.name)
    for level in pool.levels():
        flat.nodes |= level.nodes
        flat.flows |= level.flows
        for holder in level.nodes.values():
            for split, _, among in filter(None, (track.guard for track in holder.tracks)):
                flat.nodes.setdefault(split.id, split)
                flat.flows |= {flow.id: replace(flow, target=holder.id) for flow in among}
    for level in list(pool.levels())[1:]:  # Nobody fills in a form where a track starts.
        flat.nodes |= {each.id: replace(each, tag="intermediateCatchEvent") for each in level.tagged("startEvent")}
    return flat


class Levels:
    def __init__(self, answers: Answers, remarks: Remarks, ask: Ask | None) -> None:
        self._answers, self._remarks, self._ask = answers, remarks, ask

    def trace(self, pool: Pool, origins: Origins | None = None, path: str = TOP) -> Steps:
        """`origins` are given for a level that we drew, in which nothing is guessed."""
        entering = pool.entering()
        for holder in (node for node in pool.nodes.values() if node.tracks):
            before = tasks_before(pool, entering, [holder.id])
            people = tuple(dict.fromkeys(each for task in before for each in task.people))
            for track in holder.tracks:
                self._track(track, people, path_in(path, track.key))
            if holder.main_tracks and not holder.people:  # They say when an event on its boundary has happened.
                inner = (step for track in holder.main_tracks for step in every_step(track.pool.steps))
                holder.people = tuple(dict.fromkeys(each for step in inner for each in step.node.people))
            for event in filter(None, (track.event for track in holder.tracks)):
                event.people = holder.people
        pool.steps = steps = Tracer(pool, self._remarks, origins or Origins(), self._answers, bool(path)).trace()
        if not origins and not any(end.closes_as for end in pool.tagged("endEvent")):
            settle_closings(steps, self._ask and partial(_asked_in, path, self._ask))
        without_seams(steps)
        return steps

    def _track(self, track: Track, people: tuple[Target, ...], path: str) -> None:
        """`people` did the task before its holder."""
        if not track.uses:
            track.pool.tagged("startEvent")[0].people = people  # for where it begins with a choice
            self.trace(track.pool, path=path)
        if not track.guard:
            return
        when = self._answers.start_of(track.guard)
        if when is not None:
            track.when = when
            return
        flow = track.guard.flow
        self._remarks.add(say("A person says whether this branch is needed, since no field does"), str(flow))
        condition = flow.condition and condition_line(flow.condition)
        _ask_first(track, Node(flow.id, "userTask", documentation=condition, people=people))


def _asked_in(level: str, ask: Ask, subject: str, label: str, guess: Ending) -> Ending:
    return ask(path_in(level, subject), label, guess)


def _ask_first(track: Track, node: Node) -> None:
    if track.uses:  # A piece cannot gain a state, so it goes one level down.
        inner = replace(track, guard=None)
        holder = Step(Node(node.id, "subProcess", tracks=(inner,)), track.name, start=True)
        for status in ("complete", "denied", "cancelled"):
            when = [{"tracks": {"all": status}}]
            holder.exits[ExitKey(status.upper(), False)] = Exit(status_words(status), "", "0", when=when, ends=status)
        track.pool, track.uses = Pool(node.id, "", steps={track.key: holder}), ""
    steps = track.pool.steps
    first = next(key for key, step in steps.items() if step.start)
    steps[first].start = False
    question = Step(node, clipped(say("Needed: %(track)s?", track=track.name)), start=True)
    question.exits[ExitKey("NEEDED", False)] = Exit(say("Needed"), routes=[Route(None, first)])
    question.exits[ExitKey("NOT_NEEDED", False)] = Exit(say("Not needed"))
    track.pool.steps = {unused_key(f"{track.key[:80]}_NEEDED", steps, RESERVED_STATE_KEYS): question, **steps}
