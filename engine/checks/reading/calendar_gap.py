"""The calendar does not know all the days off: it names no region where regions differ, or a year has no data."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.definition.time.public_holidays import countries, regions_differ
from engine.messages import say, sentences

# Some governments announce a year's days off only weeks before it begins.
_AHEAD = timedelta(days=45)


def findings(process: Process) -> Iterator[Finding]:
    spec, now = process.spec.calendar, datetime.now(UTC)
    if not spec.country:
        return
    country, risk = countries()[spec.country], say("A deadline can fall on a day off.")
    if not spec.region and regions_differ(spec.country, now.year):
        gap = say("Public holidays differ within %(country)s, and the calendar names no region.", country=country)
        fix = say("Choose your region under Public holidays, in the process’s working calendar.")
        yield Finding("calendar_gap", "warning", Place(), sentences(gap, risk), fix)
    if year := process.calendar.year_without_data(now, now + _AHEAD):
        gap = say("The public holidays of %(country)s are not all known for %(year)s.", country=country, year=year)
        fix = say(
            "List that year’s closed and open days in the working calendar, or update Waypost’s holidays package."
        )
        yield Finding("calendar_gap", "warning", Place(), sentences(gap, risk), fix)
