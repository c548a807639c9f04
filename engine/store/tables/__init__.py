"""Every table. Importing this fills `Base.metadata`."""

from engine.store.tables import answers, delivery, drafts, library, people, requests, site, versions
from engine.store.tables.base import Base

__all__ = [
    "Base",
    "answers",
    "delivery",
    "drafts",
    "library",
    "people",
    "requests",
    "site",
    "versions",
]  # not a message
