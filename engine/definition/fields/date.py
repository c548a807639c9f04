import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import product

from engine.definition.fields.ordered import OrderedField
from engine.definition.keys import fold_for_search
from engine.definition.time.dates import read_date
from engine.messages import say, say_day

TODAY = "today"

_PLAIN_DAY = date(2024, 2, 1)
_WORDS_IN_A_DATE = (1, 3)


class DateField(OrderedField):
    type_name = "date"
    type_label = say("Date")
    noun = say("a date field")
    bound_noun = say("a date")
    words_for_now = (TODAY,)
    holds = date
    stored_tag = "$date"
    test_labels = {
        **OrderedField.test_labels,
        "lt": say("is before"),
        "le": say("is on or before"),
        "gt": say("is after"),
        "ge": say("is on or after"),
    }
    test_phrases = {
        **OrderedField.test_phrases,
        "lt": lambda **named: say("%(field)s is before %(values)s", **named),
        "le": lambda **named: say("%(field)s is on or before %(values)s", **named),
        "gt": lambda **named: say("%(field)s is after %(values)s", **named),
        "ge": lambda **named: say("%(field)s is on or after %(values)s", **named),
    }

    def parse(self, given: object) -> date:
        return read_date(str(given))

    def from_stored(self, text: str) -> date:
        return date.fromisoformat(text)

    def candidates(self, named: list[date]) -> Iterator[date]:
        for distance, day in product((0, 1, -1, 2, -2), [*(named or [_PLAIN_DAY]), *self.bounds]):
            with suppress(OverflowError):
                yield day + timedelta(days=distance)

    def headings(self, value: date) -> tuple[str]:
        return (value.isoformat()[:7],)

    def heading_words(self, heading: str, display: Callable[[str], str]) -> str:
        return month_words(heading)

    def search_spellings(self, words: Sequence[str], language: str) -> Iterator[tuple[str, str]]:
        return ((word, day.isoformat()) for phrase, day in _dates_among(words, language) for word in phrase.split())

    def search_values(self, text: str, language: str) -> Iterator[date]:
        return (day for phrase, day in _dates_among(text.split()[:8], language) if phrase == text)


def month_words(heading: str) -> str:
    """Of one such as `2024-01`."""
    with suppress(ValueError):
        return say_day(date.fromisoformat(f"{heading}-01"), "numbered_month")
    return heading


def _dates_among(words: Sequence[str], language: str) -> Iterator[tuple[str, date]]:
    """Each with the phrase that spells it: as a file may, or as a page in this language does."""
    from babel.dates import format_date  # Slow to import, and only a search needs it.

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
