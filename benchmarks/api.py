"""What the web layer adds: each call through the WSGI application, beside its bare operation."""

import json
from io import BytesIO
from statistics import median
from time import process_time

from werkzeug.test import create_environ

from benchmarks.hiring import fresh, grow, seed
from benchmarks.timing import print_table, shown
from engine.operations.access import CONSOLE
from engine.operations.people.tokens import create_token
from engine.operations.requests import acting
from engine.operations.requests.opening import open_request
from engine.operations.requests.searching import Filters, find_requests
from studio.app import create_app

ROUNDS, BATCH = 15, 20


def calling(app, live, name, method="GET", query=""):
    """Without a test client or a socket, whose own work would be counted."""
    headers = {"Authorization": f"Bearer {create_token(live.site, CONSOLE, 'Benchmark', owner=name)}"}
    environ = create_environ(method=method, query_string=query, headers=headers)

    def started(status, _headers):
        assert status == "200 OK", status

    def call(path, body=b""):
        sent = {"PATH_INFO": f"/api/v1{path}", "CONTENT_LENGTH": str(len(body)), "wsgi.input": BytesIO(body)}
        return b"".join(app(environ | sent, started))

    return call


def compared(live, bare, through_api):
    """CPU seconds of each, in alternating batches. Each call is given a new request's id."""
    times = {bare: [], through_api: []}
    for _ in range(ROUNDS):
        for call, taken in times.items():
            ids = [live.start().id for _ in range(BATCH)]
            began = process_time()
            for id_ in ids:
                call(id_)
            taken.append((process_time() - began) / BATCH)
    return [median(taken) for taken in times.values()]


def run():
    with fresh() as live:
        seed(live)
        grow(live, 10_000)
        site, app = live.site, create_app(live.site.home)
        decide, inbox = calling(app, live, "received", "POST"), calling(app, live, "interview")
        read, search = calling(app, live, "admin"), calling(app, live, "admin", query="entity=oid:needle")
        decision = json.dumps({"revision": 1, "outcome": "PASSED"}).encode()
        pairs = {
            "A decision": (
                lambda id_: acting.decide(site, live["received"], id_, "PASSED", revision=1),
                lambda id_: decide(f"/requests/{id_}/decisions", decision),
            ),
            "A request": (lambda id_: open_request(site, live["admin"], id_), lambda id_: read(f"/requests/{id_}")),
            "Inbox, first 25": (lambda _: find_requests(site, live["interview"], "waiting"), lambda _: inbox("/inbox")),
            "Search by entity": (
                lambda _: find_requests(site, live["admin"], "all", Filters(entity="oid:needle")),
                lambda _: search("/requests"),
            ),
        }
        costs = {name: compared(live, *pair) for name, pair in pairs.items()}
        app.extensions["site"].database.engine.dispose()
    rows = [[name, shown(bare), shown(api), f"{api / bare:.1f}"] for name, (bare, api) in costs.items()]
    print_table("The API, in CPU time", ["", "Operation", "API", "Ratio"], rows)
