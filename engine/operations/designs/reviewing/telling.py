"""Mail about a draft, to those who work on it."""

from collections.abc import Iterable
from urllib.parse import quote

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.messages import joined
from engine.operations.access import Actor
from engine.operations.site import Site
from engine.store.deliveries.outbox import Notice, enqueue_notice
from engine.store.site.settings import load_settings
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account, ProcessRole


def own_admins(session: Session, row: ProcessRow) -> list[Actor]:
    admins = select(Account).filter_by(active=True).join(ProcessRole).filter_by(process_id=row.id, role="admin")
    return [*map(Actor.of, session.scalars(admins.order_by(Account.folded_name)))]


def tell(
    site: Site, session: Session, row: ProcessRow, people: Iterable[int | None], subject: str, text: str, page: str
) -> list[Actor]:
    """With a link to this page of the process. Gives those who can be mailed."""
    settings = load_settings(session.connection())
    reachable = select(Account).where(Account.id.in_([*filter(None, people)]), Account.active, Account.email != "")
    told = [*map(Actor.of, session.scalars(reachable.order_by(Account.folded_name)))] if settings.smtp else []
    body = joined("\n\n", [text, f"{settings.address}/processes/{quote(row.key)}/{page}"])
    enqueue_notice(session.connection(), Notice(frozenset(each.name for each in told), subject, body), site.now())
    return told
