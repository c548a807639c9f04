"""A process's figures, over the requests that the actor may see."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime, time, timedelta
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Integer

from engine.definition.design import Design
from engine.definition.fields import Field
from engine.definition.keys import fold
from engine.definition.targets import Target
from engine.insights.breakdowns import (
    BLANK,
    FIELD,
    OF_REQUESTS,
    OF_STAYS,
    WITHHELD,
    Breakdown,
    Cell,
    breakdown_of,
    exactly,
    headings_of,
)
from engine.insights.facts import Gathering, facts_of
from engine.insights.figures import Figures, figures_of
from engine.insights.lives import Life, life_of
from engine.messages import list_of, say
from engine.operations.access import Actor
from engine.operations.counting import catch_up
from engine.operations.designs.processes import Opened, open_process
from engine.operations.errors import Invalid
from engine.operations.requests.searching import Filters, Search
from engine.operations.requests.stored_view import view_of
from engine.operations.site import Site
from engine.run.view.hiding import hidden_fields
from engine.simulation.traffic import made_up_traffic
from engine.store.database import counters
from engine.store.database.parameters import listed
from engine.store.insights import parts
from engine.store.insights.lives import Among, are_more_than, chosen_lives
from engine.store.insights.reading import Tallies
from engine.store.requests.filed import rows_only_under
from engine.store.requests.loading import STAMPED_ROWS
from engine.store.requests.selection import Selection
from engine.store.tables.requests import RequestRow

_SIMULATED: WeakKeyDictionary[Design, Figures] = WeakKeyDictionary()


class Scope(NamedTuple):
    """Some requests of a process. `opened` is the version asked for, or else the latest."""

    opened: Opened
    selection: Selection

    @property
    def filters(self) -> Filters:
        return Filters(process=self.opened.key, selection=self.selection)


class Insights(NamedTuple):
    figures: Figures
    sees_all: bool  # as the process's admins do
    breakdown: Breakdown | None
    fields: dict[str, Field]  # of the scope's versions, by folded key
    display: Callable[[str], str]  # what a user is called


def scope_of(
    site: Site, actor: Actor, key: str, version: int | None = None, first: date | None = None, last: date | None = None
) -> Scope:
    """Those now on `version` that were started from the `first` day to the `last`, in the process's time zone."""
    opened = open_process(site, actor, key, version, published=True)
    for name, day in (("first", first), ("last", last)):
        if day and not 1900 <= day.year < 3000:
            raise Invalid(say("Give a day between the years 1900 and 2999."), name)
    if first and last and last < first:
        raise Invalid(say("The period ends before it begins."), "last")
    zone = opened.design.process.calendar.zone
    since = datetime.combine(first, time(), zone) if first else None
    before = datetime.combine(last + timedelta(days=1), time(), zone) if last else None
    return Scope(opened, Selection(version, since, before))


def insights_of(
    site: Site, actor: Actor, scope: Scope, working: bool = False, by: str = "", summed: str = ""
) -> Insights:
    """Perhaps in `working` time, and broken down `by` something, with the sums of a number field."""
    catch_up(site, scope.opened.id)
    with site.database.read_connection() as connection:
        reading = _Reading(site, connection, actor, scope, working)
        breakdown = reading.breakdown(fold(by), fold(summed)) if by or summed else None
        figures = reading.figures()
        return Insights(figures, reading.sees_all, breakdown, reading.fields, reading.people.display)


def broken_down(site: Site, actor: Actor, scope: Scope, by: str, summed: str = "", working: bool = False) -> Breakdown:
    catch_up(site, scope.opened.id)
    with site.database.read_connection() as connection:
        return _Reading(site, connection, actor, scope, working).breakdown(fold(by), fold(summed))


def lives_seen(site: Site, actor: Actor, scope: Scope) -> Iterator[Life]:
    """They hold restricted fields too."""
    catch_up(site, scope.opened.id)
    with site.database.read_connection() as connection:
        among = _Reading(site, connection, actor, scope, False).among
        yield from (life for _, life in chosen_lives(connection, scope.opened.id, scope.selection, among))


