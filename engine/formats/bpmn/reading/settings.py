"""Steps as a process file would say them."""

from collections import Counter

from engine.definition.keys import fold
from engine.definition.spec.process import Ending
from engine.definition.spec.settings import MAX_TEXT_LENGTH
from engine.definition.targets import Admins, Group, Target
from engine.formats.bpmn.graph import MACHINE_TASKS, Node, Quorum
from engine.formats.importing.assembly import Kinds, Plain, Roles, role_of
from engine.formats.importing.naming import Names
from engine.formats.importing.steps import REFUSALS, Exit, Step

_MOST_TEST_PEOPLE = 30  # in one group


class SettingsWriter:
    """Collects the groups and actions that the states it writes refer to."""

    def __init__(self, key: str, name: str, kinds: Kinds) -> None:
        self.roles = Roles()
        self.action_names = Names("TASK")
        self.actions: Plain = {}
        self._key = key
        self._name = name
        self._kinds = kinds
        self._users: set[str] = set()
        self._seats = Counter[str]()  # the most that one state needs of each target

    def people(self, people: tuple[Target, ...]) -> list[str]:
        self._users |= {fold(each.user) for each in people if each.user}
        return [self.roles.group(each.key) if each.group else self.roles.target(role_of(each)) for each in people]

    def kind(self, subject: str, label: str, guess: Ending, doubtful: bool = True) -> Ending:
        answer = self._kinds.settle(f"{self._key}.{subject}", self._name, label, guess, doubtful=doubtful)
        return next((kind for kind in REFUSALS if kind == answer), "complete")

    def state(self, key: str, step: Step[Node]) -> Plain:
        kind = "start" if step.start else "normal"
        if step.closes_as:
            kind = self.kind(key, step.label, step.closes_as, step.doubtful)
        tasks = _tasks_of_people(step.node)
        everyone = self.people(tuple(dict.fromkeys(each for task in tasks for each in task.people or (Admins(),))))
        to_agree = self._needs(tasks) if tasks[1:] or tasks[0].quorum else []
        to_refuse: list[str] = []
        outcomes = {}
        for name, way_out in step.exits.items():
            refuses = way_out.routes and all(route.verdict in REFUSALS for route in way_out.routes)
            if refuses and not (to_refuse or tasks[1:]) and (quorum := tasks[0].quorum) and quorum.refuse != 1:
                to_refuse = [self._action(way_out.label, tasks[0], quorum.refuse)]
            needs = [] if name.by_event else to_refuse if refuses else to_agree
            outcomes[name.outcome] = {**outcome(way_out), "needs": needs}
        return {
            "kind": kind,
            "label": step.label,
            "description": step.node.documentation[:MAX_TEXT_LENGTH] or None,
            "by": [] if everyone == [Admins.kind] else everyone,
            "edit": step.edit,
            "outcomes": outcomes,
        }

    def _needs(self, tasks: list[Node]) -> list[str]:
        quorums = [task.quorum or Quorum(1, 1) for task in tasks]
        seats = Counter[str]()
        for task, quorum in zip(tasks, quorums, strict=True):
            seats.update(dict.fromkeys(self.people(task.people), max(n if isinstance(n, int) else 1 for n in quorum)))
        self._seats |= seats
        return [self._action(task.name, task, quorum.agree) for task, quorum in zip(tasks, quorums, strict=True)]

    def _action(self, label: str, task: Node, count: int | str) -> str:
        key = self.action_names.new_key(label or "Task")  # not a message
        self.actions[key] = {"label": label, "by": self.people(task.people or (Admins(),)), "count": count}
        return key

    def parties(self) -> Plain:
        """Person fields, groups, and enough test people to fill every seat."""
        settings = self.roles.settings()
        settings["test_people"] = {name: {} for name in sorted(self._users - {"admin"})} | settings["test_people"]
        for key in settings["groups"]:
            for number in range(3, min(self._seats[str(Group(key))] + 1, _MOST_TEST_PEOPLE) + 1):
                settings["test_people"][f"{key.lower()[:90]}_{number}"] = {"groups": key}
        return settings


def _tasks_of_people(node: Node) -> list[Node]:
    """In a parallel block each takes a different person. Machines take none, and one person's tasks count once."""
    tasks: dict[object, Node] = {}
    parts = () if node.tag in MACHINE_TASKS else node.parts
    for task in (task for task in parts if task.tag not in MACHINE_TASKS or task.tag == "receiveTask"):
        tasks.setdefault(task.id if any(each.group for each in task.people) else task.people, task)
    return list(tasks.values()) or [node]


def outcome(way_out: Exit) -> Plain:
    return {
        "label": way_out.label,
        "description": way_out.description or None,
        "when": way_out.when,
        "after": way_out.after,
        "optional": way_out.optional,
        "require": way_out.require,
        "next": [{"to": r.state, "when": r.when, "otherwise": r.otherwise} for r in way_out.routes if r.state],
        "ends": None if way_out.routes else way_out.ends,
    }
