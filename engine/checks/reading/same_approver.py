"""One person can give two approvals in a row, though the design asks for two."""

from collections.abc import Iterator
from functools import cache, partial

from engine.checks.finding import Finding, Mend
from engine.definition.compiled import Action, Outcome, Process, State, Targets
from engine.definition.editing.endings import says_yes, suggested_kind
from engine.definition.keys import fold, unused_key
from engine.definition.paths import key_of
from engine.definition.reaching import reached_from
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import ActionSpec, OutcomeSpec
from engine.definition.spec.settings import Settings
from engine.definition.targets import Anyone, Decider, Manager, Requester, Target
from engine.definition.words.parts import place_words
from engine.messages import list_of, say
from engine.run.request import NOBODY
from engine.run.seats.people import People
from engine.scenarios.covering.parts import along_the_arrows, enabled_outcomes, enabled_states, next_states, place_of

Step = tuple[State, Outcome]


def findings(process: Process, people: People) -> Iterator[Finding]:
    reported = set()
    holders, is_approval = cache(partial(_holders, people)), cache(_is_called_an_approval)
    for first, second in _consecutive_steps(process):
        (earlier, given), (later, outcome) = first, second
        if (earlier, outcome) in reported:
            continue
        # The same people take many steps in a row, and only approvals are meant to be a second look.
        if not (is_approval(given) and is_approval(outcome)) and _seats(given) == _seats(outcome):
            continue
        decider = Decider(earlier.key)
        givers = NOBODY.union(*(holders(action) for action in given.actions))
        shared = {
            action: both
            for action in outcome.actions
            if decider not in (*action.by, *action.not_by) and (both := givers & holders(action))
        }
        if shared:
            reported.add((earlier, outcome))
            names = list_of(sorted(map(people.display, NOBODY.union(*shared.values()))), "or", most=3)
            place = place_of(later, outcome)
            message = say(
                "%(people)s can decide both %(first)s and %(second)s, so one person can give both approvals.",
                people=names,
                first=place_words(process, place_of(*first)),
                second=place_words(process, place),
            )
            fix = say("If it takes two people, exclude whoever decided %(state)s.", state=earlier.label)
            label = say("Exclude whoever decided %(state)s", state=earlier.label)
            is_a_pieces = place in process.expansion.inherited or any("/" in action.key for action in shared)
            mend = None if is_a_pieces else Mend(label, _excluding(process, second, list(shared), decider))
            yield Finding("same_approver", "warning", place, message, fix, mend=mend)


def _seats(outcome: Outcome) -> list[Targets]:
    return [action.by for action in outcome.actions]


def _holders(people: People, action: Action) -> frozenset[str]:
    """Who can fill its seats in some request, by being named. Anyone stands for no approver."""
    named = tuple(target for target in action.site_targets[0] if target != Anyone())
    holders, barred = people.site_pool((named, action.site_targets[1]))
    if Manager() in action.by:
        holders |= people.active.intersection(people.managers.values()) - barred
    return holders


def _excluding(process: Process, step: Step, actions: list[Action], decider: Target) -> dict[Place, Settings]:
    """The outcome gets an action of its own where it has none, or shares one that must stay as it is elsewhere."""
    state, outcome = step
    place = place_of(state, outcome)
    spec: OutcomeSpec = part_at(process.written, place)
    elsewhere = {action for _, other in enabled_outcomes(process) if other is not outcome for action in other.actions}
    parts: dict[Place, Settings] = {}
    needs = spec.needs
    for action in actions:
        key = action.key
        old = process.spec.actions[key] if key else ActionSpec(by=tuple(map(str, action.by)))
        changes: dict[str, object] = {"not_by": (*old.not_by, str(decider))}
        if not key or action in elsewhere:
            key = unused_key(
                f"{key_of(state.key)[:45]}_{outcome.key[:45]}", [*process.actions, *(each.key for each in parts)]
            )
            changes["label"] = f"{state.label[:200]}: {(action.label if action.key else outcome.label)[:200]}"
            needs = tuple(key if fold(each) == fold(action.key) else each for each in needs) or (key,)
        parts[Place("action", key)] = old.model_copy(update=changes)
    return parts | {place: spec.model_copy(update={"by": (), "needs": needs})}


def _is_called_an_approval(outcome: Outcome) -> bool:
    return "approve" in _types(outcome) or says_yes(outcome.label)


def _types(outcome: Outcome) -> set[str | None]:
    return {outcome.type, *(action.type for action in outcome.actions)}


def _consecutive_steps(process: Process) -> Iterator[tuple[Step, Step]]:
    """Pairs of decisions that bring a request nearer its end, with at most the clock or the requester between."""
    onward = _ways_onward(process)

    def with_nobody_between(key: str) -> Iterator[str]:
        yield from (
            track.start.key for track in process.states[key].tracks if track.start and track.start.key in onward
        )
        for outcome, following in onward[key].items():
            if outcome.after is not None or all(Requester() in action.by for action in outcome.actions):
                yield from following

    for key, ways in reversed(onward.items()):
        for first in (outcome for outcome in ways if outcome.awaited):
            for later in reached_from(ways[first], with_nobody_between):
                for second in (outcome for outcome in onward[later] if outcome.awaited):
                    yield (process.states[key], first), (process.states[later], second)


def _ways_onward(process: Process) -> dict[str, dict[Outcome, list[str]]]:
    """For each state, its outcomes that neither refuse nor send back, and the states to which they lead on."""
    onward: dict[str, dict[Outcome, list[str]]] = {}
    # Later states come first, so a state that is not listed yet lies behind this one.
    starts = [
        *process.starts,
        *(state.key for state in enabled_states(process) if state.track and state.kind == "start"),
    ]
    for key in reversed([key for key in along_the_arrows(process, starts) if key]):
        state, ways = process.states[key], {}
        for outcome in state.while_open.values():
            following = [key for key in next_states(outcome) if key in onward]
            if (following or outcome.ends == "complete") and not (outcome.everywhere or _says_no(outcome)):
                ways[outcome] = following
        if state.kind == "complete" or (ways and state.kind not in ("denied", "cancelled")):
            onward[key] = ways
    return onward


def _says_no(outcome: Outcome) -> bool:
    if types := _types(outcome) - {None}:
        return types.isdisjoint(("approve", "resolve"))
    return suggested_kind(outcome.label) in ("denied", "cancelled")
