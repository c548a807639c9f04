"""Remember which version a host application's file became"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("version", sa.Column("file_digest", sa.Text(), nullable=True))
