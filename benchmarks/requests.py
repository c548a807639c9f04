"""Stored requests: a decision, the inbox, a request and search, on a small site and a large one."""

from statistics import median
from time import perf_counter, process_time
from uuid import uuid4

from benchmarks.hiring import STEPS, fresh, grow, seed
from benchmarks.timing import median_seconds, print_table, shown
from engine.operations.requests import acting
from engine.operations.requests.opening import open_request
from engine.operations.requests.searching import Filters, find_requests, inbox_counts
from engine.run.commands import Move


def decision_cost(live, batches=15, keyed=False):
    """Seconds of CPU and of the clock for one decision, over batches of requests that go all the way."""
    site, costs = live.site, []
    for _ in range(batches + 1):
        ids = [live.start().id for _ in range(20)]
        keys = [uuid4().hex if keyed else None for _ in range(len(ids) * len(STEPS))]
        cpu, wall = process_time(), perf_counter()
        for revision, step in enumerate(STEPS, 1):
            actor = live[step.lower()]
            for id_ in ids:
                last = acting.decide(site, actor, id_, "PASSED", revision=revision, idempotency_key=keys.pop())
        count = len(ids) * len(STEPS)
        costs.append(((process_time() - cpu) / count, (perf_counter() - wall) / count))
        assert last.request.status == "complete"
    return tuple(median(each) for each in zip(*costs[1:], strict=True))


def reads(live):
    def finding(name, view, expected, **filters):
        def call():
            assert len(find_requests(live.site, live[name], view, Filters(**filters)).items) == expected

        return call

    return {
        "Inbox, first 25": finding("interview", "waiting", 25),
        "Inbox counts": lambda: inbox_counts(live.site, live["interview"]),
        "All, for an admin": finding("admin", "all", 25),
        "All, for one who sees one": finding("outsider", "all", 1),
        "Overdue, for an admin": finding("admin", "overdue", 0),
        "A request with its history": lambda: open_request(live.site, live["admin"], 7),
        "Search by entity": finding("admin", "all", 1, entity="oid:needle"),
        "By a common entity, sees none": finding("outsider", "all", 0, entity="oid:5"),
        "Search by state": finding("admin", "all", 25, process="P", state="OFFER"),
        "By a rare word (reads them all)": finding("admin", "all", 1, text="needle"),
    }


def long_history_cost(live):
    """Seconds with a new request, and with one with 2,000 events."""
    new, old = live.start(), live.start()
    for _ in range(2_000):
        acting.comment(live.site, live["admin"], old.id, "Any news?")

    def cost(stored):
        return median_seconds(lambda: live.send(stored, Move("admin", "REVIEW", "Again")), 51)

    def opening(stored):
        return median_seconds(lambda: open_request(live.site, live["admin"], stored.id))

    return {"Opening it": (opening(new), opening(old)), "A move": (cost(new), cost(old))}


def run(sizes=(2_000, 40_000), database=None):
    rows = []
    for synchronous in ("FULL",) if database else ("NORMAL", "FULL"):
        with fresh(database, synchronous) as live:
            for keyed in (False, True):
                name = f"{'PostgreSQL' if database else f'synchronous={synchronous}'}{', with a key' * keyed}"
                rows.append([name, *map(shown, decision_cost(live, keyed=keyed))])
    print_table("A stored decision", ["", "CPU", "Clock"], rows)

    with fresh(database, "NORMAL") as live:
        seed(live)
        columns = []
        for size in sizes:
            grow(live, size)
            times = {name: median_seconds(call, 15) for name, call in reads(live).items()}
            columns.append({**times, "A decision": decision_cost(live, 5)[1]})
        small, large = columns
        rows = [[name, shown(small[name]), shown(large[name]), f"{large[name] / small[name]:.1f}"] for name in small]
        print_table("Stored requests", ["", *(f"{size:,}" for size in sizes), "Ratio"], rows)
        rows = [[name, shown(new), shown(old)] for name, (new, old) in long_history_cost(live).items()]
        print_table("A long history", ["", "New", "After 2,000 events"], rows)
