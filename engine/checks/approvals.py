"""Which outcomes are approvals, and which of them follow one another."""

from collections.abc import Iterator

from engine.definition.compiled import Outcome, Process, State
from engine.definition.editing.endings import says_yes, suggested_kind
from engine.scenarios.covering.parts import along_the_arrows

Step = tuple[State, Outcome]


def is_called_an_approval(outcome: Outcome) -> bool:
    return "approve" in _types(outcome) or says_yes(outcome.label)


def _types(outcome: Outcome) -> set[str | None]:
    return {outcome.type, *(action.type for action in outcome.actions)}


def consecutive_steps(process: Process) -> Iterator[tuple[Step, Step]]:
    """Pairs of people's decisions that bring a request nearer its end, with at most the clock's moves between."""
    onward = _ways_onward(process)
    for key, ways in reversed(onward.items()):
        for first, following in ways.items():
            todo = list(following) if first.awaited and first.actions else []
            seen = set(todo)
            for later in todo:
                for second, beyond in onward[later].items():
                    if second.awaited and second.actions:
                        yield (process.states[key], first), (process.states[later], second)
                    if second.is_instant:
                        todo += (each for each in beyond if each not in seen)
                        seen.update(beyond)


def _ways_onward(process: Process) -> dict[str, dict[Outcome, list[str]]]:
    """For each state, its outcomes that neither refuse nor send back, and the states to which they lead on."""
    onward: dict[str, dict[Outcome, list[str]]] = {}
    # Later states come first, so a state that is not listed yet lies behind this one.
    for key in reversed([key for key in along_the_arrows(process) if key]):
        state, ways = process.states[key], {}
        for outcome in state.while_open.values():
            following = [option.state for option in outcome.options if option.state and option.state in onward]
            if (following or outcome.ends == "complete") and not (outcome.everywhere or _says_no(outcome)):
                ways[outcome] = following
        if state.kind == "complete" or (ways and state.kind not in ("denied", "cancelled")):
            onward[key] = ways
    return onward


def _says_no(outcome: Outcome) -> bool:
    if types := _types(outcome) - {None}:
        return types.isdisjoint(("approve", "resolve"))
    return suggested_kind(outcome.label) in ("denied", "cancelled")