class _Reading:
    """From the lives that the actor may see, or from the tallies less those that they may not, whichever are fewer."""

    def __init__(self, site: Site, connection: Connection, actor: Actor, scope: Scope, working: bool) -> None:
        self._working = working
        self._gathered: Gathering | None = None
        self._site, self._connection, self._name, self._now = site, connection, actor.name, site.now()
        self._id, self._process, self._selection = scope.opened.id, scope.opened.design.process, scope.selection
        self.people = site.people_at(connection, counters.current(connection, "people"), self._id)
        # Not only those that requests are on, which would tell of requests that the actor may not see.
        numbers = [self._selection.version] if self._selection.version else range(scope.opened.version or 0, 0, -1)
        self._versions = {number: site.published(connection, self._id, number).process for number in numbers}
        self.fields: dict[str, Field] = {}
        for version in self._versions.values():
            for key, field in version.fields.items():
                self.fields.setdefault(fold(key), field)
        self._search = search = Search(site, connection, actor)
        self._not_open_to_all = [
            number for number, each in self._versions.items() if not self._is_named(each.visible_to)
        ]
        self.sees_all = search.is_active and (search.administers(self._id) or not self._not_open_to_all)

    @cached_property
    def among(self) -> Among | None:
        """None for all. The engine judges each request that the actor could see only by being eligible in it."""
        search = self._search
        if not search.is_active:
            return Among((), ())
        if self.sees_all or not Tallies(self._connection, self._id).count(self._not_open_to_all):
            return None
        certain = search.involving(self._id)
        rows = rows_only_under(self._connection, self._id, search.seats(self._id), certain)
        found = (self._site.stored_request(self._connection, row, self._now) for row in rows)
        return Among(certain, [stored.id for stored in found if view_of(self._site, stored, self._name).is_visible])

    def _is_named(self, targets: tuple[Target, ...]) -> bool:
        """In every request."""
        return any(target.is_of_site and self._name in target.people_among(self.people) for target in targets)

    @cached_property
    def _tallies(self) -> Tallies | None:
        has_period, zones = self._selection.since or self._selection.before, {self._process.calendar.zone}
        days_differ = has_period and any(each.calendar.zone not in zones for each in self._versions.values())
        if days_differ:
            return None
        tallies, chosen = Tallies(self._connection, self._id, self._selection), (self._id, self._selection)
        sees_most = not self.among or are_more_than(self._connection, *chosen, self.among, tallies.count() // 2)
        return tallies if sees_most else None

    def _lives(self, seen: bool = True) -> Iterator[tuple[int, Life]]:
        """Those that the actor may see, or the rest. Where the figures need them too, they are gathered on the way."""
        gathering = Gathering(self._working) if seen != bool(self._tallies) else None
        self._gathered = gathering or self._gathered
        among = self.among and self.among._replace(is_the_rest=not seen)
        for request_id, life in (
            chosen_lives(self._connection, self._id, self._selection, among) if seen or among else ()
        ):
            if gathering:
                gathering.add(life)
            yield request_id, life

    def figures(self) -> Figures:
        if not self._gathered:
            deque(self._lives(seen=not self._tallies), maxlen=0)
        assert self._gathered
        facts = self._tallies.facts(self._working, self._gathered) if self._tallies else self._gathered.facts()
        return figures_of(facts, self._now, self._process, self._working)

    def breakdown(self, by: str, summed: str) -> Breakdown:
        key = by.removeprefix(FIELD) if by.startswith(FIELD) else ""
        if by not in (*OF_REQUESTS, *OF_STAYS) and key not in self.fields:
            choices = list_of((*OF_REQUESTS, *OF_STAYS, *(FIELD + each for each in self.fields)), "commas", most=30)
            raise Invalid(say("Break the figures down by one of %(names)s.", names=choices), "by")
        if summed and not (summed in self.fields and self.fields[summed].is_summed):
            raise Invalid(say("Only a number field of this process can be summed."), "sum")
        versions = self._versions.values()
        readers = (targets for each in versions for name in (key, summed) for targets in each.restricted.get(name, ()))
        withheld: list[int] = []
        cells: Mapping[str, Cell]
        if not all(map(self._is_named, readers)):
            cells = headings_of(self._without_hidden(key, summed, withheld), by)
        elif self._tallies and key not in self._tallies.added_up(parts.COUNTS).get(parts.UNTALLIED, ()):
            cells = self._tallies.added_up(by)
            lacking = [number for number, each in self._versions.items() if by not in parts.kept_breakdowns(each)]
            with exactly():
                for blanks in self._tallies.added_up("version", lacking).values() if lacking else ():
                    parts.add_to(cells.setdefault(BLANK, {}), blanks)
                cells = parts.without(cells, headings_of((life for _, life in self._lives(seen=False)), by))
        else:
            cells = headings_of((life for _, life in self._lives()), by)
        in_order = by in ("month", "version") or bool(key and self.fields[key].is_ordered)
        return breakdown_of(cells, by, summed, self._working, in_order)._replace(withheld=len(withheld))

    def _without_hidden(self, key: str, summed: str, withheld: list[int]) -> Iterator[Life]:
        """Whether a hidden field is blank makes no difference. `withheld` gets those whose amount is hidden."""
        lives = self._lives()
        while batch := dict(islice(lives, 1_000)):
            rows = STAMPED_ROWS.where(RequestRow.id.in_(listed(self._connection, list(batch), Integer)))
            for row in self._connection.execute(rows).all():
                situation = self._site.stored_request(self._connection, row, self._now).situation
                life, hidden = batch[row.id], hidden_fields(situation, self._name)
                if key in hidden:
                    life.headings[key] = (WITHHELD,)
                if summed in hidden:
                    life.amounts = {}
                    withheld.append(row.id)
                yield life


def simulated_figures(design: Design) -> Figures:
    """Of made-up requests. Nothing real is read, and nothing is stored or sent."""
    if design not in _SIMULATED:
        process, (runs, now) = design.process, made_up_traffic(design.process)
        lives = (life_of(process, situation.request, events) for situation, events in runs)
        _SIMULATED[design] = figures_of(facts_of(lives), now, process)
    return _SIMULATED[design]
