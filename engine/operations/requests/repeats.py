"""Idempotency keys. A key is its user's own, and is stored with the history row of the command that used it."""

import json
from hashlib import blake2b

from sqlalchemy import Connection

from engine.operations.access import Actor
from engine.operations.errors import Conflict, Invalid
from engine.run.commands import Command
from engine.store.requests.loading import used_for
from engine.store.requests.writing import Receipt

MAX_KEY_LENGTH = 255

_canonical = json.JSONEncoder(sort_keys=True, default=str).encode


class KeyReused(Conflict):
    """`request_id` is the request that the key was first used on."""

    def __init__(self, request_id: int) -> None:
        super().__init__(
            f"This was sent before with other details, and request {request_id} has those. "
            "To do something else, load the form again or use a new idempotency key.",
            "idempotency_key",
        )
        self.request_id = request_id


def _digest(*parts: object) -> bytes:
    return blake2b(_canonical(parts).encode(), digest_size=16).digest()


def key_digest(actor: Actor, key: str) -> bytes:
    if len(key) > MAX_KEY_LENGTH:
        raise Invalid(f"An idempotency key has at most {MAX_KEY_LENGTH} characters.", "idempotency_key")
    return _digest(actor.name, key)


def receipt_for(actor: Actor, key: str | None, subject: int | str, command: Command) -> Receipt | None:
    """`subject` is the request, or the process of a start."""
    if not key:
        return None
    # Keyword-only members are set by the driver, and are not what the caller sent.
    settings = [getattr(command, name) for name, member in command.__dataclass_fields__.items() if not member.kw_only]
    return Receipt(key_digest(actor, key), _digest(subject, type(command).__name__, settings))


def done_before(connection: Connection, receipt: Receipt | None) -> int | None:
    """The request on which this very command has been carried out, if it has."""
    used = used_for(connection, receipt.key_digest) if receipt else None
    if receipt is None or used is None:
        return None
    if used[1] != receipt.command_digest:
        raise KeyReused(used[0])
    return used[0]
