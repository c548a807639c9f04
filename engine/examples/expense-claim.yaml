# Line items, calculations, routing by a total, and a restricted field.
format: 1
processes:
  EXPENSE_CLAIM:
    description: Items add up to a total for the manager to approve. Above 1,000, or with meals above 150, Finance audits it before it is paid.
    numbering: "EXP-{year}{month}-{number:3}"
    title: "Expenses: {purpose}"
    calendar: {timezone: Europe/Dublin, country: IE}
    fields:
      purpose: {label: Purpose, required: true}
      items:
        label: Items
        type: table
        required: true
        max: 50
        columns:
          spent_on: {label: Date, type: date, default: today, max: today, required: true}
          category: {label: Category, type: choice, choices: [Hotel, Meals, Taxi, Mileage], required: true}
          quantity: {label: Quantity, type: number, default: 1, min: 1, required: true}
          price: {label: Price, type: number, decimals: 2, min: 0, required: {category: {ne: Mileage}}}
          # Mileage is paid at the company's rate for each kilometre.
          allowed: {label: Paid for each, type: number, computed: {lookup: category, values: {Hotel: price, Meals: price, Taxi: price, Mileage: 0.43}}}
          rate: {label: Euros per unit of currency, type: number, decimals: 4, default: 1, min: 0.0001, required: true}
          cost: {label: Cost, type: number, unit: EUR, decimals: 2, computed: {product: [quantity, allowed, rate]}}
          billable: {label: Charge to the client, type: boolean, default: false}
          receipt: {label: Receipt, type: file, required: {cost: {gt: 25}, category: {ne: Mileage}}}
      total: {label: Total, type: number, unit: EUR, computed: {sum: items.cost}, section: Totals}
      meals: {label: Meals, type: number, unit: EUR, computed: {sum: items.cost, where: {category: {eq: Meals}}}, section: Totals}
      to_bill: {label: To charge on, type: number, unit: EUR, computed: {sum: items.cost, where: {billable: {eq: true}}}, section: Totals}
      advance: {label: Advance received, type: number, unit: EUR, decimals: 2, default: 0, min: 0, required: true, section: Payment}
      payable: {label: To pay, type: number, unit: EUR, min: 0, computed: {difference: [total, advance]}, section: Payment}
      account: {label: Bank account, help: Only if it is not your salary account, visible_to: [requester, group:PAYABLES], section: Payment}
      payment_no: {label: Payment number, at_start: false, section: Payment}
      paid_on: {label: Paid on, type: date, at_start: false, section: Payment}
    groups: {FINANCE: {label: Finance}, PAYABLES: {label: Accounts payable}}
    activities:
      DATE_PAYMENT: {type: set_field, field: paid_on, value: today}
      TELL_PAID: {type: email, to: requester, subject: "{reference}: {payable} is on its way"}
    states:
      REVIEW:
        label: Manager's review
        kind: start
        by: manager
        due_in: 3bd
        outcomes:
          APPROVED:
            label: Approve
            next:
              - {to: AUDIT, when: [{total: {gt: 1000}}, {meals: {gt: 150}}]}
              - {to: PAYMENT, otherwise: true}
          RETURNED: {label: Return, require: note, next: REWORK}
          REJECTED: {label: Reject, require: note, ends: denied}
      AUDIT:
        label: Finance audit
        by: group:FINANCE
        outcomes:
          APPROVED: {label: Approve, next: PAYMENT}
          RETURNED: {label: Return, require: note, next: REWORK}
          REJECTED: {label: Reject, require: note, ends: denied}
      # A changed claim always goes back to the manager, whoever returned it.
      REWORK:
        label: Back with the claimant
        by: requester
        edit: [purpose, items, advance, account]
        outcomes: {RESUBMITTED: {label: Send again, next: REVIEW}, WITHDRAWN: {label: Withdraw, ends: cancelled}}
      PAYMENT:
        label: Payment
        by: group:PAYABLES
        outcomes: {TRANSFERRED: {label: Transferred, edit: payment_no, require: payment_no, next: PAID, then: DATE_PAYMENT}}
      PAID: {label: Paid, kind: complete, on_enter: TELL_PAID}
    rules:
      - {reach: PAID, only_after: REVIEW.APPROVED}
      - {reach: PAID, only_after: AUDIT.APPROVED, when: [{total: {gt: 1000}}, {meals: {gt: 150}}]}
    test_people:
      requester: {manager: boss}
      boss: {}
      auditor: {groups: FINANCE}
      controller: {groups: FINANCE}
      payer: {groups: PAYABLES}
      cashier: {groups: PAYABLES}
    scenarios:
      A small claim is added up and paid:
        - start: {data: {purpose: Client visit, advance: 20, items: [{category: Taxi, price: 18.5, billable: true}, {}, {category: Mileage, quantity: 120}]}}
        - expect: {data: {items: [{spent_on: "2024-01-08", quantity: 1, cost: 18.5}, {billable: false, allowed: 0.43, cost: 51.6}], total: 70.1, meals: 0, to_bill: 18.5, payable: 50.1}}
        - {as: boss, decide: APPROVED}
        - wait: 2d
        - {as: payer, decide: TRANSFERRED, refused: missing_value}
        - {as: payer, decide: TRANSFERRED, data: {payment_no: P-1001}}
        - expect: {status: complete, path: [REVIEW, PAYMENT, PAID], data: {paid_on: "2024-01-10"}, sent: {TELL_PAID: [requester]}}
      Each item is rounded to the cent before the total decides the route:
        - start: {data: {purpose: Trade fair, items: [{category: Hotel, quantity: 4, price: 245, receipt: [hotel.pdf]}, {category: Taxi, price: 8, rate: 1.2505}, {category: Taxi, price: 8, rate: 1.2505}]}}
        - expect: {data: {items: [{cost: 980}, {cost: 10}, {cost: 10}], total: 1000}}
        - {as: boss, decide: APPROVED}
        - expect: {state: PAYMENT}
      Half a cent more brings in Finance:
        - start: {data: {purpose: Trade fair, items: [{category: Hotel, quantity: 4, price: 245, receipt: [hotel.pdf]}, {category: Taxi, price: 10, rate: 2.0005}]}}
        - {as: boss, decide: APPROVED}
        - expect: {state: AUDIT, waiting_for: [auditor, controller], data: {total: 1000.01}}
      Costly meals are audited even in a small claim:
        - start: {at: "2024-11-04T10:00:00+00:00", data: {purpose: Team dinner, items: [{category: Meals, quantity: 4, price: 35, receipt: [dinner.jpg]}, {category: Meals, price: 12}, {category: Taxi, price: 20}]}}
        - {as: boss, decide: APPROVED}
        - expect: {title: "Expenses: Team dinner", reference: EXP-202411-001, state: AUDIT, data: {total: 172, meals: 152}}
      A faulty claim cannot be sent:
        - {start: {data: {purpose: Trip, items: [{}]}}, refused: missing_value}
        - {start: {data: {purpose: Trip, items: [{category: Taxi}]}}, refused: missing_value}
        - {start: {data: {purpose: Trip, items: [{category: Taxi, price: 9.999}]}}, refused: invalid_value}
        - {start: {data: {purpose: Trip, items: [{category: Taxi, price: 9, spent_on: "2024-01-09"}]}}, refused: invalid_value}
        - {start: {data: {purpose: Trip, items: [{category: Taxi, price: 25.01}]}}, refused: missing_value}
        - {start: {data: {purpose: Trip, advance: 10, items: [{category: Taxi, price: 9}]}}, refused: invalid_value}
        - {start: {data: {purpose: Trip, items: [{category: Taxi, price: 9, cost: 9}]}}, refused: read_only}
        - {start: {data: {purpose: Trip, total: 9, items: [{category: Taxi, price: 9}]}}, refused: read_only}
      Mileage is paid at the company's rate whatever is claimed:
        - start: {data: {purpose: Site visit, items: [{category: Mileage, quantity: 200, price: 1}, {category: Taxi, price: 25}]}}
        - expect: {data: {items: [{cost: 86}, {cost: 25}], total: 111}}
      An item left undecided leaves the sum to charge on blank:
        - start: {data: {purpose: Workshop, items: [{category: Taxi, price: 20, billable: true}, {category: Taxi, price: 15, billable: null}]}}
        - expect: {data: {total: 35, to_bill: null}}
      A claim trimmed in rework is approved again and no longer audited:
        - start: {data: {purpose: Conference, items: [{category: Hotel, quantity: 5, price: 220, receipt: [hotel.pdf]}]}}
        - {as: boss, decide: APPROVED, data: {items: [{category: Taxi, price: 5}]}, refused: read_only}
        - {as: boss, decide: APPROVED}
        - {as: auditor, decide: RETURNED, note: The fifth night was private}
        - {as: requester, edit: {items: []}, refused: missing_value}
        - {as: requester, decide: RESUBMITTED, data: {items: [{category: Hotel, quantity: 4, price: 220, receipt: [hotel.pdf]}]}}
        - {as: boss, decide: APPROVED}
        - expect: {path: [REVIEW, AUDIT, REWORK, REVIEW, PAYMENT], data: {total: 880, payable: 880}}
      Only the claimant and the payer see the bank account:
        - start: {data: {purpose: Client visit, account: IE00 TEST 0000 0000 0000 00, items: [{category: Taxi, price: 12}]}}
        - expect: {hidden: {requester: [], payer: [], boss: [account], auditor: [account], admin: [account]}}
        - leave: {payer: PAYABLES}
        - expect: {hidden: {payer: [account]}}
