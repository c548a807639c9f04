"""A decision on a table by its rows, as the least CPU time of many tries, and a keystroke in a large form."""

import json
from functools import partial
from itertools import count

from benchmarks.engine import compared, least_seconds
from benchmarks.sites import PASSWORD, Browser, empty_site, serving
from benchmarks.studio import RUN
from benchmarks.timing import print_table, seconds_of, shown
from engine.operations.access import CONSOLE
from engine.operations.people.accounts import add_user
from engine.run.commands import Decide, Start
from engine.scenarios.playing.dry_run import DryRun
from tests.live import Live

CLAIM = """
fields:
  items:
    type: table
    columns:
      spent_on: {type: date, default: today, max: today, required: true}
      category: {type: choice, choices: [Hotel, Meals], required: true}
      quantity: {type: number, default: 1, min: 1, required: true}
      price: {type: number, decimals: 2, min: 0, required: true}
      cost: {type: number, decimals: 2, computed: {product: [quantity, price]}}
      share: {type: number, decimals: 4, computed: {quotient: [cost, total]}}
      reason: {required: {cost: {gt: 25}}}
  total: {type: number, computed: {sum: items.cost}}
  meals: {type: number, computed: {sum: items.cost, where: {category: {eq: Meals}}}}
states:
  REVIEW: {kind: start, edit: items, outcomes: {AGAIN: {next: REVIEW}}}
"""


def seconds(live, size):
    """In memory with a changed table, stored with one, and stored without."""
    rows = [{"category": "Meals", "price": f"{n}.50", "reason": f"Meal {n}"} for n in range(size)]
    quantities, run = count(2), DryRun(live.process)

    def changed():
        return {"items": [{**rows[0], "quantity": next(quantities)}, *rows[1:]]}

    def in_memory():
        assert run.send(Decide("admin", "AGAIN", data=changed())).refusal is None

    run.send(Start("requester", data={"items": rows}))
    stored = live.start(data={"items": rows})
    calls = (
        in_memory,
        lambda: live.decide(stored, "admin", "AGAIN", data=changed()),
        lambda: live.decide(stored, "admin", "AGAIN"),
    )
    return [least_seconds(call, tries=15) for call in calls]


def large_form(size=200):
    """A quarter each of numbers, sums that build on one another, fields that come and go, and plain texts."""
    fields = {}
    for n in range(size // 4):
        fields[f"amount{n}"] = {"type": "number", "min": 0, "decimals": 2}
        fields[f"sum{n}"] = {"type": "number", "computed": {"sum": [f"amount{n}", f"sum{n - 1}" if n else 0]}}
        fields[f"why{n}"] = {"shown_when": {f"amount{n}": {"gt": 10}}, "required": True}
        fields[f"text{n}"] = {}
    given = [key for key, field in fields.items() if "computed" not in field]
    state = {"kind": "start", "by": "anyone", "edit": given, "outcomes": {"AGAIN": {"next": "REVIEW"}}}
    typed = {f"data-{key}": "12" for key in given}
    return f"fields: {json.dumps(fields)}\nstates: {json.dumps({'REVIEW': state})}", typed


def print_keystrokes(site):
    """From a real server, in turns, and the quickest of each."""
    source, typed = large_form()
    live = Live(site, source)
    stored = live.start(data={name.removeprefix("data-"): text for name, text in typed.items()})
    with serving(site) as (_, address):
        browser = Browser(site, address, add_user(site, CONSOLE, "typist", PASSWORD).name)
        calls = {
            "A keystroke in the start form": partial(browser.post, "/requests/new/P/live", typed),
            "A keystroke in a decision": partial(browser.post, f"/requests/{stored.id}/live", typed),
            "A keystroke in a dry run": partial(browser.post, "/processes/P/try/live", typed),
            "A dry-run step": partial(browser.post, "/processes/P/try/act", typed | {"outcome": "AGAIN"}, RUN),
        }
        turns = [[seconds_of(call) for call in calls.values()] for _ in range(10)]
    times = list(map(min, zip(*turns, strict=True)))
    rows = [[name, shown(time), f"{time / times[-1]:.2f}"] for name, time in zip(calls, times, strict=True)]
    print_table("A form of 200 fields", ["", "Time", "Of a dry-run step"], rows)


def run():
    with empty_site() as site:
        live = Live(site, CLAIM)
        names = "The step, with a changed table", "Stored, with a changed table", "Stored, with no change"
        rows = map(compared, names, seconds(live, 100), seconds(live, 1_000))
        print_table("A decision on a table", ["Rows", "100", "1,000", "Ratio"], list(rows))
    with empty_site() as site:
        print_keystrokes(site)
