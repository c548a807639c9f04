"""The line that a requester chose last time, for the start form to offer again."""

from engine.definition.compiled import Process
from engine.operations.access import Actor
from engine.operations.requests.searching import Filters, find_requests
from engine.operations.site import Site


def last_line(site: Site, actor: Actor, process: Process) -> dict[str, list[str]]:
    """By field, from their latest request, without anyone who has been deactivated since."""
    keys = {key for state in process.states.values() if state.line for key in state.line.fields}
    fields = [field for key, field in process.fields.items() if key in keys and field.at_start]
    found = find_requests(site, actor, "mine", Filters(process=process.key), limit=1).items if fields else ()
    chosen = {}
    for view in found:
        for field in fields:
            earlier = view.process.fields.find(field.key)
            names = earlier.people_in_order(view.request.data.get(earlier.key)) if earlier else ()
            if active := [name for name in names if name in view.people.active]:
                chosen[field.key] = active if field.holds_several else active[:1]
    return chosen
