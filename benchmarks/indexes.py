"""What the indexes keep from growing with the requests: whole pages, in CPU time. PostgreSQL's is on the clock."""

from contextlib import ExitStack
from statistics import median
from time import perf_counter, process_time

from benchmarks.hiring import fresh, grow, seed
from benchmarks.sites import PASSWORD
from benchmarks.timing import print_table, shown
from engine.operations.people.accounts import existing_account, hash_password
from studio.app import create_app
from tests.studio.conftest import Client

ROUNDS = 15
# Each with what it must show.
PAGES = {
    "A rare word": ("/requests?view=all&q=thimble", "Thimble"),
    "A rare word of two Korean letters": ("/requests?view=all&q=결재", "Thimble"),
    "A word that no request has": ("/requests?view=all&q=haystack", ""),
    "A word that nearly all have": ("/requests?view=all&q=application", "Application"),
    "Versions": ("/processes/P/versions", ""),
    "Publish": ("/processes/P/publish", ""),
    "The count of stuck requests": ("/requests/stuck", "1 request is stuck"),
    "The inbox": ("/requests?view=all", "Application"),
}


def admin_among(live, size):
    live.start("received", title="Thimble 전자결재")  # It is stuck, since nobody else is in the first step's group.
    seed(live)
    grow(live, size)
    with live.site.database.write_session() as session:
        existing_account(session, "admin").password_hash = hash_password(PASSWORD)
    app = create_app(live.site.home)
    client = Client(app, app.response_class)
    client.token = client.page("/sign-in").select_one("[name=csrf-token]")["content"]
    client.post("/sign-in", data={"name": "admin", "password": PASSWORD})
    return client


def seconds(client, path, expected, clock):
    began = clock()
    answer = client.get(path)
    spent = clock() - began
    assert answer.status_code == 200 and expected in answer.text, path
    return spent


def run(sizes=(10_000, 100_000), database=None):
    rows, clock = [], perf_counter if database else process_time
    with ExitStack() as stack:
        clients = [admin_among(stack.enter_context(fresh(database, "NORMAL")), size) for size in sizes]
        for name, page in PAGES.items():
            rounds = [[seconds(client, *page, clock) for client in clients] for _ in range(ROUNDS)]
            few, many = map(median, zip(*rounds, strict=True))
            rows.append([name, shown(few), shown(many), f"{many / few:.1f}"])
    print_table("For a process's admin", ["Page", *(f"{size:,}" for size in sizes), "Ratio"], rows)
