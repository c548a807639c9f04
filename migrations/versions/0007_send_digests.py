"""Send digests"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("account", sa.Column("digest_zone", sa.Text(), nullable=True))
    op.add_column("account", sa.Column("digest_due", sa.DateTime(), nullable=True))
    op.create_index("ix_account_digest_due", "account", ["digest_due"])
