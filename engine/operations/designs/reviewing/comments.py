"""Comments on the parts of a draft. They are no part of it: no digest, file, undo or version holds them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from engine.definition.design import Design
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import ProcessSpec
from engine.definition.words.parts import place_words, rule_words
from engine.messages import say, say_number
from engine.operations.access import Actor, Rights, label_of, process_to_test, rights_to
from engine.operations.designs.designing import Designing, designing
from engine.operations.designs.processes import Opened
from engine.operations.designs.reviewing.anchors import anchor_of, place_of
from engine.operations.designs.reviewing.telling import own_admins, tell
from engine.operations.errors import Forbidden, Invalid, NotFound
from engine.operations.inputs import checked_text
from engine.operations.seen import Outdated, require_as_seen
from engine.operations.site import Site
from engine.store.database.parameters import as_id
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account
from engine.store.tables.reviews import CommentRow, ThreadRow

MAX_OPEN_THREADS = 500
MAX_COMMENTS_IN_A_THREAD = 200
RESOLVED_THREADS_LISTED = 100
_GONE = say("This part is not in the draft. It may have been changed or deleted meanwhile.")
_EMPTY = say("Write a comment first.")


class Comment(NamedTuple):
    author: Actor
    at: datetime
    text: str


class Thread(NamedTuple):
    id: int
    place: Place | None  # None while its part is deleted
    subject: str
    comments: list[Comment]
    resolved_by: Actor | None
    can_resolve: bool


def _with_pieces(design: Design) -> ProcessSpec:
    return design.process.spec if design.pieces else design.spec


def _subject(design: Design, place: Place) -> str:
    if place.section == "rule":
        return say("Rule: %(rule)s", rule=rule_words(design.process, part_at(design.process.spec, place)))
    return place_words(design.process, place)


def _read(session: Session, actor: Actor, rights: Rights, draft: Design, rows: Sequence[ThreadRow]) -> list[Thread]:
    comments = defaultdict(list)
    written = select(CommentRow, Account).join(Account).where(CommentRow.thread_id.in_([row.id for row in rows]))
    for comment, account in session.execute(written.order_by(CommentRow.id)) if rows else ():
        comments[comment.thread_id].append(Comment(Actor.of(account), comment.at, comment.text))
    threads = []
    for row in rows:
        place, said = place_of(_with_pieces(draft), row.anchor), comments[row.id]
        subject = row.subject if place is None else _subject(draft, place)
        resolver = Actor.of(session.get_one(Account, row.resolved_by)) if row.resolved_by else None
        threads.append(Thread(row.id, place, subject, said, resolver, rights.edit or said[0].author.id == actor.id))
    return threads


def list_threads(site: Site, actor: Actor, key: str, at: Place | None = None) -> list[Thread]:
    """Of one part or of all, oldest first: those that are open, and those that were resolved last."""
    with site.database.read_session() as session:
        row, rights = process_to_test(session, actor, key)
        draft, threads = site.draft(session, row), select(ThreadRow).filter_by(process_id=row.id)
        if at is not None:
            if part_at(_with_pieces(draft), at) is None:
                return []
            threads = threads.filter_by(anchor=anchor_of(_with_pieces(draft), at))
        rows = session.scalars(threads.order_by(ThreadRow.resolved_at.desc().nulls_first())).all()
        shown = rows[: sum(each.resolved_at is None for each in rows) + RESOLVED_THREADS_LISTED]
        return _read(session, actor, rights, draft, sorted(shown, key=lambda each: each.id))


def open_counts(site: Site, opened: Opened) -> Counter[Place | None]:
    """How many threads of each part of a draft are open."""
    with site.database.read_session() as session:
        anchors = session.scalars(select(ThreadRow.anchor).filter_by(process_id=opened.id, resolved_at=None)).all()
    return Counter(place_of(_with_pieces(opened.design), anchor) for anchor in anchors)


def start_thread(site: Site, actor: Actor, key: str, place: Place, text: str, seen: str | None = None) -> Thread:
    """`seen` is the anchor of the part that was shown, since a rule's number may have gone to another."""
    if not (text := checked_text(text, "text")):
        raise Invalid(_EMPTY, "text")
    with designing(site, actor) as work:
        row, rights = process_to_test(work.session, actor, key)
        draft = work.editable_draft(row)
        if part_at(_with_pieces(draft), place) is None:
            raise Invalid(_GONE, "where") if seen is None else Outdated(_GONE)
        require_as_seen(seen, anchor := anchor_of(_with_pieces(draft), place), _GONE)
        _require_room(work.session, row)
        thread = ThreadRow(process_id=row.id, anchor=anchor, subject=_subject(draft, place))
        work.session.add(thread)
        work.session.flush()
        _write(work, row, thread, text, thread.subject, [])
        return _read(work.session, actor, rights, draft, [thread])[0]


def answer_thread(site: Site, actor: Actor, key: str, id_: int, text: str = "", resolved: bool | None = None) -> Thread:
    """Reply, resolve or reopen. A reply reopens it, unless it is to be `resolved`."""
    if not (text := checked_text(text, "text")) and resolved is None:
        raise Invalid(_EMPTY, "text")
    with designing(site, actor) as work:
        session, (row, rights) = work.session, process_to_test(work.session, actor, key)
        draft = work.editable_draft(row)
        thread = session.scalar(select(ThreadRow).filter_by(process_id=row.id, id=as_id(id_)))
        if thread is None:
            raise NotFound(say("There is no such comment."))
        (before,) = _read(session, actor, rights, draft, [thread])
        if resolved and not before.can_resolve:
            raise Forbidden(say("Only its writer or an admin of the process can resolve a comment."))
        if resolved and not thread.resolved_at:
            thread.resolved_by, thread.resolved_at = actor.id, site.now()
        elif thread.resolved_at and not resolved:
            _require_room(session, row)
            thread.resolved_by = thread.resolved_at = None
        if text:
            _write(work, row, thread, text, before.subject, before.comments)
        return _read(session, actor, rights, draft, [thread])[0]


def _require_room(session: Session, row: ProcessRow) -> None:
    still_open = select(func.count()).select_from(ThreadRow).filter_by(process_id=row.id, resolved_at=None)
    if session.scalars(still_open).one() >= MAX_OPEN_THREADS:
        most = say_number(MAX_OPEN_THREADS)
        raise Invalid(say("A process has at most %(most)s open comments. Resolve some first.", most=most), "text")


def _write(work: Designing, row: ProcessRow, thread: ThreadRow, text: str, part: str, earlier: list[Comment]) -> None:
    """The process's admins are told, and those who wrote before and may still see the draft."""
    session, actor = work.session, work.actor
    if len(earlier) >= MAX_COMMENTS_IN_A_THREAD:
        most = say_number(MAX_COMMENTS_IN_A_THREAD)
        raise Invalid(say("A thread has at most %(most)s comments. Start another.", most=most), "text")
    session.add(CommentRow(thread_id=thread.id, user_id=actor.id, at=work.site.now(), text=text))
    writers = (who for who in {each.author for each in earlier} if rights_to(session, who, row.id).test)
    people = {who.id for who in (*own_admins(session, row), *writers)} - {actor.id}
    subject = say(
        "%(who)s commented on %(part)s in %(process)s", who=actor.display_name, part=part, process=label_of(row)
    )
    tell(work.site, session, row, people, subject, text, f"comments#thread-{thread.id}")
