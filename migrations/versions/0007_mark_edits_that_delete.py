"""Mark the edits that deleted a part, which only their English summaries said"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("draft_edit", sa.Column("is_deletion", sa.Boolean(), nullable=False, server_default=sa.false()))
    edits = sa.table("draft_edit", sa.column("summary", sa.Text()), sa.column("is_deletion", sa.Boolean()))
    # not a message
    op.execute(edits.update().where(edits.c.summary.startswith("Deleted")).values(is_deletion=True))
