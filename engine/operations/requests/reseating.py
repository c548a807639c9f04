"""The one way to change people: members, process admins, managers, absences, and who is active."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from sqlalchemy import Connection
from sqlalchemy.orm import Session

from engine.messages import say
from engine.operations.access import Actor
from engine.operations.errors import Forbidden
from engine.operations.site import Site
from engine.run.moving.clock import caught_up
from engine.run.seats.influence import changes_who_decides, deciding_pools
from engine.run.seats.people import People
from engine.run.seats.people_changes import Change, Fact, without
from engine.run.situation import Situation
from engine.store.database import counters
from engine.store.requests import terms
from engine.store.requests.filed import open_rows_under
from engine.store.requests.people_changes import Author, load_facts, newest_request, save_changes
from engine.store.requests.stored import read_request
from engine.store.site.people import in_process, load_everyone


@contextmanager
def changing_people(
    site: Site, session: Session, actor: Actor | None, by_rule: Callable[[Fact], Author | None] = lambda _: None
) -> Iterator[None]:
    """Make the change inside this, in a writing transaction. It locks and raises the `people` counter.

    Raises Forbidden if it changes who decides a request of the actor's own. Otherwise the change is recorded, so that
    the worker tells whoever is now waited for, and a vote that it made possible is marked.
    `actor` is None where nobody here makes the change, as at sign-on. `by_rule` then says whose rule led to it.
    """
    counters.advance(session, "people")
    session.flush()
    connection = session.connection()
    before = load_facts(connection)
    yield
    session.flush()
    after = load_facts(connection)
    # An absence that ends takes nobody's seat: its holder was waited for all along.
    changes = [Change(fact, False) for fact in before - after if fact.kind != "away"]
    changes += (Change(fact, True) for fact in after - before)
    author = Author(actor.name, newest_request(connection)) if actor and actor.name else None
    if changes and author:
        _refuse_in_own_request(site, connection, author.name, changes)
    save_changes(connection, {change: author or by_rule(change.fact) for change in changes}, site.now())


def _refuse_in_own_request(site: Site, connection: Connection, actor: str, changes: list[Change]) -> None:
    @cache  # The site's own caches must not see what may yet be rolled back.
    def before_and_after(process_id: int) -> tuple[People, People]:
        people = in_process(connection, load_everyone(connection), process_id)
        return without(people, process_id, changes), people

    given_stand_ins = {fact.person for fact, _ in changes if fact.kind == "away"} - {actor}
    for row in open_rows_under(connection, [terms.started_by(actor)]).all():
        process, now = site.published(connection, row.process_id, row.version).process, site.now()
        earlier, later = before_and_after(row.process_id)
        before, _ = caught_up(read_request(row, process, earlier, "", now).situation)
        after = Situation(process, before.request, later, now)
        stands_in = any(seat in pool for pool in deciding_pools(after) for seat in given_stand_ins)
        if stands_in or changes_who_decides(before, after):
            message = say(
                "This would change who decides your own request #%(id)s, “%(title)s”, while it waits in %(state)s. "
                "Ask another admin, or try again once it has moved on.",
                id=row.id,
                title=before.request.full_title,
                state=before.state.label,
            )
            raise Forbidden(message)
