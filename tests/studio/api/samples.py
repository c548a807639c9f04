"""What the API's tests run and import."""

ORDERS = """
fields: {amount: {type: number}, memo: {}, day: {type: date}, urgent: {type: boolean}, quotes: {type: file}}
activities:
  TELL: {type: email, to: requester, subject: "{title}: {amount}"}
  CALL: {type: webhook, endpoint: erp}
states:
  REVIEW:
    kind: start
    by: manager
    edit: [amount, memo]
    outcomes:
      APPROVED: {next: [VOTE, DONE], qualifiers: [GLADLY], then: [TELL, CALL]}
      REJECTED: {next: REFUSED, require: note}
      EXPIRED: {after: 7d, next: REFUSED}
  VOTE: {outcomes: {AGREED: {by: group:RED, next: DONE}}}
  DONE: {kind: complete}
  REFUSED: {kind: denied}
"""

TABLE = ("Leave.csv", b"State,Outcome,Next state,Colour\nAsked,Granted,Approved,red\nAsked,Declined,Rejected,blue\n")
APPROVAL = {"revision": 1, "outcome": "APPROVED", "next": "VOTE"}
