"""Every table. Importing this fills `Base.metadata`."""

from engine.store.tables import delivery, drafts, library, people, requests, site, versions
from engine.store.tables.base import Base

__all__ = ["Base", "delivery", "drafts", "library", "people", "requests", "site", "versions"]
