"""Walking the parts of a process that are switched on."""

from collections.abc import Iterable, Iterator

from engine.definition.compiled import Outcome, Process, State
from engine.definition.conditions import Condition, Test
from engine.definition.paths import TOP
from engine.definition.spec.places import Place
from engine.definition.targets import Target


def enabled_states(process: Process) -> Iterator[State]:
    """A disabled holder or track takes all within it out of use."""
    off = set[str]()
    for state in process.states.values():
        is_off = state.disabled or state.track in off
        if state.tracks:
            off.update(track.key for track in state.tracks if is_off or track.disabled)
        if not is_off:
            yield state


def place_of(state: State, outcome: Outcome) -> Place:
    return Place("everywhere", outcome.name) if outcome.everywhere else Place("state", state.key, outcome.key)


def enabled_outcomes(process: Process) -> Iterator[tuple[Place, Outcome]]:
    """Those under `everywhere` come once, and last."""
    for state in enabled_states(process):
        for outcome in state.outcomes.values():
            if not outcome.disabled:
                yield Place("state", state.key, outcome.key), outcome
    for level in (TOP, *(path for path, track in process.tracks.items() if not track.disabled)):
        for outcome in process.everywhere_in(level).values():
            if not outcome.disabled:
                yield Place("everywhere", outcome.name), outcome


def conditions_of(outcome: Outcome) -> list[Condition]:
    found = [outcome.when] if outcome.when else []
    for option in outcome.options:
        if option.when:
            found.append(option.when)
    return found


def sound_tests(condition: Condition) -> Iterator[Test]:
    return (test for clause in condition for test in clause if not test.fault)


def targets_of(test: Test) -> tuple[Target, ...]:
    """The people whom a sound test asks about."""
    return (test.subject, *test.operands) if isinstance(test.subject, Target) else ()


def along_the_arrows(process: Process, starts: Iterable[str] = ()) -> dict[str, int]:
    """The states in an order in which only the arrows that close a loop point back (reverse postorder)."""
    finished: list[str] = []
    seen: set[str] = set()
    path: list[tuple[str, Iterator[str]]] = [("", iter(starts or process.starts))]
    while path:
        key = next((key for key in path[-1][1] if key not in seen), None)
        if key is None:
            finished.append(path.pop()[0])
        else:
            seen.add(key)
            options = (option for outcome in process.states[key].while_open.values() for option in outcome.options)
            path.append((key, (option.state for option in options if option.state and option.leads_to == "enabled")))
    return {key: position for position, key in enumerate(reversed(finished))}
