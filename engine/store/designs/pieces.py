"""Which version of a piece its users take, and who those are."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.store.designs.versions import IS_NEWEST
from engine.store.tables.drafts import ProcessRow, TrackRow
from engine.store.tables.versions import VersionRow


def latest_version_of(session: Session, key: str) -> tuple[int, int] | None:
    """The process's id, and the number."""
    versions = select(VersionRow.process_id, VersionRow.number).join(ProcessRow).filter_by(folded_key=fold(key))
    found = session.execute(versions.order_by(VersionRow.number.desc()).limit(1)).first()
    return found and (found.process_id, found.number)


def drafts_using(session: Session, key: str) -> dict[ProcessRow, list[str]]:
    """With the paths of their tracks that name this piece."""
    tracks = select(ProcessRow, TrackRow.path).join(TrackRow).filter_by(folded_piece=fold(key))
    found: dict[ProcessRow, list[str]] = {}
    for row, path in session.execute(tracks.order_by(ProcessRow.id, TrackRow.path)):
        found.setdefault(row, []).append(path)
    return found


def versions_using(session: Session, key: str) -> dict[int, tuple[int, int]]:
    """By process: the number of its latest version, and that of the piece's version which is frozen in it."""
    versions = select(VersionRow.process_id, VersionRow.number, VersionRow.pieces).where(IS_NEWEST)
    found = ((id_, number, (pieces or {}).get(fold(key))) for id_, number, pieces in session.execute(versions))
    return {id_: (number, frozen) for id_, number, frozen in found if frozen}
