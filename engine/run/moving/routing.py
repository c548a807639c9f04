"""Which outcomes are offered, and where each can lead."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.definition.compiled import Option, Outcome
from engine.definition.conditions import Condition
from engine.definition.keys import KeyMap, fold
from engine.run.moving.conditions import holds
from engine.run.request import Data
from engine.run.situation import Situation


class Route(NamedTuple):
    """A usable option, with `previous` resolved. `paths` are those of all the options that it stands for."""

    option: Option
    state: str
    paths: tuple[str, ...]

    @property
    def destination(self) -> str:
        """Its path, naming the state where the option says `previous`."""
        return self.option.path if self.option.state else self.state


def live_outcomes(situation: Situation) -> KeyMap[Outcome]:
    state = situation.state
    return state.while_open if situation.request.status == "open" else state.once_closed


def is_offered(situation: Situation, outcome: Outcome) -> bool:
    """For one of the live outcomes."""
    return bool(outcome.actions) and (
        not outcome.when or holds(situation, outcome.when, situation.request.data) is True
    )


def offered(situation: Situation) -> list[Outcome]:
    return [outcome for outcome in live_outcomes(situation).values() if is_offered(situation, outcome)]


def routes(situation: Situation, outcome: Outcome, data: Data) -> tuple[list[Route], Condition]:
    """The usable options, and the `when` of an option that is unknown, if there is one."""
    holding: list[tuple[Option, str]] = []
    fallbacks: list[tuple[Option, str]] = []
    for option in outcome.options:
        answer = holds(situation, option.when, data) if option.when else True
        if answer is None:
            return [], option.when
        state = option.state or situation.request.sent_from.get(situation.request.state)
        if answer and state:
            (fallbacks if option.otherwise else holding).append((option, state))
    found: dict[tuple[str, str | None], Route] = {}
    for option, state in holding or fallbacks:
        if option.leads_to == "enabled":
            first = found.get((state, option.preset))
            found[state, option.preset] = (
                first._replace(paths=(*first.paths, option.path)) if first else Route(option, state, (option.path,))
            )
    return list(found.values()), ()


def routes_named(usable: list[Route], name: str) -> list[Route]:
    """By exact path, or else by the state that they lead to."""
    wanted = fold(name)
    exact = [route for route in usable if wanted in map(fold, route.paths)]
    return exact or [route for route in usable if fold(route.state) == wanted]


def clock_could_take(situation: Situation, outcome: Outcome) -> tuple[bool, Route | None]:
    """Whether the clock would take a timed outcome with today's data, and by which route."""
    data = situation.request.data
    if holds(situation, outcome.when, data) is not True:
        return False, None
    usable, _ = routes(situation, outcome, data)
    return bool(usable or outcome.ends), usable[0] if usable else None


def overdue_outcomes(situation: Situation) -> Iterator[Outcome]:
    """The timed outcomes whose time has come, in order."""
    visit, live = situation.request.visit, live_outcomes(situation)
    for key, deadline in visit.deadlines.items():
        if deadline <= situation.now and key in live and key not in visit.parked:
            yield live[key]


def unknown_holding_back(situation: Situation, outcome: Outcome, data: Data) -> Condition:
    """The unknown `when` that keeps the clock from taking an outcome, if there is one."""
    answer = holds(situation, outcome.when, data)
    if answer is None:
        return outcome.when
    return routes(situation, outcome, data)[1] if answer else ()
