"""Number requests, and keep unfinished ones"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def _refers(table: str, column: str, to: str) -> sa.Column[int]:
    return sa.Column(column, sa.Integer(), sa.ForeignKey(f"{to}.id", name=f"fk_{table}_{column}"), nullable=False)


def upgrade() -> None:
    op.create_table(
        "last_number",
        _refers("last_number", "process_id", "process"),
        sa.Column("period", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("process_id", "period", name="pk_last_number"),
    )
    op.create_table(
        "unfinished",
        sa.Column("id", sa.Integer(), nullable=False),
        _refers("unfinished", "user_id", "account"),
        _refers("unfinished", "process_id", "process"),
        sa.Column("saved_at", sa.DateTime(), nullable=False),
        sa.Column("entered", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_unfinished"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_unfinished_user_id", "unfinished", ["user_id"])
    op.add_column("attachment", sa.Column("unfinished_id", sa.Integer(), nullable=True))
