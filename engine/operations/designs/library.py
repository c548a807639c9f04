"""Reading the library, and where its items are used."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sqlalchemy.orm import Session

from engine.definition.spec.library import LEVEL_WORDS, Level, Library
from engine.definition.spec.places import Place
from engine.messages import say
from engine.operations.access import Actor
from engine.operations.designs.processes import Listing, listings
from engine.operations.errors import Forbidden, NotFound
from engine.operations.site import Site
from engine.store.designs import library as stored
from engine.store.designs.edits import Edits, Reversible
from engine.store.tables.library import LibraryEdit

# An inherited outcome comes with its state, and the process has not configured it.
Standing = Literal["used", "disabled", "inherited"]


class Usage(NamedTuple):
    """One place where an item stands. `process` is None where the reader may not see that draft."""

    process_id: int
    process: Listing | None
    place: Place
    standing: Standing


def _require_reader(session: Session, actor: Actor) -> None:
    """The library is made of drafts' words, so it is for those who design."""
    if not actor.is_designer and not any(listing.rights.test for listing in listings(session, actor)):
        raise Forbidden(say("The library is for designers, and for the admins and testers of a process."))


def require_item(library: Library, level: Level, key: str) -> None:
    if key not in library.items_at(level):
        raise NotFound(say("The library has no %(level)s %(key)s.", level=LEVEL_WORDS[level], key=key[:60]))


def read_library(site: Site, actor: Actor) -> Library:
    with site.database.read_session() as session:
        _require_reader(session, actor)
        return site.library(session)


def reversible_edits(site: Site, actor: Actor) -> tuple[Reversible | None, Reversible | None]:
    """The actor's edits of the library that undo and redo would reverse."""
    with site.database.read_session() as session:
        return Edits(session, LibraryEdit, user_id=actor.id).reversible(actor.id)


def process_counts(site: Site, level: Level, keys: Iterable[str]) -> dict[str, int]:
    with site.database.read_session() as session:
        return stored.process_counts(session, level, keys)


def disabled_children(site: Site, level: Level, key: str) -> set[tuple[str, int]]:
    with site.database.read_session() as session:
        return stored.disabled_children(session, level, key)


def usages(site: Site, actor: Actor, level: Level, key: str) -> list[Usage]:
    with site.database.read_session() as session:
        _require_reader(session, actor)
        visible = {item.id: item for item in listings(session, actor) if item.rights.test}
        found: dict[tuple[int, Place], Standing] = {}
        for use in stored.uses(session, level, key):
            found[use.process_id, use.place] = "disabled" if use.disabled else "used"
        for process_id, state in stored.heirs(session, level, key) if level == "outcome" else ():
            found.setdefault((process_id, Place("state", state, key)), "inherited")
    return [Usage(id_, visible.get(id_), place, standing) for (id_, place), standing in sorted(found.items())]
