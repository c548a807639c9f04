"""Alembic's entry point, for `waypost upgrade` and for `flask --app wsgi db ...` alike."""

from typing import Any, Literal

from alembic import context

from engine.store.database.connections import Database
from engine.store.database.schema import is_declared, known_revisions, migrating
from engine.store.requests.upgrading import renew_outdated_requests
from engine.store.site.home import Home
from engine.store.tables import Base
from engine.store.tables.base import MessageText, UtcMoment


def render_item(kind: str, item: Any, _context: Any) -> str | Literal[False]:
    """A migration must not depend on our own types, which may change after it."""
    return f"sa.{type(item.impl).__name__}()" if kind == "type" and isinstance(item, UtcMoment | MessageText) else False


database = context.config.attributes.get("database") or Database.open(Home.from_environment().database_url())
with migrating(database) as connection:
    context.configure(
        connection,
        target_metadata=Base.metadata,
        render_as_batch=True,
        render_item=render_item,
        include_name=is_declared,
    )
    context.run_migrations()
    if context.get_context().get_current_revision() == known_revisions()[-1]:
        renew_outdated_requests(connection)
