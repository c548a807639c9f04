"""What follows if everyone agrees and the data stays as it is, by the step's own routing."""

from collections.abc import Iterator
from dataclasses import replace

from engine.definition.compiled import Outcome, State
from engine.run.history.past import approves
from engine.run.moving.routing import clock_could_take, offered, routes
from engine.run.situation import Situation
from engine.run.view.request_view import RequestView

MOST_AHEAD = 8


def way_on(situation: Situation) -> Outcome | None:
    """What is taken at once, or else the first approval, or else the only thing to do."""
    state = situation.state
    instant = (each for each in state.while_open.values() if each.is_instant and clock_could_take(situation, each)[0])
    awaited = [outcome for outcome in offered(situation) if outcome.awaited]
    approvals = (outcome for outcome in awaited if approves(situation.process, state.key, outcome))
    return next(instant, None) or next(approvals, None) or (awaited[0] if len(awaited) == 1 else None)


def states_ahead(view: RequestView) -> Iterator[tuple[State | None, Outcome | None]]:
    """Each with its way on. It ends with no state where a choice, a blank or what is not known will decide."""
    if view.request.status != "open":
        return
    situation = Situation(view.process, view.request, view.people, view.now)  # Only with what the reader sees.
    seen, outcome = {situation.request.state}, way_on(situation)
    while outcome and not outcome.ends and len(seen) <= MOST_AHEAD:
        may_read_hidden = view.hidden and (outcome.when or any(option.when for option in outcome.options))
        # `previous` is known only for where the request is.
        is_known = not may_read_hidden and (len(seen) == 1 or all(option.state for option in outcome.options))
        usable = routes(situation, outcome, situation.request.data)[0] if is_known else []
        if not usable or (usable[1:] and not outcome.is_instant) or usable[0].state in seen:
            break
        seen.add(usable[0].state)
        situation = situation.with_request(replace(situation.request, state=usable[0].state))
        is_end = situation.state.status_on_arrival != "open" or usable[0].option.preset
        outcome = None if is_end else way_on(situation)
        if not (outcome and outcome.is_instant):
            yield situation.state, outcome
        if is_end:
            return
    if not (outcome and outcome.ends):
        yield None, None
