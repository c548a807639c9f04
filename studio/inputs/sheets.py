"""Numbers and dates as spreadsheets show them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import date

from babel import Locale
from babel.dates import get_date_format, get_month_names
from babel.numbers import get_currency_symbol

from studio.inputs.locale import readers_locale

_TIME = re.compile(r"[ T]\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?$", re.IGNORECASE)
_PARTS = re.compile(r"\d+|[^\W\d]+")
_MARKS = frozenset("年月日년월일") | {"de", "of", "st", "nd", "rd", "th"}  # not a message
_CURRENCIES = {"원": "KRW", "円": "JPY"}


def bare_number(text: str, unit: str) -> str:
    """Without its unit or the sign of its currency. The sign of another currency stays, and is then refused."""
    text = unicodedata.normalize("NFKC", text[:200])
    code = _CURRENCIES.get(unit, unit)
    own = {code, *(get_currency_symbol(code, locale) for locale in (readers_locale(), Locale("en")))}
    own.update(word for word, its_code in _CURRENCIES.items() if its_code == code)
    signs = own if unit else {each for each in text if unicodedata.category(each) == "Sc"}
    for mark in sorted({unicodedata.normalize("NFKC", sign) for sign in signs}, key=len, reverse=True):
        if not re.search(rf"\d\s*{re.escape(mark)}\s*\d", text):  # 1h30 is not 130.
            text = text.replace(mark, "", 1)  # Nor is 5 mm 5 m.
    text = text.strip()
    if text.startswith("(") and text.endswith(")"):  # as accountants write what is negative
        text = f"-{text[1:-1]}"
    return re.sub(r"^-\s+", "-", text)


def _parts(text: str) -> list[str]:
    plain = _TIME.sub("", unicodedata.normalize("NFKC", text[:60]))
    return [part for part in _PARTS.findall(plain.casefold()) if part not in _MARKS]


def _day_comes_first(column: Iterable[str]) -> bool:
    """As the column's own dates show, such as 31/01/2024. Failing that, as the reader writes them."""
    dates = [parts for parts in map(_parts, column) if len(parts) == 3 and all(map(str.isdecimal, parts))]
    days_at = {place for parts in dates if len(parts[0]) <= 2 for place in (0, 1) if int(parts[place]) > 12}
    pattern = get_date_format("short", readers_locale()).pattern
    return days_at == {0} if len(days_at) == 1 else pattern.find("d") < pattern.find("M")


def date_reader(column: Iterable[str]) -> Callable[[str], str]:
    """It gives a date of this column as a file would say it, or raises ValueError."""
    locale, day_first = readers_locale(), _day_comes_first(column)
    year_first = get_date_format("short", locale).pattern.startswith("y")
    months = {
        name.casefold().rstrip("."): number
        for language in (Locale("en"), locale)
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }

    def read(text: str) -> str:
        parts = _parts(text)
        if named := [months[part] for part in parts if part in months]:
            first, last = (part for part in parts if part.isdecimal())
            month, (year, day) = str(named[-1]), (first, last) if len(first) == 4 else (last, first)
        elif parts and (len(parts[0]) == 4 or (year_first and len(parts[-1]) != 4)):
            year, month, day = parts
        elif day_first:
            day, month, year = parts
        else:
            month, day, year = parts
        if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
            raise ValueError
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
        return date(century + int(year), int(month), int(day)).isoformat()

    return read
