"""Plans from the requests that the actor may see, and from their own logs."""

from datetime import timedelta

from engine.logs.matching import Corrections
from engine.messages import say
from engine.operations.access import Actor
from engine.operations.designs.processes import Opened
from engine.operations.errors import Invalid
from engine.operations.insights import lives_seen, scope_of
from engine.operations.jobs import running
from engine.operations.logs.uploads import Upload
from engine.operations.site import Site
from engine.operations.what_if.in_child import planning
from engine.simulation.observed import Filled, Observed

_YEAR = timedelta(days=365)


def plan_from_history(site: Site, actor: Actor, opened: Opened) -> Filled | None:
    """Of the requests that began in the last year, on any version."""
    if not opened.latest_version:
        return None
    scope = scope_of(site, actor, opened.key, first=(site.now() - _YEAR).date())
    return Observed(opened.design.process, lives_seen(site, actor, scope)).filled(site.now())


def plan_from_upload(upload: Upload, opened: Opened, corrections: Corrections) -> Filled:
    site, actor, file, choices = upload
    filled = running.finish(site, actor, planning, file, file.name, choices, opened.design.text, corrections)
    if filled is None:
        raise Invalid(say("No activity of this log is a state or an outcome of the design."))
    return filled
