"""Sentences for users. Each is an id and its parameters, and is put into the reader's language at the edge.

A message is also its own English text, which is what the API, the command line and Python callers get. Anything that
builds a new string from it, such as `+` or an f-string, gives English for every reader: make it a parameter instead.
"""

import gettext
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from markupsafe import escape

if TYPE_CHECKING:
    from babel import Locale

ENGLISH = "en"
CATALOGUES = Path(__file__).with_name("catalogues")
_FULL_STOPS = ("。", "\uff01", "\uff1f")
# In English, and as a CLDR skeleton for other languages.
_DAY_FORMATS = {  # not a message
    "weekday": ("%a %d %b %Y", "yMMMEd"),
    "month": ("%b %Y", "yMMM"),
    "numbered_month": ("%Y-%m", "yMMM"),
    "year": ("%Y", "y"),
}
readers_language = ContextVar("readers_language", default=ENGLISH)


class Message(str):
    """`recipe` is the name of one of `_RECIPES`, and its arguments."""

    recipe: tuple[Any, ...]

    def __new__(cls, *recipe: Any) -> Self:
        message = super().__new__(cls, _RECIPES[recipe[0]](ENGLISH, *recipe[1:]))
        message.recipe = recipe
        return message

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.recipe

    def __str__(self) -> str:
        """So that `str(error)` is still a message."""
        return self

    def __html__(self) -> str:
        """A template words it as it escapes it."""
        return escape(worded(self))


def say(sentence: str, /, **parameters: object) -> Message:
    """`say("%(state)s is due.", state=label)`. A literal per cent sign is `%%`."""
    return Message("say", "", sentence, parameters)


def say_in(context: str, sentence: str, /, **parameters: object) -> Message:
    """For words that mean several things, as Open does as a status and as a button."""
    return Message("say", context, sentence, parameters)


def say_count(one: str, several: str, count: int, /, **parameters: object) -> Message:
    """The count is `%(count)s`."""
    return Message("count", one, several, count, parameters)


def say_number(amount: int) -> Message:
    """With separators for thousands."""
    return Message("number", amount)


def say_moment(local: datetime, *, with_zone: bool = True) -> Message:
    """`Tue 09 Jan 2024, 18:00 KST`."""
    return Message("moment", local.isoformat()[:16], local.tzname() if with_zone else "")


def say_day(day: date, unit: str = "day") -> Message:
    """`09 Jan 2024`, or with the unit `month` or `year` only that much."""
    return Message("day", day.isoformat(), unit)


def say_country(code: str, english: str) -> Message:
    return Message("country", code, english)


def list_of(items: Iterable[str], style: Literal["and", "or", "commas"] = "and", most: int | None = None) -> Message:
    """`A, B and C`. Those beyond the first `most` are counted: `A, B and 7 more`."""
    shown = list(items)
    if most is not None and len(shown) > most:
        shown[most:] = [say_count("%(count)s more", "%(count)s more", len(shown) - most)]
    return Message("list", style, shown)


def sentences(*whole: str | None) -> Message:
    """Whole sentences, one after another. Blanks are left out."""
    return Message("joined", " ", list(filter(None, whole)))


def joined(separator: str, parts: Iterable[str | None]) -> Message:
    """Parts that a sign or a line break keeps apart in any language. Blanks are left out."""
    return Message("joined", separator, list(filter(None, parts)))


def sentence_case(text: str) -> Message:
    return Message("sentence_case", text)


def worded(text: str, language: str | None = None) -> str:
    """As plain text, in this language or else the reader's. What a user typed stays as it is."""
    if not isinstance(text, Message):
        return text
    language = language or readers_language.get()
    return str.__str__(text) if language == ENGLISH else _RECIPES[text.recipe[0]](language, *text.recipe[1:])


@contextmanager
def read_in(language: str) -> Iterator[None]:
    token = readers_language.set(language)
    try:
        yield
    finally:
        readers_language.reset(token)


def as_stored(text: str) -> str:
    def plain(value: object) -> object:
        if isinstance(value, Message):
            return {"$": plain(value.recipe)}
        if isinstance(value, list | tuple):
            return list(map(plain, value))
        return {name: plain(each) for name, each in value.items()} if isinstance(value, dict) else value

    return json.dumps(plain(text), ensure_ascii=False, separators=(",", ":"), default=str)


