"""Who may decide what, and where."""

from engine.definition.compiled import Outcome, Process, State, Track
from engine.definition.paths import TOP
from engine.definition.targets import Target
from engine.definition.words.parts import role_words
from engine.scenarios.covering.parts import enabled_states


def outcomes_of(process: Process) -> list[Outcome]:
    """Disabled ones too."""
    own = (outcome for state in process.states.values() for outcome in state.outcomes.values())
    return [*own, *(outcome for level in (TOP, *process.tracks) for outcome in process.everywhere_in(level).values())]


def enabled_tracks(state: State) -> list[Track]:
    return [track for track in state.tracks if not track.disabled]


def taken_in(state: State) -> list[Outcome]:
    """What a person or the clock may take once a request has arrived."""
    return list((state.while_open if state.status_on_arrival == "open" else state.once_closed).values())


def deciders(outcome: Outcome) -> list[Target]:
    return list(dict.fromkeys(target for action in outcome.all_actions for target in action.by))


def responsibilities(process: Process) -> dict[str, dict[State, list[Outcome]]]:
    """For each role in words, the states in which it decides, with those outcomes."""
    roles: dict[str, dict[State, list[Outcome]]] = {}
    for state in enabled_states(process):
        for outcome in taken_in(state):
            for target in deciders(outcome):
                roles.setdefault(role_words(process, target), {}).setdefault(state, []).append(outcome)
    return roles
