"""Our own export, perhaps changed in another tool: what differs from the picture that we drew is applied to it."""

from copy import deepcopy

from engine.definition.compile import compile_document
from engine.definition.keys import label_from_key
from engine.definition.spec.document import Document
from engine.definition.spec.settings import as_list
from engine.formats.bpmn.graph import Flow, Node, Origins, Pool
from engine.formats.bpmn.reading.conditions.answers import Answers
from engine.formats.bpmn.reading.settings import SettingsWriter, outcome
from engine.formats.bpmn.reading.simplifying import simplify
from engine.formats.bpmn.reading.tracing import Tracer
from engine.formats.bpmn.terms import described
from engine.formats.bpmn.writing.lanes import follow_lanes
from engine.formats.bpmn.writing.modelling import model_of
from engine.formats.bpmn.writing.shortcuts import remove_shortcuts
from engine.formats.importing.assembly import Kinds, Plain, Remarks, assembled, quoted
from engine.formats.importing.steps import Exit, ExitKey, Step
from engine.messages import say

_ADDED = say("Added in another tool since it was exported")
_CHANGED = say("Changed in another tool since it was exported")
_REMOVED = say("Removed in another tool since it was exported")
_NOT_APPLIED = say("Not applied, since conditions and captions are not read back. Make these changes in the studio")


def with_edits(document: Document, pool: Pool, remarks: Remarks, kinds: Kinds) -> Document:
    """`document` is the one process that the pool's extension element holds."""
    ((key, process),) = compile_document(document).items()
    drawn, origins = model_of(process, flows_drawn=pool.flows)
    remove_shortcuts(pool, drawn)
    follow_lanes(pool, drawn)
    if not _note_differences(drawn, pool, origins, remarks):
        return document
    settings = process.spec.plain()
    _edit_interruptions(settings, drawn, pool, origins, remarks)
    expected, found = Remarks(), Remarks()
    before, after = _steps(drawn, expected, origins), _steps(deepcopy(pool), found, origins)
    remarks.made |= {remark: None for remark in found.made if remark not in expected.made}
    if pool.name and pool.name != drawn.name:
        settings["label"] = pool.name
    if _differs(pool.documentation, drawn.documentation):
        settings["description"] = pool.documentation
    writer = SettingsWriter(key, pool.name, kinds)
    writer.roles.groups.adopt(process.groups)
    writer.action_names.adopt({name: label_from_key(name) for name in process.actions})
    _Editor(settings, writer, remarks).apply(before, after)
    for section, added in {**writer.roles.settings(but=process.groups), "actions": writer.actions}.items():
        settings[section] = {**added, **settings.get(section, {})}
    return assembled(document.library.plain(), {key: settings})


def _edit_interruptions(settings: Plain, drawn: Pool, pool: Pool, origins: Origins, remarks: Remarks) -> None:
    """Takes the event sub-processes that we drew out of both pools. Each is an outcome of `everywhere`."""
    for identifier, key in origins.interruptions.items():
        was, now = drawn.nodes.pop(identifier), pool.nodes.pop(identifier, None)
        if not now:
            del settings["everywhere"][key]
        elif _contents(now) != _contents(was):
            remarks.add(say("Not applied, since it is read back only as a whole. Change it in the studio"), str(now))


def _contents(sub_process: Node) -> dict[str, object]:
    inside = sub_process.inside or Pool("", "")
    elements: dict[str, Node | Flow] = {**inside.nodes, **inside.flows}
    return {identifier: (each.name.split(), _substance(each)) for identifier, each in elements.items()}


def _steps(pool: Pool, remarks: Remarks, origins: Origins) -> dict[str, Step[Node]]:
    simplify(pool, remarks)
    return Tracer(pool, remarks, origins, Answers(pool, remarks, read_conditions=False)).trace()


def _differs(one: str, other: str) -> bool:
    """Tools wrap and indent text as they please, and XML cannot hold control characters."""
    return [c for c in one if c.isprintable() and c != " "] != [c for c in other if c.isprintable() and c != " "]


def _substance(element: Node | Flow) -> tuple[object, ...]:
    if isinstance(element, Flow):
        return element.source, element.target
    people = {str(person).casefold() for person in element.people}
    return element.trigger, element.value, element.attached_to, element.interrupting, element.has_content, people


def _note_differences(drawn: Pool, pool: Pool, origins: Origins, remarks: Remarks) -> bool:
    ours: dict[str, Node | Flow] = {**drawn.nodes, **drawn.flows}
    theirs: dict[str, Node | Flow] = {**pool.nodes, **pool.flows}
    changes = [(_ADDED, str(element)) for identifier, element in theirs.items() if identifier not in ours]
    if (pool.name and pool.name != drawn.name) or _differs(pool.documentation, drawn.documentation):
        changes.append((_CHANGED, described("process", pool.name)))
    for identifier, was in ours.items():
        now = theirs.get(identifier)
        if now is None or type(now) is not type(was):
            changes.append((_REMOVED, str(was)))
            continue
        reworded = _differs(now.name, was.name) or _differs(now.documentation, was.documentation)
        stands_for_something = identifier in origins.states or identifier in origins.outcomes
        retyped = isinstance(now, Node) and isinstance(was, Node) and now.tag != was.tag
        refilled = isinstance(now, Node) and isinstance(was, Node) and _contents(now) != _contents(was)
        if (
            retyped
            or refilled
            or _substance(now) != _substance(was)
            or (reworded and (stands_for_something or _is_end(was)))
        ):
            changes.append((_CHANGED, str(now)))
        if (reworded and not stands_for_something and not _is_end(was)) or _condition(now) != _condition(was):
            remarks.add(_NOT_APPLIED, str(now))
    remarks.made |= dict.fromkeys(changes)
    return bool(changes)


def _is_end(element: Node | Flow) -> bool:
    return isinstance(element, Node) and element.tag == "endEvent"


def _condition(element: Node | Flow) -> list[str]:
    return (element.condition if isinstance(element, Flow) else element.default).split()


class _Editor:
    def __init__(self, settings: Plain, writer: SettingsWriter, remarks: Remarks) -> None:
        self._states: Plain = settings["states"]
        self._everywhere: Plain = settings.get("everywhere", {})
        self._writer = writer
        self._remarks = remarks
        self._reached: set[str] = set()

    def apply(self, before: dict[str, Step[Node]], after: dict[str, Step[Node]]) -> None:
        for key in before.keys() - after.keys():
            self._states.pop(key, None)
        for key, step in after.items():
            if key not in before or bool(step.closes_as) != bool(before[key].closes_as) or step.node.parts:
                self._states[key] = self._writer.state(key, step)
                self._reached |= {route.state or "" for route in step.routes()}
            elif key in self._states:
                self._edit_state(self._states[key], before[key], step)
        # The end event of an ending is no state, until a new flow leads to it.
        for key in after:
            if key in self._reached and key not in self._states:
                self._states[key] = self._writer.state(key, after[key])

    def _edit_state(self, state: Plain, was: Step[Node], now: Step[Node]) -> None:
        if _differs(was.label, now.label):
            state["label"] = now.label
        if _differs(was.node.documentation, now.node.documentation):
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
        if now.label and _differs(was.label, now.label):
            settings["label"] = now.label
        if _differs(was.description, now.description):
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
