"""Acting on what a person saw, and on nothing else.

A form or a preview carries the fingerprint of what it showed. The operation works the same facts out again, in the
transaction that makes the change, and refuses if they differ.
"""

import json
from collections.abc import Set
from hashlib import blake2b

from pydantic import BaseModel

from engine.operations.errors import Conflict


class Outdated(Conflict):
    """What was shown is no longer so. The page shows it afresh, and keeps what was typed."""


def fingerprint(*facts: object) -> str:
    """Order counts, except within a set."""
    return blake2b(json.dumps(facts, default=_plain).encode(), digest_size=12).hexdigest()


def _plain(fact: object) -> object:
    if isinstance(fact, BaseModel):
        return fact.model_dump(mode="json")
    return sorted(map(fingerprint, fact)) if isinstance(fact, Set) else repr(fact)


def require_as_seen(seen: str | None, now: str, message: str) -> None:
    """`seen` is None for a caller who was shown nothing, such as a script."""
    if seen is not None and seen != now:
        raise Outdated(message)
