"""Leave news for the worker, and index words, open counts and stuck requests"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "news",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("request_id", sa.Integer(), nullable=False),
        sa.Column("is_judged", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("first_sequence", sa.Integer(), nullable=True),
        sa.Column("last_sequence", sa.Integer(), nullable=True),
        sa.Column("actor", sa.Text(), nullable=True),
        sa.Column("earlier", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_news"),
    )
    op.create_table(
        "stuck",
        sa.Column("request_id", sa.Integer(), nullable=False),
        sa.Column("finding", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("request_id", "finding", name="pk_stuck"),
    )
    op.create_table(
        "open_count",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("change", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_open_count"),
    )
    waiting = sa.text("kind = 'waiting'")
    op.drop_index("ix_outbox_request_id_recipient", "outbox")
    op.create_index(
        "ix_outbox_recipient_request_id_status",
        "outbox",
        ["recipient", "request_id", "status"],
        sqlite_where=waiting,
        postgresql_where=waiting,
    )
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE request_words "
            "USING fts5(grams, content='', detail=none, columnsize=0, tokenize=ascii)"
        )
    else:
        op.execute('CREATE TABLE request_words (rowid integer PRIMARY KEY, grams text[] COLLATE "C" NOT NULL)')
        op.execute(
            "CREATE INDEX request_words_grams ON request_words USING gin (grams) WITH (gin_pending_list_limit=64)"
        )
    op.execute("INSERT INTO site_setting (name, value) VALUES ('requests_outdated', '') ON CONFLICT DO NOTHING")
