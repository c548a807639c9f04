"""Keep tallies for Insights"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.drop_index("ix_history_moves", "history")
    op.drop_column("history", "seconds")
    op.drop_column("history", "late")
    op.add_column("request", sa.Column("counted", sa.Integer(), server_default="0", nullable=False))
    ahead = sa.text("counted < sequence")
    op.create_index(
        "ix_request_uncounted", "request", ["changed_at", "process_id"], sqlite_where=ahead, postgresql_where=ahead
    )
    op.create_table(
        "life",
        sa.Column("request_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("headings", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["request_id"], ["request.id"], name="fk_life_request_id"),
        sa.PrimaryKeyConstraint("request_id", name="pk_life"),
    )
    op.create_index("ix_life_process_id_day", "life", ["process_id", "day"])
    op.create_table(
        "tally",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("span", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("process_id", "part", "span", "version", name="pk_tally"),
    )
    op.create_table(
        "measure",
        sa.Column("series", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("request_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("series", "number", "request_id", "position", name="pk_measure"),
        sqlite_with_rowid=False,
    )
