# Budget owners for each cost centre, then managers in line until one has a limit that covers the total.
format: 1
processes:
  SPEND:
    label: Spending approval
    description: The cost centre's owner confirms the budget. Then managers sign, upwards, until one has a limit that covers the total.
    numbering: "PO-{year}-{number:5}"
    title: "Order from {supplier}"
    fields:
      supplier: {label: Supplier, required: true}
      cost_centre: {label: Cost centre, type: choice, choices: [Sales, Marketing, Engineering, Research], required: true}
      monthly: {label: Cost per month, type: number, unit: EUR, decimals: 2, min: 0, required: true}
      months: {label: Months committed, type: number, decimals: 0, default: 1, min: 1, max: 60, required: true}
      total: {label: Total commitment, type: number, unit: EUR, computed: {product: [monthly, months]}}
    groups:
      OWNERS: {label: Budget owners, per: cost_centre}
      DIRECTORS: {label: "Directors (up to 50,000)"}
      OFFICERS: {label: "Officers (up to 250,000)"}
      BOARD: {label: Board}
    actions: {TWO_OTHERS: {label: Two members who have not signed, type: approve, by: group:BOARD, count: 2, not_by: decider:SIGNING}}
    activities:
      ASK: {type: email, to: turn, subject: "Your signature: {title}, {total}"}
      REMIND: {type: email, to: waiting, subject: "{reference} moves up soon"}
      TELL_RELEASED: {type: email, to: [requester, decider:SIGNING], subject: "{reference} is released"}
    states:
      BUDGET:
        label: Budget check
        kind: start
        by: group:OWNERS
        outcomes:
          CONFIRMED: {label: Confirm, next: SIGNING}
          RETURNED: {label: Return, require: note, next: REWORK}
          REJECTED: {label: Reject, require: note, ends: denied}
      SIGNING:
        label: Signatures
        line: managers
        due_in: 2bd
        on_enter: ASK
        reminders: [{before_due: 4bh, run: REMIND}]
        outcomes:
          APPROVED:
            label: Sign
            # Any manager may sign for 5,000. What nobody in the chain may sign for goes to the board.
            next:
              - to: RELEASED
                when: [{total: {le: 5000}}, {total: {le: 50000}, turn: {in: group:DIRECTORS}}, {total: {le: 250000}, turn: {in: group:OFFICERS}}]
              - {to: next_in_line, otherwise: true}
              - {to: BOARD_VOTE, otherwise: true}
          RETURNED: {label: Return, require: note, next: REWORK}
          REJECTED: {label: Reject, require: note, ends: denied}
          QUERIED: {label: Ask a question, require: note, next: QUESTION}
          ESCALATED: {label: Escalated, after: due, next: [next_in_line, {to: BOARD_VOTE, otherwise: true}]}
          NO_MANAGER: {label: Nobody above the requester, after: 0, when: {turn: {empty: true}}, next: BOARD_VOTE}
      RELEASED: {label: Released, kind: complete, on_enter: TELL_RELEASED}
      BOARD_VOTE:
        label: Board vote
        outcomes:
          APPROVED: {label: Approve, needs: TWO_OTHERS, next: RELEASED}
          REJECTED: {label: Reject, by: group:BOARD, optional: true, require: note, ends: denied}
      QUESTION:
        label: Question to the requester
        by: requester
        outcomes: {ANSWERED: {label: Answer, require: note, next: previous}}
      REWORK:
        label: Back with the requester
        by: requester
        edit: [supplier, cost_centre, monthly, months]
        outcomes: {RESUBMITTED: {label: Send again, next: BUDGET}, WITHDRAWN: {label: Withdraw, ends: cancelled}}
    rules:
      - {reach: RELEASED, only_after: BUDGET.CONFIRMED}
      - {reach: RELEASED, only_after: BOARD_VOTE.APPROVED, when: {total: {gt: 250000}}}
    test_people:
      requester: {manager: boss}
      boss: {manager: director}
      director: {manager: ceo, groups: DIRECTORS}
      ceo: {groups: [OFFICERS, BOARD]}
      sales_owner: {groups: {OWNERS: {cost_centre: [Sales, Marketing]}}}
      eng_owner: {groups: {OWNERS: {cost_centre: [Engineering]}}}
      controller: {}
      board1: {groups: BOARD}
      board2: {groups: BOARD}
    scenarios:
      Five thousand needs the budget owner and one manager:
        - start: {data: {supplier: Print shop, cost_centre: Marketing, monthly: 5000}}
        - {as: eng_owner, decide: CONFIRMED, refused: not_allowed}
        - {as: sales_owner, decide: CONFIRMED}
        - expect: {title: Order from Print shop, reference: PO-2024-00001, waiting_for: [boss], sent: {ASK: [boss]}}
        - {as: director, decide: APPROVED, refused: not_allowed}
        - {as: boss, decide: APPROVED}
        - expect: {status: complete, path: [BUDGET, SIGNING, RELEASED]}
      A subscription counts for its whole term and stops at the director:
        - start: {data: {supplier: Hosting firm, cost_centre: Engineering, monthly: 416.67, months: 12}}
        - {as: eng_owner, decide: CONFIRMED}
        - {as: boss, decide: APPROVED}
        - expect: {state: SIGNING, waiting_for: [director], sent: {ASK: [director]}, data: {total: 5000.04}}
        - {as: boss, decide: APPROVED, refused: not_allowed}
        - {as: director, decide: APPROVED}
        - expect: {path: [BUDGET, SIGNING, SIGNING, RELEASED], sent: {TELL_RELEASED: [requester, boss, director]}}
      Above every limit two board members who have not signed decide:
        - start: {data: {supplier: Landlord, cost_centre: Sales, monthly: 10000, months: 36}}
        - {as: sales_owner, decide: CONFIRMED}
        - {as: boss, decide: APPROVED}
        - {as: director, decide: APPROVED}
        - {as: ceo, decide: APPROVED}
        - expect: {state: BOARD_VOTE, waiting_for: [board1, board2]}
        - {as: ceo, decide: APPROVED, refused: not_allowed}
        - {as: board1, decide: APPROVED}
        - {as: board2, decide: APPROVED}
        - expect: {status: complete}
      The answer to a question goes back to whoever asked:
        - start: {data: {supplier: Agency, cost_centre: Sales, monthly: 20000}}
        - {as: sales_owner, decide: CONFIRMED}
        - {as: boss, decide: APPROVED}
        - {as: director, decide: QUERIED, note: "Did you compare other agencies?"}
        - wait: 1d
        - {as: requester, decide: ANSWERED, note: This was the cheapest of three}
        - expect: {state: SIGNING, waiting_for: [director], due: "2024-01-10T17:00:00+00:00", sent: {ASK: [director]}}
        - {as: director, decide: APPROVED}
        - expect: {path: [BUDGET, SIGNING, SIGNING, QUESTION, SIGNING, RELEASED], sent: {TELL_RELEASED: [requester, boss, director]}}
      Silence moves it up with a fresh deadline and is no signature:
        - start: {data: {supplier: Print shop, cost_centre: Sales, monthly: 300}}
        - {as: sales_owner, decide: CONFIRMED}
        - wait: 2bd
        - expect: {outcome: ESCALATED, waiting_for: [director], due: "2024-01-11T17:00:00+00:00", ran: [REMIND, ASK], sent: {REMIND: [boss], ASK: [director]}}
        - {as: director, decide: APPROVED}
        - expect: {status: complete, sent: {TELL_RELEASED: [requester, director]}}
      Silence all the way up never releases an order:
        - start: {data: {supplier: Print shop, cost_centre: Sales, monthly: 300}}
        - {as: sales_owner, decide: CONFIRMED}
        - wait: 6bd
        - expect: {status: open, path: [BUDGET, SIGNING, SIGNING, SIGNING, BOARD_VOTE], waiting_for: [ceo, board1, board2]}
      The chief executive's own order goes to the board:
        - {as: ceo, start: {data: {supplier: Airline, cost_centre: Sales, monthly: 900}}}
        - {as: sales_owner, decide: CONFIRMED}
        - expect: {state: BOARD_VOTE, outcome: NO_MANAGER, waiting_for: [board1, board2]}
      A cost centre without an owner is stuck until it gets one:
        - start: {data: {supplier: Lab supplier, cost_centre: Research, monthly: 700}}
        - expect: {stuck: true, waiting_for: []}
        - join: {controller: {OWNERS: {cost_centre: [Research]}}}
        - expect: {stuck: false, waiting_for: [controller]}
      Another cost centre means another owner and all signatures again:
        - start: {data: {supplier: Agency, cost_centre: Sales, monthly: 20000}}
        - {as: sales_owner, decide: CONFIRMED}
        - {as: boss, decide: APPROVED}
        - {as: director, decide: RETURNED, note: This belongs to Engineering}
        - {as: requester, decide: RESUBMITTED, data: {cost_centre: Engineering}}
        - {as: sales_owner, decide: CONFIRMED, refused: not_allowed}
        - {as: eng_owner, decide: CONFIRMED}
        - expect: {state: SIGNING, waiting_for: [boss]}
