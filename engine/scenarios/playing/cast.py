"""The test people of a dry run or scenario."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from itertools import chain, count, product
from math import prod

from engine.definition.compiled import Process
from engine.definition.conditions import sound_tests, targets_tested
from engine.definition.form.form import parts_of
from engine.definition.keys import KeyMap, fold
from engine.definition.matrix import MAX_CELLS, Matrix, Values
from engine.definition.rules import rules_of
from engine.definition.spec.scenario import ADMIN, REQUESTER, TestPerson
from engine.definition.targets import Anyone, Group, Managers, Target, Turn
from engine.definition.targets.cells import Scope, cells_fitting, cells_within, group_of
from engine.messages import list_of, say
from engine.run.seats.people import People
from engine.scenarios.covering.parts import enabled_states, live_outcomes_of, targets_seated

MAX_MADE_UP_PER_GROUP = 100
_ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")

Cast = Mapping[str, TestPerson]


def cast_of(process: Process, extra: Cast | None = None) -> KeyMap[TestPerson]:
    """The process's test people, with those who always exist and everyone who is named as a manager or user."""
    listed = {**process.spec.test_people, **(extra or {})}
    managers = (person.manager for person in listed.values() if person.manager)
    users = (target.user for target in _targets(process) if target.user)
    everyone = KeyMap(listed)
    cast = {fold(name): (name, TestPerson()) for name in (REQUESTER, ADMIN)}
    for name in (*everyone, *managers, *users):
        cast[fold(name)] = (cast.get(fold(name), (name,))[0], everyone.find(name) or TestPerson())
    cast[ADMIN] = (ADMIN, cast[ADMIN][1].model_copy(update={"admin": True}))
    return KeyMap(cast.values())


def people_of(process: Process, cast: KeyMap[TestPerson]) -> People:
    groups: dict[str, set[str]] = {}
    for name, person in cast.items():
        for group, scope in person.groups.items():
            for cell in cells_joined(process, group, scope):
                groups.setdefault(cell, set()).add(name)
    return People(
        active=frozenset(cast),
        groups={key: frozenset(members) for key, members in groups.items()},
        admins=frozenset(name for name, person in cast.items() if person.admin),
        managers={name: cast.respell(person.manager) for name, person in cast.items() if person.manager},
    )


def cells_joined(process: Process, group: str, scope: Scope) -> list[str]:
    """The keys of `People.groups` under which a test person is kept. Too many of them have their own finding."""
    if not scope:
        return [process.groups.respell(group)]
    return cells_within(group, scope) if prod(len([*values]) for values in scope.values()) <= MAX_CELLS else []


def groups_of(process: Process, people: People, name: str) -> list[str]:
    """In words, with the values for which the person belongs."""
    found: list[str] = []
    for matrix in (Matrix(process, key) for key in process.groups):
        if values := sorted(matrix.words(cell) for cell, names in matrix.own(people.groups).items() if name in names):
            some = say("%(group)s for %(values)s", group=matrix.label, values=list_of(values, most=3))
            found.append(some if all(values) else matrix.label)
    return found


def names_for(role: str, taken: Container[str]) -> Iterator[str]:
    """`board_member`, `second_board_member` and so on, but for those that are `taken`, folded."""
    role = role.lower()[:80]
    ordinal, numbered = (f"{nth}_{role}" for nth in _ORDINALS), (f"{role}_{n}" for n in count(len(_ORDINALS) + 2))
    return (name for name in chain([role], ordinal, numbered) if fold(name) not in taken)


