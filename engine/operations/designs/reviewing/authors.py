"""Who has changed a draft since its latest version, and which change is whose."""

from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from engine.definition.changes.designs import Change, changes
from engine.definition.editing.contexts import piece_track
from engine.definition.paths import track_of
from engine.definition.spec.places import Place
from engine.messages import say
from engine.operations.access import CONSOLE, Actor, process_to_test
from engine.operations.designs.processes import newest_version
from engine.operations.designs.reviewing.anchors import anchor_of_change, followed
from engine.operations.site import Site
from engine.store.tables.people import Account
from engine.store.tables.reviews import Contribution

_COMMAND_LINE = replace(CONSOLE, display_name=say("the command line"))  # as it reads within a sentence


class Authored(NamedTuple):
    change: Change
    authors: list[Actor]


def _contributions(session: Session, process_id: int) -> list[tuple[Contribution, Actor]]:
    """Those that the draft still has, oldest first."""
    standing = {"process_id": process_id, "undone": False}
    first = session.scalar(select(func.max(Contribution.id)).filter_by(**standing, starts_afresh=True)) or 0
    query = select(Contribution, Account).filter_by(**standing).where(Contribution.id >= first).outerjoin(Account)
    rows = session.execute(query.order_by(Contribution.id))
    return [(made, Actor.of(account) if account else _COMMAND_LINE) for made, account in rows]


def editors(session: Session, process_id: int) -> list[Actor]:
    """Restoring the latest version makes nobody one."""
    found = _contributions(session, process_id)
    return [*dict.fromkeys(who for made, who in found if made.anchors or not made.starts_afresh)]


def authored_changes(site: Site, actor: Actor, key: str) -> list[Authored]:
    """From the latest version to the draft. Without a version there are none."""
    with site.database.read_session() as session:
        row, _ = process_to_test(session, actor, key)
        if (latest := newest_version(session, row)) is None:
            return []
        before, draft = site.published(session.connection(), row.id, latest.number), site.draft(session, row)
        contributions = _contributions(session, row.id)
    authors: dict[str, dict[Actor, None]] = {}
    for made, who in contributions:
        for anchor, earlier in [*authors.items()] if made.renamed else ():
            authors.setdefault(followed(anchor, made.renamed), {}).update(earlier)
        for anchor in made.anchors:
            authors.setdefault(anchor, {})[who] = None

    def authors_of(change: Change) -> list[Actor]:
        """What has changed in a piece is put down to its track."""
        track = Place("track", piece_track(draft.spec, track_of(change.place.key)) or "")
        return [*(authors.get(anchor_of_change(before, draft, change)) or authors.get(str(track), {}))]

    return [Authored(each, authors_of(each)) for each in changes(before, draft)]
