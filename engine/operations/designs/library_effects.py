"""What a change of the library does to the drafts that stand on it, and whether they allow it."""

from collections.abc import Collection

from sqlalchemy import select

from engine.definition.design import Design
from engine.definition.editing.library_changes import changed_items, is_reordered
from engine.definition.keys import KeyMap
from engine.definition.paths import key_of
from engine.definition.pieces import expand
from engine.definition.spec.document import outcome_contexts
from engine.definition.spec.library import LEVEL_WORDS, Level, Library
from engine.definition.spec.places import Place, with_part
from engine.definition.spec.process import ProcessSpec, QualifierSpec
from engine.messages import say
from engine.operations.access import audit
from engine.operations.designs.designing import Designing
from engine.operations.designs.processes import listings
from engine.operations.errors import Forbidden, Invalid
from engine.store.designs import library as stored
from engine.store.tables.drafts import ProcessRow

_DISABLED = QualifierSpec(child_disabled=True)


def _own_processes(work: Designing) -> set[int]:
    return {listing.id for listing in listings(work.session, work.actor) if listing.rights.edit}


def require_own(work: Designing, level: Level, key: str) -> None:
    if {use.process_id for use in stored.uses(work.session, level, key)} - _own_processes(work):
        raise Forbidden(say("Another owner’s process uses this, so only a site admin can change it."))


def refuse_used(work: Designing, level: Level, key: str, but_in: Collection[int] = ()) -> None:
    if any(use.process_id not in but_in for use in stored.uses(work.session, level, key)):
        raise Invalid(
            say("A process uses the %(level)s %(key)s, so it cannot be deleted.", level=LEVEL_WORDS[level], key=key)
        )


def settle(work: Designing, after: Library, summary: str, ticked: Collection[str]) -> None:
    """Make `after` the library. Only the actor's own `ticked` drafts gain or lose a qualifier, and the rest run on."""
    before, changes = work.library, changed_items(work.library, after)
    users: set[int] = set()
    for level, key, was, now in changes:
        if was and now:
            if (was.label, was.description) != (now.label, now.description) or is_reordered(was.children, now.children):
                require_own(work, level, key)
            if level == "state":
                _refuse_configured(work, key, {*was.children} - {*now.children})
            elif {*was.children} != {*now.children}:
                users.update(use.process_id for use in stored.uses(work.session, level, key))
    in_library = say("%(edit)s in the library", edit=summary)
    own, specs, work.library = _own_processes(work), {}, after
    for row in work.session.scalars(select(ProcessRow).where(ProcessRow.id.in_(users)).order_by(ProcessRow.id)).all():
        draft, follows = work.site.draft(work.session, row), row.id in own and row.key in ticked
        specs[row.id] = spec = _requalified(draft, before, after, follows)
        if follows:
            work.edit(row, draft, spec, in_library, Place())
        elif spec is not draft.spec:
            # Not an edit of that draft, which would stop its owners' undo.
            work.replace(row, draft.spec, spec, in_library)
    for level, key, _, now in changes:
        if now is None:
            # The drafts that have just let go of a qualifier are not in their tables yet.
            let_go = [id_ for id_, spec in specs.items() if level == "qualifier" and not _lists(spec, key)]
            refuse_used(work, level, key, let_go)
    audit(work.session, work.actor, say("In the library: %(edit)s", edit=summary))


def _refuse_configured(work: Designing, state: str, outcomes: set[str]) -> None:
    for key in outcomes:
        if any(key_of(use.path) == f"{state}.{key}" for use in stored.uses(work.session, "outcome", key)):
            label = work.library.label("outcome", key)
            raise Invalid(say("A process has set up %(outcome)s in this state. Delete it there first.", outcome=label))


def _requalified(draft: Design, before: Library, after: Library, follows: bool) -> ProcessSpec:
    """A qualifier that an outcome gains is disabled, and one that it loses leaves no such mark behind."""
    spec, of_pieces = draft.spec, expand(draft.key, draft.spec, draft.pieces).inherited
    for state, key, outcome in list(outcome_contexts(spec)):
        was, now = (library.item("outcome", key).children for library in (before, after))
        if Place.of_outcome(state, key) in of_pieces and "qualifiers" not in outcome.model_fields_set:
            continue
        contexts = dict(outcome.qualifiers)
        for name in (name for name in was if name not in now):
            if name not in contexts and not follows:
                label = before.label("qualifier", name)
                raise Invalid(say("A process offers %(name)s. Disable it there first.", name=label))
            if name in contexts and contexts[name].plain() == _DISABLED.plain():
                del contexts[name]
        contexts |= {name: _DISABLED for name in now if name not in was and name not in contexts and not follows}
        if contexts != outcome.qualifiers:
            changed = outcome.model_copy(update={"qualifiers": KeyMap(contexts)})
            spec = with_part(spec, Place.of_outcome(state, key), changed)
    return spec


def _lists(spec: ProcessSpec, qualifier: str) -> bool:
    return any(qualifier in outcome.qualifiers for _, _, outcome in outcome_contexts(spec))
