"""A person's own names for lists of requests. Each is the query of the list's address."""

from sqlalchemy import delete, select

from engine.definition.keys import fold
from engine.messages import say
from engine.operations.access import Actor
from engine.operations.errors import Invalid
from engine.operations.inputs import checked_line, storable
from engine.operations.site import Site
from engine.store.tables.requests import SavedFilterRow

MAX_SAVED = 30
MAX_QUERY_LENGTH = 4_000


def saved_filters(site: Site, actor: Actor) -> dict[str, str]:
    with site.database.read_connection() as connection:
        rows = connection.execute(select(SavedFilterRow.name, SavedFilterRow.query).filter_by(user_id=actor.id))
        return dict(sorted(rows.all(), key=lambda row: fold(row[0])))


def save_filter(site: Site, actor: Actor, name: str, query: str) -> None:
    """It replaces one of the same name."""
    name, query = checked_line(name, "name"), checked_line(query, "query", MAX_QUERY_LENGTH)
    if not name:
        raise Invalid(say("Give the filter a name."), "name")
    if len(saved_filters(site, actor).keys() | {name}) > MAX_SAVED:
        raise Invalid(say("You can save %(most)s filters. Remove one first.", most=MAX_SAVED), "name")
    with site.database.write_session() as session:
        session.merge(SavedFilterRow(user_id=actor.id, name=name, query=query))


def remove_filter(site: Site, actor: Actor, name: str) -> None:
    with site.database.write_connection() as connection:
        connection.execute(delete(SavedFilterRow).filter_by(user_id=actor.id, name=storable(name)))
