"""A first draft from the names of its steps."""

from collections.abc import Sequence
from itertools import pairwise

from engine.definition.places import Place
from engine.definition.settings import MAX_LABEL_LENGTH, check_text
from engine.definition.workbench import EditError, Workbench


def add_chain(bench: Workbench, steps: Sequence[str], *, approvals: bool) -> None:
    """Each step leads to the next, and the last closes the request. `approvals` may also be rejected."""
    try:
        keys = [bench.state_named(check_text(step, MAX_LABEL_LENGTH)) for step in steps]
    except ValueError as error:
        raise EditError(f"{error}.") from None
    if len(set(keys)) < len(keys):
        repeated = next(step for number, step in enumerate(steps) if keys[number] in keys[:number])
        raise EditError(f"“{repeated}” is there twice. Give each step its own name.")
    if len(keys) < 2:
        return
    bench.put(Place("state", keys[-1]), {"kind": "complete"})
    onward = bench.item_named("outcome", "Approved" if approvals else "Done")
    for key, following in pairwise(keys):
        bench.put(Place("state", key, onward), {"next": following, "type": "approve" if approvals else None})
    if approvals:
        closed, rejected = bench.state_named("Rejected"), bench.item_named("outcome", "Rejected")
        if closed in keys:
            raise EditError("Leave out “Rejected”. It is added for you, and every step can lead there.")
        bench.put(Place("state", closed), {"kind": "denied"})
        for key in keys[:-1]:
            bench.put(Place("state", key, rejected), {"next": closed, "type": "deny"})
