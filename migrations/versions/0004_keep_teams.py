"""Keep teams"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "team",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("folded_name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_team"),
        sa.UniqueConstraint("folded_name", name="uq_team_folded_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "team_member",
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("by_claim", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["team_id"], ["team.id"], name="fk_team_member_team_id"),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_team_member_user_id"),
        sa.PrimaryKeyConstraint("team_id", "user_id", name="pk_team_member"),
    )
    op.create_index("ix_team_member_user_id", "team_member", ["user_id"])
    op.create_table(
        "group_team",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("folded_group", sa.Text(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_group_team_process_id"),
        sa.ForeignKeyConstraint(["team_id"], ["team.id"], name="fk_group_team_team_id"),
        sa.PrimaryKeyConstraint("process_id", "folded_group", "team_id", name="pk_group_team"),
    )
    op.create_index("ix_group_team_team_id", "group_team", ["team_id"])
