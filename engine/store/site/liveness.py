"""Whether this database is the live site, or a restored copy that must send, fire and delete nothing.

A row names the place where the site is live, and `waypost restore` blanks it. PostgreSQL is restored without us, so
there the place is the cluster and the table: a dump carries the row to where it is no longer true.
"""

from sqlalchemy import ColumnElement, Connection, Text, literal_column, select, update

from engine.store.tables.site import SiteSetting

NAME = "live_in"
NOWHERE = ""
_PLACES = {
    "sqlite": "'here'",
    # Both are the same on a streaming replica, so a failover stays live.
    "postgresql": "((SELECT system_identifier FROM pg_control_system()) || ' ' || 'site_setting'::regclass::oid)",
}


def _this_place(connection: Connection) -> ColumnElement[str]:
    return literal_column(_PLACES[connection.dialect.name], Text)


def is_live(connection: Connection) -> bool:
    return connection.scalar(select(SiteSetting.name).filter_by(name=NAME, value=_this_place(connection))) is not None


def set_live(connection: Connection, live: bool) -> None:
    place = _this_place(connection) if live else NOWHERE
    connection.execute(update(SiteSetting).filter_by(name=NAME).values(value=place))
