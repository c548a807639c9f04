"""Idempotency keys for work that is no single transaction: an upload, an import, publishing."""

import time
from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256

from sqlalchemy import delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from engine.operations.access import Actor
from engine.operations.errors import Conflict, Invalid
from engine.operations.requests.repeats import key_digest
from engine.operations.site import Site
from engine.store.tables.answers import AnswerRow

KEEP_ANSWERS = timedelta(days=1)
KEEP_CLAIMS = timedelta(minutes=15)  # After that, the process that made the claim is taken to have died.
WAIT_SECONDS = 5.0
_POLL_SECONDS = 0.05


class UsedForAnother(Invalid):
    pass


class KeyInUse(Conflict):
    pass


def once(site: Site, actor: Actor, key: str, call: bytes, work: Callable[[], bytes]) -> bytes:
    """Do the work, or give what it gave before. `call` is all that was asked. Work that fails uses no key up."""
    own_key, call_digest = key_digest(actor, key), sha256(call).digest()
    give_up_at = time.monotonic() + WAIT_SECONDS
    while True:
        with site.database.read_connection() as connection:
            kept = select(AnswerRow.call_digest, AnswerRow.content).where(AnswerRow.expires_at > site.now())
            earlier = connection.execute(kept.filter_by(key_digest=own_key)).first()
        if earlier is None:
            if _claim(site, own_key, call_digest):
                return _keeping_answer(site, own_key, work)
        elif earlier.call_digest != call_digest:
            raise UsedForAnother("This idempotency key was used with other details. Use a new one.")
        elif earlier.content is not None:
            return bytes(earlier.content)
        if time.monotonic() > give_up_at:
            raise KeyInUse("The first call with this idempotency key is still running. Repeat it in a moment.")
        time.sleep(_POLL_SECONDS)


def _claim(site: Site, key: bytes, call_digest: bytes) -> bool:
    now = site.now()
    try:
        with site.database.write_connection() as connection:
            connection.execute(delete(AnswerRow).where(AnswerRow.expires_at <= now))
            claim = {"key_digest": key, "call_digest": call_digest, "expires_at": now + KEEP_CLAIMS}
            connection.execute(insert(AnswerRow), claim)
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