def made_up_people(process: Process, *, with_spares: bool = False) -> dict[str, TestPerson]:
    """Test people for every seat that has none, so that a dry run needs no setting up."""
    cast = cast_of(process)
    people, taken = people_of(process, cast), set(map(fold, cast))
    made: dict[str, TestPerson] = {}
    # Whoever was made up for a group before, and only joins it within a test, takes the seat again.
    idle = {fold(name) for name, person in cast.items() if not person.plain()}

    def make(role: str, person: TestPerson) -> str:
        name = cast.respell(next(names_for(role, taken - idle if person.groups else taken)))
        taken.add(fold(name))
        idle.discard(fold(name))
        made[name] = person
        return name

    staffed = {fold(group_of(cell)) for cell in people.groups}
    unstaffed = {Group(key) for key in process.groups if with_spares and fold(key) not in staffed}
    for target, wanted in seats_wanted(process, unstaffed).items():
        if target.per:
            for person in _for_thin_values(Matrix(process, target.key), people, min(wanted, MAX_MADE_UP_PER_GROUP)):
                make(target.role, person)
            continue
        for _ in range(len(people.named(target) - {REQUESTER}), min(wanted, MAX_MADE_UP_PER_GROUP)):
            make(target.role, TestPerson(**target.test_person))
    if cast[REQUESTER].manager is None and any(target.kept_in == "manager" for target in _targets(process)):
        above = make("director", _at_the_top(process)) if Managers() in _targets(process) else None
        made[REQUESTER] = cast[REQUESTER].model_copy(update={"manager": make("manager", TestPerson(manager=above))})
    if len(cast) + len(made) == 2 and any(field.names_people for _, field in parts_of(process.fields)):
        make(Anyone().role, TestPerson())
    in_line = (process.fields.get(key) for state in enabled_states(process) if state.line for key in state.line.fields)
    if len({*cast, *made}) == 3 and any(field and field.holds_several for field in in_line):
        make(Anyone().role, TestPerson())
    return made


def _at_the_top(process: Process) -> TestPerson:
    """In every group that a line looks for, so that the chain reaches someone who may approve."""
    tests = (test for outcome in live_outcomes_of(process) for test in sound_tests(*outcome.conditions))
    sought = (target for test in tests if test.subject == Turn() and test.name == "in" for target in test.operand)
    return TestPerson.model_validate({"groups": {each.key: {} for each in sought if each.group in process.groups}})


def _for_thin_values(matrix: Matrix, people: People, wanted: int) -> Iterator[TestPerson]:
    """They belong only for the values that lack people, so that those who are listed keep theirs to themselves."""
    sizes: dict[Values, int] = {(): len(people.members(matrix.key) - {REQUESTER})} if matrix.size > MAX_CELLS else {}
    for values in () if sizes else product(*(field.choices for field in matrix.fields.values())):
        cells = cells_fitting(matrix.key, tuple(zip(matrix.fields, values, strict=True)))
        sizes[values] = len(frozenset[str]().union(*map(people.members, cells)) - {REQUESTER})
    for present in range(wanted):
        if thin := [values for values, size in sizes.items() if size <= present]:
            lines = (list(dict.fromkeys(line)) for line in zip(*thin, strict=True))
            scope = zip(matrix.fields.values(), lines, strict=False)
            narrowed = {field.key: line for field, line in scope if len(line) < len(field.choices)}
            yield TestPerson.model_validate({"groups": {matrix.key: narrowed}})


def _targets(process: Process) -> list[Target]:
    targets = [*process.started_by, *(target for activity in process.activities.values() for target in activity.to)]
    targets += (target for field in process.fields.values() for target in field.visible_to)
    targets += (target for state in enabled_states(process) if state.line for target in state.line.targets)
    outcomes = live_outcomes_of(process)
    targets += (target for outcome in outcomes for target in targets_tested(*outcome.conditions))
    targets += (target for outcome in outcomes for target in targets_seated(outcome))
    targets += targets_tested(*(it.when for it in process.tracks.values()), *(it.when for it in rules_of(process)))
    return list(dict.fromkeys(targets))


def seats_wanted(process: Process, with_a_spare: Container[Target]) -> Counter[Target]:
    """How many people each group, the admins and the site need, for the outcome that asks most of them."""
    wanted = Counter(target for target in _targets(process) if target.group in process.groups)
    for outcome in live_outcomes_of(process):
        here: Counter[Target] = Counter()
        for action in outcome.actions:
            growable = (t for t in action.by if t.role and t.is_defined(process))
            if target := next(growable, None):
                seats = {"all": 2, "majority": 3}.get(str(action.count)) or int(action.count)
                # One more where an exclusion may rule someone out.
                here[target] += seats + bool(action.request_not_by)
                here[target] += target in with_a_spare and isinstance(action.count, int)
        wanted |= here
    return wanted
