"""The process file, in YAML or JSON."""

from collections.abc import Sequence
from pathlib import Path, PurePath
from types import ModuleType

from pydantic import ValidationError

from engine.definition.editing.merge import completed
from engine.definition.spec.document import Document
from engine.definition.spec.faults import Fault, faults
from engine.definition.spec.library import CHILD_LEVEL, MAX_CHILDREN
from engine.formats.errors import FileError, Problem
from engine.formats.syntax import json_file, yaml_file
from engine.formats.syntax.text import UNICODE, text_of
from engine.messages import say, say_count

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_PROBLEMS = 20

SYNTAXES: dict[str, ModuleType] = {"yaml": yaml_file, "yml": yaml_file, "json": json_file}


def extension(name: str | PurePath) -> str:
    return PurePath(name).suffix.lower().removeprefix(".")


def check_size(content: bytes, most: int = MAX_FILE_BYTES) -> None:
    if len(content) > most:
        raise FileError(say("The file is larger than %(most)s MB.", most=most >> 20))


def read_document(content: bytes, syntax: str = "yaml", encoding: str | None = None) -> Document:
    """Both syntaxes prescribe Unicode, so any other encoding has to be named."""
    if syntax not in SYNTAXES:
        raise FileError(say("A process file's name ends in .yaml, .yml or .json."))
    check_size(content)
    text = text_of(content, encoding, among=UNICODE).text
    data = SYNTAXES[syntax].load(text)
    if not isinstance(data, dict):
        raise FileError(say("This is not a process file, which begins with format: 1."), line=1)
    try:
        return completed(_within_limits(Document.model_validate(data)))
    except ValidationError as error:
        raise with_lines(faults(error, Document), text, SYNTAXES[syntax]) from None


def with_lines(found: Sequence[Fault], text: str, syntax: ModuleType) -> FileError:
    lines = syntax.lines_of(text, [fault.path for fault in found[:MAX_PROBLEMS]])
    problems = (Problem(line, fault.message) for line, fault in zip(lines, found, strict=False))
    return FileError(*sorted(problems, key=lambda problem: problem.line or 0))


def counted_items(level: str, count: int) -> str:
    return {
        "state": say_count("%(count)s state", "%(count)s states", count),
        "outcome": say_count("%(count)s outcome", "%(count)s outcomes", count),
        "qualifier": say_count("%(count)s qualifier", "%(count)s qualifiers", count),
    }[level]


def _within_limits(document: Document) -> Document:
    for level, most in MAX_CHILDREN.items():
        for key in (key for key, item in document.library.items_at(level).items() if len(item.children) > most):
            children = counted_items(CHILD_LEVEL[level], most)
            raise FileError(say("The library's %(key)s lists more than %(children)s.", key=key, children=children))
    return document


def read_file(path: str | Path, encoding: str | None = None) -> Document:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FileError(say("It cannot be opened: %(problem)s.", problem=error.strerror)) from None
    return read_document(content, extension(path), encoding)


def write_document(document: Document, syntax: str = "yaml") -> bytes:
    content: bytes = SYNTAXES[syntax].dump(document.plain())
    return content
