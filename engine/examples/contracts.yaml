# Two kinds of contract share one legal review, as a piece.
format: 1
processes:
  LEGAL_REVIEW:
    label: Legal review
    description: Kept by the legal department and used by every kind of contract.
    started_by: nobody
    fields:
      value: {label: Contract value, type: number, unit: EUR, min: 0, required: true}
      draft: {label: Draft, type: file}
      advice: {label: Privileged advice, type: long_text, at_start: false, visible_to: [group:LAWYERS, group:COUNSEL]}
    groups: {LAWYERS: {label: Lawyers}, COUNSEL: {label: Senior counsel}}
    actions: {SECOND_LAWYER: {label: Counsel who did not review it, by: group:COUNSEL, not_by: decider:REVIEW}}
    activities: {TELL: {type: email, to: group:LAWYERS, subject: "To review: {title}"}}
    states:
      REVIEW:
        label: Lawyer's review
        kind: start
        by: group:LAWYERS
        due_in: 5bd
        on_enter: TELL
        outcomes:
          CLEARED: {label: Clear, edit: advice, next: [{to: OPINION, when: {value: {gt: 100000}}}, {to: CLEAR, otherwise: true}]}
          WAIVED: {label: No review needed, when: {value: {le: 10000}}, next: CLEAR}
          RETURNED: {label: Ask for changes, require: note, next: REDRAFT}
          REFUSED: {label: Refuse, require: note, ends: denied}
          OVERDUE: {label: Overdue, after: due, next: OPINION}
      REDRAFT: {label: Redrafting, by: requester, edit: draft, outcomes: {RESUBMITTED: {label: Send again, next: previous}}}
      OPINION:
        label: Counsel's opinion
        outcomes: {CLEARED: {label: Clear, needs: SECOND_LAWYER, next: CLEAR}, REFUSED: {label: Refuse, needs: SECOND_LAWYER, ends: denied}}
      CLEAR: {label: Legally clear, kind: complete}
    rules: [{reach: CLEAR, only_after: OPINION.CLEARED, when: {value: {gt: 100000}}}]
    test_people: {lawyer: {groups: LAWYERS}, counsel: {groups: COUNSEL}}
    scenarios:
      There is no review without a contract:
        - {start: {data: {value: 20000}}, refused: not_allowed}
        - {as: admin, start: {data: {value: 20000}}, refused: not_allowed}
      A large contract also needs counsel:
        - start: {data: {value: 250000}}
        - {as: lawyer, decide: CLEARED}
        - {as: counsel, decide: CLEARED}
        - expect: {path: [REVIEW, OPINION, CLEAR], status: complete}
      A redraft returns to the lawyer:
        - start: {data: {value: 20000}}
        - {as: lawyer, decide: RETURNED, note: Shorten the notice period}
        - {as: requester, decide: RESUBMITTED}
        - expect: {state: REVIEW, waiting_for: [lawyer]}
  SALES_CONTRACT:
    label: Customer contract
    description: Legal reviews every contract while managers approve any large discount.
    numbering: "SC-{year}-{number:4}"
    title: "Contract with {customer}"
    fields:
      customer: {label: Customer, required: true}
      fee: {label: Yearly fee, type: number, unit: EUR, min: 0, required: true}
      years: {label: Years, type: number, decimals: 0, default: 1, min: 1, required: true}
      value: {label: Contract value, type: number, unit: EUR, computed: {product: [fee, years]}}
      discount: {label: Discount given, type: number, unit: "%", default: 0, min: 0, max: 100, required: true}
      draft: {label: Draft, type: file}
      advice: {label: Privileged advice, type: long_text, at_start: false, visible_to: [group:LAWYERS, group:COUNSEL]}
    groups: {LAWYERS: {label: Lawyers}, COUNSEL: {label: Senior counsel}}
    activities: {TELL: {type: email, to: [requester, decider:LEGAL/REVIEW], subject: "{reference} may be signed"}}
    states:
      CHECKS:
        label: Checks
        kind: start
        tracks:
          LEGAL: {label: Legal, uses: LEGAL_REVIEW}
          PRICE:
            label: Pricing
            when: {discount: {gt: 10}}
            states:
              DISCOUNT:
                label: Discount approval
                kind: start
                line: [manager, user:cfo]
                outcomes: {APPROVED: {label: Approve, next: [next_in_line, {to: AGREED, otherwise: true}]}, REFUSED: {label: Refuse, ends: denied}}
              AGREED: {label: Discount agreed, kind: complete}
        outcomes:
          PASSED: {label: Passed, after: 0, when: {tracks: {all: complete}}, next: MAY_SIGN}
          FAILED: {label: Failed, after: 0, when: {tracks: {any: denied}}, ends: denied}
      MAY_SIGN: {label: May be signed, kind: complete, on_enter: TELL}
    rules: [{reach: MAY_SIGN, only_after: PRICE/DISCOUNT.APPROVED, when: {discount: {gt: 10}}}]
    test_people: {requester: {manager: boss}, boss: {}, cfo: {}, lawyer: {groups: LAWYERS}, counsel1: {groups: [LAWYERS, COUNSEL]}, counsel2: {groups: COUNSEL}}
    scenarios:
      A small deal at list price can be waved through:
        - start: {data: {customer: Corner shop, fee: 10000}}
        - expect: {title: Contract with Corner shop, reference: SC-2024-0001}
        - expect: {ran: [LEGAL/TELL], tracks: {LEGAL: open, PRICE: skipped}, waiting_for: [lawyer, counsel1], due: null}
        - {as: lawyer, decide: LEGAL/WAIVED}
        - expect: {status: complete, path: [CHECKS, LEGAL/REVIEW, LEGAL/CLEAR, MAY_SIGN], ran: [TELL], sent: {TELL: [requester, lawyer]}}
      A large discounted deal needs two lawyers and two signatures:
        - start: {data: {customer: Retail chain, fee: 40000, years: 3, discount: 15}}
        - {as: boss, decide: PRICE/APPROVED}
        - {as: counsel1, decide: LEGAL/CLEARED, data: {advice: The liability cap is low}}
        - expect: {active: [LEGAL/OPINION, PRICE/DISCOUNT], waiting_for: [counsel2, cfo], hidden: {requester: [advice], cfo: [advice], counsel2: []}}
        - {as: counsel1, decide: LEGAL/CLEARED, refused: not_allowed}
        - {as: counsel2, decide: LEGAL/CLEARED}
        - {as: cfo, decide: PRICE/APPROVED}
        - expect: {state: MAY_SIGN, data: {value: 120000}}
      A new draft is signed again and a refused discount ends both tracks:
        - start: {data: {customer: Retail chain, fee: 40000, discount: 30}}
        - {as: boss, decide: PRICE/APPROVED}
        - {as: lawyer, decide: LEGAL/RETURNED, note: Use our liability clause}
        - {as: requester, decide: LEGAL/RESUBMITTED, data: {draft: [second-draft.docx]}}
        - expect: {active: [LEGAL/REVIEW, PRICE/DISCOUNT], waiting_for: [lawyer, counsel1, boss]}
        - {as: cfo, decide: PRICE/APPROVED, refused: not_allowed}
        - {as: boss, decide: PRICE/APPROVED}
        - {as: cfo, decide: PRICE/REFUSED}
        - expect: {state: CHECKS, status: denied, outcome: FAILED, active: [], waiting_for: []}
      A review left for five working days goes to counsel:
        - start: {data: {customer: Corner shop, fee: 20000}}
        - wait: 39bh
        - expect: {active: [LEGAL/REVIEW], offered: [LEGAL/CLEARED, LEGAL/RETURNED, LEGAL/REFUSED]}
        - wait: 1bh
        - expect: {active: [LEGAL/OPINION], waiting_for: [counsel1, counsel2]}
  SUPPLIER_CONTRACT:
    label: Supplier contract
    description: The same legal review, with a shorter deadline and no waiver, beside data protection.
    fields:
      value: {label: Contract value, type: number, unit: EUR, min: 0, required: true}
      personal_data: {label: The supplier handles personal data, help: Leave blank if unsure, type: boolean}
      draft: {label: Draft, type: file}
      advice: {label: Privileged advice, type: long_text, at_start: false, visible_to: [group:LAWYERS, group:COUNSEL]}
    groups: {LAWYERS: {label: Lawyers}, COUNSEL: {label: Senior counsel}, PRIVACY: {label: Data protection}}
    states:
      CHECKS:
        label: Checks
        kind: start
        tracks:
          # A supplier's terms are always read, and sooner.
          LEGAL: {label: Legal, uses: LEGAL_REVIEW, states: {REVIEW: {due_in: 2bd, outcomes: {WAIVED: {child_disabled: true}}}}}
          DATA:
            label: Data protection
            when: {personal_data: {eq: true}}
            states:
              ASSESS: {label: Assess, kind: start, by: group:PRIVACY, outcomes: {CLEARED: {label: Clear, ends: complete}, REFUSED: {label: Refuse, ends: denied}}}
        outcomes:
          PASSED: {label: Passed, after: 0, when: {tracks: {all: complete}}, next: MAY_SIGN}
          FAILED: {label: Failed, after: 0, when: {tracks: {any: denied}}, ends: denied}
      MAY_SIGN: {label: May be signed, kind: complete}
    rules: [{reach: MAY_SIGN, only_after: DATA/ASSESS.CLEARED, when: {personal_data: {eq: true}}}]
    test_people: {lawyer: {groups: LAWYERS}, counsel: {groups: COUNSEL}, dpo: {groups: PRIVACY}}
    scenarios:
      A supplier's review cannot be waived and goes to counsel after two days:
        - start: {title: Cleaning contract, data: {value: 500, personal_data: false}}
        - {as: lawyer, decide: LEGAL/WAIVED, refused: not_offered}
        - wait: 2bd
        - expect: {active: [LEGAL/OPINION], waiting_for: [counsel], tracks: {DATA: skipped}}
      Being unsure about personal data does not skip data protection:
        - start: {title: Survey tool, data: {value: 500}}
        - {as: lawyer, decide: LEGAL/CLEARED}
        - expect: {title: Survey tool, state: CHECKS, tracks: {LEGAL: complete, DATA: open}, waiting_for: [dpo]}
        - {as: dpo, decide: DATA/CLEARED}
        - expect: {status: complete}
      A refusal by data protection stops the legal review:
        - start: {title: Mailing service, data: {value: 3000, personal_data: true}}
        - {as: dpo, decide: DATA/REFUSED}
        - expect: {status: denied, outcome: FAILED, active: []}
