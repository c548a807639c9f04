"""Record changes of people"""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_TELL_OF_COMING_ABSENCES = sa.text(
    "INSERT INTO people_change (kind, person, other, begins, holds, last_request, last_message, tell_at) "
    "SELECT 'away', away.name, stand_in.name, begins, true, 0, 0, begins FROM absence "
    "JOIN account away ON away.id = user_id JOIN account stand_in ON stand_in.id = stand_in_id WHERE begins > :now"
).bindparams(sa.bindparam("now", type_=sa.DateTime))


def upgrade() -> None:
    op.create_table(
        "people_change",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("other", sa.Text(), nullable=False),
        sa.Column("process_id", sa.Integer(), nullable=True),
        sa.Column("begins", sa.DateTime(), nullable=True),
        sa.Column("holds", sa.Boolean(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=True),
        sa.Column("last_request", sa.Integer(), nullable=False),
        sa.Column("last_message", sa.Integer(), nullable=False),
        sa.Column("tell_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_people_change"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_people_change_actor_last_request", "people_change", ["actor", "last_request"])
    untold = sa.text("tell_at IS NOT NULL")
    op.create_index(
        "ix_people_change_tell_at", "people_change", ["tell_at"], sqlite_where=untold, postgresql_where=untold
    )
    op.get_bind().execute(_TELL_OF_COMING_ABSENCES, {"now": datetime.now(UTC).replace(tzinfo=None)})
