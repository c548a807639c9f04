"""The authorities that we trust. Loading them takes ten times the CPU of sending a mail, so they are kept."""

import ssl

from cachetools.func import ttl_cache

KEPT_SECONDS = 600


@ttl_cache(maxsize=1, ttl=KEPT_SECONDS)
def _context_for(_paths: ssl.DefaultVerifyPaths) -> ssl.SSLContext:
    return ssl.create_default_context()


def tls_context() -> ssl.SSLContext:
    return _context_for(ssl.get_default_verify_paths())


def forget_authorities() -> None:
    """After a certificate was refused, since an admin may add its authority before the next try."""
    _context_for.cache_clear()
