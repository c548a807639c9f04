"""Published versions in their table."""

from sqlalchemy import Connection, func, select

from engine.definition.design import Design
from engine.store.tables.versions import VersionRow

# Of its process.
IS_NEWEST = VersionRow.id.in_(select(func.max(VersionRow.id)).group_by(VersionRow.process_id))


def load_version(connection: Connection, process_id: int, number: int) -> Design:
    text = select(VersionRow.document).filter_by(process_id=process_id, number=number)
    return Design.from_text(connection.scalars(text).one())
