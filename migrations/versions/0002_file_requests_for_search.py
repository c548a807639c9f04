"""File every request again, without accents and with its values as pages show them."""

import sqlalchemy as sa
from alembic import op

from engine.store.requests import terms
from engine.store.requests.encoding import request_from

revision = "0002"
down_revision = "0001"

BATCH = 2_000
_NEXT = sa.text(
    "SELECT id, search_text, requester, title, state, entity, status, data, snapshot "
    "FROM request WHERE id > :after ORDER BY id LIMIT :batch"
)
_REWORD = sa.text("UPDATE request SET search_text = :text WHERE id = :id")
_FILE = sa.text("INSERT INTO request_term (term, request_id) VALUES (:term, :id)")


def upgrade() -> None:
    """What is filed follows from the request, so today's code says what it is."""
    connection, after = op.get_bind(), 0
    connection.execute(sa.text("DELETE FROM request_term WHERE substr(term, 1, 6) = 'field/'"))
    while rows := connection.execute(_NEXT, {"after": after, "batch": BATCH}).all():
        reworded, filed = [], []
        for row in rows:
            request = request_from(row[2:])
            if (text := terms.search_text(request)) != row.search_text:
                reworded.append({"id": row.id, "text": text})
            filed += [{"id": row.id, "term": term} for term in set(terms.value_terms(request.data))]
        for statement, values in ((_REWORD, reworded), (_FILE, filed)):
            if values:
                connection.execute(statement, values)
        after = rows[-1].id
