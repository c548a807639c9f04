"""Our own export, perhaps changed in another tool: what differs from the picture that we drew is applied to it."""

from dataclasses import replace
from typing import NamedTuple

from engine.definition.design import Design
from engine.definition.keys import label_from_key
from engine.definition.paths import key_of
from engine.definition.spec.document import Document
from engine.formats.bpmn.graph import Node, Origins, Pool
from engine.formats.bpmn.reading.conditions.answers import Answers
from engine.formats.bpmn.reading.differences import (
    CHANGED,
    REMOVED,
    changes_to_block,
    contents,
    differs,
    note_differences,
)
from engine.formats.bpmn.reading.level_edits import Editor
from engine.formats.bpmn.reading.levels import Levels, flattened
from engine.formats.bpmn.reading.settings import SettingsWriter
from engine.formats.bpmn.reading.simplifying import Simplifier
from engine.formats.bpmn.writing.holders import ERROR
from engine.formats.bpmn.writing.lanes import follow_lanes
from engine.formats.bpmn.writing.modelling import model_of
from engine.formats.bpmn.writing.shortcuts import remove_shortcuts
from engine.formats.importing.assembly import Kinds, Plain, Remarks, assembled
from engine.formats.importing.naming import Names
from engine.formats.importing.steps import Step
from engine.messages import say

_ONLY_AS_A_WHOLE = say("Not applied, since it is read back only as a whole. Change it in the studio")


def with_edits(document: Document, pool: Pool, remarks: Remarks, kinds: Kinds) -> Document:
    """`document` is what the pool's extension element holds: a process, and then its pieces."""
    key, *pieces = document.processes
    process = Design.in_document(document, key).process
    handlers = (node.inside for node in pool.nodes.values() if node.by_event and node.inside)
    ends = (end for level in (pool, *handlers) for end in level.tagged("endEvent"))
    drawn, origins = model_of(process, {end.value.removeprefix(ERROR) for end in ends}, flows_drawn=pool.flows)
    follow_lanes(pool, drawn)
    settings, writer, track_names = process.written.plain(), SettingsWriter(key, pool.name, kinds), Names("TRACK")
    writer.roles.groups.adopt(process.groups)
    writer.action_names.adopt({name: label_from_key(name) for name in process.actions})
    writer.activity_names.adopt({name: label_from_key(name) for name in process.activities})
    track_names.adopt({key_of(path): "" for path in process.tracks})
    if not _Levels(writer, track_names, remarks).edit(settings, drawn, pool, origins):
        return document
    if pool.name and pool.name != drawn.name:
        settings["label"] = pool.name
    if differs(pool.documentation, drawn.documentation):
        settings["description"] = pool.documentation
    added = {**writer.roles.settings(but=process.groups), "actions": writer.actions, "activities": writer.activities}
    added["fields"] = added["fields"] | writer.flags
    for section, parts in added.items():
        settings[section] = {**parts, **settings.get(section, {})}
    carried = {each: document.processes[each].plain() for each in pieces}
    return assembled(document.library.plain(), {key: settings} | carried)


class _Levels(NamedTuple):
    writer: SettingsWriter
    track_names: Names
    remarks: Remarks

    def edit(self, settings: Plain, drawn: Pool, pool: Pool, origins: Origins) -> bool:
        """Changes the settings of a level, and says whether anything in it differs."""
        remove_shortcuts(pool, drawn)
        in_tracks = [self._edit_tracks(settings, drawn.nodes[each], pool, origins) for each in origins.holders]
        if not note_differences(drawn, pool, origins, self.remarks):
            return any(in_tracks)
        _edit_interruptions(settings, drawn, pool, origins, self.remarks)
        expected, found = Remarks(), Remarks()
        before, after = self._steps(drawn, expected, origins), self._steps(pool, found, origins)
        self.remarks.made |= {remark: None for remark in found.made if remark not in expected.made}
        for node in (node for level in list(pool.levels())[1:] for node in level.nodes.values()):
            if node.id in origins.states:
                heading = say("Moved into a track, where it has only the settings that the picture shows")
                self.remarks.add(heading, str(node))
        Editor(settings, self.writer, self.remarks).apply(before, after)
        return True

    def _edit_tracks(self, settings: Plain, was: Node, pool: Pool, origins: Origins) -> bool:
        """Takes the block out of the holder in both pools, which leaves a task like any other."""
        drawn, was.inside = was.inside or Pool("", ""), None
        if not (holder := pool.nodes.get(was.id)):
            return False
        block, holder.inside = holder.inside or Pool("", ""), None
        tracks, ours = settings["states"][origins.states[was.id]]["tracks"], origins.holders[was.id]
        is_changed = False
        for identifier, (key, inner) in ours.items():
            band, now = drawn.nodes[identifier], block.nodes.get(identifier)
            if not now:
                del tracks[key]
                self.remarks.add(REMOVED, str(band))
            elif differs(now.name, band.name):
                tracks[key]["label"] = now.name
                self.remarks.add(CHANGED, str(now))
            is_changed |= not now or differs(now.name, band.name)
            if now and band.inside:
                level = replace(now.inside or Pool("", ""), name="", documentation=band.inside.documentation)
                is_changed |= self.edit(tracks[key], band.inside, level, inner)
            elif now and (now.inside or now.calls != band.calls):
                self.remarks.add(_ONLY_AS_A_WHOLE, str(now))
        for element in changes_to_block(drawn, block, ours):
            self.remarks.add(say("Not applied, since it is outside the tracks. Change it in the studio"), str(element))
        return is_changed

    def _steps(self, pool: Pool, remarks: Remarks, origins: Origins) -> dict[str, Step[Node]]:
        Simplifier(remarks, {}, self.track_names, ours=True).simplify(pool)
        return Levels(Answers(flattened(pool), remarks, read_conditions=False), remarks, None).trace(pool, origins)


def _edit_interruptions(settings: Plain, drawn: Pool, pool: Pool, origins: Origins, remarks: Remarks) -> None:
    """Takes the event sub-processes that we drew out of both pools. Each is an outcome of `everywhere`."""
    for identifier, key in origins.interruptions.items():
        was, now = drawn.nodes.pop(identifier), pool.nodes.pop(identifier, None)
        if not now:
            del settings["everywhere"][key]
        elif contents(now) != contents(was):
            remarks.add(_ONLY_AS_A_WHOLE, str(now))
