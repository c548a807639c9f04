format: 1
processes:
  TRIP:
    label: 해외 출장 신청
    groups: {FIN: {label: 재무팀}, EXEC: {label: 경영진}, GA: {label: 총무팀}}
    fields: {amount: {type: number, label: 예상 경비}}
    everywhere: {WITHDRAW: {label: 신청 철회, by: requester, ends: cancelled}}
    states:
      A: {label: 팀장 검토, kind: start, by: manager, outcomes: {OK: {label: 승인, next: B}, FIX: {label: 보완 요청, next: R}, NO: {label: 반려, next: X}}}
      R: {label: 신청서 보완, by: requester, outcomes: {RE: {label: 다시 제출, next: A}}}
      B: {label: 예산 확인, by: "group:FIN", outcomes: {OK: {label: 승인, next: [{to: C, when: {amount: {gt: 5000000}}}, {to: D, otherwise: true}]}, FIX: {label: 보완 요청, next: R}, NO: {label: 반려, next: X}}}
      C: {label: 임원 결재, by: "group:EXEC", outcomes: {OK: {label: 승인, next: D}, NO: {label: 반려, next: X}, LATE: {label: 기한 초과, after: 5d, next: X}}}
      D: {label: 항공권 및 숙소 예약, by: "group:GA", outcomes: {DONE: {label: 예약 완료, next: E}}}
      E: {label: 출장 보고서 제출, by: requester, outcomes: {DONE: {label: 제출, next: F}}}
      F: {label: 경비 정산, by: "group:FIN", outcomes: {OK: {label: 정산 완료, next: Z}, FIX: {label: 증빙 누락, next: E}}}
      X: {label: 반려됨, kind: denied}
      Z: {label: 완료, kind: complete}
