"""The calendar does not know all the days off: it names no region where regions differ, or a year has no data."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.definition.time.public_holidays import countries, regions_differ

# Some governments announce a year's days off only weeks before it begins.
_AHEAD = timedelta(days=45)


def findings(process: Process) -> Iterator[Finding]:
    spec, now = process.spec.calendar, datetime.now(UTC)
    if not spec.country:
        return
    country = countries()[spec.country]
    if not spec.region and regions_differ(spec.country, now.year):
        yield Finding(
            "calendar_gap",
            "warning",
            Place(),
            f"Public holidays differ within {country}, and the calendar names no region. "
            "A deadline can fall on a day off.",
            "Choose your region under Public holidays, in the process’s working calendar.",
        )
    if year := process.calendar.year_without_data(now, now + _AHEAD):
        yield Finding(
            "calendar_gap",
            "warning",
            Place(),
            f"The public holidays of {country} are not all known for {year}. A deadline can fall on a day off.",
            "List that year’s closed and open days in the working calendar, or update Waypost’s holidays package.",
        )
