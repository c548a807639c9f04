"""A request's fields, and reading a value for one."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from urllib.parse import quote

from engine.definition.keys import fold
from engine.definition.spec.process import FieldType
from engine.definition.spec.settings import MAX_TEXT_LENGTH, check_text, with_plain_line_ends
from engine.definition.time.dates import read_date

MAX_DIGITS = 40
MAX_FILES = 100

FieldValue = str | Decimal | date | bool | tuple[str, ...]

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]+\S*", re.IGNORECASE)
_BOOLEANS = {"true": True, "yes": True, "y": True, "on": True, "false": False, "no": False, "n": False, "off": False}


def is_web_address(text: str) -> bool:
    return bool(_WEB_ADDRESS.fullmatch(text))


def read_number(given: object) -> Decimal:
    text = str(given).strip()
    if isinstance(given, bool) or len(text) > 4 * MAX_DIGITS or not _NUMBER.fullmatch(text):
        raise ValueError(f"“{text[:40]}” is not a number. Write it like 1234.5")
    number = Decimal(text)
    if len(f"{number.copy_abs():f}".replace(".", "")) > MAX_DIGITS:
        raise ValueError(f"A number has at most {MAX_DIGITS} digits")
    return Decimal(f"{number:f}")


def read_boolean(given: object) -> bool:
    answer = _BOOLEANS.get(str(given).strip().lower())
    if answer is None:
        raise ValueError(f"“{str(given)[:40]}” is neither true nor false")
    return answer


def _read_text(given: object) -> str:
    if isinstance(given, bool) or not isinstance(given, str | int | Decimal):
        raise ValueError("This takes one piece of text")
    return check_text(with_plain_line_ends(str(given)).strip(), MAX_TEXT_LENGTH)


def value_as_text(value: FieldValue | None) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, tuple):
        return ", ".join(value)
    return "" if value is None else str(value)


@dataclass(frozen=True, slots=True)
class Field:
    key: str
    label: str
    type: FieldType
    help: str = ""
    required: bool = False
    at_start: bool = True
    min: Decimal | date | None = None
    max: Decimal | date | None = None
    choices: tuple[str, ...] = ()
    url: str = ""

    def read(self, given: object) -> FieldValue | None:
        """The value in this field's type and range, or None for a blank. Raises ValueError with a sentence."""
        value = self.convert(given)
        if isinstance(value, Decimal | date):
            if self.min is not None and value < self.min:  # type: ignore[operator]
                raise ValueError(f"It must be at least {value_as_text(self.min)}")
            if self.max is not None and value > self.max:  # type: ignore[operator]
                raise ValueError(f"It must be at most {value_as_text(self.max)}")
        return value

    def convert(self, given: object) -> FieldValue | None:
        """As `read`, whatever the range."""
        if given is None or (isinstance(given, str) and not given.strip()):
            return None
        match self.type:
            case "number":
                return read_number(given)
            case "boolean":
                return read_boolean(given)
            case "date":
                return read_date(str(given))
            case "file":
                return self._read_files(given if isinstance(given, list | tuple) else [given])
            case "choice":
                return self._read_choice(_read_text(given))
        text = _read_text(given)
        if self.type == "link" and not self.url and not is_web_address(text):
            raise ValueError("A link must begin with http:// or https://")
        return text

    def address(self, value: str) -> str | None:
        """Where a link field's value points."""
        address = self.url.replace("{value}", quote(value, safe="")) if self.url else value
        return address if is_web_address(address) else None

    def _read_choice(self, text: str) -> str:
        choice = (
            text if text in self.choices else next((c for c in self.choices if fold(c.strip()) == fold(text)), None)
        )
        if choice is None:
            raise ValueError(f"“{text[:40]}” is not one of the choices ({', '.join(self.choices[:10]) or 'none'})")
        return choice

    @staticmethod
    def _read_files(names: list[object] | tuple[object, ...]) -> tuple[str, ...] | None:
        if len(names) > MAX_FILES:
            raise ValueError(f"A field holds at most {MAX_FILES} files")
        return tuple(filter(None, map(_read_text, names))) or None
