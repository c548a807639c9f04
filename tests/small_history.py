"""Seven requests, whose figures are few enough to work out by hand. The clock ends at hour 100.

#  started  then, at the hour                                        ends
1  0        approved 2, paid 12                                      complete
2  0        returned 4, resent 5, approved 11, paid 31               complete
3  0        rejected (too dear) 1                                    denied
4  24       returned 25, resent 27, returned 30, resent 33           open in Review, due at 41
5  24       approved 34 (late: it was due at 32)                     open in Pay
6  48       approved 50, bounced (no account) 54, preset as Unpaid   denied
7  99       by `other`, on version 2                                 open in Review
"""

from datetime import timedelta

from tests.live import Live

PROCESS = """
label: Expenses
fields: {amount: {type: number}, memo: {}}
states:
  REVIEW:
    kind: start
    by: group:RED
    due_in: 8h
    outcomes:
      APPROVED: {next: PAY}
      RETURNED: {next: REWORK, type: restart}
      REJECTED: {next: REFUSED, type: deny, qualifiers: {TOO_DEAR: {label: Far too dear}}}
  REWORK: {by: requester, outcomes: {RESENT: {next: previous}}}
  PAY:
    by: group:BLUE
    outcomes:
      PAID: {next: DONE}
      BOUNCED: {next: FILED.UNPAID, qualifiers: [NO_ACCOUNT]}
  FILED: {kind: denied, outcomes: {UNPAID: {}}}
  DONE: {kind: complete}
  REFUSED: {kind: denied}
"""
STARTS = (0, 0, 0, 24, 24, 48)
DECISIONS = {
    1: [(2, "APPROVED"), (12, "PAID")],
    2: [(4, "RETURNED"), (5, "RESENT"), (11, "APPROVED"), (31, "PAID")],
    3: [(1, "REJECTED")],
    4: [(25, "RETURNED"), (27, "RESENT"), (30, "RETURNED"), (33, "RESENT")],
    5: [(34, "APPROVED")],
    6: [(50, "APPROVED"), (54, "BOUNCED")],
}
DECIDERS = {"RESENT": "requester", "PAID": "b1", "BOUNCED": "b1"}
QUALIFIERS = {"REJECTED": "TOO_DEAR", "BOUNCED": "NO_ACCOUNT"}
HOUR = 3_600


def small_history(site, clock):
    live, began = Live(site, PROCESS), clock.now
    for number, hour in enumerate(STARTS, 1):
        clock.now = began + timedelta(hours=hour)
        stored = live.start(title=f"Claim {number}", data={"amount": f"{number}0.50"})
        for hour, outcome in DECISIONS[number]:
            clock.now = began + timedelta(hours=hour)
            live.decide(stored, DECIDERS.get(outcome, "r1"), outcome, qualifier=QUALIFIERS.get(outcome))
    live.publish(PROCESS.replace("memo: {}", "project: {}"))
    clock.now = began + timedelta(hours=99)
    live.start("other", title="Claim 7", data={"project": "Apollo"})
    clock.advance(hours=1)
    return live


def pay_more(live, clock):
    """Seven more, approved at once and paid in 10 hours, so that Pay has the ten stays that a slowest step needs."""
    more = [live.start() for _ in range(7)]
    for stored in more:
        live.decide(stored, "r1", "APPROVED")
    clock.advance(hours=10)
    for stored in more:
        live.decide(stored, "b1", "PAID")
