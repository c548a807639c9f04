"""Adding a whole step, which leads on from the moment that it is there."""

from collections.abc import Callable
from typing import Any

from engine.definition.editing.amending import existing
from engine.definition.editing.arrows import Arrow, Way, connect, lead, outcome_named, way_of
from engine.definition.editing.chain import USUAL_ENDING, ending_named
from engine.definition.editing.endings import suggested_kind
from engine.definition.editing.workbench import EditError, Workbench, key_named
from engine.definition.spec.places import Place
from engine.definition.spec.process import CLOSING_KINDS
from engine.messages import say, worded

# It adds a step that goes on by this way, and gives its key.
Step = Callable[[Workbench, Way], str]


def state_called(bench: Workbench, name: str) -> str | None:
    states = bench.spec.states.items()
    return key_named({key: state.label or bench.library.label("state", key) for key, state in states}, name)


def _new_state(bench: Workbench, name: str, kind: str = "normal") -> Place:
    if state_called(bench, name):
        raise EditError(
            say("“%(name)s” is here already. Draw an arrow to it, or choose another name.", name=name), "label"
        )
    place = bench.new_place(Place("state"), name)
    bench.put(place, {"kind": kind if bench.spec.states else "start"})
    return place


def _add_outcome(bench: Workbench, state: Place, name: str, settings: Way) -> None:
    bench.put(state._replace(outcome=bench.item_named("outcome", worded(name))), settings)


def _to_the_end(bench: Workbench, kind: str, usual_name: str) -> Way:
    """To the process's first state that closes a request so, which is added if there is none."""
    for key, state in bench.spec.states.items():
        if state.kind == kind and not state.outcomes and not state.child_disabled:
            return {"next": key}
    name = worded(usual_name)
    return {"ends": kind} if state_called(bench, name) else {"next": _new_state(bench, name, kind).key}


def task(name: str, bench: Workbench, way: Way) -> str:
    place = _new_state(bench, name)
    _add_outcome(bench, place, say("Done"), way or _to_the_end(bench, "complete", USUAL_ENDING))
    return place.key


def approval(name: str, bench: Workbench, way: Way) -> str:
    place = _new_state(bench, name)
    onward = way or _to_the_end(bench, "complete", USUAL_ENDING)
    _add_outcome(bench, place, say("Approved"), {"type": "approve", **onward})
    _add_outcome(bench, place, say("Rejected"), {"type": "deny", **_to_the_end(bench, "denied", say("Rejected"))})
    return place.key


def end(name: str, kind: str | None, bench: Workbench, _way: Way) -> str:
    """Without a `kind`, its name says how it closes the request."""
    key = state_called(bench, name)
    if key and bench.spec.states[key].kind in CLOSING_KINDS:
        return key
    return _new_state(bench, name, kind or suggested_kind(name) or "complete").key


def destination(name: str, bench: Workbench, way: Way) -> str:
    """The state of this name. A new one is an approval, unless the name is that of an end."""
    if key := state_called(bench, name):
        return key
    return end(name, kind, bench, way) if (kind := ending_named(name)) else approval(name, bench, way)


def branch(about: str, when: list[Any], then: str, bench: Workbench, way: Way) -> str:
    """A request goes to the state called `then` if the condition holds, and else as it did before."""
    name, number = worded(say("By %(field)s", field=about)), 1
    while state_called(bench, name):
        name = worded(say("By %(field)s (%(number)s)", field=about, number=(number := number + 1)))
    place = _new_state(bench, name)
    onward = way or _to_the_end(bench, "complete", USUAL_ENDING)
    if "next" not in onward:
        raise EditError(say("A branch chooses between states. Lead this arrow to a closing state first."))
    options = [{"to": destination(then, bench, onward), "when": when}, {"to": onward["next"], "otherwise": True}]
    _add_outcome(bench, place, say("Forwarded"), {"after": "0", "next": options})
    return place.key


def add_first(bench: Workbench, step: Step) -> Place:
    if bench.spec.states:
        raise EditError(say("Someone added a first step meanwhile. Go on from that one."))
    return Place("state", step(bench, {}))


def insert(bench: Workbench, arrow: Arrow, step: Step) -> Place:
    key = step(bench, way_of(bench, arrow))
    lead(bench, arrow, key)
    put_in_order(bench, arrow.outcome)
    return Place("state", key)


def add_after(bench: Workbench, state: Place, outcome: str, step: Step) -> Place:
    """Under a new outcome, or on the arrow of the one that has this name."""
    if place := outcome_named(bench, state, outcome):
        if len(existing(bench, place).next) > 1:
            several = say("“%(name)s” has several arrows. Add the step on one of them.", name=outcome)
            raise EditError(several, "outcome")
        return insert(bench, Arrow(place), step)
    connect(bench, state, outcome, key := step(bench, {}))
    put_in_order(bench, state)
    return Place("state", key)


def put_in_order(bench: Workbench, source: Place) -> None:
    """In the outline, new steps follow the one that leads to them."""
    known, states = bench.before.spec.states, bench.spec.states
    added = [key for key, state in states.items() if key not in known and state.kind not in CLOSING_KINDS]
    if added and source.section == "state":
        earlier = list(known)[: list(known).index(source.key) + 1]
        bench.reorder(source.parent if source.outcome else source, [*earlier, *added])
