# Three teams work side by side, each in a track of its own.
format: 1
processes:
  ONBOARDING:
    label: New starter
    description: Once the hire is signed off, IT, Facilities and Payroll prepare side by side. HR steps in if one fails or time runs out.
    numbering: "NEW-{year}-{number:3}"
    title: "New {position}"
    calendar: {timezone: America/New_York, country: US, region: MA}
    fields:
      position: {label: Position, required: true}
      email: {label: Private email address, type: email}
      first_day: {label: First day, type: date, required: true, min: today}
      probation_ends: {label: End of probation, type: date, computed: {days_after: [first_day, 90]}}
      remote: {label: Works from home, type: boolean, default: false, required: true, section: Workplace}
      office: {label: Office, type: choice, choices: [Boston, Atlanta], required: true, shown_when: {remote: {eq: false}}, section: Workplace}
      equipment: {label: Equipment, type: choice, multiple: true, choices: [Laptop, Phone, Monitor], default: [Laptop], section: Workplace}
      salary: {label: Annual salary, type: number, unit: USD, min: 0, required: true, visible_to: [requester, manager, group:HR, group:PAYROLL]}
      monthly: {label: Monthly pay, type: number, unit: USD, decimals: 2, computed: {quotient: [salary, 12]}}
      asset_tag: {label: Asset tag, at_start: false}
    groups: {HR: {label: Human resources}, IT: {label: IT}, FACILITIES: {label: Facilities, per: office}, PAYROLL: {label: Payroll}}
    actions:
      FOUR_EYES: {label: Entered and checked, type: approve, by: group:PAYROLL, count: 2}
    activities:
      ALERT_HR: {type: email, to: group:HR, subject: "{reference} needs you: {outcome}"}
      HURRY: {type: email, to: waiting, subject: "{reference} must be ready soon"}
      WELCOME: {type: email, to: [requester, field:email], subject: "Everything is ready for {first_day}"}
    states:
      SIGN_OFF:
        label: Sign-off
        kind: start
        line: [manager, user:hr_head]
        outcomes:
          APPROVED: {label: Approve, next: [next_in_line, {to: PREPARE, otherwise: true}]}
          REJECTED: {label: Reject, require: note, ends: denied}
      PREPARE:
        label: Preparing
        due_in: {field: first_day, before: 1bd}
        reminders: [{before_due: 2d, run: HURRY}]
        tracks:
          IT:
            label: Equipment
            states:
              ORDER:
                label: Order equipment
                kind: start
                by: group:IT
                due_in: {field: first_day, before: 5bd}
                outcomes: {ORDERED: {label: Ordered, next: SET_UP}, NOT_ORDERED: {label: Too late to order, after: due, next: LOAN}}
              SET_UP: {label: Set up, by: group:IT, outcomes: {DONE: {label: Done, edit: asset_tag, require: asset_tag, ends: complete}}}
              LOAN: {label: Lend from stock, by: group:IT, outcomes: {LENT: {label: Found, next: SET_UP}, NO_STOCK: {label: None in stock, ends: denied}}}
          DESK:
            label: Desk
            when: {remote: {eq: false}}
            states:
              ASSIGN: {label: Assign a desk, kind: start, by: group:FACILITIES, outcomes: {ASSIGNED: {label: Assigned, ends: complete}}}
          PAY:
            label: Payroll
            states:
              REGISTER:
                label: Register for pay
                kind: start
                outcomes:
                  REGISTERED: {label: Registered, needs: FOUR_EYES, ends: complete}
                  NO_PAPERS: {label: Papers are missing, by: group:PAYROLL, optional: true, require: note, ends: denied}
        outcomes:
          PREPARED: {label: All prepared, after: 0, when: {tracks: {all: complete}}, next: READY}
          FAILED: {label: A team cannot finish, after: 0, when: {tracks: {any: denied}}, next: HR_REVIEW}
          TOO_LATE: {label: Not ready in time, after: due, next: HR_REVIEW}
          MOVED: {label: Move the first day, by: group:HR, stays: true, edit: first_day}
      HR_REVIEW:
        label: HR review
        by: group:HR
        edit: first_day
        on_enter: ALERT_HR
        outcomes: {RESTARTED: {label: Prepare again, next: PREPARE}, CALLED_OFF: {label: Call off, require: note, ends: denied}}
      READY: {label: Ready to start, kind: complete, on_enter: WELCOME}
    everywhere:
      WITHDRAW: {label: The candidate withdrew, by: requester, ends: cancelled}
    rules:
      - {reach: READY, only_after: PAY/REGISTER.REGISTERED}
      - {reach: READY, only_after: DESK/ASSIGN.ASSIGNED, when: {remote: {eq: false}}}
    test_people:
      requester: {manager: boss}
      boss: {}
      hr_head: {groups: HR}
      hr2: {groups: HR}
      it1: {groups: IT}
      it2: {groups: IT}
      desk_boston: {groups: {FACILITIES: {office: [Boston]}}}
      desk_atlanta: {groups: {FACILITIES: {office: [Atlanta]}}}
      desk_head: {groups: FACILITIES}
      pay1: {groups: PAYROLL}
      pay2: {groups: PAYROLL}
      pay3: {groups: PAYROLL}
    scenarios:
      Three teams work side by side and the last one completes it:
        - start: {data: {position: analyst, email: starter@example.com, first_day: "2024-01-22", office: Boston, salary: 50000}}
        - {as: boss, decide: APPROVED}
        - {as: hr_head, decide: APPROVED}
        - expect: {state: PREPARE, active: [IT/ORDER, DESK/ASSIGN, PAY/REGISTER], waiting_for: [it1, it2, desk_boston, desk_head, pay1, pay2, pay3], due: "2024-01-19T17:00:00-05:00"}
        - expect: {offered: [MOVED, WITHDRAW, IT/ORDERED, DESK/ASSIGNED, PAY/REGISTERED, PAY/NO_PAPERS], stuck: false}
        - {as: desk_atlanta, decide: DESK/ASSIGNED, refused: not_allowed}
        - {as: desk_boston, decide: DESK/ASSIGNED}
        - {as: pay1, decide: PAY/REGISTERED}
        - {as: it1, decide: IT/ORDERED}
        - {as: it1, decide: IT/DONE, data: {asset_tag: LT-204}}
        - expect: {tracks: {IT: complete, DESK: complete, PAY: open}, waiting_for: [pay2, pay3]}
        - {as: pay2, decide: PAY/REGISTERED}
        - expect: {status: complete, active: [], sent: {WELCOME: [requester, starter@example.com]}}
        - expect: {path: [SIGN_OFF, SIGN_OFF, PREPARE, IT/ORDER, DESK/ASSIGN, PAY/REGISTER, IT/SET_UP, READY]}
      The form asks what applies and keeps pay from IT:
        - {start: {data: {position: analyst, first_day: "2024-01-22", salary: 50000}}, refused: missing_value}
        - {start: {data: {position: analyst, first_day: "2024-01-22", remote: true, office: Boston, salary: 50000}}, refused: read_only}
        - start: {data: {position: analyst, first_day: "2024-01-22", remote: true, equipment: [Monitor, Laptop], salary: 50000}}
        - expect: {title: New analyst, reference: NEW-2024-001, data: {probation_ends: "2024-04-21"}}
        - expect: {data: {equipment: [Laptop, Monitor], monthly: 4166.67}, hidden: {boss: [], pay1: [], it1: [salary, monthly], admin: [salary, monthly]}}
      A home worker gets no desk and a new first day is checked by Payroll again:
        - {as: boss, start: {data: {position: developer, first_day: "2024-01-22", remote: true, salary: 90000}}}
        - {as: hr_head, decide: APPROVED}
        - {as: pay1, decide: PAY/REGISTERED}
        - expect: {tracks: {DESK: skipped}, active: [IT/ORDER, PAY/REGISTER], waiting_for: [it1, it2, pay2, pay3]}
        - {as: hr_head, decide: MOVED, data: {first_day: "2024-02-20"}}
        - expect: {due: "2024-02-16T17:00:00-05:00", waiting_for: [it1, it2, pay1, pay2, pay3]}
      Missing papers stop every team and a restart begins afresh:
        - {as: boss, start: {data: {position: analyst, first_day: "2024-02-05", office: Atlanta, salary: 50000}}}
        - {as: hr_head, decide: APPROVED}
        - {as: desk_atlanta, decide: DESK/ASSIGNED}
        - {as: pay1, decide: PAY/NO_PAPERS, note: No work permit yet}
        - expect: {state: HR_REVIEW, outcome: FAILED, active: [], tracks: {IT: null}, waiting_for: [hr_head, hr2], ran: [ALERT_HR]}
        - {as: it1, decide: IT/ORDERED, refused: not_offered}
        - {as: hr_head, decide: RESTARTED, data: {first_day: "2024-03-04"}}
        - expect: {active: [IT/ORDER, DESK/ASSIGN, PAY/REGISTER], due: "2024-03-01T17:00:00-05:00"}
      Deadlines count back from the first day over a public holiday:
        - {as: boss, start: {data: {position: developer, first_day: "2024-01-22", remote: true, salary: 90000}}}
        - {as: hr_head, decide: APPROVED}
        - wait: 4d
        - expect: {active: [IT/ORDER, PAY/REGISTER]}
        - wait: 8h
        - expect: {state: PREPARE, outcome: APPROVED, active: [IT/LOAN, PAY/REGISTER]}
        - wait: 5d
        - expect: {state: PREPARE, ran: [HURRY], sent: {HURRY: [it1, it2, pay1, pay2, pay3]}}
        - wait: 2d
        - expect: {state: HR_REVIEW, outcome: TOO_LATE, active: [], sent: {ALERT_HR: [hr_head, hr2]}}
