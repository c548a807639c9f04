"""The step and the process file, in memory. Each time is the least CPU time of many tries."""

from datetime import UTC, datetime, timedelta
from functools import partial
from time import process_time

from benchmarks.processes import long_process
from benchmarks.timing import print_table, shown
from engine import Decide, People, Start, Wait, compile_document, read_document, step, write_document
from engine.definition.spec.document import Document

NOW = datetime(2024, 1, 8, 9, tzinfo=UTC)


def least_seconds(call, tries=25, batch=1):
    def once():
        began = process_time()
        for _ in range(batch):
            call()
        return (process_time() - began) / batch

    return min(once() for _ in range(tries))


def started(states, members, **settings):
    """A process that begins at its first state, its people, and a new request."""
    next(iter(states.values()))["kind"] = "start"
    spec = {"groups": list(members), "states": states | {"CLOSED": {"kind": "complete"}}, **settings}
    process = compile_document(Document(format=1, processes={"P": spec}))["P"]
    people = People(frozenset({"requester"}).union(*members.values()), members)
    return process, people, step(process, None, Start("requester"), people, NOW).request


def seconds_per_decision(process, people, new_request, decisions):
    def walk():
        request, history = new_request, []
        for actor, outcome in decisions:
            request, events, _ = step(process, request, Decide(actor, outcome, revision=request.revision), people, NOW)
            history += events
        assert request.status == "complete"

    return least_seconds(walk, batch=max(1, 1000 // len(decisions))) / len(decisions)


def vote(size, count):
    """Averaged over a whole ballot."""
    voters = [f"voter{number}" for number in range(size)]
    needed = {"all": size, "majority": size // 2 + 1}.get(count, count)
    states = {"VOTE": {"outcomes": {"AGREED": {"needs": "AGREE", "next": "CLOSED"}}}}
    ballot = started(states, {"BOARD": frozenset(voters)}, actions={"AGREE": {"by": "group:BOARD", "count": count}})
    return seconds_per_decision(*ballot, [(voter, "AGREED") for voter in voters[:needed]])


def wait(days, expiry):
    states = {"OPEN": {"due_in": "3bd", "outcomes": {"EXPIRED": {"after": expiry, "next": "CLOSED"}}}}
    process, people, request = started(states, {})
    return least_seconds(partial(step, process, request, Wait(), people, NOW + timedelta(days)), batch=200)


def file_seconds(size):
    document = long_process(size)
    calls = [partial(compile_document, document)]
    for syntax in ("yaml", "json"):
        calls += (
            partial(read_document, write_document(document, syntax), syntax),
            partial(write_document, document, syntax),
        )
    return [least_seconds(call, tries=5) for call in calls]


def compared(name, small, large):
    return name, shown(small), shown(large), f"{large / small:.1f}×"


def run():
    votes = [compared(count, vote(5, count), vote(2000, count)) for count in (1, 2, "majority", "all")]
    print_table("A vote, by the size of the group", ["Count", "5", "2,000", "Ratio"], votes)
    waits = [compared(name, wait(1, after), wait(365, after)) for name, after in (("None", "400d"), ("One", "4bh"))]
    print_table("Waiting", ["Timers due", "A day", "A year", "Ratio"], waits)
    files = {size: file_seconds(size) for size in (10, 50, 200, 1000)}
    growth = [f"{large / small / 20:.1f}×" for small, large in zip(files[50], files[1000], strict=True)]
    rows = [*([size, *map(shown, times)] for size, times in files.items()), ["Per state, 1,000 to 50", *growth]]
    print_table("Process files", ["States", "Compile", "Read YAML", "Write YAML", "Read JSON", "Write JSON"], rows)
