# Working days, fields that come and go, restricted fields, and a deadline from a date.
format: 1
processes:
  LEAVE_REQUEST:
    description: Time off goes to the manager, and on to HR if it is unpaid, over 15 working days or left undecided. Sickness goes straight to HR.
    numbering: "LV-{year}-{number:4}"
    title: "Away from {first_day} to {last_day}"
    calendar: {timezone: Europe/Berlin, country: DE, region: HH, hours: "09:00-17:00", closed: ["2024-12-24", "2024-12-31"]}
    fields:
      kind: {label: Kind of leave, type: choice, choices: [Annual, Unpaid, Sick], default: Annual, required: true}
      first_day: {label: First day away, type: date, required: true, section: Dates}
      last_day: {label: Last day away, type: date, required: true, min: {field: first_day}, section: Dates}
      days: {label: Working days, type: number, min: 1, computed: {working_days: [first_day, last_day]}, section: Dates}
      # Only sickness may be reported afterwards.
      notice: {label: Days of notice, type: number, min: 0, computed: {difference: [first_day, started]}, shown_when: {kind: {ne: Sick}}, section: Dates}
      cover: {label: Who covers for you, type: person, shown_when: {kind: {ne: Sick}}, required: {days: {gt: 5}}}
      reason: {label: Reason, type: long_text, required: true, shown_when: {kind: {eq: Unpaid}}, visible_to: [requester, group:HR]}
      certificate: {label: Doctor's certificate, type: file, shown_when: {kind: {eq: Sick}}, required: {days: {gt: 3}}, visible_to: [requester, group:HR]}
    groups: {HR: {label: Human resources}}
    activities:
      REMIND: {type: email, to: waiting, subject: "{reference} still needs your decision"}
      LAST_CALL: {type: email, to: waiting, subject: "{reference} goes to HR today unless you decide"}
      TELL_BOOKED: {type: email, to: [requester, manager, field:cover], subject: "{requester} is away from {first_day} to {last_day}"}
    states:
      RECEIVED:
        label: Received
        kind: start
        outcomes:
          SORTED: {label: Sorted, after: 0, next: [{to: SICK_NOTE, when: {kind: {eq: Sick}}}, {to: APPROVAL, otherwise: true}]}
      APPROVAL:
        label: Manager's approval
        by: manager
        due_in: {field: first_day, before: 3bd}
        reminders: [{after: 2bd, every: 2bd, run: REMIND}, {before_due: 4bh, run: LAST_CALL}]
        outcomes:
          APPROVED:
            label: Approve
            next:
              - {to: HR_REVIEW, when: [{kind: {eq: Unpaid}}, {days: {gt: 15}}]}
              - {to: BOOKED, otherwise: true}
          RETURNED: {label: Ask for changes, require: note, next: REWORK}
          REJECTED: {label: Refuse, require: note, ends: denied}
          DATES_CHANGED: {label: Change my dates, by: requester, stays: true, edit: [first_day, last_day, cover]}
          UNDECIDED: {label: Not decided in time, after: due, next: HR_REVIEW}
      REWORK:
        label: Back with the employee
        by: requester
        edit: [kind, first_day, last_day, cover, reason, certificate]
        outcomes: {RESUBMITTED: {label: Send again, next: RECEIVED}}
      HR_REVIEW:
        label: HR review
        by: group:HR
        due_in: 2bd
        outcomes: {APPROVED: {label: Approve, next: BOOKED}, REJECTED: {label: Refuse, require: note, ends: denied}}
      SICK_NOTE: {label: Sickness to record, by: group:HR, outcomes: {RECORDED: {label: Record, ends: complete}}}
      BOOKED: {label: Booked, kind: complete, on_enter: TELL_BOOKED}
    everywhere:
      WITHDRAW: {label: Withdraw, by: requester, ends: cancelled}
    rules:
      - {reach: BOOKED, only_after: HR_REVIEW.APPROVED, when: [{kind: {eq: Unpaid}}, {days: {gt: 15}}]}
      - {never: APPROVAL, when: {kind: {eq: Sick}}}
    test_people:
      requester: {manager: boss}
      boss: {}
      colleague: {manager: boss}
      hr: {groups: HR}
      hr_lead: {groups: HR}
    scenarios:
      Easter costs five days and needs only the manager:
        - start: {data: {first_day: "2024-03-25", last_day: "2024-04-02"}}
        - expect: {reference: LV-2024-0001, state: APPROVAL, waiting_for: [boss], due: "2024-03-20T17:00:00+01:00", data: {kind: Annual, days: 5, notice: 77, cover: null}}
        - {as: boss, decide: APPROVED}
        - expect: {status: complete, path: [RECEIVED, APPROVAL, BOOKED], sent: {TELL_BOOKED: [requester, boss]}}
      Dates must make sense:
        - {start: {data: {first_day: "2024-02-09", last_day: "2024-02-05"}}, refused: invalid_value}
        - {start: {data: {first_day: "2024-02-10", last_day: "2024-02-11"}}, refused: invalid_value}
        - {start: {data: {first_day: "2024-01-05", last_day: "2024-01-09"}}, refused: invalid_value}
        - {start: {data: {first_day: "2024-02-05", last_day: "2024-02-09", days: 5}}, refused: read_only}
        - {start: {data: {first_day: "2024-02-05"}}, refused: missing_value}
        - start: {data: {first_day: "2024-12-23", last_day: "2025-01-02"}}
        - expect: {data: {days: 4}}
      Long leave needs cover and goes on to HR:
        - {start: {data: {first_day: "2024-07-01", last_day: "2024-07-22"}}, refused: missing_value}
        - start: {data: {first_day: "2024-07-01", last_day: "2024-07-22", cover: colleague}}
        - expect: {due: "2024-06-26T17:00:00+02:00", data: {days: 16}}
        - {as: boss, decide: APPROVED}
        - expect: {state: HR_REVIEW, waiting_for: [hr, hr_lead], due: "2024-01-09T17:00:00+01:00"}
        - {as: hr, decide: APPROVED}
        - expect: {state: BOOKED, sent: {TELL_BOOKED: [requester, boss, colleague]}}
      Sickness is reported afterwards and only HR sees the certificate:
        - {start: {data: {kind: Sick, first_day: "2024-01-02", last_day: "2024-01-03", cover: colleague}}, refused: read_only}
        - {start: {data: {kind: Sick, first_day: "2024-01-02", last_day: "2024-01-05"}}, refused: missing_value}
        - start: {data: {kind: Sick, first_day: "2024-01-02", last_day: "2024-01-05", certificate: [certificate.pdf]}}
        - expect: {state: SICK_NOTE, waiting_for: [hr, hr_lead], data: {days: 4, notice: null}}
        - expect: {hidden: {requester: [], hr: [], boss: [reason, certificate], admin: [reason, certificate]}}
        - {as: hr, decide: RECORDED}
        - expect: {status: complete}
      HR takes over three working days before the leave:
        - start: {data: {first_day: "2024-01-15", last_day: "2024-01-16"}}
        - wait: 2d
        - expect: {state: APPROVAL, due: "2024-01-10T17:00:00+01:00", ran: [REMIND], sent: {REMIND: [boss]}}
        - wait: 4h
        - expect: {state: APPROVAL, ran: [LAST_CALL], sent: {LAST_CALL: [boss]}}
        - wait: 4h
        - expect: {state: HR_REVIEW, outcome: UNDECIDED, due: "2024-01-12T17:00:00+01:00"}
        - {as: boss, decide: APPROVED, refused: not_allowed}
      At short notice the last call goes out at once, and again for new dates:
        - start: {at: "2024-01-08T14:00:00+01:00", data: {first_day: "2024-01-11", last_day: "2024-01-12", cover: colleague}}
        - expect: {due: "2024-01-08T17:00:00+01:00", ran: [LAST_CALL], sent: {LAST_CALL: [boss]}}
        - {as: requester, decide: DATES_CHANGED, data: {last_day: "2024-01-15"}}
        - expect: {ran: []}
        - {as: requester, decide: DATES_CHANGED, data: {first_day: "2024-01-12"}}
        - expect: {due: "2024-01-09T17:00:00+01:00", ran: []}
        - wait: 23h
        - expect: {state: APPROVAL, ran: [LAST_CALL]}
      The deadline follows the first day:
        - start: {data: {first_day: "2024-02-05", last_day: "2024-02-06"}}
        - expect: {due: "2024-01-31T17:00:00+01:00"}
        - {as: requester, decide: DATES_CHANGED, data: {first_day: "2024-04-03"}, refused: invalid_value}
        - {as: requester, decide: DATES_CHANGED, data: {first_day: "2024-04-03", last_day: "2024-04-05"}}
        - expect: {state: APPROVAL, due: "2024-03-27T17:00:00+01:00", data: {days: 3}}
        - {as: requester, decide: DATES_CHANGED, data: {first_day: "2024-01-09", last_day: "2024-01-09"}}
        - expect: {state: HR_REVIEW, outcome: UNDECIDED, data: {days: 1, notice: 1}}
      Rework drops what no longer applies and asks for what now does:
        - start: {data: {kind: Unpaid, first_day: "2024-02-05", last_day: "2024-02-09", reason: Moving house}}
        - {as: boss, decide: RETURNED, note: You still have annual leave}
        - {as: requester, edit: {kind: Annual}}
        - expect: {state: REWORK, data: {reason: null}}
        - {as: requester, decide: RESUBMITTED, data: {last_day: "2024-02-12"}, refused: missing_value}
        - {as: requester, decide: RESUBMITTED, data: {last_day: "2024-02-12", cover: colleague}}
        - {as: boss, decide: APPROVED}
        - expect: {path: [RECEIVED, APPROVAL, REWORK, RECEIVED, APPROVAL, BOOKED], data: {days: 6}}
