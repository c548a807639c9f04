"""Deviations on a diagram: the design with them added, and what they add marked."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.places import Place
from engine.diagram.overlay import Mark, Overlay, transition_key
from engine.logs.adding import add_deviation
from engine.logs.fit import Deviation
from engine.logs.log import Activity
from engine.messages import say_count


def _drawn(process: Process) -> Iterator[str]:
    for state in process.states.values():
        yield state.key
        for outcome in state.outcomes.values():
            place = Place.of_outcome(state.key, outcome.key)
            yield from [transition_key(place, option.path) for option in outcome.options] or [str(place)]


def with_deviations(
    design: Design, deviations: Iterable[Deviation], activities: Mapping[str, Activity]
) -> tuple[Process, Overlay]:
    """One that adds no arrow, such as another beginning, is marked on its state."""
    marks: dict[str, Mark] = {}
    cases, skipping = Counter[str](), Counter[str]()
    for deviation in deviations:
        before = set(_drawn(design.process))
        with suppress(EditError):
            add_deviation(bench := Workbench.apart(design), deviation, activities)
            design = bench.result()
        new = [key for key in _drawn(design.process) if key not in before]
        own = new or [deviation.after.state or deviation.before.state]
        marks |= dict.fromkeys(own, "warning")
        # The other arrows are those of its commonest case alone.
        arriving = (key for key in own if key.startswith(f"{deviation.before.state}.") and deviation.before.state)
        cases[next(arriving, own[0])] += deviation.cases
        skipping.update(dict.fromkeys(deviation.skipped, deviation.cases))
    notes: dict[str, str] = {key: say_count("%(count)s case", "%(count)s cases", n) for key, n in cases.items()}
    notes |= {
        key: say_count("skipped in %(count)s case", "skipped in %(count)s cases", n) for key, n in skipping.items()
    }
    return design.process, Overlay(marks, notes)
