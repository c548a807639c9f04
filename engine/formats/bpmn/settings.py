"""Steps as a process file would say them."""

from engine.definition.settings import MAX_TEXT_LENGTH
from engine.formats.assembly import Kinds, Plain, Roles
from engine.formats.bpmn.steps import Exit, Step
from engine.formats.naming import Names


class SettingsWriter:
    """Collects the groups and actions that the states it writes refer to."""

    def __init__(self, key: str, name: str, kinds: Kinds) -> None:
        self.roles = Roles()
        self.action_names = Names("TASK")
        self.actions: Plain = {}
        self._key = key
        self._name = name
        self._kinds = kinds

    def people(self, people: tuple[str, ...]) -> list[str]:
        groups, target = self.roles.group, self.roles.target
        return [groups(each.removeprefix("group:")) if each.startswith("group:") else target(each) for each in people]

    def state(self, key: str, step: Step) -> Plain:
        kind = "start" if step.start else "normal"
        if step.closes_as:
            kind = self._kinds.settle(f"{self._key}.{key}", self._name, step.label, step.closes_as)
        needs = []
        for task in step.node.parts:
            needs.append(self.action_names.new_key(task.name or "Task"))
            self.actions[needs[-1]] = {"label": task.name, "by": self.people(task.people)}
        return {
            "kind": kind,
            "label": step.label,
            "description": step.node.documentation[:MAX_TEXT_LENGTH] or None,
            "by": self.people(step.node.people),
            "outcomes": {each.outcome: {**outcome(way), "needs": needs} for each, way in step.exits.items()},
        }


def outcome(way_out: Exit) -> Plain:
    return {
        "label": way_out.label,
        "description": way_out.description or None,
        "after": way_out.after,
        "optional": way_out.optional,
        "next": [route.state for route in way_out.routes if route.state],
        "ends": None if way_out.routes else "complete",
    }
