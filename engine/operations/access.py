"""Who is acting, and what they may do with a process."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.definition.keys import fold, is_key, label_from_key
from engine.messages import say
from engine.operations.errors import Forbidden, NotFound
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account, ProcessRole
from engine.store.tables.site import AuditEntry


@dataclass(frozen=True)
class Actor:
    id: int | None
    name: str
    display_name: str
    is_admin: bool
    is_designer: bool
    session_epoch: int = 0
    language: str | None = field(default=None, compare=False)
    likely_language: str | None = field(default=None, compare=False)

    @classmethod
    def of(cls, account: Account) -> "Actor":
        name, designs = account.display_name or account.name, account.is_designer or account.is_admin
        languages = account.language, account.likely_language
        return cls(account.id, account.name, name, account.is_admin, designs, account.session_epoch, *languages)


# Whoever runs commands on the server holds its database already.
CONSOLE = Actor(None, "", say("The command line"), is_admin=True, is_designer=True)


class Rights(NamedTuple):
    edit: bool  # and publish, and manage its people
    test: bool  # see the draft, run and save tests


def rights_from(actor: Actor, roles: set[str]) -> Rights:
    edit = actor.is_admin or "admin" in roles
    return Rights(edit, edit or "tester" in roles)


def rights_to(session: Session, actor: Actor, process_id: int) -> Rights:
    roles = select(ProcessRole.role).filter_by(process_id=process_id, user_id=actor.id)
    return rights_from(actor, set() if actor.is_admin else set(session.scalars(roles)))


def process_row(session: Session, key: str) -> ProcessRow | None:
    return session.scalar(select(ProcessRow).filter_by(folded_key=fold(key))) if is_key(key) else None


def no_such_process(key: str) -> NotFound:
    return NotFound(say("There is no process %(key)s that you may see.", key=key[:60]))


def process_to_test(session: Session, actor: Actor, key: str) -> tuple[ProcessRow, Rights]:
    row = process_row(session, key)
    rights = row and rights_to(session, actor, row.id)
    if not row or not rights or not rights.test:
        raise no_such_process(key)
    return row, rights


def process_to_edit(session: Session, actor: Actor, key: str) -> ProcessRow:
    row, rights = process_to_test(session, actor, key)
    if not rights.edit:
        raise Forbidden(say("Only an admin of %(process)s can do this.", process=label_of(row)))
    return row


def label_of(row: ProcessRow) -> str:
    return row.label or label_from_key(row.key)


def require_site_admin(actor: Actor) -> None:
    if not actor.is_admin:
        raise Forbidden(say("Only a site admin can do this."))


def require_designer(actor: Actor) -> None:
    if not actor.is_designer:
        raise Forbidden(say("Only a designer can do this. A site admin can give you that role."))


def audit(session: Session, actor: Actor, summary: str, process_key: str | None = None) -> None:
    session.add(AuditEntry(at=datetime.now(UTC), user_id=actor.id, process_key=process_key, summary=summary))
