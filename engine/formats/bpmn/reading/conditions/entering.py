"""In which states a field that came from a condition is filled in or changed."""

from engine.definition.targets import Requester
from engine.formats.bpmn.graph import Node
from engine.formats.bpmn.reading.conditions.variables import Variable
from engine.formats.importing.assembly import Remarks, quoted
from engine.formats.importing.fields import REQUIRED
from engine.formats.importing.steps import REFUSALS, Step, reached_from
from engine.messages import say


def place_field(variable: Variable, steps: dict[str, Step[Node]], remarks: Remarks) -> None:
    """Changes the steps. The requester may correct it too, but nobody may where that would get round its condition."""
    settled = _past_its_choice(variable.key, steps)
    at_start, required = variable.settings.get("at_start", True), variable.settings.get("required")
    label, places = variable.settings["label"], []
    for key, step in steps.items():
        is_setter = step.node.id in variable.setters
        if key in settled and is_setter:
            remarks.add(say("Cannot be changed there, since it has chosen the route by then"), _within(label, step))
        elif key not in settled and (is_setter or (at_start and step.node.people == (Requester(),))):
            step.edit.append(variable.key)
        if is_setter and key not in settled and not required:
            places.append(step)
            for name, way_out in step.exits.items():
                if not name.by_event and not all(route.verdict in REFUSALS for route in way_out.routes):
                    way_out.require.append(variable.key)
    if required:
        remarks.add(REQUIRED, quoted(label))
    for step in places:
        remarks.add(say("Conditions route by these new fields, which are filled in on the way"), _within(label, step))


def _within(label: str, step: Step[Node]) -> str:
    return say("“%(field)s” in %(element)s", field=label, element=str(step.node))


def _past_its_choice(field: str, steps: dict[str, Step[Node]]) -> set[str]:
    """The steps after the field’s first choice, from which a request can complete without that being made again."""
    following = {key: [route.state for route in step.routes()] for key, step in steps.items()}
    choosing = {key for key, step in steps.items() if any(field in each for r in step.routes() for each in r.when)}
    starts = (key for key, step in steps.items() if step.start)
    first = choosing & reached_from(starts, lambda key: () if key in choosing else following[key])
    before: dict[str | None, list[str]] = {}
    for key in steps.keys() - first:
        for state in following[key]:
            before.setdefault(state, []).append(key)
    ends = (key for key, step in steps.items() if not following[key] and step.closes_as not in REFUSALS)
    return reached_from(first, following.__getitem__) & reached_from(ends, lambda key: before.get(key, ()))
