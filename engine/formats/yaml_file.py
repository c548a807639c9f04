"""YAML as plain data. Every scalar but null stays text, so `NO`, `on` and `1.10` arrive as they were written."""

from collections.abc import Sequence
from typing import Any

import yaml

from engine.formats.errors import FileError, Problem

MAX_DEPTH = 30
MAX_VALUES = 2_000_000
MAX_ALIASED_VALUES = 200_000

_NULLS = ("", "~", "null", "Null", "NULL")


def load(content: bytes) -> Any:
    parser = yaml.CSafeLoader(content)
    try:
        return _Builder(parser).document()
    except yaml.MarkedYAMLError as error:
        raise FileError(_syntax_problem(error)) from None
    except yaml.reader.ReaderError as error:
        line = content[: error.position].count(b"\n") + 1
        message = f"This is not plain UTF-8 text ({error.reason}). Save the file as UTF-8."
        raise FileError(Problem(line, message)) from None
    finally:
        parser.dispose()


def dump(data: Any) -> bytes:
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120, encoding="utf-8"
    )


def lines_of(content: bytes, paths: Sequence[Sequence[str | int]]) -> list[int | None]:
    """The line on which each path stands, or that of as much of it as exists."""
    root = yaml.compose(content, yaml.CSafeLoader)
    return [_line_of(root, path) if root else None for path in paths]


def _line_of(node: yaml.Node, path: Sequence[str | int]) -> int:
    line = node.start_mark.line
    for step in path:
        if isinstance(node, yaml.MappingNode):
            if entry := next((pair for pair in node.value if pair[0].value == step), None):
                line, node = entry[0].start_mark.line, entry[1]
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = node.value[step]
            line = node.start_mark.line
    return int(line) + 1


def _syntax_problem(error: yaml.MarkedYAMLError) -> Problem:
    line = error.problem_mark.line + 1 if error.problem_mark else None
    message = f"This is not valid YAML: {error.problem}"
    if error.context and error.context_mark and error.context_mark.line + 1 != line:
        message += f", {error.context} that begins on line {error.context_mark.line + 1}"
    return Problem(line, f"{message}. Indent with spaces, close each bracket, and quote text that holds : # or {{.")


class _Builder:
    """Builds from the parser's events, so that a limit stops the work as soon as it is passed."""

    def __init__(self, parser: Any) -> None:
        self._next = parser.get_event
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0
        self._aliased = 0

    def document(self) -> Any:
        self._next()
        if isinstance(self._next(), yaml.StreamEndEvent):
            return None
        data = self._value(self._next(), 0)
        self._next()
        following = self._next()
        if not isinstance(following, yaml.StreamEndEvent) and self._value(self._next(), 0) is not None:
            raise _refusal(following, "A file holds one document. Put all its processes under one processes:")
        return data

    def _value(self, event: Any, depth: int) -> Any:
        before = self._values
        self._values += 1
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event)
        if kind is yaml.ScalarEvent:
            value = None if not event.style and event.value in _NULLS else event.value
        elif depth > MAX_DEPTH:
            raise _refusal(event, f"This is nested more than {MAX_DEPTH} deep.")
        elif kind is yaml.MappingStartEvent:
            value = self._mapping(depth + 1)
        else:
            value = []
            while type(item := self._next()) is not yaml.SequenceEndEvent:
                value.append(self._value(item, depth + 1))
        if self._values > MAX_VALUES:
            raise _refusal(event, f"The file holds more than {MAX_VALUES:,} values.")
        if event.anchor:
            self._anchors[event.anchor] = (value, self._values - before)
        return value

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise _refusal(event, f"*{event.anchor} refers to nothing above it.")
        value, size = self._anchors[event.anchor]
        self._values += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            raise _refusal(event, f"The file's aliases expand to more than {MAX_ALIASED_VALUES:,} values.")
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while type(event := self._next()) is not yaml.MappingEndEvent:
            if type(event) is not yaml.ScalarEvent:
                raise _refusal(event, "A name is expected here. Put quotes around text that begins with { or [.")
            value = self._value(self._next(), depth)
            if event.value == "<<" and not event.style:
                for source in value if isinstance(value, list) else [value]:
                    if not isinstance(source, dict):
                        raise _refusal(event, "Only settings can be merged with <<.")
                    merged = source | merged
            elif event.value in entries:
                raise _refusal(event, f"“{event.value[:60]}” is given twice. Remove or rename one.")
            else:
                entries[event.value] = value
        return merged | entries if merged else entries


def _refusal(event: Any, message: str) -> FileError:
    return FileError(Problem(event.start_mark.line + 1, message))


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)
