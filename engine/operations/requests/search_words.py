"""What someone may mean by what they type into a search. Pages show values in the reader's way, not as stored."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import product

from babel.dates import format_date
from babel.numbers import get_group_symbol, parse_decimal

from engine.definition.fields import FieldValue, read_boolean, read_number
from engine.definition.keys import KeyMap, fold, fold_for_search
from engine.definition.time.dates import read_date
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.store.requests import terms
from engine.store.requests.finding import Word
from engine.store.requests.stored import MAX_ID

_NUMBER = re.compile(r"-?\d[\d.,' ]{0,60}", re.ASCII)
_REQUEST_ID = re.compile(r"#?(\d{1,10})", re.ASCII)
_WORDS_IN_A_DATE = (1, 3)


def words_of(text: str, language: str, everyone: People) -> list[Word]:
    words = fold_for_search(text).split()
    dates = list(_dates_among(words, language))
    names = _shown_names(everyone) if words else {}
    return [
        Word(
            list(dict.fromkeys((word, *_as_filed(word, language, dates)))),
            [name for name, shown in names.items() if word in shown],
            int(match[1]) if (match := _REQUEST_ID.fullmatch(word)) and int(match[1]) <= MAX_ID else None,
        )
        for word in words
    ]


def _shown_names(everyone: People) -> Mapping[str, str]:
    """Display names change, so they are not stored with the requests."""
    return {name: fold_for_search(shown) for name, shown in everyone.display_names.items()}


def _as_filed(word: str, language: str, dates: list[tuple[str, date]]) -> Iterator[str]:
    if not word.isdigit() and (number := _number(word, language)) is not None:
        yield terms.with_thousands(number)
    yield from (day.isoformat() for phrase, day in dates if word in phrase.split())


def _number(text: str, language: str) -> Decimal | None:
    if _NUMBER.fullmatch(text):
        group = get_group_symbol(language)
        with suppress(ValueError, ArithmeticError):
            return parse_decimal(text.replace(fold_for_search(group), group), language, strict=True)
    return None


def _dates_among(words: list[str], language: str) -> Iterator[tuple[str, date]]:
    """Each with the phrase that spells it: as a file may, or as a page in this language does."""
    for start, length in product(range(len(words)), _WORDS_IN_A_DATE):
        with suppress(ValueError):
            yield (phrase := " ".join(words[start : start + length])), read_date(phrase)
    text = " ".join(words)
    years, days = (set(re.findall(rf"(?<!\d)\d{{{digits}}}(?!\d)", text)[:3]) for digits in ("4", "1,2"))
    for year, month, number in product(years, range(1, 13), days):
        with suppress(ValueError):
            day = date(int(year), month, int(number))
            if f" {(phrase := fold_for_search(format_date(day, 'long', language)))} " in f" {text} ":
                yield phrase, day


class WholeValue:
    """A filter by a field. Its type may differ between processes and versions, so the text is read as each."""

    def __init__(self, key: str, text: str, language: str, everyone: People) -> None:
        self._key, self._text = key, text.strip()
        self._spellings = set(map(terms.spelling_of, self._readings(language, everyone)))
        self.terms = [terms.with_value(key, spelling) for spelling in self._spellings]

    def _readings(self, language: str, everyone: People) -> Iterator[FieldValue]:
        folded = " ".join(fold_for_search(self._text).split())
        yield self._text
        yield from (day for phrase, day in _dates_among(folded.split()[:8], language) if phrase == folded)
        yield from (name for name, shown in _shown_names(everyone).items() if shown == folded)
        with suppress(ValueError):
            yield read_boolean(folded)
        with suppress(ValueError):
            yield read_number(folded) if (number := _number(folded, language)) is None else number

    def is_in(self, situation: Situation) -> bool:
        """Terms are cut short and lose their accents, so they give only candidates."""
        value, field = KeyMap(situation.request.data).find(self._key), situation.process.fields.find(self._key)
        if value is None:
            return False
        # What was picked from a list is meant to the letter, though another entry may differ only by an accent.
        if field and self._text in (situation.people.active if field.type == "person" else field.choices):
            return fold(str(value)) == fold(self._text)
        return terms.spelling_of(value) in self._spellings
