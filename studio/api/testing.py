"""Planted faults, and writing tests."""

from typing import Annotated

from msgspec import Struct

from engine.operations.access import Actor
from engine.operations.designs import planted_faults, saved_tests
from engine.scenarios.faults.report import Missed
from studio.api.calls import Resource
from studio.api.processes import Versioned
from studio.api.wire import Input, told
from studio.context import site

resource = Resource("testing", "Tests", "Whether a process's tests would notice a fault, and writing tests that do.")


class MissedFault(Struct):
    """A change with which every test would still pass."""

    id: Annotated[str, told("It holds for as long as the design stays as it is.")]
    where: str
    message: str


class Faults(Struct):
    """Each planted fault is harmless, noticed or missed."""

    planted: int
    harmless: Annotated[int, told("No run could show these.")]
    noticed: int
    missed: list[MissedFault]


class TestsWanted(Input):
    """What to write tests for."""

    fault: Annotated[str, told("The `id` of a missed fault. Without it, all that is not covered or noticed.")] = ""


class WrittenTests(Struct):
    """What was added to the draft."""

    tests: Annotated[list[str], told("Their names.")]
    uncovered: Annotated[list[str], told("The states, arrows and timers that no test reaches even now.")]
    missed: Annotated[list[MissedFault], told("The faults for which no test was found.")]


@resource.call("POST /processes/<key>/faults", failures=(403, 429))
def faults(caller: Actor, key: str, query: Versioned) -> Faults:
    """Plant faults

    One at a time, in a copy of the design, to see whether a test fails. For the process's admins and testers.
    """
    report = planted_faults.fault_report(site(), caller, query.opened(caller, key))
    return Faults(report.planted, report.harmless, report.noticed, _answers(report.missed))


@resource.call("POST /processes/<key>/tests", failures=(409, 429))
def write_tests(caller: Actor, key: str, body: TestsWanted) -> WrittenTests:
    """Write tests

    They are added to the draft, and expect what it does now.
    """
    written = saved_tests.write_tests(site(), caller, key, body.fault or None)
    return WrittenTests(list(written.scenarios), [item.key for item in written.left], _answers(written.missed))


def _answers(missed: list[Missed]) -> list[MissedFault]:
    return [MissedFault(fault.id, str(fault.place), fault.message) for fault in missed]
