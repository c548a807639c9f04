"""A process's rules, with their names resolved and their conditions compiled."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.conditions import Condition, compile_condition
from engine.definition.targets import read_target


class Rule(NamedTuple):
    """A rule with no `only_after` says never."""

    number: int
    reach: str
    only_after: str | None
    when: Condition


def rules_of(process: Process) -> Iterator[Rule]:
    """Those that name what does not exist are left to the quick checks."""

    def spelled(path: str) -> str | None:
        key, _, outcome = path.partition(".")
        state = process.states.find(key)
        if state is None or not outcome:
            return state.key if state else None
        known = state.outcomes.spelling(outcome) or process.everywhere_in(state.track).spelling(outcome)
        return known and f"{state.key}.{known}"

    for number, spec in enumerate(process.spec.rules, 1):
        reach, only_after = spelled(spec.reach or spec.never or ""), spelled(spec.only_after or "")
        when = compile_condition(spec.when, process.fields, lambda text: read_target(text).respelled(process))
        if reach and (only_after or spec.never) and not any(test.fault for clause in when for test in clause):
            yield Rule(number, reach, only_after, when)
