"""One process together with the library that it stands on: a draft, or a published version."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from engine.definition.compile import compile_process
from engine.definition.compiled import Process
from engine.definition.editing.merge import merge
from engine.definition.spec.document import Document, excerpt
from engine.definition.spec.library import Library
from engine.definition.spec.process import ProcessSpec


@dataclass(frozen=True, eq=False)
class Design:
    key: str
    spec: ProcessSpec
    library: Library

    @classmethod
    def from_text(cls, text: str) -> "Design":
        document = Document.model_validate(json.loads(text))
        ((key, spec),) = document.processes.items()
        return cls(key, spec, document.library)

    def over(self, library: Library, key: str = "") -> "Design":
        """Running and reading as it does, over another library, which gains what it lacks."""
        merged = merge(library, self.document)
        return Design(key or self.key, merged.processes[self.key], merged.library)

    def only(self, states: Iterable[str]) -> "Design":
        """Without its other states. Compiling a large process for a few labels would hold the write lock too long."""
        kept = {key: self.spec.states[key] for key in states if key in self.spec.states}
        return Design(self.key, self.spec.model_copy(update={"states": kept}), self.library)

    @cached_property
    def process(self) -> Process:
        return compile_process(self.key, self.spec, self.library)

    @cached_property
    def document(self) -> Document:
        """With no more of the library than it uses."""
        return excerpt(self.library, {self.key: self.spec})

    @cached_property
    def text(self) -> str:
        """The document as compact JSON, which is how it is frozen."""
        return self.document.model_dump_json(exclude_defaults=True)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()
