"""Results in the database. Only this site and release can have made one that is opened, since unpickling runs code."""

import hmac
import pickle
import zlib
from functools import cache
from importlib.metadata import version
from io import BytesIO
from typing import Any

from engine.store.site.home import Home

_SEAL_BYTES = 32


@cache
def _secret(home: Home) -> bytes:
    return f"jobs/{version('waypost')}/{home.secret_key()}".encode()


def _seal_of(home: Home, content: bytes) -> bytes:
    return hmac.digest(_secret(home), content, "sha256")


def key_of(home: Home, *parts: object) -> str:
    """The same in every process for equal parts, unless one holds a set."""
    pickler = pickle.Pickler(written := BytesIO())
    pickler.fast = True  # Or it would matter which of the equal values are one object.
    pickler.dump(parts)
    return _seal_of(home, b"key" + written.getvalue()).hex()[:32]


def sealed(home: Home, key: str, value: object) -> bytes:
    content = zlib.compress(pickle.dumps(value), 1)
    return _seal_of(home, key.encode() + content) + content


def unsealed(home: Home, key: str, stored: bytes | None) -> Any:
    """None unless the seal is good."""
    seal, content = (stored or b"")[:_SEAL_BYTES], (stored or b"")[_SEAL_BYTES:]
    is_good = hmac.compare_digest(seal, _seal_of(home, key.encode() + content))
    return pickle.loads(zlib.decompress(content)) if is_good else None
