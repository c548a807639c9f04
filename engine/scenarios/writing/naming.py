"""A test's name, from what its run does: where it turns off the usual way, and where it ends."""

from collections.abc import Callable, Container, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process, State
from engine.definition.keys import fold
from engine.definition.spec.scenario import ADMIN, Step
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.definition.words.parts import condition_words, outcome_label, timer_words
from engine.messages import joined, list_of, say, say_count, sentence_case, worded
from engine.run.history.events import Entered, Event, Reminded, Stayed, Taken
from engine.scenarios.covering.marks import marks_of
from engine.scenarios.explore.telling_apart.timing import at_once
from engine.scenarios.playing.dry_run import DryRun

MAX_NAMED = 2
_ENDING_AS: dict[str, Callable[..., str]] = {
    "complete": lambda moves: say("%(moves)s, ending as complete", moves=moves),
    "denied": lambda moves: say("%(moves)s, ending as denied", moves=moves),
    "cancelled": lambda moves: say("%(moves)s, ending as cancelled", moves=moves),
}


class _Move(NamedTuple):
    words: str
    fork: str  # which of several options it took
    is_turn: bool
    where: tuple[str, str | None]  # its state and outcome
    marks: list[str]


def is_usual(state: State, outcome: Outcome) -> bool:
    """The usual way is each state's first outcome, and what routes a request at once. Any other move is a turn."""
    own = (each for each in state.while_open.values() if not (each.everywhere or each.stays))
    reopens = state.is_closing and not outcome.ends
    return (outcome is next(own, None) and not reopens) or outcome in at_once(state)


def name_of(run: DryRun, steps: Iterable[Step], taken: Iterable[str], covered: Container[str] = ()) -> str:
    """`Rejected at Review, ending in Refused`. Turns that other tests have `covered` are not what it is about."""
    last = [step for step in steps if not step.expect][-1]
    story = _refusal(run, last) if last.refused or run.request is None else _story(run, covered)
    # From here on it is the owner's own text, which they can change.
    wanted = worded(sentence_case(story))[: MAX_LABEL_LENGTH - 10].rstrip()
    folded = set(map(fold, taken))
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    return next(name for name in names if fold(name) not in folded)


def _refusal(run: DryRun, step: Step) -> str:
    if step.start is not None or run.request is None:
        return say("a start is refused")
    state = run.situation.state
    what = outcome_label(run.process, state.key, step.decide) if step.decide else say("an edit")
    return say(
        "%(move)s by %(person)s is refused at %(state)s", move=what, person=step.actor or ADMIN, state=state.label
    )


def _story(run: DryRun, covered: Container[str]) -> str:
    request, process = run.situation.request, run.process
    last = next(event for event in reversed(run.history) if isinstance(event, Entered | Taken))
    state, is_open = process.states[request.state], request.status == "open"
    end = outcome_label(process, state.key, last.outcome) if isinstance(last, Taken) else state.label
    moves = list(_moves(process, run.history))
    turns = [move for move in moves if move.is_turn]
    news = [move for move in moves if any(mark not in covered for mark in move.marks)]
    # A turn that is covered already is only the way to what is new.
    telling = [move for move in news if move.is_turn] or (turns and [*turns, *news[:1]])
    named = list(dict.fromkeys(move.words for move in telling))
    if not named:
        forks = list(dict.fromkeys(move.fork for move in moves if move.fork))[-MAX_NAMED:]
        way = say("straight to %(end)s", end=end) if is_open else say("straight through to %(end)s", end=end)
        return joined(" ", (way, list_of(forks)))
    where = next(move.where for move in telling if move.words == named[-1])
    names_the_end = isinstance(last, Taken) and where == (state.key, last.outcome)
    if len(named) > MAX_NAMED:
        named[1:] = [say_count("%(count)s more detour", "%(count)s more detours", len(named) - 1)]
    if names_the_end and not is_open:
        return _ENDING_AS[request.status](moves=list_of(named))
    if is_open:
        return say("%(moves)s, reaching %(end)s", moves=list_of(named), end=end)
    return say("%(moves)s, ending in %(end)s", moves=list_of(named), end=end)


def _moves(process: Process, history: list[Event]) -> Iterator[_Move]:
    state = None
    for index, event in enumerate(history):
        if isinstance(event, Entered):
            state = process.states[event.state]
        elif state and isinstance(event, Reminded):
            marks = list(marks_of(process, state.key, [event]))
            yield _Move(say("a reminder at %(state)s", state=state.label), "", True, (state.key, None), marks)
        elif state and isinstance(event, Taken | Stayed) and not getattr(event, "preset", False):
            outcome = state.while_open[event.outcome]
            leaves = isinstance(event, Taken) and not event.ends
            later = (history[each] for each in range(index, len(history) if leaves else 0))
            arrival = next((each for each in later if isinstance(each, Entered)), None)
            marks = list(marks_of(process, state.key, filter(None, (event, arrival))))
            fork = _fork_words(process, outcome, arrival)
            by_clock = event.actor is None and outcome not in at_once(state)
            taken = say("%(outcome)s at %(state)s", outcome=outcome.label, state=state.label)
            words = joined(" ", (taken, timer_words(outcome) if by_clock else "", fork))
            yield _Move(words, fork, by_clock or not is_usual(state, outcome), (state.key, outcome.key), marks)


def _fork_words(process: Process, outcome: Outcome, arrival: Entered | None) -> str:
    taken = [option for option in outcome.options if arrival and option.path == arrival.option]
    if not arrival or len(taken) != 1 or len(outcome.options) == 1 or taken[0].otherwise:
        return ""
    if taken[0].when:
        return say("when %(condition)s", condition=condition_words(process, taken[0].when))
    following = process.states[arrival.state]
    return "" if following.is_closing else say("via %(state)s", state=following.label)
