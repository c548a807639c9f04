"""Reading the audit log."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from engine.operations.access import Actor, require_site_admin
from engine.operations.matching import page_matching
from engine.operations.paging import Page
from engine.operations.site import Site
from engine.store.tables.people import Account
from engine.store.tables.site import AuditEntry


class Entry(NamedTuple):
    at: datetime
    name: str | None  # None for the command line and the worker.
    process_key: str | None
    summary: str


def audit_log(site: Site, actor: Actor, search: str = "", page: int = 1) -> Page[Entry]:
    """Newest first."""
    require_site_admin(actor)
    texts = (Account.name, AuditEntry.process_key, AuditEntry.summary)
    query = select(AuditEntry.at, *texts).select_from(AuditEntry).outerjoin(Account).order_by(AuditEntry.id.desc())
    with site.database.read_session() as session:
        return page_matching(session, query, (AuditEntry.id, *texts), search, page, Entry)
