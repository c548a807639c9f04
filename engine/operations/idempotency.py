"""Idempotency keys. A key is its user's own, and stands for one call.

A command's key is stored with its history row, so that no crash can part the two. Work that is no single transaction
(an upload, an import, publishing) claims its key first, and then keeps its answer for a day.
"""

import json
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection, delete, insert, null, select, update
from sqlalchemy.exc import IntegrityError

from engine.messages import say
from engine.operations.access import Actor
from engine.operations.errors import Conflict, Invalid
from engine.operations.site import Site
from engine.run.commands import Command
from engine.store.requests.stored_names import COMMAND_NAMES
from engine.store.requests.writing import Receipt
from engine.store.tables.answers import AnswerRow
from engine.store.tables.requests import HistoryRow

MAX_KEY_LENGTH = 255
KEEP_ANSWERS = timedelta(days=1)
KEEP_CLAIMS = timedelta(minutes=15)  # After that, the process that made the claim is taken to have died.
WAIT_SECONDS = 5.0
_POLL_SECONDS = 0.05

_canonical = json.JSONEncoder(sort_keys=True, default=str).encode
_quoted = json.encoder.encode_basestring_ascii


class KeyReused(Conflict):
    """`request_id` is the request that the key was first used on, or 0 if it was used for other work."""

    def __init__(self, request_id: int) -> None:
        on_request = say(
            "This was sent before with other details, and request %(request)s has those. "
            "To do something else, load the form again or use a new idempotency key.",
            request=request_id,
        )
        elsewhere = say("This idempotency key was used with other details. Use a new one.")
        super().__init__(on_request if request_id else elsewhere, "idempotency_key")
        self.request_id = request_id


class KeyInUse(Conflict):
    pass


def _digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=16).digest()


def _receipt(actor: Actor, key: str, *details: object) -> Receipt:
    if len(key) > MAX_KEY_LENGTH:
        raise Invalid(
            say("An idempotency key has at most %(most)s characters.", most=MAX_KEY_LENGTH), "idempotency_key"
        )
    whose = f"[{_quoted(actor.name)}, {_quoted(key)}]"  # As `_canonical` writes it, which is slow to set out.
    return Receipt(_digest(whose), _digest(_canonical(details)))


def receipt_for(actor: Actor, key: str | None, subject: int | str, command: Command) -> Receipt | None:
    """`subject` is the request, or the process of a start."""
    if not key:
        return None
    # These leave out the keyword-only members, which are set by the driver and are not what the caller sent.
    sent = [getattr(command, name) for name in command.__match_args__]
    return _receipt(actor, key, subject, COMMAND_NAMES[type(command)], sent)


def first_use(connection: Connection, receipt: Receipt, now: datetime) -> Any:
    """None if the key is free. Otherwise a command's `request_id`, or other work's `answer` once it has one."""
    by_command = select(HistoryRow.command_digest.label("call"), HistoryRow.request_id, null().label("answer"))
    by_other_work = select(AnswerRow.call_digest, null(), AnswerRow.content).where(AnswerRow.expires_at > now)
    key = {"key_digest": receipt.key_digest}
    uses = connection.execute(by_command.filter_by(**key).union_all(by_other_work.filter_by(**key))).all()
    same = next((use for use in uses if use.call == receipt.command_digest), None)
    if uses and same is None:
        raise KeyReused(uses[0].request_id or 0)
    return same


def answer_once(site: Site, actor: Actor, key: str, details: str, work: Callable[[], bytes]) -> bytes:
    """Do the work, or give what it gave before. `details` stands for all that was asked. A failure uses no key up."""
    receipt, give_up_at = _receipt(actor, key, details), time.monotonic() + WAIT_SECONDS
    while True:
        with site.database.read_connection() as connection:
            earlier = first_use(connection, receipt, site.now())
        if earlier is None and _claim(site, receipt):
            return _keeping_answer(site, receipt.key_digest, work)
        if earlier and earlier.answer is not None:
            return bytes(earlier.answer)
        if time.monotonic() > give_up_at:
            raise KeyInUse(say("The first call with this idempotency key is still running. Repeat it in a moment."))
        time.sleep(_POLL_SECONDS)


def _claim(site: Site, receipt: Receipt) -> bool:
    now, (key, call) = site.now(), receipt
    try:
        with site.database.write_connection() as connection:
            connection.execute(delete(AnswerRow).where(AnswerRow.expires_at <= now))
            connection.execute(insert(AnswerRow).values(key_digest=key, call_digest=call, expires_at=now + KEEP_CLAIMS))
    except IntegrityError:
        return False
    return True


def _keeping_answer(site: Site, key: bytes, work: Callable[[], bytes]) -> bytes:
    try:
        content = work()
    except Exception:
        with site.database.write_connection() as connection:
            connection.execute(delete(AnswerRow).filter_by(key_digest=key))
        raise
    with site.database.write_connection() as connection:
        answered = update(AnswerRow).values(content=content, expires_at=site.now() + KEEP_ANSWERS)
        connection.execute(answered.filter_by(key_digest=key))
    return content
