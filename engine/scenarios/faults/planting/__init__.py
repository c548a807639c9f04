"""The faults that are planted in a process. None leaves a reference dangling, since the checks would tell of that."""

from itertools import count

from engine.definition.compiled import Process
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.planting.forms import in_fields
from engine.scenarios.faults.planting.parts import in_parts
from engine.scenarios.faults.planting.slips import spread

MAX_FAULTS = 5_000


def planted(process: Process) -> list[Fault]:
    """Where there are too many, an even choice of them."""
    faults = [*in_parts(process), *in_fields(process)]
    numbers = {fault.place: count(1) for fault in faults}
    return [fault._replace(number=next(numbers[fault.place])) for fault in spread(faults, MAX_FAULTS)]
