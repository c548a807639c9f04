"""Leave recipients unnamed"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("is_discreet", sa.Boolean(), nullable=False, server_default=sa.false()))
