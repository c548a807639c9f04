"""Keep tries, sessions and changes of people"""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

PLACES = {
    "sqlite": "'here'",
    "postgresql": "(SELECT system_identifier FROM pg_control_system()) || ' ' || 'site_setting'::regclass::oid",
}
_TELL_OF_COMING_ABSENCES = sa.text(
    "INSERT INTO people_change (kind, person, other, begins, holds, last_request, last_message, tell_at) "
    "SELECT 'away', away.name, stand_in.name, begins, true, 0, 0, begins FROM absence "
    "JOIN account away ON away.id = user_id JOIN account stand_in ON stand_in.id = stand_in_id WHERE begins > :now"
).bindparams(sa.bindparam("now", type_=sa.DateTime))


# not a message
def upgrade() -> None:
    _keep_tries_and_mark_the_live_site()
    _keep_sessions()
    _record_changes_of_people()
    op.add_column("version", sa.Column("file_digest", sa.Text(), nullable=True))
    op.add_column("draft_edit", sa.Column("is_deletion", sa.Boolean(), nullable=False, server_default=sa.false()))
    edits = sa.table("draft_edit", sa.column("summary", sa.Text()), sa.column("is_deletion", sa.Boolean()))
    op.execute(edits.update().where(edits.c.summary.startswith("Deleted")).values(is_deletion=True))
    # Every request is then stored and filed again, once the last migration has run.
    op.execute("INSERT INTO site_setting (name, value) VALUES ('requests_outdated', '') ON CONFLICT DO NOTHING")


# not a message
def _keep_tries_and_mark_the_live_site() -> None:
    op.create_table(
        "outbox_try",
        sa.Column("outbox_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["outbox_id"], ["outbox.id"], name="fk_outbox_try_outbox_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("outbox_id", "number", name="pk_outbox_try"),
    )
    op.execute(
        "INSERT INTO outbox_try (outbox_id, number, error) "
        "SELECT id, attempts, last_error FROM outbox WHERE last_error IS NOT NULL"
    )
    waiting = sa.text("kind = 'waiting'")
    op.create_index(
        "ix_outbox_request_id_recipient",
        "outbox",
        ["request_id", "recipient"],
        sqlite_where=waiting,
        postgresql_where=waiting,
    )
    # A backup that was restored before its upgrade has the row already, and stays a copy.
    place = PLACES[op.get_bind().dialect.name]
    op.execute(f"INSERT INTO site_setting (name, value) VALUES ('live_in', {place}) ON CONFLICT DO NOTHING")


def _keep_sessions() -> None:
    op.create_table(
        "browser_session",
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("epoch", sa.Integer(), nullable=False),
        sa.Column("began_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_browser_session_user_id"),
        sa.PrimaryKeyConstraint("token_hash", name="pk_browser_session"),
    )
    op.create_index("ix_browser_session_user_id", "browser_session", ["user_id"])
    op.add_column("password_link", sa.Column("shown_to", sa.Text(), nullable=True))
    op.add_column("account", sa.Column("groups_unread", sa.Text(), nullable=True))


def _record_changes_of_people() -> None:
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
