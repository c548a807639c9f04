"""Have every request stored and filed again, once the last migration has run"""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("INSERT INTO site_setting (name, value) VALUES ('requests_outdated', '') ON CONFLICT DO NOTHING")
