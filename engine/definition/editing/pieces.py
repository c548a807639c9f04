"""Giving a design the pieces that its tracks name, and the fields and groups that those need."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.definition.editing.merge import merge
from engine.definition.keys import KeyMap, fold
from engine.definition.paths import path_in
from engine.definition.spec.levels import pieces_named
from engine.definition.spec.places import Place, siblings
from engine.definition.spec.process import ProcessSpec
from engine.definition.spec.references import renamed


def using(design: Design, pieces: Iterable[Design]) -> Design:
    """In place of those that it has of these keys. Each brings its own pieces, unless the design names them too."""
    library, given, brought = design.library, KeyMap[ProcessSpec](), KeyMap[ProcessSpec]()
    for piece in pieces:
        merged = merge(library, piece.document)
        library, given[piece.key] = merged.library, merged.processes[piece.key]
        brought.update(merged.processes)
    if not given:
        return design
    named = set(map(fold, pieces_named(design.spec)))
    kept = {key: spec for key, spec in design.pieces.items() if fold(key) in named}
    return replace(design, library=library, pieces=KeyMap({**design.pieces, **brought, **kept, **given}))


def needs_of(process: Process, track: str) -> ProcessSpec:
    """The fields and groups of a track's piece, as its user would write them."""
    piece = KeyMap(process.pieces).find(process.tracks[track].uses or "")
    needs = ProcessSpec(states={}).model_copy(update={"fields": piece.fields, "groups": piece.groups} if piece else {})
    return renamed(needs, lambda at: at._replace(key=path_in(track, at.key)) if at.section == "state" else at)


def lacking(process: Process, track: str) -> dict[Place, Any]:
    needs, found = needs_of(process, track), dict[Place, Any]()
    for unnamed in (Place("field"), Place("group")):
        own = KeyMap(siblings(process.spec, unnamed))
        found |= {unnamed.named(key): part for key, part in siblings(needs, unnamed).items() if not own.spelling(key)}
    return found
