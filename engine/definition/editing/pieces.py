"""Giving a design the pieces that its tracks name."""

from collections.abc import Iterable
from dataclasses import replace

from engine.definition.design import Design
from engine.definition.editing.merge import merge
from engine.definition.keys import KeyMap, fold
from engine.definition.spec.levels import pieces_named
from engine.definition.spec.process import ProcessSpec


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
