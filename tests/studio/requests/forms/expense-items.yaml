format: 1
processes:
  EXPENSES:
    label: Expense claim
    description: The manager approves every claim. Finance audits large ones and those with costly meals.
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
    test_people: {requester: {manager: boss}, boss: {}, fin: {groups: FINANCE}, payer: {groups: PAYABLES}}
