"""Every kind of page and API call from a real server: on a small site, a crowded one, and one with many requests."""

import json
from contextlib import ExitStack
from functools import partial
from statistics import median
from uuid import uuid4

from sqlalchemy import insert, select

from benchmarks.hiring import fresh, grow, seed
from benchmarks.processes import long_process
from benchmarks.sites import Browser, megabytes, serving
from benchmarks.studio import renaming
from benchmarks.timing import print_table, seconds_of, shown
from engine.definition.spec.document import Document
from engine.operations.access import CONSOLE
from engine.operations.designs.transfer import import_document
from engine.operations.people.accounts import existing_account
from engine.operations.people.tokens import create_token
from engine.operations.requests import acting
from engine.store.database import counters
from engine.store.tables.people import Account, Member

LIBRARY_ITEMS, PROCESSES, USERS, GROUP_SIZE, EVENTS = 5_000, 500, 10_000, 2_000, 2_000
ROUNDS = 7
# A request that waits for the group `INTERVIEW`.
REQUEST = 4

PAGES = {
    "admin": (
        *("/processes", "/processes?q=long", "/new", "/import", "/library/", "/library/states/STEP_2"),
        *("/library/outcomes/PASSED", "/processes/LONG/design", "/processes/LONG/design?at=STEP_2.PASSED"),
        *("/processes/LONG/table", "/processes/LONG/try", "/processes/LONG/export.yaml", "/processes/P/people"),
        *("/processes/P/versions", "/processes/P/publish", "/people/search?q=user", "/admin/users"),
        *("/admin/users?q=99", "/admin/user?name=admin", "/admin/audit", "/admin/deliveries", "/profile"),
        *("/requests?view=all", "/requests?entity=oid:needle", "/requests?q=needle", "/requests/stuck"),
        *("/api/v1/processes", "/api/v1/processes/P", "/api/v1/requests", "/api/v1/requests?entity=oid:needle"),
    ),
    "interview": (
        *("/requests", "/requests/count", "/requests/new", "/requests/new/P", f"/requests/{REQUEST}"),
        *("/api/v1/inbox", f"/api/v1/requests/{REQUEST}", f"/api/v1/requests/{REQUEST}/history"),
    ),
    "outsider": ("/requests", "/requests?view=all", "/requests?entity=oid:5", "/requests?q=needle"),
}


def crowd(live):
    site = live.site
    library = {"states": {f"SPARE_{number}": {} for number in range(LIBRARY_ITEMS)}}
    one = long_process(10)
    processes = {f"COPY_{number}": one.processes["LONG"] for number in range(PROCESSES)}
    import_document(site, CONSOLE, Document.model_validate({"format": 1, "library": library, "processes": {}}))
    import_document(site, CONSOLE, one.model_copy(update={"processes": processes}))
    with site.database.write_connection() as connection:
        names = (f"user{number}" for number in range(USERS))
        connection.execute(insert(Account), [{"name": name, "folded_name": name} for name in names])
        ids = connection.scalars(select(Account.id).order_by(Account.id.desc()).limit(GROUP_SIZE)).all()
        group = {"process_id": live.process_id, "folded_group": "interview"}
        connection.execute(insert(Member), [group | {"user_id": id_} for id_ in ids])
    with site.database.write_session() as session:
        counters.advance(session, "people")
    for _ in range(EVENTS):
        acting.comment(site, live["admin"], REQUEST, "Any news?")


def visitor(site, address, name):
    """A browser that can also call the API."""
    browser = Browser(site, address, name)
    browser.headers["Authorization"] = f"Bearer {create_token(site, CONSOLE, uuid4().hex, owner=name)}"
    return browser


def deciding(live, browser):
    path, body = f"/api/v1/requests/{live.start().id}/decisions", json.dumps({"revision": 1, "outcome": "PASSED"})
    return partial(browser.post, path, body, {"Content-Type": "application/json", "Idempotency-Key": uuid4().hex})


def timers(live, address):
    """By name, calls that each time one request to the server."""
    browsers = {name: visitor(live.site, address, name) for name in (*PAGES, "received")}
    reads = {f"{name}: {path}": partial(browsers[name].get, path) for name in PAGES for path in PAGES[name]}
    return {
        **{name: partial(seconds_of, read) for name, read in reads.items()},
        "A decision, by the API": lambda: seconds_of(deciding(live, browsers["received"])),
        "Saving a state": lambda: seconds_of(renaming(browsers["admin"], "LONG")),
    }


def prepared(live, requests):
    with live.site.database.write_session() as session:
        existing_account(session, "admin").is_admin = True
    import_document(live.site, CONSOLE, long_process(10))
    seed(live)
    grow(live, requests)
    return live


def row(name, sites):
    """The sites take turns, so that a busy moment slows them all. The first round warms up."""
    rounds = [[site[name]() for site in sites] for _ in range(1 + ROUNDS)]
    small, many, crowded = map(median, zip(*rounds[1:], strict=True))
    return [name, shown(small), shown(many), f"{many / small:.1f}", shown(crowded), f"{crowded / small:.1f}"]


def run(sizes=(2_000, 40_000), database=None):
    with ExitStack() as stack:
        lives = [prepared(stack.enter_context(fresh(database, "NORMAL")), size) for size in (*sizes, sizes[0])]
        crowd(lives[-1])
        servers, addresses = zip(*(stack.enter_context(serving(live.site)) for live in lives), strict=True)
        sites = list(map(timers, lives, addresses))
        rows = [row(name, sites) for name in sites[0]]
        small, many, crowded = (f"{megabytes(server):.0f} MB" for server in servers)
    title = (
        f"By the number of requests, and crowded: {LIBRARY_ITEMS:,} library items, {PROCESSES} processes, "
        f"{USERS:,} users, {GROUP_SIZE:,} in one group, {EVENTS:,} events in request {REQUEST}"
    )
    header = ["", *(f"{size:,}" for size in sizes), "Ratio", "Crowded", "Ratio"]
    print_table(title, header, [*rows, ["The server's memory", small, many, "", crowded, ""]])
