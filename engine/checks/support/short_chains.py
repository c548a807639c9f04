"""The real requesters whose line ends before anyone in it may approve."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice, product

from engine.checks.support.staffing import Staffing
from engine.definition.compiled import Outcome, State
from engine.definition.conditions import sound_tests, targets_of, targets_tested
from engine.definition.keys import fold
from engine.definition.targets import Turn
from engine.run.line_progress import LineProgress
from engine.run.moving.conditions import answer_of, holds
from engine.run.moving.routing import routes
from engine.run.request import Data
from engine.run.situation import Situation

_MAX_CASES = 200


class ShortChains:
    """For a line that no field has a say in. To approve is to leave by an outcome that can pass, or asks who."""

    def __init__(self, staffing: Staffing, state: State) -> None:
        self._staffing, self._state = staffing, state
        self._outcomes = [outcome for outcome in state.outcomes.values() if _approves(state, outcome)]
        tests = dict.fromkeys(t for o in self._outcomes for t in sound_tests(*o.conditions))
        self._of_people = [test for test in tests if not isinstance(test.subject, str)]
        self._of_data = [test for test in tests if isinstance(test.subject, str)]
        self._found: dict[tuple[tuple[bool | None, ...], ...], Data | None] = {}

    def requesters(self) -> Iterator[tuple[str, Data]]:
        """Each with data for which it is so."""
        staffing, line = self._staffing, self._state.line
        asked = {target for test in self._of_people for target in targets_of(test)} - {Turn()}
        is_known = all(target.is_known_at_start and not target.fields_read for target in asked)
        if not (line and asked and is_known) or line.fields:
            return
        for name in sorted(staffing.starters_among(staffing.people.active)):
            turns = list(self._turns(name))
            kind = tuple(tuple(answer_of(turn, test, {}) for test in self._of_people) for turn in turns)
            if turns and kind not in self._found:
                unmet = (data for data in self._cases if not any(self._may_approve(turn, data) for turn in turns))
                self._found[kind] = next(unmet, None)
            if turns and (data := self._found[kind]) is not None:
                yield name, data

    def _turns(self, requester: str) -> Iterator[Situation]:
        assert self._state.line
        passed = frozenset[str]()
        for person in self._state.line.people(self._staffing.situation(requester, self._state), {}):
            situation = self._staffing.situation(requester, self._state)
            situation.request.lines = {self._state.key: LineProgress(passed)}
            yield situation
            passed |= {fold(person)}

    @cached_property
    def _cases(self) -> list[Data]:
        named: dict[str, list[object]] = {}
        for test in self._of_data:
            named.setdefault(str(test.subject), []).extend(test.operands)
        samples = (self._staffing.process.fields[key].samples(values) for key, values in named.items())
        return [dict(zip(named, each, strict=True)) for each in islice(product(*samples), _MAX_CASES)]

    def _may_approve(self, turn: Situation, data: Data) -> bool:
        """In doubt they may."""
        turn.request.data = data
        for outcome in self._outcomes:
            if holds(turn, outcome.when, data) is not False:
                usable, unknown = routes(turn, outcome, data)
                if outcome.ends or unknown or any(not route.option.passes for route in usable):
                    return True
        return False


def _approves(state: State, outcome: Outcome) -> bool:
    if outcome.key not in state.while_open or not outcome.actions or outcome.stays:
        return False
    tested = targets_tested(*outcome.conditions)
    return outcome.ends == "complete" if outcome.ends else outcome.may_pass or Turn() in tested
