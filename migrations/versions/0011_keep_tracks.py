"""Keep the tracks of drafts, and which pieces a version has"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("version", sa.Column("pieces", sa.JSON(), nullable=True))
    op.create_table(
        "track",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("folded_piece", sa.Text(), nullable=True),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_track_process_id"),
        sa.ForeignKeyConstraint(
            ["process_id", "holder"], ["context.process_id", "context.path"], name="fk_track_process_id_holder"
        ),
        sa.PrimaryKeyConstraint("process_id", "path", name="pk_track"),
    )
    op.create_index("ix_track_folded_piece", "track", ["folded_piece"])
