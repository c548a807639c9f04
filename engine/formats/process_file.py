"""The process file, in YAML or JSON."""

from pathlib import Path, PurePath
from types import ModuleType

from pydantic import ValidationError

from engine.definition.editing.merge import completed
from engine.definition.spec.document import Document
from engine.definition.spec.faults import faults
from engine.definition.spec.library import CHILD_LEVEL, MAX_CHILDREN
from engine.formats.errors import FileError, Problem
from engine.formats.syntax import json_file, yaml_file
from engine.formats.syntax.text import UNICODE, text_of

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_PROBLEMS = 20

SYNTAXES: dict[str, ModuleType] = {"yaml": yaml_file, "yml": yaml_file, "json": json_file}


def extension(name: str | PurePath) -> str:
    return PurePath(name).suffix.lower().removeprefix(".")


def read_document(content: bytes, syntax: str = "yaml", encoding: str | None = None) -> Document:
    """Both syntaxes prescribe Unicode, so any other encoding has to be named."""
    if syntax not in SYNTAXES:
        raise FileError(Problem(None, "A process file's name ends in .yaml, .yml or .json."))
    if len(content) > MAX_FILE_BYTES:
        raise FileError(Problem(None, f"The file is larger than {MAX_FILE_BYTES >> 20} MB."))
    text = text_of(content, encoding, among=UNICODE).text
    data = SYNTAXES[syntax].load(text)
    if not isinstance(data, dict):
        raise FileError(Problem(1, "This is not a process file, which begins with format: 1."))
    try:
        return completed(_within_limits(Document.model_validate(data)))
    except ValidationError as error:
        found = faults(error, Document)[:MAX_PROBLEMS]
        lines = SYNTAXES[syntax].lines_of(text, [fault.path for fault in found])
        problems = (Problem(line, fault.message) for line, fault in zip(lines, found, strict=True))
        raise FileError(*sorted(problems, key=lambda problem: problem.line or 0)) from None


def _within_limits(document: Document) -> Document:
    for level, most in MAX_CHILDREN.items():
        for key, item in document.library.items_at(level).items():
            if len(item.children) > most:
                raise FileError(Problem(None, f"The library's {key} lists more than {most:,} {CHILD_LEVEL[level]}s."))
    return document


def read_file(path: str | Path, encoding: str | None = None) -> Document:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FileError(Problem(None, f"It cannot be opened: {error.strerror}.")) from None
    return read_document(content, extension(path), encoding)


def write_document(document: Document, syntax: str = "yaml") -> bytes:
    content: bytes = SYNTAXES[syntax].dump(document.plain())
    return content
