"""Alembic's entry point, for `waypost upgrade` and for `flask --app wsgi db ...` alike."""

from typing import Any, Literal

from alembic import context

from engine.store.database.connections import Database
from engine.store.database.schema import migrating
from engine.store.site.home import Home
from engine.store.tables import Base
from engine.store.tables.base import UtcMoment


def render_item(kind: str, item: Any, _context: Any) -> str | Literal[False]:
    """A migration must not depend on our own types, which may change after it."""
    return "sa.DateTime()" if kind == "type" and isinstance(item, UtcMoment) else False


database = context.config.attributes.get("database") or Database.open(Home.from_environment().database_url())
with migrating(database) as connection:
    context.configure(connection, target_metadata=Base.metadata, render_as_batch=True, render_item=render_item)
    context.run_migrations()