def from_stored(stored: str) -> str:
    text: str = json.loads(stored, object_hook=lambda plain: Message(*plain["$"]) if "$" in plain else plain)
    return text


@cache
def languages() -> tuple[str, ...]:
    return (ENGLISH, *sorted(file.stem for file in CATALOGUES.glob("*.po")))


def known_language(*wanted: str | None) -> str:
    """The first that has a catalogue."""
    return next((code for code in wanted if code and code in languages()), ENGLISH)


def language_name(language: str) -> str:
    """As its own speakers write it."""
    return "English" if language == ENGLISH else str(_locale(language).display_name)  # not a message


def language_tag() -> str:
    """The reader's, as HTML and XML spell it."""
    return readers_language.get().replace("_", "-")


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    """Read from its source when first needed, so that a correction needs no build."""
    if language not in languages()[1:]:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    with (CATALOGUES / f"{language}.po").open("rb") as source:
        write_mo(compiled := BytesIO(), read_po(source))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))


@cache
def _locale(language: str) -> "Locale":
    from babel import Locale  # Slow to import, and many commands never need it.

    return Locale.parse("en_GB" if language == ENGLISH else language)


def _filled(language: str, sentence: str, parameters: Mapping[str, Any]) -> str:
    if language == ENGLISH:
        return sentence % parameters
    return sentence % {name: worded(value, language) for name, value in parameters.items()}


def _say(language: str, context: str, sentence: str, parameters: Mapping[str, Any]) -> str:
    if language != ENGLISH:
        sentence = catalogue(language).pgettext(context, sentence) if context else catalogue(language).gettext(sentence)
    return _filled(language, sentence, parameters)


def _count(language: str, one: str, several: str, count: int, parameters: Mapping[str, Any]) -> str:
    sentence = catalogue(language).ngettext(one, several, count)
    return _filled(language, sentence, {"count": _number(language, count), **parameters})


def _number(language: str, amount: int) -> str:
    if abs(amount) < 1_000:
        return str(amount)
    from babel.numbers import format_decimal

    return format_decimal(amount, locale=_locale(language))


def _moment(language: str, local: str, zone: str) -> str:
    when = datetime.fromisoformat(local)
    return f"{_day(language, local, 'weekday')}{',' * (language == ENGLISH)} {when:%H:%M} {zone}".rstrip()


def _day(language: str, day: str, unit: str) -> str:  # not a message
    english, skeleton = _DAY_FORMATS.get(unit, ("%d %b %Y", "yMMMd"))
    when = datetime.fromisoformat(day)
    if language == ENGLISH:
        return when.strftime(english)
    from babel.dates import format_skeleton

    return format_skeleton(skeleton, when, locale=_locale(language))


def _country(language: str, code: str, english: str) -> str:
    return english if language == ENGLISH else str(_locale(language).territories.get(code, english))


def _comma(language: str) -> str:
    return ", " if language == ENGLISH else str(_locale(language).list_patterns["standard"]["middle"].format("", ""))


def _joined(language: str, separator: str, parts: list[str]) -> str:
    words = [worded(part, language) for part in parts]
    if _comma(language).endswith(" "):
        return separator.join(words)
    # Japanese and Chinese signs are full-width, and have their space within them.
    if separator == " ":
        return "".join(each if each.endswith(_FULL_STOPS) else f"{each} " for each in words).removesuffix(" ")
    return {", ": _comma(language), "; ": "\uff1b", ": ": "\uff1a"}.get(separator, separator).join(words)


def _list(language: str, style: str, items: list[str]) -> str:
    words = [worded(item, language) for item in items]
    if style == "commas" or len(words) < 2:
        return _comma(language).join(words)
    from babel.lists import format_list

    return format_list(words, "or" if style == "or" else "standard", _locale(language))


def _sentence_case(language: str, text: str) -> str:
    words = worded(text, language)
    return words[:1].upper() + words[1:]


_RECIPES: dict[str, Callable[..., str]] = {
    "say": _say,
    "count": _count,
    "number": _number,
    "moment": _moment,
    "day": _day,
    "country": _country,
    "list": _list,
    "joined": _joined,
    "sentence_case": _sentence_case,
}
FOR_TEMPLATES = {
    each.__name__: each
    for each in (
        say,
        say_in,
        say_count,
        say_number,
        say_day,
        list_of,
        sentences,
        joined,
        sentence_case,
        worded,
        language_tag,
    )
}
