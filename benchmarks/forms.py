"""A decision on a table, by its number of rows. Each time is the least CPU time of many tries."""

from itertools import count

from benchmarks.engine import compared, least_seconds
from benchmarks.sites import empty_site
from benchmarks.timing import print_table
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


def run():
    with empty_site() as site:
        live = Live(site, CLAIM)
        names = "The step, with a changed table", "Stored, with a changed table", "Stored, with no change"
        rows = map(compared, names, seconds(live, 100), seconds(live, 1_000))
        print_table("A decision on a table", ["Rows", "100", "1,000", "Ratio"], list(rows))
