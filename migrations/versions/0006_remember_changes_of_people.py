"""Record changes of people, end a stand-in's view with the leave, and let hand-overs hold for their visit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any

import sqlalchemy as sa
from alembic import op
from msgspec.structs import replace

from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.definition.targets.audiences import user
from engine.run.handlers.interventions import held_as
from engine.run.history.events import Voted
from engine.run.moving.routing import live_outcomes
from engine.run.request import Request
from engine.run.seats.eligibility import pools_of
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.store.requests import terms
from engine.store.requests.encoding import events_from_json, request_from, snapshot_of

revision = "0006"
down_revision = "0005"

_ENTRIES = "SELECT request_id, at, events FROM history"
_WITH_VOTES = sa.text(f"""{_ENTRIES} WHERE events LIKE '%"Voted"%'""").columns(at=sa.DateTime)
_HISTORY = sa.text(f"{_ENTRIES} WHERE request_id = :id ORDER BY sequence").columns(at=sa.DateTime)
_REQUEST = sa.text(
    "SELECT process_id, version, requester, title, state, entity, status, data, snapshot FROM request WHERE id = :id"
)
_WITH_HANDED_SEATS = sa.text("""SELECT id FROM request WHERE snapshot LIKE '%"handed"%'""")
_TELL_OF_COMING_ABSENCES = sa.text(
    "INSERT INTO people_change (kind, person, other, begins, holds, last_request, last_message, tell_at) "
    "SELECT 'away', away.name, stand_in.name, begins, true, 0, 0, begins FROM absence "
    "JOIN account away ON away.id = user_id JOIN account stand_in ON stand_in.id = stand_in_id WHERE begins > :now"
).bindparams(sa.bindparam("now", type_=sa.DateTime))


def upgrade() -> None:
    op.create_table(
        "people_change",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("other", sa.Text(), nullable=False),
        sa.Column("process_id", sa.Integer(), nullable=True),
        sa.Column("begins", sa.DateTime(), nullable=True),
        sa.Column("holds", sa.Boolean(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=True),
        sa.Column("last_request", sa.Integer(), nullable=False),
        sa.Column("last_message", sa.Integer(), nullable=False),
        sa.Column("tell_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_people_change"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_people_change_actor_last_request", "people_change", ["actor", "last_request"])
    untold = sa.text("tell_at IS NOT NULL")
    op.create_index(
        "ix_people_change_tell_at", "people_change", ["tell_at"], sqlite_where=untold, postgresql_where=untold
    )
    connection, now = op.get_bind(), datetime.now(UTC)
    connection.execute(_TELL_OF_COMING_ABSENCES, {"now": now.replace(tzinfo=None)})
    every_vote = _votes(connection.execute(_WITH_VOTES.execution_options(yield_per=2_000)))
    stood_in = {id_ for id_, vote in every_vote if vote.actor != vote.seat}
    process_of, people_of = cache(partial(_process, connection)), cache(partial(_people, connection))
    for id_ in sorted(stood_in.union(connection.scalars(_WITH_HANDED_SEATS))):
        process_id, version, *columns = connection.execute(_REQUEST, {"id": id_}).one()
        situation = Situation(process_of(process_id, version), request_from(columns), people_of(process_id), now)
        _mend(connection, id_, process_id, situation)


def _run(connection: sa.Connection, statement: str, **values: object) -> Any:
    return connection.execute(sa.text(statement), values)


def _process(connection: sa.Connection, process_id: int, number: int) -> Process:
    query = "SELECT document FROM version WHERE process_id = :process AND number = :number"
    return Design.from_text(_run(connection, query, process=process_id, number=number).scalar_one()).process


def _people(connection: sa.Connection, process_id: int) -> People:
    here = "JOIN account ON account.id = user_id WHERE process_id = :process"
    groups = defaultdict(set)
    for key, name in _run(connection, f"SELECT folded_group, name FROM member {here}", process=process_id):
        groups[key].add(name)
    admins = _run(connection, f"SELECT name FROM process_role {here} AND role = 'admin'", process=process_id).scalars()
    managers = "SELECT one.name, boss.name FROM account one JOIN account boss ON boss.id = one.manager_id"
    members = {key: frozenset(names) for key, names in groups.items()}
    return People(frozenset(), members, frozenset(admins), dict(_run(connection, managers).all()))


def _mend(connection: sa.Connection, id_: int, process_id: int, situation: Situation) -> None:
    """What is stored follows from the history, so today's code says what it is."""
    request = situation.request
    _part_stand_ins_from_voters(request, [vote for _, vote in _votes(connection.execute(_HISTORY, {"id": id_}))])
    pools = [pool for outcome in live_outcomes(situation).values() for pool in pools_of(situation, outcome)]
    handed_as = {holder: frozenset(map(str, held_as(pools, holder))) for holder in request.visit.handed}
    request.visit = replace(request.visit, handed_as=handed_as)
    _run(connection, "UPDATE request SET snapshot = :snapshot WHERE id = :id", id=id_, snapshot=snapshot_of(request))
    kept = terms.work_terms(process_id, situation)
    for term in (f"{role}/{user(name)}" for name in request.stood_in for role in ("see", "may")):
        _run(connection, "DELETE FROM request_term WHERE term = :term AND request_id = :id", term=term, id=id_)
        if term in kept:
            _run(connection, "INSERT INTO request_term (term, request_id) VALUES (:term, :id)", term=term, id=id_)


def _votes(history: Iterable[Any]) -> Iterator[tuple[int, Voted]]:
    for request_id, at, text in history:
        events = events_from_json(text, at.replace(tzinfo=UTC))
        yield from ((request_id, event) for event in events if isinstance(event, Voted))


def _part_stand_ins_from_voters(request: Request, votes: list[Voted]) -> None:
    stood_in: dict[str, dict[str, datetime]] = {}
    for vote in votes:
        if vote.actor != vote.seat:
            stood_in.setdefault(vote.actor, {})[vote.seat] = vote.at
    past = Counter(vote.seat for vote in votes) - Counter(request.visit.votes.keys())
    request.past_voters -= stood_in.keys() - past.keys()
    request.stood_in = stood_in
