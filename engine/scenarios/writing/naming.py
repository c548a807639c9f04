"""A test's name, from what its run does: where it turns off the usual way, and where it ends."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process, State
from engine.definition.keys import fold
from engine.definition.paths import key_of, track_of
from engine.definition.spec.scenario import ADMIN, Step
from engine.definition.words.parts import condition_words, outcome_label, timer_words
from engine.messages import joined, list_of, say, say_count, sentence_case, worded
from engine.run.history.events import Entered, Event, Reminded, Stayed, Taken
from engine.scenarios.covering.marks import marks_of
from engine.scenarios.explore.telling_apart.timing import at_once
from engine.scenarios.playing.dry_run import DryRun

MAX_NAME_LENGTH = 72  # two lines of the Tests tab
_ENDING_AS: dict[str, Callable[..., str]] = {
    "complete": lambda moves: say("%(moves)s, ending as complete", moves=moves),
    "denied": lambda moves: say("%(moves)s, ending as denied", moves=moves),
    "cancelled": lambda moves: say("%(moves)s, ending as cancelled", moves=moves),
}


class _Brevity(NamedTuple):
    most: int  # turns that are named
    with_forks: bool


_BREVITY = (_Brevity(2, True), _Brevity(2, False), _Brevity(1, True), _Brevity(1, False))


class _Move(NamedTuple):
    state: State
    outcome: Outcome | None  # None for a reminder
    arrival: Entered | None
    by_clock: bool
    is_turn: bool
    marks: list[str]

    def words(self, process: Process, with_condition: bool) -> str:
        if self.outcome is None:
            return say("a reminder at %(state)s", state=self.state.label)
        taken = say("%(outcome)s at %(state)s", outcome=self.outcome.label, state=self.state.label)
        fork = _fork_words(process, self.outcome, self.arrival, with_condition)
        return joined(" ", (taken, timer_words(self.outcome) if self.by_clock else "", fork))


def is_usual(state: State, outcome: Outcome) -> bool:
    """The usual way is each state's first outcome, and what routes a request at once. Any other move is a turn."""
    own = (each for each in state.while_open.values() if not (each.everywhere or each.stays))
    reopens = state.is_closing and not outcome.ends
    return (outcome is next(own, None) and not reopens) or outcome in at_once(state)


class Names:
    """For one test after another. Turns that earlier ones have `covered` are not what a test is about."""

    def __init__(self, taken: Iterable[str], covered: Iterable[str] = ()) -> None:
        self._taken, self._covered = set(map(fold, taken)), set(covered)

    def of(self, run: DryRun, steps: Sequence[Step], about: str = "") -> str:
        """`Rejected at Review, ending in Refused`."""
        moves = list(_moves(run.process, run.history))
        # From here on it is the owner's own text, which they can change.
        for story in self._stories(run, steps, moves, about):
            if len(wanted := worded(sentence_case(story))) <= MAX_NAME_LENGTH:
                break
        else:
            wanted = f"{wanted[: MAX_NAME_LENGTH - 1].rstrip()}…"
        self._covered.update(mark for move in moves for mark in move.marks)
        names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
        self._taken.add(fold(name := next(name for name in names if fold(name) not in self._taken)))
        return name

    def _stories(self, run: DryRun, steps: Sequence[Step], moves: list[_Move], about: str) -> Iterator[str]:
        """Ever shorter."""
        last = next(step for step in reversed(steps) if not step.expect)
        has_news = any(not self._covered.issuperset(move.marks) for move in moves)
        if run.request is None and sum(bool(step.refused) for step in steps) > 1:
            yield say("starts that are refused")
        elif run.request is None or (last.refused and not (has_news or about)):
            yield _refusal(run, last)
        elif about and not has_news:
            yield about
        else:
            yield from (_story(run, moves, self._covered, brevity) for brevity in _BREVITY)


def name_of(run: DryRun, steps: Sequence[Step], taken: Iterable[str], covered: Iterable[str] = ()) -> str:
    """Of a person's own run. If that ends in a refusal, it is about the refusal."""
    is_refused = next(step for step in reversed(steps) if not step.expect).refused
    return Names(taken, marks_of(run.process, "", run.history) if is_refused else covered).of(run, steps)


