"""A process's figures, over the requests that the actor may see."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection

from engine.definition.design import Design
from engine.insights.figures import Figures, figures_of
from engine.messages import say
from engine.operations.access import Actor
from engine.operations.designs.processes import Opened, open_process
from engine.operations.errors import Invalid
from engine.operations.requests.searching import Filters, Search
from engine.operations.requests.stored_view import view_of
from engine.operations.site import Site
from engine.scenarios.playing.simulate import simulate
from engine.store.requests.counting import Among, count_facts, rows_only_under
from engine.store.requests.scratch import count_in_memory
from engine.store.requests.selection import Selection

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


def insights_of(site: Site, actor: Actor, scope: Scope) -> Insights:
    with site.database.read_connection() as connection:
        now, process_id = site.now(), scope.opened.id
        among = _visible(site, connection, actor, process_id, now)
        facts = count_facts(connection, process_id, now, scope.selection, among)
    return Insights(figures_of(facts), among is None)


def _visible(site: Site, connection: Connection, actor: Actor, process_id: int, now: datetime) -> Among | None:
    """None for all of them. The engine judges each request that the actor could see only by being eligible in it."""
    search = Search(site, connection, actor)
    if not search.is_active:
        return Among((), ())
    if search.administers(process_id):
        return None
    certain = search.involving(process_id)
    rows = rows_only_under(connection, process_id, search.seats(process_id), certain)
    candidates = (view_of(site, site.stored_request(connection, row, now), actor.name) for row in rows)
    return Among(certain, [view.id for view in candidates if view.is_visible])


def simulated_figures(design: Design) -> Figures:
    """Of made-up requests. Nothing real is read, and nothing is stored or sent."""
    if design not in _SIMULATED:
        _SIMULATED[design] = figures_of(count_in_memory(*simulate(design.process)))
    return _SIMULATED[design]
