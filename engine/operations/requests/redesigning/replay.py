"""Recent real requests, replayed against the draft for the publish review."""

from dataclasses import replace
from typing import NamedTuple, TypeVar

from engine.definition.design import Design
from engine.definition.fields import Field
from engine.definition.keys import KeyMap
from engine.definition.spec.process import ColumnSpec
from engine.operations.access import Actor, process_to_test
from engine.operations.requests.searching import MAX_PAGE_SIZE, Filters, find_requests
from engine.operations.requests.stored_view import StoredRequestView
from engine.operations.site import Site
from engine.scenarios.replaying.replay import Difference, Unclear, first_difference
from engine.store.requests.history import load_entries

Spec = TypeVar("Spec", bound=ColumnSpec)


class Changed(NamedTuple):
    view: StoredRequestView
    difference: Difference


class Replay(NamedTuple):
    """`unclear` counts those that could be followed only part of the way, without a difference up to there."""

    replayed: int
    changed: list[Changed]
    unclear: int
    withheld: int  # not replayed, as they hold a value that is hidden from the actor


def _as_demanding(spec: Spec, known: Field | None) -> Spec:
    if known is None:
        return spec.model_copy(update={"required": False})
    columns = {key: _as_demanding(each, known.columns.find(key)) for key, each in vars(spec).get("columns", {}).items()}
    return spec.model_copy(update={"columns": KeyMap(columns)}) if columns else spec


def _without_new_demands(draft: Design, version: Design) -> Design:
    """A new required field would have been on the form. Refusing each start would hide all other differences."""
    fields = {key: _as_demanding(field, version.process.fields.find(key)) for key, field in draft.spec.fields.items()}
    return (
        draft if fields == draft.spec.fields else replace(draft, spec=draft.spec.model_copy(update={"fields": fields}))
    )


def replay_recent(site: Site, actor: Actor, key: str, limit: int = 50) -> Replay:
    """The newest requests that the actor may see, and of those, the ones that would now go differently."""
    with site.database.read_session() as session:
        row, _ = process_to_test(session, actor, key)
        draft = site.draft(session, row)
    found = find_requests(site, actor, "all", Filters(process=key), limit=min(limit, MAX_PAGE_SIZE)).items
    # By trying drafts with other conditions, the actor could work out a value that is hidden from them.
    recent = [view for view in found if not view.withholds]
    with site.database.read_connection() as connection:
        histories = load_entries(connection, (view.id for view in recent))
        first_versions = {entries[0].version for entries in histories.values()}
        designs = {number: site.published(connection, row.id, number) for number in first_versions}
    drafts = {number: _without_new_demands(draft, design) for number, design in designs.items()}
    changed, unclear = [], 0
    for view in recent:
        entries = histories[view.id]
        began_on, other = designs[entries[0].version].process, drafts[entries[0].version].process
        history = [entry.events for entry in entries]
        try:
            if difference := first_difference(began_on, other, history, view.people, view.now):
                changed.append(Changed(view, difference))
        except Unclear:
            unclear += 1
    return Replay(len(recent), changed, unclear, len(found) - len(recent))
