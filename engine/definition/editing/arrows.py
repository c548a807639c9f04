"""Changing where a process's arrows lead."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.definition.editing.amending import amend, existing
from engine.definition.editing.endings import says_yes, verdict_in
from engine.definition.editing.workbench import EditError, Workbench, key_named
from engine.definition.keys import NEXT_IN_LINE, PREVIOUS, KeyMap, fold
from engine.definition.spec.document import outcome_contexts
from engine.definition.spec.places import Place, siblings
from engine.definition.spec.process import CLOSING_KINDS, OptionSpec, OutcomeSpec, ProcessSpec, StateSpec
from engine.messages import say

# An outcome's `next` or its `ends`. It is empty while the outcome leads nowhere.
Way = Mapping[str, Any]

_BUTTON_OF_ENDING: dict[str | None, str] = {"denied": "deny", "cancelled": "cancel"}
_DETOURS = ("deny", "cancel", "restart")


class Arrow(NamedTuple):
    """One option of an outcome, or the whole of one that has none."""

    outcome: Place
    option: int = 0


def _options(bench: Workbench, arrow: Arrow) -> list[OptionSpec]:
    options = list(existing(bench, arrow.outcome).next)
    if arrow.option >= max(len(options), 1):
        raise EditError(say("This has been deleted already."))
    return options


def way_of(bench: Workbench, arrow: Arrow) -> Way:
    """Where a step that is put on this arrow has to lead."""
    if options := _options(bench, arrow):
        to = options[arrow.option].to
        if fold(to) == NEXT_IN_LINE and not KeyMap(bench.states_in(arrow.outcome.track)).spelling(to):
            raise EditError(say("This arrow leads to the next in line, and no step fits between two signers."))
        if to == PREVIOUS:
            raise EditError(say("This arrow leads back to the previous state, which a step in between would change."))
        return {"next": to}
    state = bench.part(arrow.outcome.parent) if arrow.outcome.outcome else None
    ends = existing(bench, arrow.outcome).ends or (state and state.kind in CLOSING_KINDS and state.kind)
    return {"ends": ends} if ends else {}


def lead(bench: Workbench, arrow: Arrow, path: str) -> Place:
    """It keeps its condition and activities."""
    options = _options(bench, arrow) or [OptionSpec(to=path)]
    options[arrow.option] = options[arrow.option].model_copy(update={"to": path})
    return amend(bench, arrow.outcome, next=options, ends=None, stays=False)


def outcome_named(bench: Workbench, state: Place, name: str) -> Place | None:
    outcomes = existing(bench, state).outcomes.items()
    key = key_named({key: each.label or bench.library.label("outcome", key) for key, each in outcomes}, name)
    return None if key is None else state._replace(outcome=key)


def connect(bench: Workbench, state: Place, name: str, to: str) -> Place:
    """A new outcome, whose button suits its name or its end. One that the state has already gains an option."""
    if place := outcome_named(bench, state, name):
        options = existing(bench, place).next
        if any(fold(option.to) == fold(to) for option in options):
            raise EditError(say("“%(name)s” leads there already.", name=name), "outcome")
        added = {"to": to, "otherwise": any(option.when for option in options)}
        return amend(bench, place, next=[*options, added], ends=None, stays=False)
    place = bench.new_place(state._replace(outcome=""), name)
    button = _BUTTON_OF_ENDING.get(verdict_in(name)) or _BUTTON_OF_ENDING.get(bench.states_in(state.track)[to].kind)
    bench.put(place, {"next": to, "type": button or ("approve" if says_yes(name) else None)})
    return place


def set_condition(bench: Workbench, arrow: Arrow, when: list[Any]) -> Place:
    """Beside a new condition, an option that has none is for all other cases."""
    if not (options := _options(bench, arrow)):
        return amend(bench, arrow.outcome, when=when)
    settings = [dict(vars(option)) for option in options]
    settings[arrow.option]["when"] = when
    if when and not options[arrow.option].when:
        settings = [each | {"otherwise": not each["when"]} for each in settings]
    return amend(bench, arrow.outcome, next=settings)


def remove_arrow(bench: Workbench, arrow: Arrow) -> Place:
    """Its outcome goes with its last option. One that is left alone has no other cases to be kept for."""
    left = [option for number, option in enumerate(_options(bench, arrow)) if number != arrow.option]
    if len(left) == 1:
        return amend(bench, arrow.outcome, next=[vars(left[0]) | {"otherwise": False}])
    if left:
        return amend(bench, arrow.outcome, next=left)
    bench.remove(arrow.outcome)
    return arrow.outcome


def way_on(state: StateSpec) -> str | None:
    """The outcome by which a request usually leaves."""
    usable = {key: each for key, each in state.outcomes.items() if not (each.child_disabled or each.stays)}
    onward = [key for key, each in usable.items() if each.type not in _DETOURS]
    return min(onward, key=lambda key: usable[key].after is not None, default=None)


def successor(spec: ProcessSpec, place: Place) -> str | None:
    """The path within its level to which what leads to this state could be led instead."""
    states, key = KeyMap(siblings(spec, place)), place.own_key
    outcome = way_on(states[key])
    options = states[key].outcomes[outcome].next if outcome else ()
    leaving = (option for option in options if fold(option.to) != NEXT_IN_LINE or states.spelling(option.to))
    first = min(leaving, key=lambda option: bool(option.when), default=None)
    return first.to if first and states.spelling(first.to.partition(".")[0]) not in (None, key) else None


def remove_state(bench: Workbench, place: Place, joins: bool) -> Place:
    """If it `joins`, what led here leads on, and what follows a start is a start."""
    kind = existing(bench, place).kind
    path = successor(bench.showing(place), place) if joins else None
    bench.remove(place)
    if path is None:
        return place
    following = place.named(KeyMap(bench.states_in(place.track)).respell(path.partition(".")[0]))
    for state, key, outcome in list(outcome_contexts(bench.spec)):
        # A way back from the next state would only circle, so it is left for the findings to show.
        if state != following.key and (source := Place.of_outcome(state, key)).track == place.track:
            for number in _options_to(outcome, place.own_key):
                lead(bench, Arrow(source, number), path)
    if kind == "start" and bench.part(following).kind == "normal":
        amend(bench, following, kind="start")
    return place


def _options_to(outcome: OutcomeSpec, state: str) -> list[int]:
    """Those that preset an ending are left out, since a refusal must not come to lead onward."""
    return [number for number, option in enumerate(outcome.next) if fold(option.to) == fold(state)]
