"""What the variables in conditions stand for, and in which states each is given.

`days` is data, and becomes a field. `approved` is what a decider answers, and becomes buttons: as a field, the
requester could fill it in.
"""

from collections.abc import Iterator
from typing import NamedTuple

from engine.definition.editing.endings import verdict_in
from engine.definition.reaching import reached_from
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.definition.targets import Requester
from engine.formats.bpmn.graph import HUMAN_TASKS, SPLITTING, Declared, Flow, Node, Pool, is_passed_through
from engine.formats.bpmn.reading.conditions.guards import Guard, Guards
from engine.formats.bpmn.reading.holders import last_tasks
from engine.formats.importing.assembly import Plain, Remarks, grouped, quoted
from engine.formats.importing.expressions import Comparison, comparisons
from engine.formats.importing.fields import REQUIRED, field_key, field_settings
from engine.formats.importing.regions import Listing, Scale
from engine.formats.importing.steps import REFUSALS, Step
from engine.formats.importing.words import AGAIN, FINDING, MEASURE, NO, SORT, VERDICT, YES
from engine.messages import say


class Variable(NamedTuple):
    """One that is data."""

    key: str
    settings: Plain  # of its field
    setters: set[str]  # the ids of the tasks in which it is given


class _Use(NamedTuple):
    flows: list[Flow]  # whose conditions read it
    before: list[Node]  # the tasks and events that come just before those
    declarers: list[Node]


def data_among(pool: Pool, guards: Guards) -> dict[str, Variable]:
    """Every other variable is an answer."""
    leaving, data = pool.leaving(), dict[str, Variable]()
    starts = pool.tagged("startEvent")
    opening = {node.id for node in starts} | {flow.target for node in starts for flow in leaving[node.id]}
    for name, use in _uses(pool, guards):
        scale, choices = guards.space.scales[name], [leaving[source] for source in {f.source for f in use.flows}]
        exclusive = [flows for flows in choices if pool.nodes[flows[0].source].tag not in SPLITTING]
        if isinstance(scale, Listing) and (_is_answer(name, scale, use, opening) or _is_caption(exclusive, guards)):
            continue
        declared = next((node.sets[name] for node in use.declarers), Declared())
        has_others = _routes_others(name, exclusive, guards) and bool(exclusive or _has_default(pool, use))
        settings = field_settings(name, scale, has_others and not declared.choices)
        if "choices" in settings:
            settings["choices"] = Listing((*declared.choices, *settings["choices"])).values
        settings["label"] = declared.label[:MAX_LABEL_LENGTH] or settings["label"]
        setters, source = _source(name, scale, use, opening, pool)
        key = field_key(name, (each.key for each in data.values()))
        data[name] = Variable(key, settings | source, {node.id for node in setters})
    return data


def _uses(pool: Pool, guards: Guards) -> Iterator[tuple[str, _Use]]:
    entering = {key: flows for key, flows in pool.entering().items() if is_passed_through(pool.nodes[key])}
    tests = ((each.variable, flow) for flow, tested in guards.expressions.items() for each in comparisons(tested))
    for name, identifiers in grouped(dict.fromkeys(tests)).items():
        flows = [pool.flows[identifier] for identifier in identifiers]
        earlier = reached_from((flow.source for flow in flows), lambda at: (f.source for f in entering.get(at, ())))
        before = [pool.nodes[pool.host(each)] for each in earlier if each not in entering]
        before = [task for node in before for task in (last_tasks(node) if node.main_tracks else ()) or [node]]
        yield name, _Use(flows, before, [node for node in pool.nodes.values() if name in node.sets])


def _is_answer(name: str, scale: Listing, use: _Use, opening: set[str]) -> bool:
    """By its name, else by where it is set, else by its values and the names of its flows."""
    follows_the_start = any(node.tag == "startEvent" for node in use.before)
    if VERDICT.occur_in(name) or AGAIN.occur_in(name):
        return bool(_tasks(use.before)) or not any(node.tag == "startEvent" for node in use.declarers)
    applying = (node for node in (*use.declarers, *use.before) if node.tag == "startEvent" or node.by_requester)
    if any(node.id in opening for node in applying):  # It is the requester's: data, unless it is "submit" or "cancel".
        return not (use.declarers or follows_the_start) and any(map(verdict_in, scale.values))
    if use.declarers:
        return all(name in node.sets for node in use.before)
    is_a_code = set(scale.values) <= {"-1", "0", "1", "2", "3"} and not SORT.occur_in(name)
    told = (*scale.values, *(flow.name for flow in use.flows))
    return is_a_code or FINDING.occur_in(name) or any(map(verdict_in, told))


def _has_default(pool: Pool, use: _Use) -> bool:
    return any(pool.nodes[flow.source].default for flow in use.flows)


def _tasks(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if node.tag != "startEvent"]


