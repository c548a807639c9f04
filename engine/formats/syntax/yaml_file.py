"""YAML as plain data. Every scalar but null stays text, so `NO`, `on` and `1.10` arrive as they were written."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import yaml

from engine.formats.errors import FileError, Problem
from engine.messages import say, say_number, sentences

MAX_DEPTH = 50
MAX_VALUES = 1_000_000  # names count too
MAX_ALIASED_VALUES = 200_000
_TOO_DEEP = say("This is nested more than %(most)s deep.", most=MAX_DEPTH)

_NULLS = ("", "~", "null", "Null", "NULL")  # not a message
_CORE_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "timestamp", "map", "seq")}
# Repeating a long text costs as much as repeating many values.
_CHARACTERS_PER_VALUE = 100


def load(text: str) -> Any:
    parser = yaml.CSafeLoader(text)
    try:
        return _Builder(parser).document()
    except yaml.MarkedYAMLError as error:
        raise FileError(_syntax_problem(error, text)) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1  # libyaml counts bytes
        problem = say("This is not plain text (%(problem)s).", problem=error.reason)
        advice = say("Remove the character, or save the file as UTF-8.")
        raise FileError(sentences(problem, advice), line=line) from None
    except UnicodeDecodeError:  # Only a tag's %-escapes get past the parser's own check.
        raise FileError(say("A tag (!) is misspelled. Put quotes around text that begins with !.")) from None
    finally:
        parser.dispose()


def dump(data: Any) -> bytes:
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120, encoding="utf-8"
    )


def lines_of(text: str, paths: Sequence[Sequence[str | int]]) -> list[int | None]:
    """The line on which each path stands, or that of as much of it as exists."""
    try:
        root = next(yaml.compose_all(text, yaml.CSafeLoader))
    except yaml.YAMLError:  # JSON that YAML cannot read, such as a name of over 1,024 characters.
        return [None] * len(paths)
    return [_line_of(root, path) for path in paths]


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


def _syntax_problem(error: yaml.MarkedYAMLError, text: str) -> Problem:
    line = error.problem_mark.line + 1 if error.problem_mark else None
    # libyaml looks ahead, and can meet a limit of its own first.
    if "nesting depth" in (error.problem or ""):  # not a message
        return Problem(line, _TOO_DEEP)
    message = say("This is not valid YAML: %(problem)s.", problem=error.problem)
    if error.context and error.context_mark and (first := error.context_mark.line + 1) != line:
        said = f"{error.problem}, {error.context}"  # libyaml's own words
        message = say("This is not valid YAML: %(problem)s that begins on line %(line)s.", problem=said, line=first)
    advice = say("Indent with spaces, close each bracket, and quote text that holds : # or {.")
    if line and any("\xa0" in near for near in text.split("\n", line)[max(0, line - 2) : line]):
        advice = say("There is a no-break space here or just above. Type an ordinary one.")
    return Problem(line, sentences(message, advice))


class _Anchored(NamedTuple):
    value: Any
    size: int
    height: int


class _Builder:
    """Builds from the parser's events, so that a limit stops the work as soon as it is passed."""

    def __init__(self, parser: Any) -> None:
        self._next = parser.get_event
        self._anchors: dict[str, _Anchored | None] = {}
        self._deepest = 0
        self._values = 0
        self._aliased = 0

    def document(self) -> Any:
        self._next()
        if isinstance(self._next(), yaml.StreamEndEvent):
            return None
        data = self._value(self._next(), 0)
        self._next()
        while not isinstance(following := self._next(), yaml.StreamEndEvent):
            if self._value(self._next(), 0) is not None:
                message = say("A file holds one document. Put all its processes in one list of processes.")
                raise _refusal(following, message)
            self._next()
        return data

    def _value(self, event: Any, depth: int) -> Any:
        if type(event) is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.tag and event.tag not in _CORE_TAGS:
            raise _refusal(event, say("Tags are not read. Put quotes around text that begins with !."))
        return self._anchored(event, depth) if event.anchor else self._content(event, depth)

    def _content(self, event: Any, depth: int) -> Any:
        if type(event) is yaml.ScalarEvent:
            self._count(event, 1 + len(event.value) // _CHARACTERS_PER_VALUE, depth)
            return None if not event.style and not event.tag and event.value in _NULLS else event.value
        self._count(event, 1, depth + 1)
        if type(event) is yaml.MappingStartEvent:
            return self._mapping(depth + 1)
        items = []
        while type(item := self._next()) is not yaml.SequenceEndEvent:
            items.append(self._value(item, depth + 1))
        return items

    def _count(self, event: Any, values: int, depth: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise _refusal(event, say("The file holds more than %(most)s values.", most=say_number(MAX_VALUES)))
        if depth > self._deepest:
            self._deepest = depth
            if depth > MAX_DEPTH:
                raise _refusal(event, _TOO_DEEP)

    def _anchored(self, event: Any, depth: int) -> Any:
        if event.anchor in self._anchors:
            raise _refusal(event, say("&%(anchor)s is defined twice. Rename one.", anchor=event.anchor[:60]))
        self._anchors[event.anchor] = None
        values, deepest, self._deepest = self._values, self._deepest, depth
        value = self._content(event, depth)
        self._anchors[event.anchor] = _Anchored(value, self._values - values, self._deepest - depth)
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        anchored = self._anchors.get(event.anchor)
        if anchored is None:
            raise _refusal(event, say("*%(anchor)s refers to nothing above it.", anchor=event.anchor[:60]))
        self._aliased += anchored.size
        if self._aliased > MAX_ALIASED_VALUES:
            most = say_number(MAX_ALIASED_VALUES)
            raise _refusal(event, say("The file's aliases expand to more than %(most)s values.", most=most))
        self._count(event, anchored.size, depth + anchored.height)
        return anchored.value

    def _mapping(self, depth: int) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while type(event := self._next()) is not yaml.MappingEndEvent:
            if type(event) is not yaml.ScalarEvent:
                raise _refusal(event, say("A name is expected here. Put quotes around text that begins with { or [."))
            self._value(event, depth)
            value = self._value(self._next(), depth)
            if event.value == "<<" and not event.style:
                for source in value if isinstance(value, list) else [value]:
                    if not isinstance(source, dict):
                        raise _refusal(event, say("Only settings can be merged with <<."))
                    merged = source | merged
            elif event.value in entries:
                raise _refusal(event, say("“%(value)s” is given twice. Remove or rename one.", value=event.value[:60]))
            else:
                entries[event.value] = value
        return merged | entries if merged else entries


def _refusal(event: Any, message: str) -> FileError:
    return FileError(message, line=event.start_mark.line + 1)


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)
