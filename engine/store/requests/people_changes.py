"""The record of changes of people."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, insert, select, update

from engine.run.seats.people_changes import Change, Fact
from engine.store.database.parameters import listed
from engine.store.site.memberships import memberships
from engine.store.tables.delivery import OutboxRow
from engine.store.tables.people import Account, ProcessRole
from engine.store.tables.requests import AbsenceRow, PeopleChangeRow, RequestRow

_row = PeopleChangeRow.__table__.c
_CHANGES = select(*(_row[name] for name in Fact._fields), _row.holds).order_by(_row.id)


class Author(NamedTuple):
    """Who chose a change, and the newest request when they did. It counts against them only up to that one."""

    name: str
    last_request: int


class Untold(NamedTuple):
    ids: list[int]
    changes: list[Change]
    last_message: int  # before the first of them


def load_facts(connection: Connection) -> set[Fact]:
    accounts = connection.execute(
        select(Account.id, Account.name, Account.active, Account.manager_id, Account.email)
    ).all()
    name = {account.id: account.name for account in accounts}
    members = connection.execute(memberships())
    admins = connection.execute(select(ProcessRole.user_id, ProcessRole.process_id).filter_by(role="admin"))
    absences = connection.execute(select(AbsenceRow.user_id, AbsenceRow.stand_in_id, AbsenceRow.begins))
    return {
        *(Fact("active", each.name) for each in accounts if each.active),
        *(Fact("has_email", each.name) for each in accounts if each.email),
        *(Fact("manager", each.name, name[each.manager_id]) for each in accounts if each.manager_id),
        *(Fact("member", name[user], group, process) for process, group, user in members),
        *(Fact("admin", name[user], "", process) for user, process in admins),
        *(Fact("away", name[user], name[stand_in], None, begins) for user, stand_in, begins in absences),
    }


def newest_request(connection: Connection) -> int:
    return connection.scalar(select(func.max(RequestRow.id))) or 0


def save_changes(connection: Connection, changes: Mapping[Change, Author | None], now: datetime) -> None:
    last_request, last_message = newest_request(connection), connection.scalar(select(func.max(OutboxRow.id))) or 0
    rows = [
        {
            **fact._asdict(),
            "holds": holds,
            "actor": author.name if author and (fact.kind, fact.person) != ("away", author.name) else None,
            "last_request": author.last_request if author else last_request,
            "last_message": last_message,
            "tell_at": max(now, fact.begins or now),
        }
        for (fact, holds), author in changes.items()
        if last_request or fact.begins
    ]
    if rows:
        connection.execute(insert(PeopleChangeRow), rows)


def _change(row: Sequence[Any]) -> Change:
    return Change(Fact(*row[:5]), row[5])


def last_requests_by_actor(connection: Connection) -> dict[str, int]:
    """For each user who has changed people: the newest request that there was when they last did."""
    newest = select(_row.actor, func.max(_row.last_request)).where(_row.actor.is_not(None)).group_by(_row.actor)
    return dict(connection.execute(newest).all())


def changes_by(connection: Connection, actor: str, request_id: int) -> list[Change]:
    """Since that request was started."""
    return [*map(_change, connection.execute(_CHANGES.where(_row.actor == actor, _row.last_request >= request_id)))]


def changes_to_self(connection: Connection, actor: str) -> list[tuple[int, Change]]:
    """Each with the newest request that there was when it was made."""
    own = _CHANGES.where(_row.actor == actor, (_row.person == actor) | (_row.other == actor))
    return [(row.last_request, _change(row)) for row in connection.execute(own.add_columns(_row.last_request))]


def load_untold(connection: Connection, now: datetime) -> Untold | None:
    query = _CHANGES.add_columns(_row.id, _row.last_message).where(_row.tell_at <= now)
    # Sorted here, or SQLite would read the whole table in the order of its ids.
    rows = sorted(connection.execute(query.order_by(None)), key=lambda row: row.id)
    ids, changes = [row.id for row in rows], [*map(_change, rows)]
    return Untold(ids, changes, min(row.last_message for row in rows)) if rows else None


def mark_told(connection: Connection, ids: Sequence[int]) -> bool:
    """False, with nothing marked, if another worker has told of any."""
    untold = _row.id.in_(listed(connection, ids, _row.id.type)), _row.tell_at.is_not(None)
    if len(connection.execute(select(_row.id).where(*untold).order_by(_row.id).with_for_update()).all()) < len(ids):
        return False
    connection.execute(update(PeopleChangeRow).where(*untold).values(tell_at=None))
    return True


def mailed_since(connection: Connection, last_message: int) -> dict[tuple[int | None, str], datetime]:
    """When each person was last mailed about each request."""
    whom = OutboxRow.request_id, OutboxRow.recipient
    to_users = OutboxRow.kind.not_in(("webhook", "outside"))
    mails = select(*whom, OutboxRow.created_at).where(OutboxRow.id > last_message, to_users)
    return {(request_id, name): at for request_id, name, at in connection.execute(mails.order_by(OutboxRow.id))}
