"""Recording who changes a draft, and keeping its comments on their parts, in the transaction of each edit."""

from collections.abc import Container
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from engine.definition.changes.designs import change_at, changes
from engine.definition.design import Design
from engine.definition.editing.library_changes import changed_items
from engine.definition.spec.library import Library
from engine.definition.spec.places import Place
from engine.definition.spec.process import ProcessSpec
from engine.operations.access import Actor
from engine.operations.designs.reviewing.anchors import anchor_of_change, changed_anchors, followed, renamed_anchors
from engine.operations.site import Site
from engine.store.designs.library import uses
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.reviews import Contribution, ThreadRow


class Tracker:
    def __init__(self, site: Site, session: Session, actor: Actor) -> None:
        self._site, self._session, self._actor = site, session, actor
        self._made: dict[int, Contribution] = {}
        self._settled: set[int] = set()  # Processes whose share of a change of the library is accounted for.

    def contribute(self, process_id: int, anchors: set[str], **columns: Any) -> None:
        columns = {"renamed": {}, "process_id": process_id, "user_id": self._actor.id, **columns}
        self._made[process_id] = Contribution(anchors=sorted(anchors), **columns)
        self._session.add(self._made[process_id])

    def edited(self, process_id: int, edit_id: int, before: ProcessSpec, after: ProcessSpec, place: Place) -> None:
        renamed = self._move_comments(process_id, before, after, place)
        self.contribute(process_id, changed_anchors(before, after), edit_id=edit_id, renamed=renamed)

    def reversed(self, process_id: int, edit_id: int, before: ProcessSpec, after: ProcessSpec, place: Place) -> None:
        """To take back an edit that has been published is a contribution of its own."""
        its_own = update(Contribution).filter_by(process_id=process_id, edit_id=edit_id)
        if self._session.scalar(its_own.values(undone=~Contribution.undone).returning(Contribution.id)) is None:
            self.edited(process_id, edit_id, before, after, place)
        else:
            self._move_comments(process_id, before, after, place)
            self._settled.add(process_id)

    def restored(self, process_id: int, latest: Design, restored: Design) -> None:
        """Call after the edit. Whatever now differs from the latest version is the actor's doing alone."""
        made, found = self._made.pop(process_id), changes(latest, restored)
        made.anchors, made.starts_afresh = sorted(anchor_of_change(latest, restored, each) for each in found), True
        self._settled.add(process_id)

    def library_changed(self, before: Library, after: Library, specs: dict[int, ProcessSpec]) -> None:
        """Call before anything is saved. `specs` are the drafts that change along with it, as they will be."""
        for process_id, places in _standing_on_changes(self._session, before, after, self._settled).items():
            if made := self._made.get(process_id):
                made.anchors = sorted({*made.anchors, *map(str, places)})
                continue
            draft = self._site.draft(self._session, self._session.get_one(ProcessRow, process_id))
            states = {place.key for place in places}
            was = draft.only(states)
            now = Design(draft.key, specs.get(process_id, draft.spec), after, draft.pieces).only(states)
            if reached := {str(place) for place in places if change_at(was, now, place)}:
                self.contribute(process_id, reached)

    def _move_comments(self, process_id: int, before: ProcessSpec, after: ProcessSpec, place: Place) -> dict[str, str]:
        renamed = renamed_anchors(before, after, place)
        for thread in self._session.scalars(select(ThreadRow).filter_by(process_id=process_id)) if renamed else ():
            thread.anchor = followed(thread.anchor, renamed)
        return renamed


def _standing_on_changes(
    session: Session, before: Library, after: Library, but: Container[int]
) -> dict[int, set[Place]]:
    """By process. The outcomes that a state lists are only suggestions, and reach nobody."""
    found: dict[int, set[Place]] = {}
    for level, key, was, now in changed_items(before, after):
        if was and now and (level != "state" or (was.label, was.description) != (now.label, now.description)):
            for use in uses(session, level, key):
                if use.process_id not in but:
                    found.setdefault(use.process_id, set()).add(use.place)
    return found
