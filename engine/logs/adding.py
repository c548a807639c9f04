"""Changing a design so that it allows a deviation."""

from collections.abc import Mapping

from engine.definition.compiled import Process
from engine.definition.editing.amending import amend, existing, set_deciders
from engine.definition.editing.arrows import connect, outcome_named
from engine.definition.editing.endings import suggested_kind
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.keys import fold
from engine.definition.paths import key_of, path_in
from engine.definition.spec.levels import state_at
from engine.definition.spec.places import Place
from engine.definition.spec.process import CLOSING_KINDS
from engine.logs.fit import EDGE, Deviation, Step
from engine.logs.log import Activity
from engine.messages import say, worded

# The outcomes of a design that is drawn from a log.
DONE, CLOSE = say("Done"), say("Close")


def obstacle_to(process: Process, deviation: Deviation) -> str | None:
    """Why no arrow can allow it."""
    steps = [step for pair in deviation.lacking for step in pair if step.state]
    levels = {process.states[step.state].track for step in steps}
    has_edge = any(before == EDGE for before, _ in deviation.lacking)
    if len(levels) > 1 or (has_edge and any(levels)):
        return say("An arrow cannot lead into or out of a track. Change the tracks in the editor.")
    if any(state_at(process.written, step.state) is None or _is_in_a_piece(process, step) for step in steps):
        return say("This track is a shared piece. Change it where it is designed.")
    for place in (Place.read(before.place) for before, _ in deviation.lacking if before.place != before.state):
        if not (place.outcome and process.states[place.key].outcomes[place.outcome].options):
            return say("The outcome before it leads to no state, so it cannot gain an arrow.")
    return None


def _is_in_a_piece(process: Process, step: Step) -> bool:
    return any(track.uses and step.state.startswith(f"{path}/") for path, track in process.tracks.items())


def add_deviation(bench: Workbench, deviation: Deviation, activities: Mapping[str, Activity]) -> Place:
    process = bench.before.process
    if obstacle := obstacle_to(process, deviation):
        raise EditError(obstacle)
    steps = dict.fromkeys(step for pair in deviation.lacking for step in pair if step != EDGE)
    level = next((process.states[step.state].track for step in steps if step.state), "")
    keys = {step: step.state or _new_state(bench, level, step.activity, activities[step.activity]) for step in steps}
    for before, after in dict.fromkeys(deviation.lacking):
        if before == EDGE:
            _begin_in(bench, Place("state", keys[after]))
        elif after == EDGE:
            _end_in(bench, Place("state", keys[before]), before.activity)
        else:
            _lead(bench, before, Place("state", keys[before]), keys[after])
    return Place("state", keys[deviation.after])


def _new_state(bench: Workbench, level: str, name: str, activity: Activity) -> str:
    unnamed = Place("state", path_in(level, ""))
    for state in bench.before.process.states.values():  # A picture adds several deviations, one after another.
        if (state.track, state.label, state.disabled) == (level, name, False):
            return state.key
    place = bench.new_place(unnamed, name)
    bench.put(place, {})
    if activity.role:
        set_deciders(bench, place, [f"group:{bench.group_named(activity.role)}"])
    return place.key


def _begin_in(bench: Workbench, place: Place) -> None:
    if existing(bench, place).kind in CLOSING_KINDS:
        raise EditError(say("A request cannot begin in a state that closes it."))
    amend(bench, place, kind="start")


def _end_in(bench: Workbench, state: Place, name: str) -> None:
    if not outcome_named(bench, state, worded(CLOSE)):
        closing = bench.new_place(state._replace(outcome=""), worded(CLOSE))
        bench.put(closing, {"ends": suggested_kind(name) or "complete"})


def _lead(bench: Workbench, before: Step, state: Place, to: str) -> None:
    """By the outcome that the log names, by a plain Done, or else by an outcome of its own."""
    outcomes, name = existing(bench, state).outcomes, worded(DONE)
    options = outcomes[done.outcome].next if (done := outcome_named(bench, state, name)) else ()
    if before.place != before.state:
        key = Place.read(before.place).outcome or ""
        name = outcomes[key].label or bench.library.label("outcome", key)
    elif not (before.activity or (options and not any(option.when for option in options))):
        label = existing(bench, Place("state", to)).label or bench.library.label("state", key_of(to))
        name = worded(say("Go to %(state)s", state=label))
    known = outcome_named(bench, state, name)
    if not (known and any(fold(option.to) == fold(key_of(to)) for option in outcomes[known.outcome].next)):
        connect(bench, state, name, key_of(to))
