"""Keep each try of a delivery, and mark where the site is live"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

PLACES = {
    "sqlite": "'here'",
    "postgresql": "(SELECT system_identifier FROM pg_control_system()) || ' ' || 'site_setting'::regclass::oid",
}


# not a message
def upgrade() -> None:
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
