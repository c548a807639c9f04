"""Which outcomes are offered, and where each can lead."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from engine.definition.compiled import Option, Outcome
from engine.definition.conditions import Condition
from engine.definition.keys import KeyMap, fold
from engine.definition.paths import path_in, track_of
from engine.run.lines import someone_follows
from engine.run.moving.conditions import answers_to, has_answer
from engine.run.request import Data
from engine.run.situation import Situation


class Route(Struct, frozen=True, gc=False):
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
        not outcome.when or has_answer(situation, outcome.when, situation.request.data, True)
    )


def offered(situation: Situation) -> list[Outcome]:
    return [outcome for outcome in live_outcomes(situation).values() if is_offered(situation, outcome)]


def offered_in_all(situation: Situation) -> list[Outcome]:
    """In this level and the tracks within it."""
    return [outcome for visit in situation.running() for outcome in offered(visit)]


def routes(
    situation: Situation, outcome: Outcome, data: Data, only_first: bool = False, path: str | None = None
) -> tuple[list[Route], Condition]:
    """The usable options, and the `when` of an option that is unknown, if there is one."""
    options = outcome.options
    only = options[0] if len(options) == 1 and not (path or outcome.may_pass) else None
    if only and not only.when and only.state and only.leads_to == "enabled":
        return [Route(only, only.state, (only.path,))], ()  # The usual case, which is worth a short cut.
    request, recorder = situation.request, situation.recorder
    answers = answers_to(situation, options, data)
    if None in answers:
        return [], options[answers.index(None)].when if not only_first else ()
    if recorder and not all(option.state for option in options):
        recorder.read_previous(request.state)
    if outcome.may_pass:
        answers = _in_line(situation, options, answers, data)
    if not (path or only_first) and True in answers:
        only, holding = options[answers.index(True)], answers.count(True)
        is_alone = holding == 1 or (holding == 2 and answers[-1] and options[-1].otherwise and not only.otherwise)
        if is_alone and only.state and only.leads_to == "enabled":  # The usual case with conditions.
            return [Route(only, only.state, (only.path,))], ()
    previous = request.sent_from.get(request.state)
    wanted = path and next((option.state or previous for option in options if option.path == path), None)
    found: dict[tuple[str, str | None, bool], Route] = {}
    one_holds = False
    for number, option in enumerate(options):
        state = option.state or previous
        if not state or (path and state != wanted) or not answers[number] or option.leads_to != "enabled":
            continue
        if not option.otherwise:
            one_holds = True
        elif one_holds or _another_holds(options, answers, previous):
            continue
        first = found.get(key := (state, option.preset, option.passes))
        found[key] = (
            replace(first, paths=(*first.paths, option.path)) if first else Route(option, state, (option.path,))
        )
        if only_first and path in (None, option.path):
            return [found[key]], ()
    return [] if only_first else list(found.values()), ()


def first_route(situation: Situation, outcome: Outcome, data: Data, path: str | None = None) -> Route | None:
    """The first of `routes`, or the one with this path. It reads no more conditions than it must."""
    usable, _ = routes(situation, outcome, data, True, path)
    return usable[0] if usable else None


def _in_line(
    situation: Situation, options: Sequence[Option], answers: Sequence[bool | None], data: Data
) -> list[bool | None]:
    """`next_in_line` holds only if someone follows. As an `otherwise` option, it then leaves no other one usable."""
    goes_on, pairs = someone_follows(situation, data), list(zip(options, answers, strict=True))
    comes_first = goes_on and any(option.passes and option.otherwise and answer for option, answer in pairs)
    return [
        answer and (goes_on if option.passes else not (comes_first and option.otherwise)) for option, answer in pairs
    ]


def _another_holds(options: Sequence[Option], answers: Sequence[bool | None], previous: str | None) -> bool:
    for number, option in enumerate(options):
        if not option.otherwise and (option.state or previous) and answers[number]:
            return True
    return False


def routes_named(usable: list[Route], name: str) -> list[Route]:
    """By exact path, or else by the state that they lead to. Their track can be left out."""
    wanted = {fold(name), *(fold(path_in(track_of(route.state), name)) for route in usable[:1])}
    exact = [route for route in usable if not wanted.isdisjoint(map(fold, route.paths))]
    return exact or [route for route in usable if fold(route.state) in wanted]


def clock_could_take(situation: Situation, outcome: Outcome) -> tuple[bool, Route | None]:
    """Whether the clock would take a timed outcome with today's data, and by which route."""
    data = situation.request.data
    if outcome.when and not has_answer(situation, outcome.when, data, True):
        return False, None
    route = first_route(situation, outcome, data)
    return bool(route or outcome.ends), route


def overdue_outcomes(situation: Situation) -> Iterator[Outcome]:
    """The timed outcomes whose time has come, in order."""
    visit, live = situation.request.visit, live_outcomes(situation)
    for key, deadline in visit.deadlines.items():
        if deadline <= situation.now and key in live and key not in visit.parked:
            yield live[key]


def unknown_holding_back(situation: Situation, outcome: Outcome, data: Data) -> Condition:
    """The unknown `when` that keeps the clock from taking an outcome, if there is one."""
    if has_answer(situation, outcome.when, data, None):
        return outcome.when
    answers = answers_to(situation, outcome.options, data)
    if None in answers and has_answer(situation, outcome.when, data, True):
        return outcome.options[answers.index(None)].when
    return ()
