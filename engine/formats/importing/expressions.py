"""Plain comparisons, as JUEL, FEEL, Groovy and XPath spell them. Nothing is ever run."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from engine.formats.importing.words import COMPARING

Constant = Decimal | str | bool | None

_MAX_LENGTH = 2_000
_MAX_TOKENS = 200
_SIGNS = {"eq": "== = ===", "ne": "!= <> !== ≠", "lt": "<", "le": "<= ≤ ≦", "gt": ">", "ge": ">= ≥ ≧"}
_TESTS = {spelling: test for test, signs in _SIGNS.items() for spelling in (test, *signs.split())}
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_WORDS: dict[str, Constant] = {"true": True, "false": False, "null": None}
_KEYWORDS = {"and", "or", "not", "in", "between", "empty", *_TESTS, *_WORDS}
_TEXT = r"""(?:"[^"\\]*"|'[^'\\]*')"""
_NAME = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
_TOKEN = re.compile(rf"{_TEXT}|-?[0-9]+(?:\.[0-9]+)?[LlDdFf]?\b|{_NAME}|`[^`]+`|[=!]==?|[<>]=|<>|&&|\|\||\.\.|\S")
_NUMBER = re.compile(r"(-?[0-9]{1,20}(?:\.[0-9]{1,12})?)[LlDdFf]?")
_RESPELLINGS = (
    (r"^[$#]\{([^{}]*)\}$|^=(.*)$|^return\s(.*?);?$", r"\1\2\3"),
    (r"""(?:bpmn:getDataObject|\bexecution\.getVariable|\bvar(?:iable)?s?:get)\(['"]?([\w ]+)['"]?\)""", r"`\1`"),
    (r"\[([^\W\d][\w ]*)\]", r"`\1`"),
    (r"\.(?:toString|toLowerCase|toUpperCase|intValue|longValue|doubleValue|booleanValue)\(\)", ""),
    (rf"(?<![\w.])({_NAME}|{_TEXT}|`[^`]+`)\.equals(?:IgnoreCase)?\(([^()]*)\)", r"(\1 == \2)"),
)
_SIGN = re.compile("[<>≤≥≦≧＜＞]")
_THOUSANDS = re.compile(r"\d\.\d{3}\b")  # 1.500 is two different numbers, by country
_MULTIPLES = {"千": 3, "천": 3, "万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8, "억": 8}  # as powers of ten
_SUM = re.compile(rf"(?<![\w.])([0-9]{{1,20}}(?:\.[0-9]{{1,12}})?) ?([{''.join(_MULTIPLES)}]?) ?[元円원]?(?![\w.])")


class Comparison(NamedTuple):
    variable: str
    test: str
    value: Constant


class Logic(NamedTuple):
    joint: Literal["and", "or", "not"]
    parts: tuple["Expression", ...]


Expression = Comparison | Logic


class _NotPlainError(Exception):
    pass


def comparisons(expression: Expression) -> Iterator[Comparison]:
    if isinstance(expression, Comparison):
        yield expression
    else:
        for part in expression.parts:
            yield from comparisons(part)


def read_expression(text: str) -> Expression | None:
    """None for anything but variables compared with constants, joined by and, or and not."""
    if len(text) > _MAX_LENGTH:
        return None
    for pattern, plain in _RESPELLINGS:
        text = re.sub(pattern, plain, text.strip(), flags=re.DOTALL)
    try:
        expression = _Parser(_TOKEN.findall(text)).whole()
    except _NotPlainError:
        return None
    # `x != null && x > 3` only guards its comparison. By itself it asks what no required field can answer.
    compared = {each.variable for each in comparisons(expression) if each.value is not None}
    return expression if all(each.variable in compared for each in comparisons(expression)) else None


def compares(caption: str) -> bool:
    return bool(_SIGN.search(caption))


def seems_to_compare(caption: str) -> bool:
    return compares(caption) or COMPARING.occur_in(caption)


def read_caption(text: str) -> Expression | None:
    """A comparison that was written for people, and never run: `days > 3`, `金额 ＞ 1万元`."""
    if len(text) > _MAX_LENGTH or _THOUSANDS.search(text := unicodedata.normalize("NFKC", text)):
        return None
    parts = re.split(f"({_TEXT})", text)
    parts[::2] = (_SUM.sub(_in_digits, part) for part in parts[::2])
    return read_expression("".join(parts))


def _in_digits(written: re.Match[str]) -> str:
    return f"{Decimal(written[1]).scaleb(_MULTIPLES.get(written[2], 0)):f} "


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._left = [unicodedata.normalize("NFKC", t) if len(t) == 1 else t for t in reversed(tokens)]

    def whole(self) -> Expression:
        expression = self._any() if len(self._left) <= _MAX_TOKENS else None
        if expression is None or self._left:
            raise _NotPlainError
        return expression

    def _next(self) -> str:
        return self._left[-1] if self._left else ""

    def _takes(self, *spellings: str) -> str:
        return self._left.pop().lower() if self._next().lower() in spellings else ""

    def _needs(self, *spellings: str) -> str:
        if token := self._takes(*spellings):
            return token
        raise _NotPlainError

    def _any(self) -> Expression:
        return self._joined("or", "||", lambda: self._joined("and", "&&", self._one))

    def _joined(self, joint: Literal["and", "or"], sign: str, part: Callable[[], Expression]) -> Expression:
        parts = [part()]
        while self._takes(sign, joint):
            parts.append(part())
        return Logic(joint, tuple(parts)) if parts[1:] else parts[0]

    def _one(self) -> Expression:
        if self._takes("!", "not"):
            return Logic("not", (self._one(),))
        if self._takes("empty"):
            return Comparison(" ".join(self._names()), "eq", None)
        if self._takes("("):
            inner = self._any()
            self._needs(")")
            return inner
        if self._is_at_name():
            return self._about(self._names())
        value, test = self._constant(), _TESTS[self._needs(*_TESTS)]
        return _compared(" ".join(self._names()), _MIRRORED.get(test, test), value)

    def _about(self, names: list[str]) -> Expression:
        variable = " ".join(names)
        if test := self._takes(*_TESTS):
            return _compared(variable, _TESTS[test], self._constant())
        if self._takes("between"):
            low = _compared(variable, "ge", self._constant())
            self._needs("and")
            return Logic("and", (low, _compared(variable, "le", self._constant())))
        if self._takes("in"):
            return self._among(variable)
        if names[1:]:  # Several words with no test are a sentence.
            raise _NotPlainError
        return Comparison(variable, "eq", True)

    def _among(self, variable: str) -> Expression:
        opening, values = self._needs("[", "(", "]"), [self._constant()]
        if self._takes(".."):
            high, closing = self._constant(), self._needs("]", ")", "[")
            low = _compared(variable, "ge" if opening == "[" else "gt", values[0])
            return Logic("and", (low, _compared(variable, "le" if closing == "]" else "lt", high)))
        while self._takes(","):
            values.append(self._constant())
        self._needs("]", ")")
        return Logic("or", tuple(_compared(variable, "eq", value) for value in values))

    def _is_at_name(self) -> bool:
        return bool(re.fullmatch(f"{_NAME}|`.+`", self._next())) and self._next().lower() not in _KEYWORDS

    def _names(self) -> list[str]:
        """FEEL lets a name have spaces."""
        names = []
        while self._is_at_name():
            names.append(self._left.pop().strip("`"))
        if not names:
            raise _NotPlainError
        return names

    def _constant(self) -> Constant:
        token = self._left.pop() if self._left else ""
        if number := _NUMBER.fullmatch(token):
            return Decimal(number[1])
        is_text = bool(re.fullmatch(_TEXT, token))
        text = token[1:-1].strip() if is_text else token
        if text.lower() in _WORDS:  # Forms give a yes as the text 'true'.
            return _WORDS[text.lower()]
        if not is_text:
            raise _NotPlainError
        return text or None


def _compared(variable: str, test: str, value: Constant) -> Comparison:
    if test in _MIRRORED and isinstance(value, str) and (number := _NUMBER.fullmatch(value)):
        value = Decimal(number[1])
    if test in _MIRRORED and not isinstance(value, Decimal):
        raise _NotPlainError
    return Comparison(variable, test, value)
