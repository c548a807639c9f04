"""Where a piece is used, and publishing its users with its latest version."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.definition.changes.designs import Change, changes, differs
from engine.definition.design import Design
from engine.definition.editing.pieces import using
from engine.definition.keys import KeyMap, fold, label_from_key
from engine.messages import joined, say, worded
from engine.operations.access import Actor, Rights, label_of, process_to_test, rights_to
from engine.operations.designs.designing import designing
from engine.operations.designs.processes import newest_version
from engine.operations.designs.reviewing.approvals import ApprovalNeeded, approver_of
from engine.operations.designs.reviewing.piece_news import tell_users
from engine.operations.designs.versions import Verdict, freeze, publish, verdict_of
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.designs.pieces import drafts_using, latest_version_of, versions_using
from engine.store.tables.drafts import ProcessRow

Standing = Literal["unpublished", "current", "checking", "failing", "not_yours", "needs_approval", "ready", "published"]
STANDING_WORDS: dict[Standing, str] = {
    "unpublished": say("Only its draft uses it"),
    "current": say("Nothing changes for it"),
    "checking": say("Being checked"),
    "failing": say("Does not pass"),
    "not_yours": say("Waits for its admins"),
    "needs_approval": say("Needs a second admin’s approval"),
    "ready": say("Ready to publish"),
    "published": say("Published"),
}
# It may give None while the search goes on. The number tells this search from those of the draft and of versions.
Judge = Callable[[Design, int], Verdict | None]

_MOVED_ON = say("Something has been published since this review was made. Look at it again.")


class PieceUser(NamedTuple):
    """`version` is its latest, if that uses the piece, and `design` is that one with the piece as it is now."""

    key: str
    label: str
    rights: Rights
    standing: Standing
    version: int | None = None
    piece_version: int | None = None
    design: Design | None = None
    changes: tuple[Change, ...] = ()
    verdict: Verdict | None = None
    is_as_draft: bool = False

    @property
    def problems(self) -> list[str]:
        """Errors and failing tests."""
        if not self.verdict:
            return []
        failures = (joined(": ", (each.name, each.message)) for each in self.verdict.failures)
        return [*(finding.message for finding in self.verdict.report.errors), *failures]


class Review(NamedTuple):
    piece_version: int | None
    users: list[PieceUser]
    unseen: int  # drafts that use it, and that the reader may not see

    @property
    def fingerprint(self) -> str:
        return fingerprint([(user.key, user.design.digest) for user in self.users if user.design])


def _judge_now(design: Design, _: int) -> Verdict:
    return verdict_of(design.process)


def user_count(site: Site, key: str) -> int:
    with site.database.read_session() as session:
        return len(_rows_using(session, key, versions_using(session, key)))


def _rows_using(session: Session, key: str, published: Collection[int]) -> list[ProcessRow]:
    ids = {*published, *(row.id for row in drafts_using(session, key))}
    rows = select(ProcessRow).filter_by(archived=False).where(ProcessRow.id.in_(ids))
    return [*session.scalars(rows.order_by(ProcessRow.id))]


def review_users(site: Site, actor: Actor, key: str, judge: Judge = _judge_now) -> Review:
    """The checks and tests of each user's latest version, with the piece's latest in place of the one that it has."""
    with site.database.read_session() as session:
        key = process_to_test(session, actor, key)[0].key
        piece, latest = site.piece(session, key), latest_version_of(session, key)
        published = versions_using(session, key)
        users = [
            _user(site, session, actor, row, piece, published.get(row.id))
            for row in _rows_using(session, key, published)
        ]
    seen = [_judged(user, judge) for user in users if user.version or user.rights.test]
    return Review(latest and latest[1], seen, len(users) - len(seen))


def _user(
    site: Site, session: Session, actor: Actor, row: ProcessRow, piece: Design | None, numbers: tuple[int, int] | None
) -> PieceUser:
    rights = rights_to(session, actor, row.id)
    if not (piece and numbers):
        return PieceUser(row.key, label_of(row), rights, "unpublished")
    live = site.published(session.connection(), row.id, numbers[0])
    user, renewed = PieceUser(row.key, live.process.label, rights, "current", *numbers), using(live, [piece])
    if not (found := tuple(changes(live, renewed))):
        return user
    # An approval is for the draft, so it counts only where that holds nothing else.
    is_as_draft = not differs(renewed, draft := site.draft(session, row))
    user = user._replace(design=draft if is_as_draft else renewed, changes=found, is_as_draft=is_as_draft)
    try:
        approver_of(session, row, draft if is_as_draft else renewed)
    except ApprovalNeeded:
        return user._replace(standing="needs_approval" if rights.edit else "not_yours")
    return user._replace(standing="ready" if rights.edit else "not_yours")


def _judged(user: PieceUser, judge: Judge) -> PieceUser:
    if user.design is None:
        return user
    verdict = judge(user.design, (user.version or 0) + 1)
    standing = "checking" if verdict is None else "failing" if verdict.obstacles else user.standing
    return user._replace(verdict=verdict, standing=standing)


def publish_users(
    site: Site,
    actor: Actor,
    key: str,
    seen: str | None = None,
    judge: Judge = _judge_now,
    among: Collection[str] | None = None,
) -> Review:
    """Those that are ready. `seen` is the fingerprint of the review. What else their drafts hold stays unpublished."""
    review = review_users(site, actor, key, judge)
    require_as_seen(seen, review.fingerprint, _MOVED_ON)
    for at, user in enumerate(review.users):
        if user.standing == "ready" and (among is None or fold(user.key) in map(fold, among)):
            number = _publish(site, actor, user, key, review.piece_version or 0)
            review.users[at] = user._replace(standing="published", version=number, piece_version=review.piece_version)
    return review


def _publish(site: Site, actor: Actor, user: PieceUser, piece: str, number: int) -> int:
    assert user.design and user.verdict
    name = user.design.pieces[KeyMap(user.design.pieces).respell(piece)].label or label_from_key(piece)
    note = worded(say("Takes version %(number)s of %(piece)s.", number=number, piece=name))
    if user.is_as_draft:
        return publish(site, actor, user.key, user.design.digest, note, user.verdict.report)
    with designing(site, actor) as work:
        row, _ = work.draft_to_edit(user.key)
        latest = newest_version(work.session, row)
        assert latest
        require_as_seen(str(user.version), str(latest.number), _MOVED_ON)
        pieces = {**(latest.pieces or {}), fold(piece): number}
        made = freeze(work, row, user.design, note, approver_of(work.session, row, user.design), pieces)
    tell_users(site, actor, user.key)
    return made
