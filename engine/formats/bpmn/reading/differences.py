"""How a level of our own export differs from the picture that we drew."""

import re
from collections.abc import Container, Iterator

from engine.formats.bpmn.graph import Flow, Node, Origins, Pool
from engine.formats.bpmn.terms import described
from engine.formats.importing.assembly import Remarks
from engine.messages import say

_ADDED = say("Added in another tool since it was exported")
CHANGED = say("Changed in another tool since it was exported")
REMOVED = say("Removed in another tool since it was exported")
_NOT_APPLIED = say("Not applied, since conditions and captions are not read back. Make these changes in the studio")


def contents(sub_process: Node) -> dict[str, object]:
    inside = sub_process.inside or Pool("", "")
    elements: dict[str, Node | Flow] = {**inside.nodes, **inside.flows}
    return {identifier: (each.name.split(), _substance(each)) for identifier, each in elements.items()}


def differs(one: str, other: str) -> bool:
    """Tools wrap and indent text as they please, and XML cannot hold control characters."""
    return [c for c in one if c.isprintable() and c != " "] != [c for c in other if c.isprintable() and c != " "]


def _substance(element: Node | Flow) -> tuple[object, ...]:
    if isinstance(element, Flow):
        return element.source, element.target
    people = {str(person).casefold() for person in element.people}
    return element.trigger, element.value, element.attached_to, element.interrupting, bool(element.inside), people


def note_differences(drawn: Pool, pool: Pool, origins: Origins, remarks: Remarks) -> bool:
    ours: dict[str, Node | Flow] = {**drawn.nodes, **drawn.flows}
    theirs: dict[str, Node | Flow] = {**pool.nodes, **pool.flows}
    changes = [(_ADDED, str(element)) for identifier, element in theirs.items() if identifier not in ours]
    if (pool.name and pool.name != drawn.name) or differs(pool.documentation, drawn.documentation):
        changes.append((CHANGED, described("process", pool.name)))
    for identifier, was in ours.items():
        now = theirs.get(identifier)
        if now is None or type(now) is not type(was):
            changes.append((REMOVED, str(was)))
            continue
        texts = (now.name, was.name), (now.documentation, was.documentation)
        reworded = any(differs(*map(_plain_numbers, pair)) for pair in texts)
        stands_for_something = identifier in origins.states or identifier in origins.outcomes
        retyped = isinstance(now, Node) and isinstance(was, Node) and now.tag != was.tag
        refilled = isinstance(now, Node) and isinstance(was, Node) and contents(now) != contents(was)
        if (
            retyped
            or refilled
            or _substance(now) != _substance(was)
            or (reworded and (stands_for_something or _is_end(was)))
        ):
            changes.append((CHANGED, str(now)))
        if (reworded and not stands_for_something and not _is_end(was)) or _condition(now) != _condition(was):
            remarks.add(_NOT_APPLIED, str(now))
    remarks.made |= dict.fromkeys(changes)
    return bool(changes)


def _is_end(element: Node | Flow) -> bool:
    return isinstance(element, Node) and element.tag == "endEvent"


def _condition(element: Node | Flow) -> list[str]:
    return _plain_numbers(element.condition if isinstance(element, Flow) else element.default).split()


def _plain_numbers(text: str) -> str:
    """Exports of 0.1.0 have no separators."""
    return re.sub(r"(?<=\d),(?=\d{3})", "", text)


def changes_to_block(drawn: Pool, block: Pool, tracks: Container[str]) -> Iterator[Node | Flow]:
    """Other than to its tracks. A flow goes with a track that was removed."""
    for node in block.nodes.values():
        was = drawn.nodes.get(node.id)
        if not was or (node.id not in tracks and (node.tag, _substance(node)) != (was.tag, _substance(was))):
            yield node
    for flow in block.flows.values():
        old = drawn.flows.get(flow.id)
        is_altered = not old or (_substance(flow), _condition(flow)) != (_substance(old), _condition(old))
        if is_altered and {flow.source, flow.target} <= drawn.nodes.keys():
            yield flow
