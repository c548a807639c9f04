"""A page of requests in the order of a field, among few and among many."""

import random
from contextlib import ExitStack
from functools import partial

from benchmarks.hiring import grow, hiring
from benchmarks.sites import empty_site
from benchmarks.timing import median_seconds, print_table, shown
from engine.definition.spec.document import Document
from engine.operations.requests.searching import Filters, find_requests
from tests.live import Live

LISTS = {
    "All, for an admin": ("admin", "all", "amount"),
    "The same, largest first": ("admin", "all", "-amount"),
    "Waiting for a group": ("received", "waiting", "-amount"),
    "All, for someone who may see one": ("outsider", "all", "amount"),
}


def with_amounts(site, size):
    plain = hiring().model_dump(mode="json", exclude_defaults=True) | {"format": 1}
    plain["processes"]["P"]["fields"] = {"amount": {"type": "number"}}
    live, chance = Live(site, Document.model_validate(plain)), random.Random(1)
    for number in range(200):
        stored = live.start("requester" if number else "outsider", data={"amount": chance.randrange(100_000)})
        if number % 3:
            live.decide(stored, "received", "PASSED")
    grow(live, size)
    return live


def run(sizes=(10_000, 100_000), database=None):
    with ExitStack() as stack:
        lives = [with_amounts(stack.enter_context(empty_site(database, "NORMAL")), size) for size in sizes]
        rows = []
        for name, (reader, view, sort) in LISTS.items():
            calls = (partial(find_requests, each.site, each[reader], view, Filters("P", sort=sort)) for each in lives)
            few, many = (median_seconds(call, repeats=9) for call in calls)
            rows.append([name, shown(few), shown(many), f"{many / few:.1f}"])
    print_table("Sorted by a field", ["List", *(f"{size:,}" for size in sizes), "Ratio"], rows)
