"""What a "Waiting for you" mail says at the moment of sending, which may be days after it was written."""

from sqlalchemy import Connection

from engine.messages import joined, say, say_count
from engine.operations.requests.mail.digest import digest_for
from engine.operations.requests.mail.waiting_mail import to_be_told, waiting_subject
from engine.operations.requests.opening import load_request
from engine.operations.site import Site
from engine.run.history.events import Entered
from engine.run.moving.clock import caught_up
from engine.run.situation import Situation
from engine.run.standing.waiting import waiting_for
from engine.store.deliveries.leases import Claim
from engine.store.deliveries.outbox import Notice, is_superseded
from engine.store.site.settings import load_settings

MAX_LISTED = 50


def reworded(site: Site, mail: Claim) -> Notice | None:
    """None if none of its requests needs its recipient any more."""
    if mail.kind == "digest":
        return digest_for(site, mail.recipient)
    name, to = mail.recipient, frozenset((mail.recipient,))
    with site.database.read_connection() as connection:
        if mail.request_id and is_superseded(connection, mail.id, mail.request_id, name):
            return None
        numbers = [mail.request_id] if mail.request_id else map(int, mail.body.split())
        found = list(filter(None, (_still_to_tell(site, connection, mail, number) for number in numbers)))
        if len(found) > 1:
            subject = say_count("Waiting for you: %(count)s request", "Waiting for you: %(count)s requests", len(found))
            rest = say("All that waits for you is at %(url)s", url=f"{load_settings(connection).address}/requests")
            entries = (joined("\n", (_news(each, name), each.request.url)) for each in found[:MAX_LISTED])
            return Notice(to, subject, joined("\n\n", (*entries, rest)))
    if not found:
        return None
    request, is_waited_for = found[0].request, name in waiting_for(found[0])
    title = request.full_title
    subject = waiting_subject(title) if is_waited_for else say("Stuck: %(title)s", title=title)
    if mail.request_id:  # The courier adds the link.
        return Notice(to, subject, mail.body if is_waited_for else _news(found[0], name))
    return Notice(to, subject, joined("\n", (_news(found[0], name), request.url)))


def _still_to_tell(site: Site, connection: Connection, mail: Claim, request_id: int) -> Situation | None:
    """In the visit that the mail was written in: a later one has a mail of its own. A timer that is due counts."""
    stored = load_request(site, connection, request_id)
    situation, due = caught_up(stored.situation)
    has_moved = stored.entered_at > mail.created_at or any(isinstance(event, Entered) for event in due)
    return situation if not has_moved and mail.recipient in to_be_told(situation) else None


def _news(situation: Situation, name: str) -> str:
    parts = {"title": situation.request.full_title, "process": situation.process.label, "state": situation.state.label}
    if name in waiting_for(situation):
        return say("“%(title)s” (%(process)s) is waiting for you in %(state)s.", **parts)
    return say("“%(title)s” (%(process)s) is stuck in %(state)s. Nobody can move it on until an admin helps.", **parts)
