format: 1
processes:
  LEAVE:
    label: Leave request
    description: The manager approves leave. HR also sees unpaid, long and undecided leave, and records sickness.
    numbering: "LV-{year}-{number:4}"
    title: "Away from {first_day} to {last_day}"
    calendar: {timezone: Europe/Berlin, country: DE, hours: "09:00-17:00", closed: ["2024-12-24", "2024-12-31"]}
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
