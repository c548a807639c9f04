"""The test people of a dry run or scenario."""

from collections import Counter
from collections.abc import Iterator, Mapping

from engine.definition.compiled import Action, Outcome, Process
from engine.definition.conditions import LIST_TESTS
from engine.definition.keys import KeyMap, fold, unused_key
from engine.definition.scenario import TestPerson
from engine.definition.targets import Target
from engine.run.people import People

REQUESTER, ADMIN = "requester", "admin"
MAX_MADE_UP_PER_GROUP = 100

Cast = Mapping[str, TestPerson]


def cast_of(process: Process, extra: Cast | None = None) -> KeyMap[TestPerson]:
    """The process's test people, with those who always exist and everyone who is named as a manager or user."""
    listed = {**process.spec.test_people, **(extra or {})}
    managers = (person.manager for person in listed.values() if person.manager)
    users = (target.key for target in _targets(process) if target.kind == "user")
    everyone = KeyMap(listed)
    cast = {fold(name): (name, TestPerson()) for name in (REQUESTER, ADMIN)}
    for name in (*everyone, *managers, *users):
        cast[fold(name)] = (cast.get(fold(name), (name,))[0], everyone.find(name) or TestPerson())
    cast[ADMIN] = (ADMIN, cast[ADMIN][1].model_copy(update={"admin": True}))
    return KeyMap(cast.values())


def people_of(process: Process, cast: KeyMap[TestPerson]) -> People:
    groups: dict[str, set[str]] = {}
    for name, person in cast.items():
        for group in person.groups:
            groups.setdefault(process.groups.respell(group), set()).add(name)
    return People(
        active=frozenset(cast),
        groups={key: frozenset(members) for key, members in groups.items()},
        admins=frozenset(name for name, person in cast.items() if person.admin),
        managers={name: cast.respell(person.manager) for name, person in cast.items() if person.manager},
    )


def made_up_people(process: Process) -> dict[str, TestPerson]:
    """Test people for every seat that has none, so that a dry run needs no setting up."""
    cast = cast_of(process)
    people = people_of(process, cast)
    made: dict[str, TestPerson] = {}

    def make(name: str, person: TestPerson) -> str:
        name = unused_key(name, [*cast, *made])
        made[name] = person
        return name

    for target, wanted in _seats_wanted(process).items():
        present = len(people.named(target) - {REQUESTER})
        for number in range(present + 1, min(wanted, MAX_MADE_UP_PER_GROUP) + 1):
            if target.kind == "group":
                make(f"{target.key.lower()[:80]}_{number}", TestPerson(groups=(target.key,)))
            else:
                make(
                    f"{'admin' if target.kind == 'admins' else 'colleague'}_{number}",
                    TestPerson(admin=target.kind == "admins"),
                )
    if cast[REQUESTER].manager is None and Target("manager") in _targets(process):
        made[REQUESTER] = cast[REQUESTER].model_copy(update={"manager": make("manager", TestPerson())})
    if len(cast) + len(made) == 2 and any(field.type == "person" for field in process.fields.values()):
        make("colleague", TestPerson())
    return made


def _outcomes(process: Process) -> Iterator[Outcome]:
    seen: set[Outcome] = set()
    for state in process.states.values():
        for outcome in () if state.disabled else state.while_open.values():
            if outcome not in seen:
                seen.add(outcome)
                yield outcome


def _targets(process: Process) -> list[Target]:
    targets = [*process.started_by, *(target for activity in process.activities.values() for target in activity.to)]
    actions: dict[Action, None] = {}
    for outcome in _outcomes(process):
        actions.update(dict.fromkeys(filter(None, (*outcome.actions, outcome.also_by))))
        conditions = (outcome.when, *(option.when for option in outcome.options))
        for test in (test for condition in conditions for clause in condition for test in clause):
            if isinstance(test.subject, Target) and not test.fault:
                targets += (test.subject, *(test.operand if test.name in LIST_TESTS else ()))
    return list(dict.fromkeys([*targets, *(target for action in actions for target in (*action.by, *action.not_by))]))


def _seats_wanted(process: Process) -> Counter[Target]:
    """How many people each group, the admins and the site need, for the outcome that asks most of them."""
    wanted = Counter(target for target in _targets(process) if target.kind == "group" and target.key in process.groups)
    for outcome in _outcomes(process):
        here: Counter[Target] = Counter()
        for action in outcome.actions:
            growable = (t for t in action.by if t.kind in ("admins", "anyone") or t in wanted)
            if target := next(growable, None):
                seats = {"all": 2, "majority": 3}.get(str(action.count)) or int(action.count)
                # One more where an exclusion may rule someone out.
                here[target] += seats + bool(action.request_not_by)
        wanted |= here
    return wanted
