"""Every table. Importing this fills `Base.metadata`."""

from engine.store.tables import answers, delivery, drafts, insights, library, people, requests, reviews, site, versions  # noqa: F401
from engine.store.tables.base import Base as Base
