"""Approval by a second admin. One admin asks, and another, who has not edited the draft, approves.

Asking is not optional. The command line edits in nobody's name, so whoever ran it could otherwise approve alone.
"""

from datetime import datetime
from typing import Literal, NamedTuple, cast

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from engine.definition.design import Design
from engine.messages import joined, say, sentences
from engine.operations.access import Actor, audit, label_of, process_to_edit
from engine.operations.designs.designing import designing
from engine.operations.designs.processes import Opened
from engine.operations.designs.reviewing.authors import editors
from engine.operations.designs.reviewing.telling import own_admins, tell
from engine.operations.errors import Forbidden, Invalid
from engine.operations.inputs import checked_text
from engine.operations.seen import require_as_seen
from engine.operations.site import Site
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account
from engine.store.tables.reviews import ApprovalRow

Purpose = Literal["publish", "turn_off"]

_MOVED_ON = say("The draft has changed since you saw it. Review it again.")
NO_SECOND_ADMIN = say(
    "No other admin can approve, since it takes one who has not edited the draft. Make someone else an admin under "
    "People. Or restore the latest version as the draft, and let one admin make the changes."
)
_NOT_FROM_THE_CONSOLE = say("Approval is asked for and given by people, and not by the command line.")


class ApprovalNeeded(Invalid):
    pass


class Asked(NamedTuple):
    asked_by: Actor
    asked_at: datetime
    note: str
    approved_by: Actor | None
    is_current: bool  # The draft is still the one that it was asked for.


class Standing(NamedTuple):
    """`approvers` have not edited the draft: the process's own admins, and then the site's."""

    is_required: bool
    digest: str
    editors: list[Actor]
    approvers: list[Actor]
    asked: dict[Purpose, Asked]

    def current(self, purpose: Purpose) -> Asked | None:
        return asked if (asked := self.asked.get(purpose)) and asked.is_current else None

    @property
    def is_approved(self) -> bool:
        return bool((asked := self.current("publish")) and asked.approved_by)

    def others(self, actor: Actor) -> list[Actor]:
        return [each for each in self.approvers if each.id != actor.id]

    def objection(self, actor: Actor, purpose: Purpose) -> str:
        """Why this admin cannot approve. Blank if they can."""
        if not (asked := self.current(purpose)):
            return say("Nobody has asked for approval of the draft as it is now.")
        if actor.id == asked.asked_by.id:
            return say("You asked for this approval, so another admin must give it.")
        if actor.id in (each.id for each in self.editors):
            return say("You have edited this draft, so another admin must approve.")
        return "" if actor.id else _NOT_FROM_THE_CONSOLE


def _admins(session: Session, row: ProcessRow) -> list[Actor]:
    site_admins = session.scalars(select(Account).filter_by(is_admin=True, active=True).order_by(Account.folded_name))
    return [*dict.fromkeys((*own_admins(session, row), *map(Actor.of, site_admins)))]


def _standing(site: Site, session: Session, row: ProcessRow) -> Standing:
    def person(user_id: int) -> Actor:
        return Actor.of(session.get_one(Account, user_id))

    digest, edited_by = site.draft(session, row).digest, editors(session, row.id)
    approvers = [each for each in _admins(session, row) if each not in edited_by]
    asked = {
        cast(Purpose, each.purpose): Asked(
            person(each.asked_by),
            each.asked_at,
            each.note,
            person(each.approved_by) if each.approved_by else None,
            each.digest == digest,
        )
        for each in session.scalars(select(ApprovalRow).filter_by(process_id=row.id)).all()
    }
    return Standing(row.needs_approval, digest, edited_by, approvers, asked)


def approval_standing(site: Site, actor: Actor, key: str) -> Standing:
    with site.database.read_session() as session:
        return _standing(site, session, process_to_edit(session, actor, key))


def is_awaiting_approval(site: Site, opened: Opened) -> bool:
    waiting = select(ApprovalRow.purpose).filter_by(process_id=opened.id, digest=opened.design.digest, approved_by=None)
    with site.database.read_session() as session:
        return session.scalar(waiting.limit(1)) is not None


