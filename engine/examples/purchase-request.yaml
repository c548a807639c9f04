# Routing by amount, a vote of several people, rework, reminders and a deadline.
format: 1
processes:
  PURCHASE_REQUEST:
    description: A manager approves each purchase, and one above 5,000 also needs Finance and two board members.
    fields:
      amount: {type: number, required: true, min: 0, help: "The total, with tax and delivery."}
      category: {type: choice, choices: [Equipment, Software, Travel, Services]}
      reason: {type: long_text, label: Why it is needed}
      quotes: {type: file, help: Quotes from suppliers.}
    groups:
      FINANCE: {}
      BOARD: {}
    actions:
      FINANCE_APPROVES: {type: approve, by: group:FINANCE}
      BOARD_APPROVES: {label: Two board members approve, type: approve, by: group:BOARD, count: 2, not_by: decider:REVIEW}
    activities:
      TELL_REQUESTER:
        label: Tell the requester
        type: email
        to: requester
        subject: "{title}: {outcome}"
        text: |
          Your purchase request is now in {state}.

          {qualifier}
          {note}

          {url}
      REMIND:
        label: Send a reminder
        type: email
        to: waiting
        subject: "Still waiting: {title}"
        text: |
          {requester} is waiting for your decision on a purchase of {amount}.

          {url}
    states:
      REVIEW:
        kind: start
        description: The requester's manager checks that the purchase is needed and within budget.
        by: manager
        due_in: 3bd
        reminders: [{after: 2bd, every: 1bd, run: REMIND}]
        outcomes:
          APPROVED:
            type: approve
            next:
              - {to: BOARD_VOTE, when: {amount: {gt: 5000}}}
              - {to: ORDERED, otherwise: true}
          RETURNED: {type: restart, require: note, next: REWORK, then: TELL_REQUESTER}
          REJECTED: {type: deny, require: qualifier, qualifiers: [OVER_BUDGET, NOT_NEEDED, DUPLICATE], next: REFUSED}
          EXPIRED: {after: 7d, next: REFUSED}
      REWORK:
        description: The requester makes the changes that were asked for.
        by: requester
        edit: [amount, category, reason, quotes]
        outcomes:
          RESUBMITTED: {type: resolve, next: previous}
      BOARD_VOTE:
        description: Finance and two board members must all agree.
        due_in: 5bd
        outcomes:
          APPROVED: {type: approve, needs: [FINANCE_APPROVES, BOARD_APPROVES], next: ORDERED}
          REJECTED: {type: deny, by: [group:FINANCE, group:BOARD], optional: true, require: note, next: REFUSED}
      ORDERED: {kind: complete, on_enter: TELL_REQUESTER}
      REFUSED: {kind: denied, on_enter: TELL_REQUESTER}
      WITHDRAWN: {kind: cancelled}
    everywhere:
      WITHDRAW: {type: cancel, by: requester, next: WITHDRAWN}
    rules:
      - {reach: ORDERED, only_after: BOARD_VOTE.APPROVED, when: {amount: {gt: 5000}}}
    test_people:
      requester: {manager: manager}
      manager: {}
      accountant: {groups: FINANCE}
      controller: {groups: FINANCE}
      chair: {groups: BOARD}
      treasurer: {groups: BOARD}
      director: {groups: BOARD}
    scenarios:
      A small order needs only the manager:
        - start: {title: Two monitors, data: {amount: 480, category: Equipment}}
        - {as: requester, decide: APPROVED, refused: not_allowed}
        - {as: manager, decide: APPROVED}
        - expect: {state: ORDERED, status: complete, sent: {TELL_REQUESTER: [requester]}}
      A large order needs Finance and two of the board:
        - start: {title: Build server, data: {amount: 5000.01, category: Equipment}}
        - {as: manager, decide: APPROVED}
        - {as: chair, decide: APPROVED}
        - {as: accountant, decide: APPROVED}
        - expect: {state: BOARD_VOTE, waiting_for: [treasurer, director]}
        - {as: treasurer, decide: APPROVED}
        - expect: {state: ORDERED, status: complete}
      One objection stops a large order:
        - start: {title: Trade fair stand, data: {amount: 18000, category: Services}}
        - {as: manager, decide: APPROVED}
        - {as: controller, decide: REJECTED, note: Not in this year's plan}
        - expect: {state: REFUSED, status: denied}
      A returned request is reviewed again:
        - start: {title: Design licences, data: {amount: 9000, category: Software}}
        - {as: manager, decide: RETURNED, note: Get a second quote}
        - {as: requester, decide: RESUBMITTED, data: {amount: 4800, quotes: [second-quote.pdf]}}
        - {as: manager, decide: APPROVED}
        - expect: {path: [REVIEW, REWORK, REVIEW, ORDERED]}
      A rejection says why:
        - start: {title: Conference trip, data: {amount: 2400, category: Travel}}
        - {as: manager, decide: REJECTED, refused: missing_value}
        - {as: manager, decide: REJECTED, qualifier: OVER_BUDGET}
        - expect: {status: denied, qualifier: OVER_BUDGET}
      Seven days of silence refuse it:
        - start: {title: Desk lamp, data: {amount: 35}}
        - wait: 2d
        - expect: {state: REVIEW, sent: {REMIND: [manager]}}
        - wait: 5d
        - expect: {status: denied, outcome: EXPIRED}
      The requester can withdraw:
        - start: {title: Spare keyboard, data: {amount: 60}}
        - {as: requester, decide: WITHDRAW}
        - expect: {status: cancelled}
