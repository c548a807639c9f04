"""Designs in which dates and timers decide much."""

from tests.engine.harness import process

INVOICE = process("""
calendar: {timezone: Asia/Seoul, country: KR, hours: "09:00-12:00, 13:00-18:00"}
fields:
  amount: {type: number, min: 0, required: true}
  issued: {type: date, max: today, required: true}
  terms: {type: number, decimals: 0, min: 7, max: 60, required: true}
  payable: {type: date, computed: {days_after: [issued, terms]}}
  matched_on: {type: date, at_start: false}
  remark: {at_start: false}
groups: {AP: {}, CONTROL: {}, TREASURY: {}}
actions: {TWO: {by: group:CONTROL, count: 2, not_by: decider:MATCH}}
activities:
  STAMP: {type: set_field, field: matched_on, value: today}
  WIDEN: {type: add_stakeholders, to: group:TREASURY}
states:
  MATCH:
    kind: start
    by: group:AP
    due_in: 2bd
    outcomes:
      OK: {edit: remark, next: [{to: CHECK, when: {amount: {gt: 5000}}}, {to: PAY, otherwise: true}], then: STAMP}
      QUERY: {next: FIX}
  FIX: {by: requester, edit: [amount, terms], outcomes: {SENT: {next: MATCH}, DROP: {after: 5bd, ends: cancelled}}}
  CHECK:
    due_in: {field: matched_on, after: 2bd}
    reminders: [{before_due: 3bh, run: WIDEN}]
    outcomes: {OK: {needs: TWO, next: PAY}, SEEN: {by: stakeholders, next: PAY}, LATE: {after: due, next: PAY}}
  PAY: {by: group:TREASURY, due_in: {field: payable, before: 1bd}, outcomes: {PAID: {ends: complete}}}""")

TRAVEL = process("""
fields:
  leaves: {type: date, min: today, required: true}
  notice: {type: number, computed: {difference: [leaves, started]}}
  cost: {type: number, min: 0, required: true}
  host: {type: person, required: true}
groups: {DESK: {}, VISA: {}, RISK: {}}
states:
  SIGN:
    kind: start
    line: [manager, field:host]
    due_in: 3bd
    outcomes:
      OK: {next: [next_in_line, {to: RUSH, otherwise: true}]}
      BACK: {next: REDO}
      UP: {after: due, next: [next_in_line, {to: RUSH, otherwise: true}]}
  REDO: {by: requester, edit: [leaves, cost], outcomes: {AGAIN: {next: SIGN}}}
  RUSH:
    by: group:RISK
    due_in: {field: leaves, before: 9bd}
    outcomes:
      GONE: {after: due, ends: denied}
      CALM: {after: 0, when: {notice: {gt: 30}}, next: BOOK}
      OK: {next: BOOK}
  BOOK:
    due_in: {field: leaves, before: 2d}
    tracks:
      FLY:
        states:
          BUY:
            kind: start
            due_in: {field: leaves, before: 5bd}
            outcomes: {DONE: {by: group:DESK, ends: complete}, DEAR: {after: due, next: LAST}}
          LAST: {by: group:DESK, outcomes: {DONE: {ends: complete}}}
      PAPERS:
        when: {cost: {gt: 900}}
        states: {ASK: {kind: start, by: group:VISA, outcomes: {DONE: {ends: complete}}}}
    outcomes:
      GONE: {after: due, ends: denied}
      READY: {after: 0, when: {tracks: {all: complete}}, ends: complete}""")

TICKET = process("""
fields:
  level: {type: choice, choices: [Low, High, Urgent], required: true}
  owner: {type: person, at_start: false}
  fix: {type: long_text, at_start: false}
groups: {DESK: {}, EXPERTS: {}}
activities:
  TAKE: {type: set_field, field: owner, value: "{actor}"}
  RAISE: {type: set_field, field: level, value: Urgent}
states:
  NEW:
    kind: start
    by: group:DESK
    reminders: [{after: 1bd, every: 3bh, run: RAISE}]
    outcomes: {TAKEN: {then: TAKE, next: WORK}, HOT: {after: 30m, when: {level: {eq: Urgent}}, next: EXPERT}}
  WORK:
    by: field:owner
    due_in: 2bd
    outcomes: {SOLVED: {edit: fix, next: CONFIRM}, ASK: {next: WAIT}, SLOW: {after: due, next: EXPERT}}
  WAIT: {by: requester, outcomes: {TOLD: {next: previous}, SILENT: {after: 3d, ends: cancelled}}}
  EXPERT: {by: group:EXPERTS, outcomes: {SOLVED: {edit: fix, next: CONFIRM}, ASK: {next: WAIT}}}
  CONFIRM: {by: requester, outcomes: {FINE: {ends: complete}, BAD: {next: NEW}, QUIET: {after: 2d, ends: complete}}}""")

TIMED = {"INVOICE": INVOICE, "TRAVEL": TRAVEL, "TICKET": TICKET}
