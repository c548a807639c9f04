"""JSON as plain data. Numbers stay text, so that none is rounded on the way in."""

import json
import re
from collections.abc import Sequence
from typing import Any

from engine.formats.errors import FileError
from engine.formats.syntax import yaml_file
from engine.messages import say, sentences

_JSON_RULES = say("JSON has double quotes, no comments, no comma before a closing bracket, and nothing around it.")
# An escaped backslash, a whole surrogate pair, or (in the group) half of one.
_SURROGATE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f])", re.IGNORECASE)


def load(text: str) -> Any:
    try:
        data = json.loads(text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_distinct)
        _check_size(data)
    except json.JSONDecodeError as error:
        message = say("This is not valid JSON: %(problem)s.", problem=error.msg.removesuffix(" at"))
        raise FileError(sentences(message, _JSON_RULES), line=error.lineno) from None
    except (RecursionError, _Refused):
        yaml_file.load(_as_yaml(text))  # It refuses the same things, and knows the line.
        raise FileError(say("A name is given twice, or the file holds too much.")) from None
    if half := next((match for match in _SURROGATE.finditer(text) if match[1]), None):
        line = text.count("\n", 0, half.start()) + 1
        raise FileError(say("This text holds half a character (a lone surrogate). Remove it."), line=line)
    return data


def dump(data: Any) -> bytes:
    return (json.dumps(data, ensure_ascii=False, indent=2) + "\n").encode()


def lines_of(text: str, paths: Sequence[Sequence[str | int]]) -> list[int | None]:
    """Python's JSON reader keeps no positions, but JSON is nearly YAML, whose reader does."""
    return yaml_file.lines_of(_as_yaml(text), paths)


def _as_yaml(text: str) -> str:
    """Without what YAML does not share: tabs as indentation, escaped surrogates, and raw control characters."""
    return re.sub(r"\\u[dD][89a-fA-F]", r"\\u00", re.sub("[\t\x7f-\x9f\u2028\u2029\ufffe\uffff]", " ", text))


class _Refused(Exception):
    pass


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        raise _Refused
    return entries


def _check_size(data: Any) -> None:
    level, count = [data], 1
    for _ in range(yaml_file.MAX_DEPTH + 1):
        nested = [value.values() if type(value) is dict else value for value in level if type(value) in (dict, list)]
        count += sum(map(len, nested)) + sum(len(value) for value in level if type(value) is dict)
        if count > yaml_file.MAX_VALUES:
            break
        if not nested:
            return
        level = [item for items in nested for item in items]
    raise _Refused
