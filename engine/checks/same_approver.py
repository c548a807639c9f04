"""One person can give two approvals in a row, though the design asks for two."""

from collections.abc import Iterator
from functools import cache, partial

from engine.checks.approvals import Step, consecutive_steps, is_called_an_approval
from engine.checks.finding import Finding, Mend
from engine.definition.compiled import Action, Outcome, Process, Targets
from engine.definition.keys import fold, unused_key
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import ActionSpec, OutcomeSpec
from engine.definition.spec.settings import Settings
from engine.definition.targets import Target
from engine.definition.words.parts import place_words
from engine.messages import list_of
from engine.run.request import NOBODY
from engine.run.seats.people import People
from engine.scenarios.covering.parts import enabled_outcomes, place_of

_NAMED_ALIKE_FOR_ALL = ("group", "user")


def findings(process: Process, people: People) -> Iterator[Finding]:
    reported = set()
    holders, is_approval = cache(partial(_holders, people)), cache(is_called_an_approval)
    for first, second in consecutive_steps(process):
        (earlier, given), (later, outcome) = first, second
        if (earlier, outcome) in reported:
            continue
        # The same people take many steps in a row, and only approvals are meant to be a second look.
        if not (is_approval(given) and is_approval(outcome)) and _seats(given) == _seats(outcome):
            continue
        decider = Target("decider", earlier.key)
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
            yield Finding(
                "same_approver",
                "warning",
                place,
                f"{names} can decide both {place_words(process, place_of(*first))} and {place_words(process, place)}, "
                "so one person can give both approvals.",
                f"If it takes two people, exclude whoever decided {earlier.label}.",
                mend=Mend(
                    f"Exclude whoever decided {earlier.label}", _excluding(process, second, list(shared), decider)
                ),
            )


def _seats(outcome: Outcome) -> list[Targets]:
    return [action.by for action in outcome.actions]


def _holders(people: People, action: Action) -> frozenset[str]:
    """Who can fill its seats in some request, by being named. Anyone and the admins stand for no approver."""
    named = tuple(target for target in action.by if target.kind in _NAMED_ALIKE_FOR_ALL)
    holders, barred = people.site_pool((named, action.site_targets[1]))
    if Target("manager") in action.by:
        holders |= people.active.intersection(people.managers.values()) - barred
    return holders


def _excluding(process: Process, step: Step, actions: list[Action], decider: Target) -> dict[Place, Settings]:
    """The outcome gets an action of its own where it has none, or shares one that must stay as it is elsewhere."""
    state, outcome = step
    place = place_of(state, outcome)
    spec: OutcomeSpec = part_at(process.spec, place)
    elsewhere = {action for _, other in enabled_outcomes(process) if other is not outcome for action in other.actions}
    parts: dict[Place, Settings] = {}
    needs = spec.needs
    for action in actions:
        key = action.key
        old = process.spec.actions[key] if key else ActionSpec(by=tuple(map(str, action.by)))
        changes: dict[str, object] = {"not_by": (*old.not_by, str(decider))}
        if not key or action in elsewhere:
            key = unused_key(f"{state.key[:45]}_{outcome.key[:45]}", [*process.actions, *(each.key for each in parts)])
            changes["label"] = f"{state.label[:200]}: {(action.label if action.key else outcome.label)[:200]}"
            needs = tuple(key if fold(each) == fold(action.key) else each for each in needs) or (key,)
        parts[Place("action", key)] = old.model_copy(update=changes)
    return parts | {place: spec.model_copy(update={"by": (), "needs": needs})}
