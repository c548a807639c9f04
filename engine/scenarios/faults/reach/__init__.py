"""Which steps of the tests a fault can reach. Leaving one out that it can would hide a failure, so doubt counts."""

from engine.definition.compiled import Process
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.reach.anywhere import Reach
from engine.scenarios.faults.reach.fields import InAField
from engine.scenarios.faults.reach.outcomes import in_outcomes
from engine.scenarios.faults.reach.quiet import in_a_message, in_a_timer
from engine.scenarios.faults.reach.tracks import InATrack
from engine.scenarios.faults.suite import Suite


def reach_of(suite: Suite, fault: Fault, faulty: Process) -> Reach:
    if fault.place.section == "field":
        return InAField(suite, fault, faulty)
    if fault.place.section == "track":
        return InATrack(suite, fault, faulty)
    known = in_outcomes(suite, fault, faulty) or in_a_timer(suite, fault, faulty) or in_a_message(suite, fault, faulty)
    return known or Reach(suite, fault, faulty)
