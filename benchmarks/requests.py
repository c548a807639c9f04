"""Stored requests: a decision, the inbox, a request and search, on a small site and a large one."""

from contextlib import contextmanager
from statistics import median
from time import perf_counter, process_time
from uuid import uuid4

from sqlalchemy import func, null, select, text

from benchmarks.processes import document_of
from benchmarks.sites import empty_site
from benchmarks.timing import median_seconds, print_table, shown
from engine.operations.requests import acting
from engine.operations.requests.opening import open_request
from engine.operations.requests.searching import Filters, find_requests, inbox_counts
from engine.store.tables.requests import HistoryRow, RequestRow, RequestTerm
from tests.live import Live

STEPS = ("RECEIVED", "REVIEW", "INVITED", "INTERVIEW", "OFFER", "REFERENCES")
SEEDS = 70


def hiring():
    """Six steps in a row, each decided by a group of its own."""
    states = {
        step: {"by": f"group:{step}", "outcomes": {"PASSED": {"next": following}, "FAILED": {"next": "CLOSED"}}}
        for step, following in zip(STEPS, (*STEPS[1:], "CLOSED"), strict=True)
    }
    states[STEPS[0]]["kind"] = "start"
    states["CLOSED"] = {"kind": "complete"}
    people = {**{step.lower(): {"groups": step} for step in STEPS}, "outsider": {}}
    process = {"states": states, "groups": list(STEPS), "test_people": people}
    return document_of("P", **process)


@contextmanager
def fresh(database=None, synchronous="FULL"):
    with empty_site(database, synchronous) as site:
        yield Live(site, hiring())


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


def seed(live):
    """One old request of the outsider's, and real ones at every step, for `grow` to copy."""
    live.start("outsider", title="Needle", entity="oid:needle")
    for number in range(1, SEEDS):
        stored = live.start(title=f"Application {number}", entity=f"oid:{number}")
        for step in STEPS[: number % (len(STEPS) + 1)]:
            live.decide(stored, step.lower(), "PASSED")


def grow(live, size):
    """Copies rows in SQL, because starting a million requests one by one would take minutes."""
    with live.site.database.writing() as connection:
        while (have := connection.scalar(select(func.max(RequestRow.id)))) < size:
            for model, id_name in ((RequestRow, "id"), (HistoryRow, "request_id"), (RequestTerm, "request_id")):
                table = model.__table__
                id_ = table.c[id_name]
                fresh_values = {id_name: id_ + have - 1, "key_digest": null()}
                columns = [fresh_values.get(column.name, column) for column in table.c]
                copies = select(*columns).where(id_ > 1, id_ <= size - have + 1)
                connection.execute(table.insert().from_select(list(table.c), copies))
        if not live.site.database.is_sqlite:
            connection.execute(select(func.setval("request_id_seq", size)))
            connection.execute(text("ANALYZE"))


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


def time_in_states(live):
    """What insights ask of the history: traffic and time by transition."""
    move = (HistoryRow.version, HistoryRow.state, HistoryRow.outcome, HistoryRow.option, HistoryRow.next_state)
    moves = select(*move, func.count(), func.avg(HistoryRow.seconds)).group_by(*move)
    with live.site.database.reading() as connection:
        return connection.execute(
            moves.filter_by(process_id=live.process_id).where(HistoryRow.state.is_not(None))
        ).all()


def long_history_cost(live):
    """Seconds with a new request, and with one with 2,000 events."""
    new, old = live.start(), live.start()
    for _ in range(2_000):
        acting.comment(live.site, live["admin"], old.id, "Any news?")

    def cost(stored):
        return median_seconds(lambda: acting.move(live.site, live["admin"], stored.id, "REVIEW", "Again"), 51)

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
            times["Traffic by transition"] = median_seconds(lambda: time_in_states(live), 3)
            columns.append({**times, "A decision": decision_cost(live, 5)[1]})
        small, large = columns
        rows = [[name, shown(small[name]), shown(large[name]), f"{large[name] / small[name]:.1f}"] for name in small]
        print_table("Stored requests", ["", *(f"{size:,}" for size in sizes), "Ratio"], rows)
        rows = [[name, shown(new), shown(old)] for name, (new, old) in long_history_cost(live).items()]
        print_table("A long history", ["", "New", "After 2,000 events"], rows)
