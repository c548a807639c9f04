"""Adding a whole step, which leads on from the moment that it is there."""

from collections.abc import Callable
from typing import Any

from engine.definition.editing.amending import existing
from engine.definition.editing.arrows import Arrow, Way, connect, lead, outcome_named, way_of
from engine.definition.editing.chain import USUAL_ENDING, ending_named
from engine.definition.editing.contexts import piece_track
from engine.definition.editing.endings import suggested_kind
from engine.definition.editing.workbench import EditError, Workbench, key_named, new_state_in
from engine.definition.spec.places import Place, siblings
from engine.definition.spec.process import CLOSING_KINDS
from engine.messages import say, worded

# It adds a step to a level, going on by this way, and gives its plain key.
Step = Callable[[Workbench, str, Way], str]

_ENDS = {"complete": USUAL_ENDING, "denied": say("Rejected"), "cancelled": say("Cancelled")}


def state_called(bench: Workbench, level: str, name: str) -> str | None:
    states = bench.states_in(level).items()
    return key_named({key: state.label or bench.library.label("state", key) for key, state in states}, name)


def new_state(bench: Workbench, level: str, name: str, kind: str = "normal") -> Place:
    if state_called(bench, level, name):
        raise EditError(
            say("“%(name)s” is here already. Draw an arrow to it, or choose another name.", name=name), "label"
        )
    place = bench.new_place(new_state_in(level), name)
    bench.put(place, {"kind": kind if bench.states_in(level) else "start"})
    return place


def add_outcome(bench: Workbench, state: Place, name: str, settings: Way) -> None:
    bench.put(state._replace(outcome=bench.item_named("outcome", worded(name))), settings)


def closing_state(bench: Workbench, level: str, kind: str) -> str | None:
    """The level's first state that closes so, which is added if there is none and its usual name is free."""
    for key, state in bench.states_in(level).items():
        if state.kind == kind and not state.outcomes and not state.child_disabled:
            return key
    name = worded(_ENDS[kind])
    return None if state_called(bench, level, name) else new_state(bench, level, name, kind).own_key


def to_the_end(bench: Workbench, level: str, kind: str) -> Way:
    """A track ends on the spot, which keeps its band small."""
    key = None if level else closing_state(bench, level, kind)
    return {"next": key} if key else {"ends": kind}


def task(name: str, bench: Workbench, level: str, way: Way) -> str:
    place = new_state(bench, level, name)
    add_outcome(bench, place, say("Done"), way or to_the_end(bench, level, "complete"))
    return place.own_key


def approval(name: str, bench: Workbench, level: str, way: Way) -> str:
    place = new_state(bench, level, name)
    add_outcome(bench, place, say("Approved"), {"type": "approve", **(way or to_the_end(bench, level, "complete"))})
    add_outcome(bench, place, say("Rejected"), {"type": "deny", **to_the_end(bench, level, "denied")})
    return place.own_key


def end(name: str, kind: str | None, bench: Workbench, level: str, _way: Way) -> str:
    """Without a `kind`, its name says how it closes the request."""
    key = state_called(bench, level, name)
    if key and bench.states_in(level)[key].kind in CLOSING_KINDS:
        return key
    return new_state(bench, level, name, kind or suggested_kind(name) or "complete").own_key


def destination(name: str, bench: Workbench, level: str, way: Way) -> str:
    """The state of this name. A new one is an approval, unless the name is that of an end."""
    if key := state_called(bench, level, name):
        return key
    return end(name, kind, bench, level, way) if (kind := ending_named(name)) else approval(name, bench, level, way)


def branch(about: str, when: list[Any], then: str, bench: Workbench, level: str, way: Way) -> str:
    """A request goes to the state called `then` if the condition holds, and else as it did before."""
    name, number = worded(say("By %(field)s", field=about)), 1
    while state_called(bench, level, name):
        name = worded(say("By %(field)s (%(number)s)", field=about, number=(number := number + 1)))
    place = new_state(bench, level, name)
    onward = way.get("next") or (closing_state(bench, level, way.get("ends", "complete")) if level or not way else None)
    if not onward:
        raise EditError(say("A branch chooses between states. Lead this arrow to a closing state first."))
    options = [
        {"to": destination(then, bench, level, {"next": onward}), "when": when},
        {"to": onward, "otherwise": True},
    ]
    add_outcome(bench, place, say("Forwarded"), {"after": "0", "next": options})
    return place.own_key


def add_first(bench: Workbench, level: str, step: Step) -> Place:
    if bench.states_in(level):
        raise EditError(say("Someone added a first step meanwhile. Go on from that one."))
    return new_state_in(level).named(step(bench, level, {}))


def insert(bench: Workbench, arrow: Arrow, step: Step) -> Place:
    level = arrow.outcome.track
    key = step(bench, level, way_of(bench, arrow))
    lead(bench, arrow, key)
    put_in_order(bench, arrow.outcome)
    return new_state_in(level).named(key)


def add_after(bench: Workbench, state: Place, outcome: str, step: Step) -> Place:
    """Under a new outcome, or on the arrow of the one that has this name."""
    if place := outcome_named(bench, state, outcome):
        if len(existing(bench, place).next) > 1:
            several = say("“%(name)s” has several arrows. Add the step on one of them.", name=outcome)
            raise EditError(several, "outcome")
        return insert(bench, Arrow(place), step)
    connect(bench, state, outcome, key := step(bench, state.track, {}))
    put_in_order(bench, state)
    return state.named(key)


def put_in_order(bench: Workbench, source: Place) -> None:
    """In the outline, new steps follow the one that leads to them."""
    place = Place("state", source.key)
    known, states = siblings(bench.before.spec, place), siblings(bench.spec, place)
    added = [key for key, state in states.items() if key not in known and state.kind not in CLOSING_KINDS]
    if added and source.section == "state" and not piece_track(bench.spec, place.track):
        bench.reorder(place, [*list(known)[: list(known).index(place.own_key) + 1], *added])
