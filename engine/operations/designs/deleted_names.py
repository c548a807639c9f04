"""What the parts that a draft still names, but no longer has, were called when they were deleted."""

from collections.abc import Iterable

from sqlalchemy import select

from engine.definition.spec.places import Place, part_at
from engine.operations.designs.designing import read_reversal
from engine.operations.designs.processes import Opened
from engine.operations.site import Site
from engine.store.tables.drafts import DraftEdit


def last_names(site: Site, opened: Opened, places: Iterable[str]) -> dict[str, str]:
    """Only for parts with a label of their own, and while the edit that deleted them can still be undone."""
    names = {}
    with site.database.read_session() as session:
        for place in places:
            edits = select(DraftEdit.reversal).filter_by(process_id=opened.id, place=place, undone=False)
            if reversal := session.scalar(edits.order_by(DraftEdit.id.desc()).limit(1)):
                before = read_reversal(reversal)[0]
                if (part := part_at(before.spec, Place.read(place))) and part.label:
                    names[place] = part.label
    return names
