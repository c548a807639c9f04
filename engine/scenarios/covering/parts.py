"""Walking the parts of a process that are switched on."""

from collections.abc import Iterable, Iterator

from engine.definition.compiled import Action, Option, Outcome, Process, State
from engine.definition.conditions import sound_tests as sound_tests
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
    levels = {TOP: None}
    for state in enabled_states(process):
        levels[state.track] = None
        for outcome in state.outcomes.values():
            if not outcome.disabled:
                yield Place("state", state.key, outcome.key), outcome
    for level in levels:
        for outcome in process.everywhere_in(level).values():
            if not outcome.disabled:
                yield Place("everywhere", outcome.name), outcome


def live_outcomes_of(process: Process) -> list[Outcome]:
    """Those that some state offers, each once."""
    return list(dict.fromkeys(outcome for state in enabled_states(process) for outcome in state.while_open.values()))


def options_in(state: State) -> Iterator[Option]:
    return (option for outcome in state.while_open.values() for option in outcome.options)


def editable_in(state: State) -> frozenset[str]:
    """Alone, or with some decision."""
    return state.edit.union(*(outcome.edit for outcome in state.while_open.values()))


def voters_for(action: Action) -> int:
    """Two stand for all of a group, or for its majority."""
    return action.count if isinstance(action.count, int) else 2


def targets_seated(outcome: Outcome) -> Iterator[Target]:
    return (target for action in outcome.all_actions for target in (*action.by, *action.not_by))


def holders_of(process: Process, level: str) -> Iterator[State]:
    """The states that a request is in while this track runs, from the inside out."""
    while level:
        yield (holder := process.states[process.tracks[level].holder])
        level = holder.track


def may_run_together(process: Process, one: State, other: State) -> bool:
    """Whether they are of different levels, and a request can be in both."""
    if one.track == other.track:
        return False
    ours, theirs = ({it.track: it for it in (each, *holders_of(process, each.track))} for each in (one, other))
    return all(ours.get(level, state) is state for level, state in theirs.items())


def next_states(*outcomes: Outcome) -> list[str]:
    """The enabled states that their options name."""
    return [o.state for outcome in outcomes for o in outcome.options if o.state and o.leads_to == "enabled"]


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
            path.append((key, iter(next_states(*process.states[key].while_open.values()))))
    return {key: position for position, key in enumerate(reversed(finished))}