def _refusal(run: DryRun, step: Step) -> str:
    if step.start is not None or run.request is None:
        return say("a start is refused")
    state = run.situation.state
    if step.decide and (track := track_of(step.decide)) in run.situation.request.levels:
        state = run.situation.at(track).state
    what = outcome_label(run.process, state.key, key_of(step.decide)) if step.decide else say("an edit")
    return say(
        "%(move)s by %(person)s is refused at %(state)s", move=what, person=step.actor or ADMIN, state=state.label
    )


def _story(run: DryRun, moves: list[_Move], covered: Container[str], brevity: _Brevity) -> str:
    request, process = run.situation.request, run.process
    last = next(event for event in reversed(run.history) if isinstance(event, Entered | Taken) and not event.track)
    state, is_open = process.states[request.state], request.status == "open"
    end = outcome_label(process, state.key, last.outcome) if isinstance(last, Taken) else state.label
    turns = [move for move in moves if move.is_turn]
    news = [move for move in moves if any(mark not in covered for mark in move.marks)]
    # A turn that is covered already is only the way to what is new.
    telling = [move for move in news if move.is_turn] or (turns and [*turns, *news[:1]])
    telling = [move for move in telling if move.outcome] or telling  # A reminder may only lie on the way to a timer.
    words = {move.words(process, brevity.with_forks): move for move in telling}
    if not (named := list(words)):
        forked = (_fork_words(process, move.outcome, move.arrival, brevity.with_forks) for move in news or moves)
        way = say("straight to %(end)s", end=end) if is_open else say("straight through to %(end)s", end=end)
        return joined(" ", (way, list_of(list(dict.fromkeys(filter(None, forked)))[-brevity.most :])))
    final = words[named[-1]]
    names_the_end = (
        isinstance(last, Taken) and final.state is state and final.outcome is state.outcomes.get(last.outcome)
    )
    if len(named) > brevity.most:
        named[1:] = [say_count("%(count)s more detour", "%(count)s more detours", len(named) - 1)]
    if names_the_end and not is_open:
        return _ENDING_AS[request.status](moves=list_of(named))
    if is_open:
        return say("%(moves)s, reaching %(end)s", moves=list_of(named), end=end)
    return say("%(moves)s, ending in %(end)s", moves=list_of(named), end=end)


def _moves(process: Process, history: list[Event]) -> Iterator[_Move]:
    states: dict[str, State] = {}
    for index, event in enumerate(history):
        if isinstance(event, Entered):
            states[event.track] = process.states[event.state]
        elif isinstance(event, Reminded):
            state = states[event.track]
            yield _Move(state, None, None, False, True, list(marks_of(process, state.key, [event])))
        elif isinstance(event, Taken | Stayed) and not getattr(event, "preset", False):
            state = states[event.track]
            outcome = state.while_open[event.outcome]
            leaves = isinstance(event, Taken) and not event.ends
            later = (history[each] for each in range(index, len(history) if leaves else 0))
            arrival = next((each for each in later if isinstance(each, Entered)), None)
            marks = list(marks_of(process, state.key, filter(None, (event, arrival))))
            by_clock = event.actor is None and outcome not in at_once(state)
            yield _Move(state, outcome, arrival, by_clock, by_clock or not is_usual(state, outcome), marks)


def _fork_words(process: Process, outcome: Outcome | None, arrival: Entered | None, with_condition: bool) -> str:
    """Which of several options was taken."""
    if not (outcome and arrival) or len(outcome.options) == 1:
        return ""
    taken = [option for option in outcome.options if option.path == arrival.option]
    if len(taken) != 1 or taken[0].otherwise:
        return ""
    if taken[0].when and with_condition:
        return say("when %(condition)s", condition=condition_words(process, taken[0].when))
    following = process.states[arrival.state]
    return "" if following.is_closing else say("via %(state)s", state=following.label)
