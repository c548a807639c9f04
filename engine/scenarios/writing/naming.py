"""A test's name, from what its run does: where it turns off the usual way, and where it ends."""

from collections.abc import Container, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process, State
from engine.definition.keys import fold
from engine.definition.spec.process import CLOSING_KINDS
from engine.definition.spec.scenario import ADMIN, Step
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.definition.words.parts import condition_words, counted, outcome_label, timer_words
from engine.messages import list_of, sentence_case
from engine.run.history.events import Entered, Event, Reminded, Stayed, Taken
from engine.scenarios.covering.marks import marks_of
from engine.scenarios.explore.timing import at_once
from engine.scenarios.playing.dry_run import DryRun

MAX_NAMED = 2


class _Move(NamedTuple):
    words: str
    fork: str  # which of several options it took
    is_turn: bool
    marks: list[str]


def is_usual(state: State, outcome: Outcome) -> bool:
    """The usual way is each state's first outcome, and what routes a request at once. Any other move is a turn."""
    own = (each for each in state.while_open.values() if not (each.everywhere or each.stays))
    reopens = state.kind in CLOSING_KINDS and not outcome.ends
    return (outcome is next(own, None) and not reopens) or outcome in at_once(state)


def name_of(run: DryRun, steps: Iterable[Step], taken: Iterable[str], covered: Container[str] = ()) -> str:
    """`Rejected at Review, ending in Refused`. Turns that other tests have `covered` are not what it is about."""
    last = [step for step in steps if not step.expect][-1]
    story = _refusal(run, last) if last.refused or run.request is None else _story(run, covered)
    wanted = sentence_case(story)[: MAX_LABEL_LENGTH - 10].rstrip()
    folded = set(map(fold, taken))
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    return next(name for name in names if fold(name) not in folded)


def _refusal(run: DryRun, step: Step) -> str:
    if step.start is not None or run.request is None:
        return "a start is refused"
    state = run.situation.state
    what = outcome_label(run.process, state.key, step.decide) if step.decide else "an edit"
    return f"{what} by {step.actor or ADMIN} is refused at {state.label}"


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
        return f"straight {'to' if is_open else 'through to'} {end} {list_of(forks)}"
    if isinstance(last, Taken) and named[-1].startswith(f"{end} at {state.label}"):
        ending = f"ending as {request.status}"
    else:
        ending = f"{'reaching' if is_open else 'ending in'} {end}"
    if len(named) > MAX_NAMED:
        named[1:] = [counted(len(named) - 1, "more detour")]
    return f"{list_of(named)}, {ending}"


def _moves(process: Process, history: list[Event]) -> Iterator[_Move]:
    state = None
    for index, event in enumerate(history):
        if isinstance(event, Entered):
            state = process.states[event.state]
        elif state and isinstance(event, Reminded):
            yield _Move(f"a reminder at {state.label}", "", True, list(marks_of(process, state.key, [event])))
        elif state and isinstance(event, Taken | Stayed) and not getattr(event, "preset", False):
            outcome = state.while_open[event.outcome]
            leaves = isinstance(event, Taken) and not event.ends
            later = (history[each] for each in range(index, len(history) if leaves else 0))
            arrival = next((each for each in later if isinstance(each, Entered)), None)
            marks = list(marks_of(process, state.key, filter(None, (event, arrival))))
            fork = _fork_words(process, outcome, arrival)
            by_clock = event.actor is None and outcome not in at_once(state)
            words = (outcome.label, "at", state.label, timer_words(outcome) if by_clock else "", fork)
            yield _Move(" ".join(filter(None, words)), fork, by_clock or not is_usual(state, outcome), marks)


def _fork_words(process: Process, outcome: Outcome, arrival: Entered | None) -> str:
    taken = [option for option in outcome.options if arrival and option.path == arrival.option]
    if not arrival or len(taken) != 1 or len(outcome.options) == 1 or taken[0].otherwise:
        return ""
    if taken[0].when:
        return f"when {condition_words(process, taken[0].when)}"
    following = process.states[arrival.state]
    return "" if following.kind in CLOSING_KINDS else f"via {following.label}"
