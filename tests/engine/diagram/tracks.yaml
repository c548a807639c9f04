format: 1
processes:
  MOVE:
    label: Office move
    fields: {staff: {type: number}}
    groups: {IT: {label: IT}, LAWYERS: {}, MOVERS: {}}
    states:
      PLAN: {kind: start, by: manager, phase: Before, outcomes: {AGREED: {next: WORK}}}
      WORK:
        due_in: 10d
        tracks:
          NETWORK:
            states:
              CABLE: {kind: start, by: group:IT, phase: Wiring, outcomes: {LAID: {next: TEST}}}
              TEST:
                tracks:
                  WIFI: {states: {SURVEY: {kind: start, by: group:IT, outcomes: {GOOD: {ends: complete}}}}}
                outcomes: {PASSED: {after: 0, when: {track:WIFI: {eq: complete}}, ends: complete}}
            everywhere: {GIVE_UP: {by: group:IT, ends: denied}}
          LEASE: {uses: LEASE_REVIEW, when: {staff: {gt: 50}}}
          PARTY:
            child_disabled: true
            states: {INVITE: {kind: start, by: group:MOVERS, outcomes: {SENT: {ends: complete}}}}
        outcomes:
          FAILED: {after: 0, when: {tracks: {any: denied}}, next: PLAN}
          READY: {after: 0, when: {tracks: {all: complete}}, next: MOVED}
      MOVED: {kind: complete}
  LEASE_REVIEW:
    started_by: nobody
    groups: {LAWYERS: {}}
    states: {READ: {kind: start, by: group:LAWYERS, outcomes: {CLEARED: {ends: complete}}}}