def approver_of(session: Session, row: ProcessRow, design: Design) -> str | None:
    """Their user name, or None where no approval is needed. Raises ApprovalNeeded."""
    if not row.needs_approval:
        return None
    approved = select(Account.name).join(ApprovalRow, ApprovalRow.approved_by == Account.id)
    if name := session.scalar(approved.filter_by(process_id=row.id, purpose="publish", digest=design.digest)):
        return name
    raise ApprovalNeeded(
        sentences(
            say("%(process)s needs a second admin’s approval, and this design has none.", process=label_of(row)),
            say("Once it is the draft, one admin asks for approval under Publish, and another gives it."),
        )
    )


def require_approval(site: Site, actor: Actor, key: str) -> None:
    """Turn the requirement on, which any one admin may."""
    with designing(site, actor) as work:
        row, _ = work.draft_to_edit(key)
        if not row.needs_approval:
            if len(_admins(work.session, row)) < 2:
                raise Invalid(say("Nobody else could approve. First make someone else an admin, under People."))
            row.needs_approval = True
            audit(work.session, actor, say("Required a second admin’s approval for publishing"), row.key)


def ask_for_approval(
    site: Site, actor: Actor, key: str, digest: str, purpose: Purpose = "publish", note: str = ""
) -> list[Actor]:
    """Gives those who are mailed: the process's admins who can approve, or else the site's."""
    note = checked_text(note, "note")
    with designing(site, actor) as work:
        session, (row, draft) = work.session, work.draft_to_edit(key)
        require_as_seen(digest, draft.digest, _MOVED_ON)
        standing = _standing(site, session, row)
        if actor.id is None:
            raise Forbidden(_NOT_FROM_THE_CONSOLE)
        if not row.needs_approval:
            raise Invalid(say("%(process)s needs no approval.", process=label_of(row)))
        if standing.current(purpose):
            return []
        if not (others := standing.others(actor)):
            raise Invalid(NO_SECOND_ADMIN)
        asking = {"digest": digest, "note": note, "asked_by": actor.id, "asked_at": site.now(), "approved_by": None}
        session.merge(ApprovalRow(process_id=row.id, purpose=purpose, **asking))
        named = {"who": actor.display_name, "process": label_of(row)}
        if purpose == "publish":
            subject = say("%(who)s asks you to approve the draft of %(process)s", **named)
            audit(session, actor, say("Asked for approval of the draft"), row.key)
        else:
            subject = say("%(who)s asks you to let %(process)s be published without approval", **named)
            audit(session, actor, say("Asked to stop requiring approval"), row.key)
        own = own_admins(session, row)
        people = [each.id for each in [each for each in others if each in own] or others]
        return tell(site, session, row, people, subject, joined("\n\n", [subject, note]), "publish")


def approve(site: Site, actor: Actor, key: str, digest: str, purpose: Purpose = "publish") -> None:
    """To approve `turn_off` ends the requirement at once."""
    with designing(site, actor) as work:
        session, (row, draft) = work.session, work.draft_to_edit(key)
        require_as_seen(digest, draft.digest, _MOVED_ON)
        if objection := _standing(site, session, row).objection(actor, purpose):
            raise Forbidden(objection)
        asked = session.get_one(ApprovalRow, (row.id, purpose))
        if asked.approved_by:
            return
        asker, named = asked.asked_by, {"who": actor.display_name, "process": label_of(row)}
        if purpose == "publish":
            asked.approved_by = actor.id
            subject = say("%(who)s approved the draft of %(process)s", **named)
            audit(session, actor, say("Approved the draft %(digest)s", digest=digest[:12]), row.key)
        else:
            row.needs_approval = False
            session.execute(delete(ApprovalRow).filter_by(process_id=row.id))
            subject = say("%(who)s agreed that %(process)s needs no approval", **named)
            audit(session, actor, say("Agreed to stop requiring approval"), row.key)
        tell(site, session, row, [asker], subject, subject, "publish")


def decline(site: Site, actor: Actor, key: str, purpose: Purpose = "publish", note: str = "") -> None:
    """Any admin may take back what was asked for, whether or not it has been approved."""
    note = checked_text(note, "note")
    with designing(site, actor) as work:
        session, row = work.session, process_to_edit(work.session, actor, key)
        if asked := session.get(ApprovalRow, (row.id, purpose)):
            session.delete(asked)
            subject = say(
                "%(who)s declined the approval for %(process)s", who=actor.display_name, process=label_of(row)
            )
            audit(session, actor, say("Declined or withdrew an approval"), row.key)
            tell(site, session, row, {asked.asked_by} - {actor.id}, subject, joined("\n\n", [subject, note]), "publish")
