"""The faults that are planted in a process. None leaves a reference dangling, since the checks would tell of that."""

from collections import Counter
from collections.abc import Iterator

from engine.definition.compiled import Process
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.planting.forms import in_fields
from engine.scenarios.faults.planting.parts import in_parts
from engine.scenarios.faults.planting.slips import spread

MAX_FAULTS = 5_000


def planted(process: Process) -> list[Fault]:
    """Where there are too many, an even choice of them."""
    counts = Counter[object]()

    def numbered(faults: list[Fault]) -> Iterator[Fault]:
        for fault in faults:
            counts[fault.place] += 1
            yield fault._replace(number=counts[fault.place])

    return list(numbered(spread([*in_parts(process), *in_fields(process)], MAX_FAULTS)))
