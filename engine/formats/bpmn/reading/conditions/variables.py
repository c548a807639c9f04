"""What the variables in conditions stand for.

`days` is data, and becomes a field. `approved` is what a decider answers, and becomes buttons: as a field, the
requester could fill it in.
"""

from dataclasses import dataclass, field

from engine.definition.editing.endings import verdict_in
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.formats.bpmn.graph import HUMAN_TASKS, Declared, Flow, Node, Pool
from engine.formats.bpmn.reading.conditions.guards import Guard, Guards
from engine.formats.bpmn.reading.simplifying import is_passed_through
from engine.formats.importing.assembly import Plain
from engine.formats.importing.expressions import Comparison, comparisons
from engine.formats.importing.fields import field_key, field_settings
from engine.formats.importing.regions import Listing, Scale
from engine.formats.importing.words import AGAIN, FINDING, MEASURE, NO, SORT, VERDICT, YES


@dataclass(slots=True)
class Variable:
    """One that is data."""

    key: str
    settings: Plain  # of its field
    setters: set[str]  # the ids of the tasks in which it is given


@dataclass(slots=True)
class _Use:
    flows: list[Flow] = field(default_factory=list)  # whose conditions read it
    before: list[Node] = field(default_factory=list)  # the tasks and events that come just before those
    declarers: list[Node] = field(default_factory=list)


def data_among(pool: Pool, guards: Guards) -> dict[str, Variable]:
    """Every other variable is an answer."""
    leaving, data = pool.leaving(), dict[str, Variable]()
    starts = [node for node in pool.nodes.values() if node.tag == "startEvent"]
    opening = {node.id for node in starts} | {flow.target for node in starts for flow in leaving[node.id]}
    for name, use in _uses(pool, guards).items():
        scale, choices = guards.space.scales[name], [leaving[source] for source in {f.source for f in use.flows}]
        if isinstance(scale, Listing) and (_is_answer(name, scale, use, opening) or _is_caption(choices, guards)):
            continue
        declared = next((node.sets[name] for node in use.declarers), Declared())
        settings = field_settings(name, scale, not declared.choices and _routes_others(name, choices, guards))
        if "choices" in settings:
            settings["choices"] = Listing((*declared.choices, *settings["choices"])).values
        settings["label"] = declared.label[:MAX_LABEL_LENGTH] or settings["label"]
        setters, source = _source(name, scale, use, opening)
        key = field_key(name, (each.key for each in data.values()))
        data[name] = Variable(key, settings | source, {node.id for node in setters})
    return data


def _uses(pool: Pool, guards: Guards) -> dict[str, _Use]:
    uses: dict[str, _Use] = {}
    for flow, expression in guards.expressions.items():
        for name in dict.fromkeys(each.variable for each in comparisons(expression)):
            uses.setdefault(name, _Use()).flows.append(pool.flows[flow])
    entering = pool.entering()
    for name, use in uses.items():
        use.declarers = [node for node in pool.nodes.values() if name in node.sets]
        pending = list(dict.fromkeys(flow.source for flow in use.flows))
        seen = set(pending)
        for identifier in pending:
            if is_passed_through(pool.nodes[identifier]):
                pending += (new := {flow.source for flow in entering[identifier]} - seen)
                seen |= new
            else:
                use.before.append(pool.nodes[pool.host(identifier)])
    return uses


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


def _tasks(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if node.tag != "startEvent"]


def _is_caption(choices: list[list[Flow]], guards: Guards) -> bool:
    """Conditions such as `small` and `large`, one word to a flow, name the branches of a choice."""
    for flows in choices:
        read = [guards.expressions.get(flow.id) for flow in flows]
        if read[1:] and all(isinstance(each, Comparison) and each.test == "eq" and each.value is True for each in read):
            return True
    return False


def _source(name: str, scale: Listing | Scale, use: _Use, opening: set[str]) -> tuple[list[Node], Plain]:
    """The tasks in which it is given, and whether the requester gives it first."""
    if any(node.tag == "startEvent" for node in use.declarers):
        return _tasks(use.declarers), {"required": True}
    if use.declarers:
        return use.declarers, {"at_start": any(node.id in opening for node in use.declarers)}
    is_yes_or_no = isinstance(scale, Listing) and all(YES.are(each) or NO.are(each) for each in scale.values)
    may_be_found = MEASURE.occur_in(name) or (is_yes_or_no and len(use.before) == 1)
    if may_be_found and all(node.tag != "startEvent" and not node.by_requester for node in use.before):
        # A person may be meant to take it from the requester, but has the last word. A machine works it out.
        return use.before, {"at_start": all(node.tag in HUMAN_TASKS for node in use.before)}
    return [], {"required": True}


def _routes_others(name: str, choices: list[list[Flow]], guards: Guards) -> bool:
    """Every choice has a flow for values that no condition names."""
    other = scale.other if isinstance(scale := guards.space.scales[name], Listing) else 0

    def takes_them(guard: Guard) -> bool:
        return any(box[name] & other if name in box else guard.fallback for box in guard.region)

    return all(any(takes_them(guards.of(flow)) for flow in flows) for flows in choices)
