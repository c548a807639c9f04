"""The inbox's requests in a column for each state."""

from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.words.parts import full_path_words
from engine.messages import joined
from engine.scenarios.covering.parts import enabled_states
from studio.deciding.standing import Standing

MOST_EMPTY_SHOWN = 12


class Column(NamedTuple):
    label: str
    rows: list[Standing]


def by_state(rows: list[Standing], chosen: Process | None, only_yours: bool) -> list[Column]:
    """In each process's own order. A small process that is chosen shows its open states even when they are empty.

    A request has a card for each of its running tracks.
    """
    processes = {row.view.process.key: row.view.process for row in reversed(rows)}
    processes |= {chosen.key: chosen} if chosen else {}
    found: dict[tuple[str, str], Column] = {}
    if chosen and len(chosen.states) <= MOST_EMPTY_SHOWN:
        waits = (state for state in enabled_states(chosen) if state.status_on_arrival == "open" and not state.tracks)
        found = {(chosen.key, state.key): Column(full_path_words(chosen, state.key), []) for state in waits}
    for row in (visit for whole in rows for visit in whole.at_work(only_yours)):
        process, state = row.view.process, row.view.state
        label = joined(" › ", (process.label if len(processes) > 1 else "", full_path_words(process, state.key)))
        found.setdefault((process.key, state.key), Column(label, [])).rows.append(row)
    order = {(key, state): number for key, each in processes.items() for number, state in enumerate(each.states)}
    return [found[key] for key in sorted(found, key=lambda key: (key[0], order.get(key, len(order))))]
