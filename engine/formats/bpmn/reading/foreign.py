"""Other tools' pools as processes. One that another calls is its piece."""

from collections.abc import Iterator
from graphlib import TopologicalSorter

from engine.definition.keys import label_from_key
from engine.definition.reaching import reached_from
from engine.definition.spec.document import Document
from engine.formats.bpmn.graph import Node, Pool
from engine.formats.bpmn.reading.conditions.answers import Answers
from engine.formats.bpmn.reading.conditions.variables import place_field
from engine.formats.bpmn.reading.intents import bring_answers_forward, find_requesters_tasks
from engine.formats.bpmn.reading.levels import Levels, flattened
from engine.formats.bpmn.reading.settings import SettingsWriter
from engine.formats.bpmn.reading.simplifying import Simplifier
from engine.formats.errors import FileError, Problem
from engine.formats.importing.assembly import Kinds, Plain, Remarks, assembled, provide_for
from engine.formats.importing.naming import Names


class Foreign:
    def __init__(self, pools: dict[str, Pool], names: Names, remarks: Remarks, kinds: Kinds, several: bool) -> None:
        """`pools` go by their processes' keys."""
        self._pools, self._names, self._remarks, self._kinds, self._several = pools, names, remarks, kinds, several
        keys = {pool.id: key for key, pool in pools.items() if pool.id}
        calls = {key: [keys[n.calls] for n in _all_nodes(pool) if n.calls in keys] for key, pool in pools.items()}
        reached = {key: reached_from([key], calls.__getitem__) for key in pools}
        # A piece cannot use itself, so a call that leads back stays a plain task.
        self._pieces = {key: [each for each in dict.fromkeys(calls[key]) if key not in reached[each]] for key in pools}
        self._settings: dict[str, Plain] = {}

    def documents(self) -> dict[str, Document]:
        problems: list[Problem] = []
        for key in TopologicalSorter(dict.fromkeys(self._pools, ()) | self._pieces).static_order():
            try:
                self._settings[key] = self._process(key, self._pools[key])
            except FileError as error:
                problems += error.problems
        if problems:
            raise FileError(*problems)
        return {key: _document(key, settings) for key, settings in self._settings.items()}

    def _process(self, key: str, pool: Pool) -> Plain:
        remarks, pieces = self._remarks, [each for each in self._pieces[key] if each in self._settings]
        callees = {self._pools[each].id: (each, self._pools[each]) for each in pieces}
        is_called = any(key in each for each in self._pieces.values())
        Simplifier(remarks, callees, Names("TRACK")).simplify(pool, is_called)
        find_requesters_tasks(pool, remarks)
        for level in pool.levels():
            bring_answers_forward(level)
        writer = SettingsWriter(key, self._names.labels[key] if self._several else "", self._kinds)
        answers = Answers(flattened(pool), remarks, read_conditions=True)
        steps = Levels(answers, remarks, writer.kind).trace(pool)
        for variable in answers.data.values():
            place_field(variable, steps, remarks)
        states = writer.states(steps)
        parties = writer.parties()
        parties["fields"] |= {variable.key: variable.settings for variable in answers.data.values()}
        for piece in pieces:
            provide_for(self._settings[piece], parties)
        about = {**self._names.settings(key), "description": pool.documentation}
        return {**about, **parties, "actions": writer.actions, "activities": writer.activities, "states": states}


def _all_nodes(pool: Pool) -> Iterator[Node]:
    for node in pool.nodes.values():
        yield node
        yield from _all_nodes(node.inside) if node.inside else ()


def _document(key: str, settings: Plain) -> Document:
    library: Plain = {"states": {}, "outcomes": {}}
    _share_labels(library, settings["states"])
    return assembled(library, {key: settings})


def _share_labels(library: Plain, states: Plain) -> None:
    for name, state in states.items():
        _share_label(library["states"], name, state)
        for outcome_name, outcome in state["outcomes"].items():
            _share_label(library["outcomes"], outcome_name, outcome)
        for track in state.get("tracks", {}).values():
            _share_labels(library, track["states"])


def _share_label(items: Plain, key: str, context: Plain) -> None:
    """The first label of a key goes to the library, and a context keeps only one that differs."""
    implied = label_from_key(key)
    item = items.setdefault(key, {} if context["label"] == implied else {"label": context["label"]})
    if context["label"] == item.get("label", implied):
        del context["label"]
