"""A log against a design of the site."""

from engine.definition.design import Design
from engine.definition.editing.workbench import Workbench
from engine.definition.spec.places import Place
from engine.logs.adding import add_deviation
from engine.logs.fit import Fit, fit_of
from engine.logs.log import EventLog
from engine.logs.matching import BadMatch, Corrections
from engine.messages import say
from engine.operations.access import Actor, process_to_edit
from engine.operations.designs.drafts import edit_draft
from engine.operations.errors import Invalid
from engine.operations.seen import Outdated, require_as_seen
from engine.operations.site import Site

_CHANGED = say("The draft has changed since it was compared with the log. Look at its deviations again.")


def fit_to(design: Design, log: EventLog, corrections: Corrections) -> Fit:
    try:
        return fit_of(design.process, log, corrections)
    except BadMatch as error:
        raise Invalid(str(error), "matches") from None


def add_to_draft(
    site: Site, actor: Actor, key: str, log: EventLog, corrections: Corrections, deviation_id: str, seen: str | None
) -> Place:
    """As one edit that can be undone. `seen` is the digest of the draft that had this deviation."""
    with site.database.read_session() as session:
        draft = site.draft(session, process_to_edit(session, actor, key))
    require_as_seen(seen, draft.digest, _CHANGED)
    deviation = next((each for each in fit_to(draft, log, corrections).deviations if each.id == deviation_id), None)
    if deviation is None:
        raise Outdated(_CHANGED)

    def change(bench: Workbench) -> Place:
        require_as_seen(draft.digest, bench.before.digest, _CHANGED)
        return add_deviation(bench, deviation, log.activities)

    return edit_draft(site, actor, key, Place(), change, summary=lambda part: say("Added a way to %(part)s", part=part))
