"""Public holidays, and the days that are worked in their place. The library is slow to import, so that waits."""

import re
import warnings
from collections import Counter
from datetime import UTC, date, datetime
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from engine.definition.keys import fold, fold_for_search
from engine.definition.spec.settings import nearest
from engine.messages import joined, say, say_country

if TYPE_CHECKING:
    from holidays import HolidayBase

# In place of a region: only the days that the whole country has off.
NATIONWIDE = "nationwide"
_MOST_REGIONS = 0.75
# These governments move days off by a decree for each year.
_DECREED_YEARLY = ("BY", "CN", "RU")
# The library says so only in a warning.
_YEARS_KNOWN = {"IN": range(2001, 2036)}
warnings.filterwarnings("ignore", "Requested Holidays are available only")  # not a message


class Year(NamedTuple):
    days_off: frozenset[date]
    made_up: frozenset[date]  # weekend days that are officially worked


@cache
def countries() -> dict[str, str]:
    """Codes and names of the countries whose public holidays are known."""
    from holidays.registry import COUNTRIES

    return {code: say_country(code, re.sub(r"(?<=.)(?=[A-Z])", " ", name)) for name, code, *_ in COUNTRIES.values()}


def _listed(country: str, region: str | None = None, year: int | None = None) -> "HolidayBase":
    import holidays

    return holidays.country_holidays(country, subdiv=region, years=year)


@cache
def regions(country: str) -> dict[str, str]:
    """Codes and names."""
    listed = _listed(country)
    names = listed.get_subdivision_aliases()
    return {code: max(names.get(code) or [code], key=len) for code in listed.subdivisions}


def read_region(country: str, given: str) -> str:
    """Its code, from a code or a name."""
    known = {code: code for code in (NATIONWIDE, *regions(country))} | _listed(country).subdivisions_aliases
    wanted = fold(given.strip()).removeprefix(f"{fold(country)}-")
    if code := next((code for name, code in known.items() if fold(name) == wanted), None):
        return code
    close = nearest(given, known) or next(iter(regions(country).values()), NATIONWIDE)
    named = {"text": given[:40], "country": countries()[country], "region": close}
    raise ValueError(say("“%(text)s” is not a known region of %(country)s. Write one like %(region)s.", **named))


@cache
def year_of(country: str, region: str, year: int) -> Year:
    """Frozen, because the library's own object fills itself in lazily and threads would race on it.

    Until a region is chosen, a day is also off if most regions have it off.
    """
    listed = _listed(country, None if region in ("", NATIONWIDE) else region, year)
    days_off = set(listed)
    if not region:
        counts = Counter(day for code in regions(country) for day in year_of(country, code, year).days_off)
        days_off.update(day for day, count in counts.items() if count >= _MOST_REGIONS * len(regions(country)))
    # A day may be made up for a holiday of the year after or before.
    made_up = listed.weekend_workdays.union(*(_listed(country, year=y).weekend_workdays for y in (year - 1, year + 1)))
    return Year(frozenset(days_off), frozenset(made_up))


def regions_differ(country: str, year: int) -> bool:
    nationwide = year_of(country, NATIONWIDE, year).days_off
    return any(year_of(country, code, year).days_off != nationwide for code in regions(country))


def years_listed(country: str) -> range:
    """Those in which it has any holiday, whether all are known or not."""
    listed = _listed(country)
    return range(listed.start_year, listed.end_year + 1)


@cache
def years_known(country: str) -> range:
    listed = _listed(country)
    last = max(listed.special_public_holidays) if country in _DECREED_YEARLY else listed.end_year
    return _YEARS_KNOWN.get(country, range(listed.start_year, last + 1))


@cache
def places() -> dict[str, str]:
    """What a calendar may name, as `KR` or `GB-SCT`. A country whose regions differ is not among them by itself."""
    found: dict[str, str] = {}
    year = datetime.now(UTC).year
    for country in countries():
        by_name = sorted(regions(country), key=lambda code: fold_for_search(regions(country)[code]))
        within = (NATIONWIDE, *by_name) if regions_differ(country, year) else ()
        found |= {code: place_name(code) for code in [f"{country}-{region}" for region in within] or [country]}
    return found


def place_name(code: str) -> str:
    country, _, region = code.partition("-")
    if country not in countries():
        return code
    if region == NATIONWIDE:
        return say("%(country)s (nationwide holidays only)", country=countries()[country])
    return joined(" ", (countries()[country], region and f"({regions(country).get(region, region)})"))
