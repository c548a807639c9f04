# Uses every setting of the file format.
format: 1
library:
  states:
    ASK: {label: Asking, description: From the library, outcomes: [YES, NO, UNUSED]}
  outcomes:
    NO: {qualifiers: [LATE, DEAR, ODD]}
processes:
  ALL:
    label: All of it
    description: "Two\nlines"
    started_by: [admins, nobody, "group:STAFF", "user:kim"]
    visible_to: group:STAFF
    own_requests: true
    numbering: "ALL-{year}{month}-{number:3}"
    title: "From {requester}"
    calendar: {timezone: Europe/London, country: GB, region: SCT, workdays: [tue, sat], hours: "08:30-12:00, 13:00-15:00", closed: [2024-05-01, 2024-12-24], open: [2024-05-02]}
    fields:
      amount: {type: number, label: Sum, help: In won, required: true, min: 0.5, max: 1000000}
      day: {type: date, min: 2024-01-01, max: 2030-01-01}
      kind: {type: choice, choices: ["A, b", "<c>"]}
      urgent: {type: boolean}
      owner: {type: person, at_start: false}
      record: {type: link, url: "https://example.org/{value}"}
      papers: {type: file}
      story: {type: long_text, visible_to: [requester, "group:BOARD"]}
      contact: {type: email, section: More, shown_when: [{urgent: {eq: true}}, {kind: {in: ["A, b", "<c>"]}}], required: {amount: {gt: 2.5}}}
      until: {type: date, min: {field: day}, max: today, default: today}
      tags: {type: choice, multiple: true, choices: [x, y, z], min: 1, max: 2, default: [x, z]}
      helper: {type: person, default: requester}
      lines:
        type: table
        min: 1
        max: 9
        default: [{sort: big, price: 1.5}, {many: 2, who: [kim, lee]}]
        columns:
          sort: {type: choice, label: Sort of thing, choices: [big, small], required: true, help: Pick one, section: What}
          many: {type: number, default: 1, min: 0.5, max: {field: amount}, decimals: 0}
          price: {type: number, unit: EUR, decimals: 2, required: {sort: {eq: big}}}
          rate: {type: number, computed: {lookup: sort, values: {big: price, small: 0.25}}}
          cost: {type: number, computed: {product: [many, rate, 1.1]}}
          who: {type: person, multiple: true}
          page: {type: link, url: "https://example.org/{value}"}
          when: {type: date, default: today, min: {field: day}}
      total: {type: number, unit: EUR, computed: {sum: lines.cost, where: {sort: {ne: small}, price: {ge: 0.5}}}}
      last: {type: date, computed: {largest: lines.when}}
      least: {type: number, computed: {smallest: [amount, total, -3]}}
      rows: {type: number, computed: {count: lines, where: {who: {empty: false}}}}
      notice: {type: number, computed: {difference: [day, started]}}
      mean: {type: number, decimals: 1, computed: {quotient: [total, rows]}}
      ends: {type: date, computed: {days_after: [day, 30]}}
      span: {type: number, computed: {days: [day, until]}}
      worked: {type: number, computed: {working_days: [day, until]}}
    groups: {STAFF: {label: The staff}, BOARD: {}, OWNERS: {per: kind}}
    actions:
      TWO: {label: Two sign, type: approve, by: ["group:BOARD", manager], count: 2, not_by: "decider:ASK", own_requests: true}
      MOST: {by: "group:STAFF", count: majority}
    activities:
      MAIL: {type: email, label: Mail them, to: [waiting, "field:owner", "field:contact"], subject: "{title}", text: "Dear\n{requester}"}
      WRITE: {type: note, text: Noted}
      ADD: {type: add_stakeholders, to: manager}
      DROP: {type: remove_stakeholders, to: stakeholders}
      TAKE: {type: set_field, field: owner, value: "{actor}"}
      RAISE: {type: set_field, field: amount, value: 1234.5}
      CLEAR: {type: set_field, field: day}
      CALL: {type: webhook, endpoint: shop, fields: story}
    states:
      ASK:
        kind: start
        label: Asking here
        description: Of this process
        phase: First
        line: ["field:owner", managers, "user:kim", manager]
        by: manager
        edit: [amount, day]
        due_in: 1.5bd
        reminders: [{after: 2h, every: 30m, run: [MAIL, WRITE]}, {after: 0, run: CALL}, {before_due: 4bh, run: MAIL}]
        on_enter: [ADD, WRITE]
        outcomes:
          YES:
            label: Yes please
            description: Agree
            type: approve
            when: [{amount: {gt: 1.5, le: 9000}, kind: {in: ["A, b", "<c>"]}}, {urgent: {eq: true}, story: {empty: false}}]
            needs: [TWO, MOST]
            also_by: admins
            edit: story
            require: [note, story]
            next:
              - {to: END.DONE, when: {requester: {in: ["group:BOARD", admins]}, day: {lt: 2025-01-31}}, then: RAISE}
              - {to: previous, when: {manager: {empty: true}, owner: {ne: kim}}}
              - {to: OFF, otherwise: true}
            then: [CLEAR, DROP]
          NO:
            by: requester
            optional: true
            qualifiers: {DEAR: {child_disabled: true}, NEW: {label: Fresh, description: Only here}}
            ends: denied
          CLAIM: {stays: true, then: TAKE}
          LAPSE: {after: due, next: END}
          PASS: {when: {turn: {in: managers}}, next: [next_in_line, {to: END, otherwise: true}]}
          ROUTE: {after: 0, when: {amount: {not_in: [1, 2.5]}}, next: END, child_disabled: true}
      OFF: {child_disabled: true, due_in: {field: day, before: 3bd}}
      BOTH:
        tracks:
          OWN:
            label: Its own
            child_disabled: true
            when: {urgent: {eq: true}}
            states:
              ASK: {kind: start, by: "decider:ASK", outcomes: {YES: {next: [{to: DEEP, when: {amount: {gt: 1}}}, previous]}}}
              DEEP: {tracks: {INNER: {states: {LAST: {kind: start, by: "decider:OWN/ASK"}}}}}
            everywhere: {QUIT: {ends: cancelled}}
          SHARED: {uses: PIECE}
        outcomes:
          JOIN: {after: 0, when: [{tracks: {all: [complete, cancelled]}}, {"track:OWN": {eq: skipped}, "track:SHARED": {not_in: [open, denied]}}], next: END}
      END: {kind: complete, due_in: {field: day, after: 2d}, outcomes: {DONE: {}, REOPEN: {next: ASK}}}
    everywhere:
      QUIT: {by: requester, ends: cancelled}
    rules:
      - {reach: END.DONE, only_after: ASK.YES, when: {amount: {ge: 5}}}
      - {never: OFF}
      - {reach: OWN/INNER/LAST, only_after: OWN/ASK.YES}
    intended:
      - {finding: condition_overlap, at: ASK.YES, about: [END.DONE, previous], why: Either will do}
      - {finding: not_proved, why: Tried by hand}
    test_people:
      requester: {manager: boss}
      boss: {groups: {STAFF: {}, BOARD: {}, OWNERS: {kind: ["A, b", "<c>"]}}, admin: true}
    scenarios:
      "A/b: <c>.":
        - {as: boss, start: {title: T, state: ASK, at: "2024-02-08T07:30:00+09:00", data: {amount: 2.5, papers: [a.pdf, b.pdf]}}}
        - {start: {data: {amount: lots}}, refused: invalid_value}
        - {as: boss, decide: NO, next: END.DONE, qualifier: LATE, note: Why, data: {urgent: true, day: null}, due: 2d, refused: bad_choice}
        - {edit: {owner: boss, kind: "<c>"}}
        - {decide: OWN/YES, next: OWN/DEEP}
        - wait: 4bh
        - join: {requester: [STAFF, BOARD], admin: {OWNERS: {kind: "<c>"}}}
        - leave: {boss: STAFF}
        - away: {boss: admin, admin: null}
        - expect:
            {state: ASK, title: T, reference: null, status: open, stuck: false, outcome: null, qualifier: LATE, offered: [NO, YES], waiting_for: [],
             stakeholders: [boss], data: {amount: 2.5, day: null}, due: null, path: [ASK, ASK], ran: [MAIL, MAIL], sent: {MAIL: [boss]},
             active: [OWN/ASK, OWN/INNER/LAST], tracks: {OWN/INNER: open, SHARED: null}, tracks_due: {OWN: "2024-01-10 17:00", SHARED: null},
             hidden: {admin: [story], requester: []}, allowed: {YES: [boss]}, editable: {}, choices: {NO: [ASK, END.DONE]}}
