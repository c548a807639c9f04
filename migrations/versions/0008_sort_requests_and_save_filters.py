"""Sort requests by their terms, and save filters"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.alter_column("request_term", "term", type_=sa.Text(collation="C"))
    op.execute("INSERT INTO site_setting (name, value) VALUES ('requests_outdated', '') ON CONFLICT DO NOTHING")
    op.create_table(
        "saved_filter",
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_saved_filter_user_id"),
        sa.PrimaryKeyConstraint("user_id", "name", name="pk_saved_filter"),
    )
