"""Results in words: the same tables for a page and a terminal."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.words.parts import group_labels
from engine.insights.words import span_words, state_words
from engine.messages import list_of, say, say_count, say_number
from engine.simulation.results import Results, Spread

Side = tuple[Process, Results]


class Cell(NamedTuple):
    figure: str
    range: str = ""
    amount: float = 0
    is_growing: bool = False


class Table(NamedTuple):
    title: str
    rows: Sequence[tuple[str, list[Cell]]]  # a cell for each side


def hours_words(hours: float) -> str:
    return span_words(hours * 3600)


def _minutes(minutes: float) -> str:
    return span_words(minutes * 60, working=True)


def _count(count: float) -> str:
    return say_number(round(count))


def _share(share: float) -> str:
    return say("%(share)s%%", share=round(100 * share))


def _cell(spread: Spread | None, words: Callable[[float], str], is_growing: bool = False) -> Cell:
    if is_growing:
        return Cell(say("Never stops growing"), is_growing=True)
    if spread is None:
        return Cell("–")
    low, high = words(spread.low), words(spread.high)
    return Cell(words(spread.mean), say("%(low)s to %(high)s", low=low, high=high) if low != high else "", spread.mean)


def tables_of(sides: Sequence[Side]) -> list[Table]:
    results = [each for _, each in sides]
    states = {key: state_words(process, key) for process, found in sides for key in found.states}
    groups = {key: group_labels(process, [key])[0] for process, found in sides for key in found.groups}

    def overall(name: str, words: Callable[[float], str], is_time: bool = False) -> list[Cell]:
        return [_cell(getattr(each, name), words, is_time and bool(each.growing)) for each in results]

    def by_state(name: str, words: Callable[[float], str], is_time: bool = False) -> list[tuple[str, list[Cell]]]:
        rows = []
        for key, label in states.items():
            found = [each.states.get(key) for each in results]
            cells = [
                _cell(each and getattr(each, name), words, bool(is_time and each and each.growing)) for each in found
            ]
            rows += [(label, cells)] if any(cell.amount or cell.is_growing for cell in cells) else []
        return rows

    requests = [
        (say("Median time to close"), overall("median_hours_to_close", hours_words, True)),
        (say("Nine in ten close within"), overall("p90_hours_to_close", hours_words, True)),
        (say("Started"), overall("arrived", _count)),
        (say("Overdue at some time"), overall("overdue", _count)),
        (say("Still open at the end"), overall("open", _count)),
    ]
    busy = [
        (label, [_cell(each.groups[key].busy if key in each.groups else None, _share) for each in results])
        for key, label in groups.items()
    ]
    tables = [
        Table(say("Requests"), requests),
        Table(say("Time that each group is busy"), busy),
        Table(say("Mean wait before work begins, in working time"), by_state("mean_wait_minutes", _minutes, True)),
        Table(say("Visits that ran past their due date"), by_state("late", _count)),
    ]
    return [table for table in tables if table.rows]


def who_queues() -> str:
    return say(
        "Only groups and named users have a queue. Admins, managers and requesters are always free, "
        "so give a step to a group to see its load."
    )


def warnings_of(process: Process, found: Results) -> Iterator[str]:
    for key in found.growing:
        yield say(
            "The queue at %(state)s never stops growing. About %(count)s are waiting at the end.",
            state=state_words(process, key),
            count=_count(found.states[key].queue_at_end.mean),
        )
    if stuck := round(found.stuck.mean):
        states = [state_words(process, key) for key, state in found.states.items() if state.stuck.mean]
        yield say_count(
            "About %(count)s request gets stuck in %(states)s, where nobody can move it on.",
            "About %(count)s requests get stuck in %(states)s, where nobody can move them on.",
            stuck,
            states=list_of(states, "or", most=5),
        )
    if found.not_started.mean or not found.arrived.mean:
        yield (
            say("Some requests could not be started, and are left out.")
            if found.arrived.mean
            else say("No request was started.")
        )
