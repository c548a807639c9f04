"""The people of a simulation. Members of groups are staff, with a queue. Nobody else is ever busy."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.keys import KeyMap, fold
from engine.definition.spec.scenario import REQUESTER
from engine.definition.targets import Target
from engine.definition.targets.cells import group_of
from engine.run.handlers.starting import may_start
from engine.run.seats.people import People
from engine.scenarios.covering.parts import enabled_states
from engine.scenarios.playing.cast import cast_of, made_up_people, names_for, people_of, seats_wanted


class Office(NamedTuple):
    people: People
    groups: Mapping[str, tuple[str, ...]]  # the staff of each group that decides something
    staff: frozenset[str]  # those, and the users whom the design names
    starter: str


def deciding_groups(process: Process) -> dict[str, int]:
    """Each with the fewest people that the design needs in it."""
    deciding, wanted = {target.group for target in _deciders(process)}, seats_wanted(process, ())
    least = {target.group: count for target, count in wanted.items()}
    return {key: least.get(key, 1) for key in process.groups if key in deciding}


def _deciders(process: Process) -> Iterator[Target]:
    for state in enabled_states(process):
        yield from state.line.targets if state.line else ()
        yield from (target for each in state.while_open.values() for action in each.actions for target in action.by)


def office_of(process: Process, sizes: Mapping[str, int]) -> Office:
    """Test people keep their places outside the deciding groups, and so do the managers whom a line looks for."""
    cast = cast_of(process, made_up_people(process))
    people, taken, given = people_of(process, cast), set(map(fold, cast)), KeyMap(sizes)
    groups = {
        key: tuple(islice(names_for(f"{key}_member", taken), given.get(given.respell(key), least)))
        for key, least in deciding_groups(process).items()
    }
    staffed, above = set(map(fold, groups)), set(people.managers.values()) if process.has_lines else set()
    cells = {cell: names & above if fold(group_of(cell)) in staffed else names for cell, names in people.groups.items()}
    cells |= {key: cells.get(key, frozenset()).union(names) for key, names in groups.items()}
    staff = frozenset[str]().union(*groups.values())
    people = replace(people, active=people.active | staff, groups=cells)
    if process.started_by and not may_start(process, REQUESTER, people):
        people = replace(people, **process.started_by[0].changes_to_name(REQUESTER, people, REQUESTER))
    starter = next(
        (name for name in (REQUESTER, *sorted(people.active)) if may_start(process, name, people)), REQUESTER
    )
    users = {cast.respell(target.user) for target in _deciders(process) if target.user}
    return Office(people, groups, staff | users, starter)
