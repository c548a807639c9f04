"""The states of one level, changed as its steps in the picture were."""

from copy import deepcopy

from engine.definition.paths import TOP
from engine.definition.spec.settings import as_list
from engine.formats.bpmn.graph import Node
from engine.formats.bpmn.reading.differences import differs
from engine.formats.bpmn.reading.settings import SettingsWriter, outcome
from engine.formats.importing.assembly import Plain, Remarks, quoted
from engine.formats.importing.steps import Exit, ExitKey, Step
from engine.messages import say, worded


class Editor:
    def __init__(self, settings: Plain, writer: SettingsWriter, remarks: Remarks) -> None:
        self._states: Plain = settings.setdefault("states", {})
        self._everywhere: Plain = settings.get("everywhere", {})
        self._writer = writer
        self._remarks = remarks
        self._reached: set[str] = set()

    def apply(self, before: dict[str, Step[Node]], after: dict[str, Step[Node]]) -> None:
        for key in before.keys() - after.keys():
            self._states.pop(key, None)
        for key, step in after.items():
            if (
                key not in before
                or bool(step.closes_as) != bool(before[key].closes_as)
                or step.node.parts
                or step.node.main_tracks
            ):
                self._states[key] = self._writer.state(key, step)
                self._reached |= {route.state or "" for route in step.routes()}
            elif key in self._states:
                self._edit_state(self._states[key], before[key], step)
                self._add_side_work(key, step)
        # The end event of an ending is no state, until a new flow leads to it.
        for key in after:
            if key in self._reached and key not in self._states:
                self._states[key] = self._writer.state(key, after[key])

    def _add_side_work(self, key: str, step: Step[Node]) -> None:
        """We draw no event that does not interrupt, and read our own holders as plain tasks. So all this is new."""
        state = self._states[key]
        if step.node.reminders:
            added = map(self._writer.reminder, step.node.reminders)
            state["reminders"] = [*as_list(state.get("reminders", [])), *added]
        for track in step.node.tracks:
            self._writer.add_track(state, step, track, TOP)

    def _edit_state(self, state: Plain, was: Step[Node], now: Step[Node]) -> None:
        if differs(was.label, now.label):
            state["label"] = worded(now.label)
        if differs(was.node.documentation, now.node.documentation):
            state["description"] = now.node.documentation
        if was.start != now.start:
            state["kind"] = "start" if now.start else "normal"
        outcomes = state.setdefault("outcomes", {})
        if now.node.people and set(was.node.people) != set(now.node.people):
            state["by"] = self._writer.people(now.node.people)
            if any("by" in each or "needs" in each for each in outcomes.values()):
                heading = say("Who does the task was changed, but outcomes that name their own people keep them")
                self._remarks.add(heading, quoted(now.label))
        elif was.node.people and not now.node.people:
            heading = say("The picture no longer says who does it, so the people stay as they were")
            self._remarks.add(heading, quoted(now.label))
        for key in (key for key in was.exits if key not in now.exits):
            self._remove_exit(outcomes, key, now)
        for key, way_out in now.exits.items():
            if way_out == was.exits.get(key):
                continue
            if key.outcome not in outcomes and key.outcome in self._everywhere:
                outcomes[key.outcome] = {**deepcopy(self._everywhere[key.outcome]), "optional": True}
            if key.outcome in outcomes:
                self._edit_outcome(outcomes[key.outcome], was.exits.get(key, Exit("")), way_out)
            else:
                outcomes[key.outcome] = outcome(way_out)
                self._reached |= {route.state or "" for route in way_out.routes}

    def _remove_exit(self, outcomes: Plain, key: ExitKey, now: Step[Node]) -> None:
        if key.outcome in outcomes and key._replace(by_event=not key.by_event) in now.exits:
            for setting in ("after",) if key.by_event else ("by", "needs", "also_by"):
                outcomes[key.outcome].pop(setting, None)
        elif key.outcome in self._everywhere:
            outcomes[key.outcome] = {"child_disabled": True}
        else:
            outcomes.pop(key.outcome, None)

    def _edit_outcome(self, settings: Plain, was: Exit, now: Exit) -> None:
        if now.label and differs(was.label, now.label):
            settings["label"] = worded(now.label)
        if differs(was.description, now.description):
            settings["description"] = now.description
        if was.after != now.after:
            settings["after"] = now.after
        if set(was.routes) == set(now.routes):
            return
        options: list[object] = []
        for index, option in enumerate(as_list(settings.get("next", []))):
            old, new = ([route.state for route in way.routes if route.option == index] for way in (was, now))
            rest = option if isinstance(option, dict) else {}  # Its condition goes wherever the flow now does.
            options += [option] if set(old) == set(new) else [{**rest, "to": state} for state in new if state]
        options += [route.state for route in now.routes if route.option is None and route.state]
        self._reached |= {route.state or "" for route in now.routes if route not in was.routes}
        settings |= {"next": options, "ends": None, "stays": None}
