"""What a "Waiting for you" mail says at the moment of sending, which may be days after it was written."""

from sqlalchemy import Connection

from engine.operations.requests.opening import load_request
from engine.operations.requests.recording import with_request
from engine.operations.site import Site
from engine.run.history.events import Entered
from engine.run.moving.clock import catch_up
from engine.run.situation import Situation
from engine.run.standing.waiting import waiting_for
from engine.store.deliveries.leases import Claim
from engine.store.deliveries.outbox import Notice, is_superseded
from engine.store.site.settings import load_settings

MAX_LISTED = 50


def reworded(site: Site, mail: Claim) -> Notice | None:
    """None if none of its requests waits for its recipient any more."""
    to = frozenset((mail.recipient,))
    with site.database.read_connection() as connection:
        if mail.request_id is not None:
            is_news = not is_superseded(connection, mail.id, mail.request_id, mail.recipient)
            is_true = is_news and _still_waiting(site, connection, mail, mail.request_id)
            return Notice(to, mail.subject, mail.body) if is_true else None
        found = (_still_waiting(site, connection, mail, int(number)) for number in mail.body.split())
        waiting = list(filter(None, found))
        address = load_settings(connection).address
    if not waiting:
        return None
    paragraphs = [_entry(situation) for situation in waiting[:MAX_LISTED]]
    if len(waiting) == 1:
        return Notice(to, f"Waiting for you: {waiting[0].request.title}", paragraphs[0])
    paragraphs.append(f"All that waits for you is at {address}/requests")
    return Notice(to, f"Waiting for you: {len(waiting):,} requests", "\n\n".join(paragraphs))


def _still_waiting(site: Site, connection: Connection, mail: Claim, request_id: int) -> Situation | None:
    """In the visit that the mail was written in: a later one has a mail of its own. A timer that is due counts."""
    stored = load_request(site, connection, request_id)
    was = stored.situation
    request, due = catch_up(was.process, was.request, was.people, was.now)
    has_moved = stored.entered_at > mail.created_at or any(isinstance(event, Entered) for event in due)
    situation = with_request(was, request)
    return situation if not has_moved and mail.recipient in waiting_for(situation) else None


def _entry(situation: Situation) -> str:
    request, process = situation.request, situation.process
    return f"“{request.title}” ({process.label}) is waiting for you in {situation.state.label}.\n{request.url}"
