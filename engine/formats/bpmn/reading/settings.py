"""Steps as a process file would say them."""

from collections import Counter

from engine.definition.keys import fold, unused_key
from engine.definition.paths import TOP, path_in, track_of
from engine.definition.spec.process import Ending
from engine.definition.spec.settings import MAX_LABEL_LENGTH, MAX_TEXT_LENGTH, as_list
from engine.definition.targets import Admins, Group, Target
from engine.formats.bpmn.graph import MACHINE_TASKS, Node, Quorum, Reminder, Track
from engine.formats.bpmn.reading.holders import Steps
from engine.formats.importing.assembly import Kinds, Plain, Roles, role_of
from engine.formats.importing.fields import field_key
from engine.formats.importing.naming import Names
from engine.formats.importing.steps import REFUSALS, Exit, ExitKey, Step
from engine.messages import say, worded

_MOST_TEST_PEOPLE = 30  # in one group


class SettingsWriter:
    """Collects the groups, actions, activities and fields that the states it writes refer to."""

    def __init__(self, key: str, name: str, kinds: Kinds) -> None:
        self.roles = Roles()
        self.action_names = Names("TASK")
        self.actions: Plain = {}
        self.activity_names = Names("ACTIVITY")
        self.activities: Plain = {}
        self.flags: Plain = {}
        self._track_keys: dict[str, set[str]] = {}  # by level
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

    def states(self, steps: Steps, level: str = TOP) -> Plain:
        return {key: self.state(path_in(level, key), step) for key, step in steps.items()}

    def state(self, path: str, step: Step[Node]) -> Plain:
        kind = step.closes_as or ("start" if step.start else "normal")
        if step.closes_as and not track_of(path) and not step.node.closes_as:  # Holders go by how these close.
            kind = step.closes_as = self.kind(path, step.label, step.closes_as, step.doubtful)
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
        is_automatic = step.node.main_tracks and all(way_out.after for way_out in step.exits.values())
        state = {
            "kind": kind,
            "label": worded(step.label),
            "description": step.node.documentation[:MAX_TEXT_LENGTH] or None,
            "by": [] if everyone == [Admins.kind] or is_automatic else everyone,
            "edit": step.edit,
            "reminders": [self.reminder(each) for each in step.node.reminders],
            "outcomes": outcomes,
        }
        for track in step.node.tracks:
            self.add_track(state, step, track, track_of(path))
        return state

    def reminder(self, reminder: Reminder) -> Plain:
        subject = worded(say("Still waiting: %(title)s", title="{title}"))
        activity = self._activity(reminder.name, type="email", to="waiting", subject=subject)
        return {"after": reminder.after, "every": reminder.every, "run": activity}

    def _activity(self, label: str, **settings: object) -> str:
        key = self.activity_names.new_key(label)
        self.activities[key] = {"label": worded(label)[:MAX_LABEL_LENGTH], **settings}
        return key

    def add_track(self, holder: Plain, step: Step[Node], track: Track, level: str) -> None:
        """A holder that was copied for a refusal has the same tracks, which need other keys."""
        taken = self._track_keys.setdefault(level, set())
        taken.add(key := unused_key(track.key, taken))
        named = {f"track:{track.key}": f"track:{key}"}
        for each in holder["outcomes"].values() if key != track.key else ():
            each["when"] = [{named.get(name, name): tests for name, tests in one.items()} for one in each["when"]]
        states = {} if track.uses else self.states(track.pool.steps, path_in(level, key))
        settings = {"label": worded(track.name), "when": track.when, "uses": track.uses or None, "states": states}
        holder.setdefault("tracks", {})[key] = settings
        if track.must_finish:
            own = [each for name, each in holder["outcomes"].items() if ExitKey(name, False) in step.exits]
            self._wait_while_busy(own, next(iter(states.values())), track.name)

    def _wait_while_busy(self, outcomes: list[Plain], waiting: Plain, name: str) -> None:
        """A track that waits and one at work are both open, so a field tells them apart."""
        flag = field_key(f"{name.lower()}_under_way", self.flags)
        label = worded(say("%(track)s: under way", track=worded(name)[:150]))
        self.flags[flag] = {"type": "boolean", "label": label, "at_start": False}
        waiting["on_enter"] = self._activity(say("%(track)s: at rest", track=name), type="set_field", field=flag)
        begin = self._activity(say("%(track)s: begun", track=name), type="set_field", field=flag, value="true")
        for each in waiting["outcomes"].values():
            each["then"] = begin if each["next"] else None
        for each in outcomes:
            each["when"] = [clause | {flag: {"empty": True}} for clause in as_list(each.get("when", [])) or [{}]]

    def _needs(self, tasks: list[Node]) -> list[str]:
        quorums = [task.quorum or Quorum(1, 1) for task in tasks]
        seats = Counter[str]()
        for task, quorum in zip(tasks, quorums, strict=True):
            seats.update(dict.fromkeys(self.people(task.people), max(n if isinstance(n, int) else 1 for n in quorum)))
        self._seats |= seats
        return [self._action(task.name, task, quorum.agree) for task, quorum in zip(tasks, quorums, strict=True)]

    def _action(self, label: str, task: Node, count: int | str) -> str:
        key = self.action_names.new_key(label or say("Task"))
        self.actions[key] = {"label": worded(label), "by": self.people(task.people or (Admins(),)), "count": count}
        return key

    def parties(self) -> Plain:
        """Person fields, groups, and enough test people to fill every seat."""
        settings = self.roles.settings()
        settings["fields"] = settings["fields"] | self.flags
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
        "label": worded(way_out.label),
        "description": way_out.description or None,
        "when": way_out.when,
        "after": way_out.after,
        "optional": way_out.optional,
        "require": way_out.require,
        "next": [{"to": r.state, "when": r.when, "otherwise": r.otherwise} for r in way_out.routes if r.state],
        "ends": None if way_out.routes else way_out.ends,
    }
