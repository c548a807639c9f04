"""Review drafts"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _refers(table: str, column: str, to: str, nullable: bool = False, ondelete: str | None = None) -> sa.Column[int]:
    key = sa.ForeignKey(f"{to}.id", name=f"fk_{table}_{column}", ondelete=ondelete)
    return sa.Column(column, sa.Integer(), key, nullable=nullable)


def _create_numbered(table: str, owner: sa.Column[int], *columns: sa.schema.SchemaItem) -> None:
    number = sa.Column("id", sa.Integer(), nullable=False)
    key = sa.PrimaryKeyConstraint("id", name=f"pk_{table}")
    op.create_table(table, number, owner, *columns, key, sqlite_autoincrement=True)
    op.create_index(f"ix_{table}_{owner.name}", table, [owner.name])


def upgrade() -> None:
    op.add_column("process", sa.Column("needs_approval", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("version", sa.Column("approved_by", sa.Text(), nullable=True))
    _create_numbered(
        "contribution",
        _refers("contribution", "process_id", "process"),
        _refers("contribution", "user_id", "account", nullable=True),
        sa.Column("edit_id", sa.Integer(), nullable=True),
        sa.Column("anchors", sa.JSON(), nullable=False),
        sa.Column("renamed", sa.JSON(), nullable=False),
        sa.Column("starts_afresh", sa.Boolean(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
    )
    _create_numbered(
        "thread",
        _refers("thread", "process_id", "process"),
        sa.Column("anchor", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        _refers("thread", "resolved_by", "account", nullable=True),
        sa.Column("resolved_at", sa.DateTime(), nullable=True),
    )
    _create_numbered(
        "comment",
        _refers("comment", "thread_id", "thread", ondelete="CASCADE"),
        _refers("comment", "user_id", "account"),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
    )
    op.create_table(
        "approval",
        _refers("approval", "process_id", "process"),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        _refers("approval", "asked_by", "account"),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        _refers("approval", "approved_by", "account", nullable=True),
        sa.PrimaryKeyConstraint("process_id", "purpose", name="pk_approval"),
    )
    _credit_unpublished_edits()


# not a message
def _credit_unpublished_edits() -> None:
    """As far as undo remembers them. An import or a restore is known only as an edit of the process itself."""
    edits = op.get_bind().exec_driver_sql(
        "SELECT process_id, user_id, id, place, undone FROM draft_edit WHERE NOT EXISTS "
        "(SELECT 1 FROM version WHERE version.process_id = draft_edit.process_id AND published_at > draft_edit.at) "
        "ORDER BY id"
    )
    rows = [
        {"process_id": process, "user_id": user, "edit_id": edit, "anchors": [place], "undone": bool(undone)}
        | {"renamed": {}, "starts_afresh": False}
        for process, user, edit, place, undone in edits
    ]
    op.bulk_insert(sa.Table("contribution", sa.MetaData(), autoload_with=op.get_bind()), rows)
