# Phases, a person named in a field, and qualifiers that an outcome inherits from the library.
format: 1
library:
  states:
    QA: {label: QA}
  outcomes:
    WILL_NOT_CHANGE: {qualifiers: [OUT_OF_SCOPE, TOO_COSTLY, DUPLICATE]}
processes:
  CHANGE_REQUEST:
    description: A change to a system is approved, researched, built and tested, and its requester has the last word.
    fields:
      change: {type: long_text, label: What should change, required: true}
      priority: {type: choice, choices: [Low, Normal, High]}
      developer: {type: person, at_start: false}
      estimate: {type: number, label: Estimate in days, at_start: false, min: 0}
    groups:
      DEVELOPMENT_LEADS: {}
      QA_TEAM: {label: QA team}
    actions:
      QA_PASSES: {label: QA passes it, type: approve, by: group:QA_TEAM, not_by: field:developer}
    activities:
      TELL_REQUESTER:
        label: Tell the requester
        type: email
        to: requester
        subject: "{title}: {outcome}"
        text: |
          Your change request is now in {state}.

          {qualifier}
          {note}

          {url}
      KEEP_DEVELOPER_INFORMED: {label: Let the developer follow it, type: add_stakeholders, to: field:developer}
    states:
      SUPERVISOR_APPROVAL:
        kind: start
        phase: Approval
        description: The requester's supervisor confirms that the change is worth asking for.
        by: manager
        due_in: 2bd
        outcomes:
          APPROVED: {type: approve, next: DEVELOPMENT_LEAD_APPROVAL}
          REJECTED: {type: deny, require: note, next: CHANGE_DECLINED}
      DEVELOPMENT_LEAD_APPROVAL:
        phase: Approval
        description: A development lead takes the change on and names its developer.
        by: group:DEVELOPMENT_LEADS
        due_in: 3bd
        outcomes:
          APPROVED: {type: approve, edit: developer, require: developer, next: RESEARCH, then: KEEP_DEVELOPER_INFORMED}
          WILL_NOT_CHANGE: {type: deny, require: qualifier, next: CHANGE_DECLINED}
      RESEARCH:
        phase: Build
        description: The developer works out what the change takes.
        by: field:developer
        outcomes:
          FEASIBLE: {type: approve, also_by: group:DEVELOPMENT_LEADS, edit: estimate, require: estimate, next: DEVELOPMENT}
          NOT_FEASIBLE: {type: restart, also_by: group:DEVELOPMENT_LEADS, require: note, next: DEVELOPMENT_LEAD_APPROVAL}
      DEVELOPMENT:
        phase: Build
        description: The developer makes the change.
        by: field:developer
        outcomes:
          READY_TO_TEST: {type: resolve, also_by: group:DEVELOPMENT_LEADS, next: QA}
      QA:
        phase: Acceptance
        description: Someone other than the developer tests the change.
        by: group:QA_TEAM
        due_in: 3bd
        outcomes:
          PASSED: {needs: QA_PASSES, next: FINAL_APPROVAL, then: TELL_REQUESTER}
          FAILED: {type: deny, require: note, next: DEVELOPMENT}
      FINAL_APPROVAL:
        phase: Acceptance
        description: The requester checks that this is what they asked for.
        by: requester
        outcomes:
          APPROVED: {type: approve, next: CHANGE_DELIVERED}
          RETURNED: {type: restart, require: note, next: DEVELOPMENT}
      CHANGE_DELIVERED: {kind: complete}
      CHANGE_DECLINED: {kind: denied, on_enter: TELL_REQUESTER}
      WITHDRAWN: {kind: cancelled}
    everywhere:
      WITHDRAW: {type: cancel, by: requester, next: WITHDRAWN}
    rules:
      - {reach: CHANGE_DELIVERED, only_after: QA.PASSED}
    test_people:
      requester: {manager: supervisor}
      supervisor: {}
      lead: {groups: DEVELOPMENT_LEADS}
      deputy_lead: {groups: DEVELOPMENT_LEADS}
      developer: {}
      tester: {groups: QA_TEAM}
      senior_tester: {groups: QA_TEAM}
      test_engineer: {groups: QA_TEAM}
    scenarios:
      Delivered after one failed test:
        - start: {title: Export to spreadsheet, data: {change: Add an export button to the monthly report.}}
        - {as: supervisor, decide: APPROVED}
        - {as: lead, decide: APPROVED, refused: missing_value}
        - {as: lead, decide: APPROVED, data: {developer: developer}}
        - expect: {state: RESEARCH, waiting_for: [developer], stakeholders: [developer]}
        - {as: developer, decide: FEASIBLE, data: {estimate: 3}}
        - {as: developer, decide: READY_TO_TEST}
        - {as: tester, decide: FAILED, note: The totals row is missing}
        - {as: developer, decide: READY_TO_TEST}
        - {as: tester, decide: PASSED}
        - expect: {state: FINAL_APPROVAL, waiting_for: [requester]}
        - {as: requester, decide: APPROVED}
        - expect: {state: CHANGE_DELIVERED, status: complete}
      Nobody passes their own work:
        - start: {title: Faster search, data: {change: Index the customer name., priority: High}}
        - {as: supervisor, decide: APPROVED}
        - {as: lead, decide: APPROVED, data: {developer: test_engineer}}
        - {as: test_engineer, decide: FEASIBLE, data: {estimate: 1}}
        - {as: test_engineer, decide: READY_TO_TEST}
        - {as: test_engineer, decide: PASSED, refused: not_allowed}
        - {as: tester, decide: PASSED}
        - {as: requester, decide: RETURNED, note: Still slow for short names}
        - expect: {state: DEVELOPMENT}
      Research can send it back to the lead:
        - start: {title: Offline mode, data: {change: Let the app work without a network.}}
        - {as: supervisor, decide: APPROVED}
        - {as: lead, decide: APPROVED, data: {developer: developer}}
        - {as: developer, decide: NOT_FEASIBLE, note: It would need a rewrite}
        - {as: lead, decide: WILL_NOT_CHANGE, qualifier: TOO_COSTLY}
        - expect: {status: denied, qualifier: TOO_COSTLY, sent: {TELL_REQUESTER: [requester]}}
      The supervisor can say no:
        - start: {title: New colours, data: {change: Make the menu green., priority: Low}}
        - {as: supervisor, decide: REJECTED, note: Wait for the redesign}
        - expect: {state: CHANGE_DECLINED, status: denied}
