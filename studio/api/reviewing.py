"""Reviewing a draft: its changes with their authors, comments, and approval by a second admin."""

from typing import Annotated

from msgspec import Struct

from engine.definition.spec.places import Place
from engine.operations.access import Actor
from engine.operations.designs.reviewing import approvals, comments
from engine.operations.designs.reviewing.approvals import Purpose
from engine.operations.designs.reviewing.authors import authored_changes
from studio.api.calls import Resource
from studio.api.transfer import DraftChange
from studio.api.wire import Failure, Input, Moment, told
from studio.context import site

resource = Resource(
    "reviewing", "Review", "Changes and comments are for a process's admins and testers, and approval for its admins."
)

UserName = Annotated[str, told("A user name.")]
Authors = Annotated[list[str | None], told("User names, with null for the command line.")]
ForPurpose = Annotated[Purpose, told("To publish the draft, or to turn the requirement off.")]
WHERE = "Such as `REVIEW`, `REVIEW.APPROVED`, `field:amount` or `rule:1`. The process itself is `process`."


class AuthoredChange(DraftChange):
    """A part that differs from the latest version."""

    authors: Authors


class AuthoredChanges(Struct):
    """None until there is a version."""

    items: list[AuthoredChange]


class ThreadComment(Struct):
    """One comment of a thread."""

    author: UserName
    at: Moment
    text: str


class Thread(Struct):
    """A comment on a part of the draft, with its replies."""

    id: int
    where: Annotated[str | None, told(f"{WHERE} Null while the part is deleted.")]
    subject: str
    resolved_by: Annotated[str | None, told("A user name, or null while it is open.")]
    comments: list[ThreadComment]


class Threads(Struct):
    """Oldest first: all that are open, and the 100 that were resolved last."""

    items: list[Thread]


class NewThread(Input):
    """A comment."""

    where: Annotated[str, told(WHERE)]
    text: str


class ThreadAnswer(Input):
    """Either or both."""

    text: Annotated[str, told("A reply. It reopens the thread, unless `resolved` is true.")] = ""
    resolved: Annotated[bool | None, told("Its first writer or an admin resolves it, and anyone reopens it.")] = None


class ApprovalAsked(Struct):
    """What was asked for the draft as it is now."""

    purpose: ForPurpose
    asked_by: UserName
    asked_at: Moment
    note: str
    approved_by: Annotated[str | None, told("A user name, or null while it waits.")]


class Approval(Struct):
    """Where a draft stands."""

    required: bool
    digest: Annotated[str, told("Of the draft.")]
    editors: Authors
    approvers: Annotated[list[str], told("The admins who have not edited it. Whoever asks cannot also approve.")]
    asked: list[ApprovalAsked]


class Approving(Input):
    """Which draft, and what for."""

    digest: Annotated[str, told("Of the draft that you reviewed. If it has changed since, the answer is `stale`.")]
    purpose: ForPurpose = "publish"


class AskingApproval(Approving):
    """Which draft, what for, and a note for the mail."""

    note: str = ""


class Declining(Input):
    """What to take back, and a note for whoever asked."""

    purpose: ForPurpose = "publish"
    note: str = ""


def _names(people: list[Actor]) -> list[str | None]:
    return [each.name or None for each in people]


def _thread(thread: comments.Thread) -> Thread:
    where = None if thread.place is None else str(thread.place) or "process"
    said = [ThreadComment(each.author.name, each.at, each.text) for each in thread.comments]
    return Thread(thread.id, where, thread.subject, thread.resolved_by.name if thread.resolved_by else None, said)


@resource.call("GET /processes/<key>/changes")
def get_changes(caller: Actor, key: str) -> AuthoredChanges:
    """List what has changed since the latest version, and who changed it"""
    found = authored_changes(site(), caller, key)
    return AuthoredChanges([AuthoredChange.of(each, _names(authors)) for each, authors in found])


@resource.call("GET /processes/<key>/comments")
def get_comments(caller: Actor, key: str) -> Threads:
    """List the draft's comments"""
    return Threads([*map(_thread, comments.list_threads(site(), caller, key))])


@resource.call("POST /processes/<key>/comments", 201, failures=[409], once=True)
def add_comment(caller: Actor, key: str, body: NewThread) -> Thread:
    """Comment on a part of the draft

    The process's other admins are mailed.
    """
    place = Place() if body.where == "process" else Place.read(body.where)
    if not place.section and body.where != "process":
        raise Failure(422, f"`where` names no part. {WHERE}")
    return _thread(comments.start_thread(site(), caller, key, place, body.text))


@resource.call("POST /processes/<key>/comments/<int:id>", failures=[403, 409], once=True)
def answer_comment(caller: Actor, key: str, id: int, body: ThreadAnswer) -> Thread:
    """Reply to a comment, resolve it or reopen it"""
    return _thread(comments.answer_thread(site(), caller, key, id, body.text, body.resolved))


@resource.call("GET /processes/<key>/approval", failures=[403])
def get_approval(caller: Actor, key: str) -> Approval:
    """See whether the draft needs approval, and has it"""
    standing = approvals.approval_standing(site(), caller, key)
    asked = [
        ApprovalAsked(purpose, asker.name, at, note, approver.name if approver else None)
        for purpose, (asker, at, note, approver, is_current) in standing.asked.items()
        if is_current
    ]
    approvers = [each.name for each in standing.approvers]
    return Approval(standing.is_required, standing.digest, _names(standing.editors), approvers, asked)


@resource.call("POST /processes/<key>/approval/require", failures=[403, 409], once=True)
def require_approval(caller: Actor, key: str) -> Approval:
    """Require a second admin's approval for publishing

    To stop, ask for approval with the purpose `turn_off`.
    """
    approvals.require_approval(site(), caller, key)
    return get_approval(caller, key)


@resource.call("POST /processes/<key>/approval/ask", failures=[403, 409], once=True)
def ask_for_approval(caller: Actor, key: str, body: AskingApproval) -> Approval:
    """Ask for approval

    The admins who can give it are mailed. Asking again for the same draft changes nothing.
    """
    approvals.ask_for_approval(site(), caller, key, body.digest, body.purpose, body.note)
    return get_approval(caller, key)


@resource.call("POST /processes/<key>/approval/approve", failures=[403, 409], once=True)
def approve(caller: Actor, key: str, body: Approving) -> Approval:
    """Approve

    For an admin who has neither edited the draft nor asked. It does not publish.
    """
    approvals.approve(site(), caller, key, body.digest, body.purpose)
    return get_approval(caller, key)


@resource.call("POST /processes/<key>/approval/decline", failures=[403, 409], once=True)
def decline(caller: Actor, key: str, body: Declining) -> Approval:
    """Decline or withdraw an approval"""
    approvals.decline(site(), caller, key, body.purpose, body.note)
    return get_approval(caller, key)
