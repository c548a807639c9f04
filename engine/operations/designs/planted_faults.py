"""Which planted faults a design's tests notice. The answer is kept for as long as the design stays as it is."""

from engine.messages import say
from engine.operations.access import Actor
from engine.operations.designs.fault_jobs import judging
from engine.operations.designs.processes import Opened
from engine.operations.errors import Forbidden
from engine.operations.jobs import running
from engine.operations.jobs.running import Job
from engine.operations.site import Site
from engine.scenarios.faults.report import FaultReport


def planting(site: Site, actor: Actor, opened: Opened) -> Job | None:
    """If this person has begun it."""
    return running.find(site, actor, judging, opened.design.text) if opened.rights.test else None


def plant(site: Site, actor: Actor, opened: Opened) -> Job:
    return running.start(site, actor, judging, _text_of(opened))


def fault_report(site: Site, actor: Actor, opened: Opened) -> FaultReport:
    return running.finish(site, actor, judging, _text_of(opened))


def _text_of(opened: Opened) -> str:
    if not opened.rights.test:
        raise Forbidden(say("Only a process’s admins and testers can plant faults in it."))
    return opened.design.text
