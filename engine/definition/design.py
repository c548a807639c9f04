"""One process together with the library that it stands on: a draft, or a published version."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine.definition.compile import compile_process
from engine.definition.compiled import Process
from engine.definition.editing.merge import merge
from engine.definition.keys import fold
from engine.definition.pieces import Pieces
from engine.definition.spec.document import Document, excerpt
from engine.definition.spec.levels import pieces_used
from engine.definition.spec.library import Library
from engine.definition.spec.process import ProcessSpec


@dataclass(frozen=True, eq=False)
class Design:
    key: str
    spec: ProcessSpec
    library: Library
    pieces: Pieces = field(default_factory=dict)  # the processes that its tracks may use, over the same library

    @classmethod
    def in_document(cls, document: Document, key: str) -> "Design":
        spec = document.processes[key]
        return cls(key, spec, document.library, pieces_used(spec, document.processes))

    @classmethod
    def from_text(cls, text: str) -> "Design":
        document = Document.model_validate(json.loads(text))
        return cls.in_document(document, next(iter(document.processes)))

    def over(self, library: Library, key: str = "") -> "Design":
        """Running and reading as it does, over another library, which gains what it lacks."""
        return replace(Design.in_document(merge(library, self.document), self.key), key=key or self.key)

    def only(self, states: Iterable[str]) -> "Design":
        """With only these states and the holders. Compiling all for a few labels would hold the write lock too long."""
        wanted = set(states)
        kept = {key: state for key, state in self.spec.states.items() if key in wanted or state.tracks}
        return replace(self, spec=self.spec.model_copy(update={"states": kept}))

    @cached_property
    def process(self) -> Process:
        return compile_process(self.key, self.spec, self.library, self.pieces)

    @cached_property
    def document(self) -> Document:
        """Itself and then its pieces, with no more of the library than they use."""
        pieces = {key: spec for key, spec in pieces_used(self.spec, self.pieces).items() if fold(key) != fold(self.key)}
        return excerpt(self.library, {self.key: self.spec} | pieces)

    @cached_property
    def text(self) -> str:
        """The document as compact JSON, which is how it is frozen."""
        return self.document.model_dump_json(exclude_defaults=True)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()
