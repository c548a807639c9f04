"""JSON as plain data. Numbers stay text, so that none is rounded on the way in."""

import json
import re
from collections.abc import Sequence
from typing import Any

from engine.formats import yaml_file
from engine.formats.errors import FileError, Problem


def load(content: bytes) -> Any:
    try:
        return json.loads(content, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_distinct)
    except json.JSONDecodeError as error:
        raise FileError(Problem(error.lineno, f"This is not valid JSON: {error.msg}.")) from None
    except UnicodeDecodeError as error:
        line = content[: error.start].count(b"\n") + 1
        raise FileError(Problem(line, "This is not UTF-8 text. Save the file as UTF-8.")) from None
    except (RecursionError, _RepeatedName):
        yaml_file.load(_as_yaml(content))  # It refuses both, and knows the line.
        raise FileError(Problem(None, "A name is given twice, or the file is nested too deeply.")) from None


def dump(data: Any) -> bytes:
    return (json.dumps(data, ensure_ascii=False, indent=2) + "\n").encode()


def lines_of(content: bytes, paths: Sequence[Sequence[str | int]]) -> list[int | None]:
    """Python's JSON reader keeps no positions, but JSON is nearly YAML, whose reader does."""
    as_yaml = _as_yaml(content)
    try:
        yaml_file.load(as_yaml)
    except FileError:
        return [None] * len(paths)
    return yaml_file.lines_of(as_yaml, paths)


def _as_yaml(content: bytes) -> bytes:
    """Without the two things that YAML does not share: tabs as indentation, and escaped surrogates."""
    return re.sub(rb"\\u[dD][89a-fA-F]", rb"\\u00", content.replace(b"\t", b" "))


class _RepeatedName(Exception):
    pass


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        raise _RepeatedName
    return entries