def _is_caption(choices: list[list[Flow]], guards: Guards) -> bool:
    """Conditions such as `small` and `large`, one word to a flow, name the branches of a choice."""
    read = ([guards.expressions.get(flow.id) for flow in flows] for flows in choices if flows[1:])
    return any(all(isinstance(e, Comparison) and e.test == "eq" and e.value is True for e in each) for each in read)


def _source(name: str, scale: Listing | Scale, use: _Use, opening: set[str], pool: Pool) -> tuple[list[Node], Plain]:
    """The tasks in which it is given, and whether the requester gives it first."""
    if any(node.tag == "startEvent" for node in use.declarers):
        return _tasks(use.declarers), {"required": True}
    if use.declarers:
        return use.declarers, {"at_start": any(node.id in opening for node in use.declarers)}
    is_yes_or_no = isinstance(scale, Listing) and all(YES.are(each) or NO.are(each) for each in scale.values)
    may_be_found = MEASURE.occur_in(name) or (is_yes_or_no and len(use.before) == 1)
    can_be_given = use.before and all(node.id in pool.nodes and not node.main_tracks for node in use.before)
    if may_be_found and can_be_given and all(node.tag != "startEvent" and not node.by_requester for node in use.before):
        # A person may be meant to take it from the requester, but has the last word. A machine works it out.
        return use.before, {"at_start": all(node.tag in HUMAN_TASKS for node in use.before)}
    return [], {"required": True}


def _routes_others(name: str, choices: list[list[Flow]], guards: Guards) -> bool:
    """Every choice has a flow for values that no condition names."""
    other = scale.other if isinstance(scale := guards.space.scales[name], Listing) else 0

    def takes_them(guard: Guard) -> bool:
        return any(box[name] & other if name in box else guard.fallback for box in guard.region)

    return all(any(takes_them(guards.of(flow)) for flow in flows) for flows in choices)


def place_field(variable: Variable, steps: dict[str, Step[Node]], remarks: Remarks, is_settled: bool = False) -> None:
    """Changes the steps. The requester may correct it too, but nobody may where that would get round its condition."""
    settled = set(steps) if is_settled else _past_its_choice(variable.key, steps)
    at_start, required = variable.settings.get("at_start", True), variable.settings.get("required")
    label = variable.settings["label"]
    if required:
        remarks.add(REQUIRED, quoted(label))
    for key, step in steps.items():
        tracks = step.node.tracks
        choosing = [track for track in tracks if _chooses(variable.key, track.pool.steps)]
        for track in (track for track in tracks if not track.uses):
            is_chosen = any(each is not track for each in choosing) or _starts_by(variable.key, step)
            place_field(variable, track.pool.steps, remarks, key in settled or is_chosen)
        if step.node.main_tracks:
            continue
        place = say("“%(field)s” in %(element)s", field=label, element=str(step.node))
        is_setter = step.node.id in variable.setters
        if key in settled and is_setter:
            remarks.add(say("Cannot be changed there, since it has chosen the route by then"), place)
        elif key not in settled and (is_setter or (at_start and step.node.people == (Requester(),))):
            step.edit += [variable.key] * (variable.key not in step.edit)
        if is_setter and key not in settled and not required:
            remarks.add(say("Conditions route by these new fields, which are filled in on the way"), place)
            for name, way_out in step.exits.items():
                if not name.by_event and not all(route.verdict in REFUSALS for route in way_out.routes):
                    way_out.require.append(variable.key)


def _starts_by(field: str, step: Step[Node]) -> bool:
    return any(field in clause for track in step.node.tracks for clause in track.when)


def _chooses(field: str, steps: dict[str, Step[Node]]) -> bool:
    return any(
        _starts_by(field, step)
        or any(field in clause for route in step.routes() for clause in route.when)
        or any(_chooses(field, track.pool.steps) for track in step.node.tracks)
        for step in steps.values()
    )


def _past_its_choice(field: str, steps: dict[str, Step[Node]]) -> set[str]:
    """The steps after the field’s first choice, from which a request can complete without that being made again."""
    following = {key: [route.state for route in step.routes()] for key, step in steps.items()}
    choosing = {key for key, step in steps.items() if _chooses(field, {key: step})}
    starts = (key for key, step in steps.items() if step.start)
    first = choosing & reached_from(starts, lambda key: () if key in choosing else following[key])
    before = grouped((state, key) for key in steps.keys() - first for state in following[key])
    ends = (key for key, step in steps.items() if _may_complete(step))
    return reached_from(first, following.__getitem__) & reached_from(ends, lambda key: before.get(key, ()))


def _may_complete(step: Step[Node]) -> bool:
    ends = any(not way_out.routes and way_out.ends not in REFUSALS for way_out in step.exits.values())
    return ends or (not step.routes() and step.closes_as not in REFUSALS)
