"""Keep sessions, who saw a password link, and whose groups sign-on could not read"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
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
