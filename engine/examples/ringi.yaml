# A line that the requester chooses, with questions, final approval by a head, and signing again after a change.
format: 1
processes:
  RINGI:
    label: 稟議書
    description: 直属の上司、起案者が選んだ承認者の順に回議し、社長が決裁する。税込100万円までは所属部の部長が専決できる。
    numbering: "稟議-{year}-{number:4}"
    title: "{subject}の件"
    calendar: {timezone: Asia/Tokyo, country: JP, hours: "09:00-18:00"}
    fields:
      subject: {label: 件名, required: true}
      net: {label: 金額（税抜）, type: number, unit: 円, decimals: 0, min: 0, required: true, section: 金額}
      amount: {label: 金額（税込）, type: number, unit: 円, decimals: 0, computed: {product: [net, 1.1]}, section: 金額}
      quotes: {label: 相見積書, type: file, required: {amount: {gt: 1000000}}, section: 金額}
      approvers: {label: 承認者（回議順）, type: person, multiple: true, max: 4, required: true, section: 回議}
      readers: {label: 決裁後の回覧先, type: person, multiple: true, section: 回議}
    groups: {HEADS: {label: 部長}, PRESIDENT: {label: 社長}}
    activities:
      ASK: {label: 承認依頼, type: email, to: turn, subject: "【承認依頼】{reference} {title}"}
      REMIND: {label: 督促, type: email, to: waiting, subject: "【督促】{reference} {title}"}
      SHARE: {label: 回覧先の追加, type: add_stakeholders, to: field:readers}
      ANNOUNCE: {label: 決裁通知, type: email, to: [requester, decider:CIRCULATION, field:readers], subject: "【決裁済】{reference} {title}"}
    states:
      CIRCULATION:
        label: 回議中
        kind: start
        line: [manager, field:approvers]
        due_in: 2bd
        on_enter: ASK
        reminders: [{after: 2bd, every: 1bd, run: REMIND}]
        outcomes:
          # 承認と同時に、承認者を追加できる。削除や並べ替えをすると、承認済みの人にも回し直す。
          APPROVED: {label: 承認, edit: approvers, next: [next_in_line, {to: FINAL, otherwise: true}]}
          DELEGATED: {label: 専決, when: {amount: {le: 1000000}, turn: {in: group:HEADS}, managers: {in: turn}}, next: DECIDED}
          QUERIED: {label: 照会, require: note, next: INQUIRY}
          RETURNED: {label: 差戻し, require: note, next: REWORK}
          REJECTED: {label: 否決, require: note, ends: denied}
          NO_LINE: {label: 回議先なし, after: 0, when: {turn: {empty: true}}, next: FINAL}
      # 回答の後は、照会した人から再開する。金額や見積書を変えた場合は、承認済みの人も承認し直す。
      INQUIRY:
        label: 起案者に照会中
        by: requester
        edit: [net, quotes]
        outcomes: {ANSWERED: {label: 回答, require: note, next: previous}}
      # 差戻しの後は、最初の承認者から回議し直す。
      REWORK:
        label: 起案者が修正中
        by: requester
        edit: [subject, net, quotes, approvers, readers]
        outcomes: {RESUBMITTED: {label: 再申請, next: CIRCULATION}}
      FINAL:
        label: 社長決裁
        by: group:PRESIDENT
        outcomes:
          APPROVED: {label: 決裁, next: DECIDED}
          RECIRCULATED: {label: 再回議, require: note, edit: approvers, next: CIRCULATION}
          REJECTED: {label: 否決, require: note, ends: denied}
      DECIDED: {label: 決裁済, kind: complete, on_enter: [SHARE, ANNOUNCE]}
    everywhere:
      WITHDRAW: {label: 取下げ, by: requester, ends: cancelled}
    rules:
      - {reach: DECIDED, only_after: FINAL.APPROVED, when: {amount: {gt: 1000000}}}
      - {reach: FINAL, only_after: CIRCULATION}
    test_people:
      requester: {manager: kacho}
      kacho: {manager: bucho}
      bucho: {manager: shacho, groups: HEADS}
      shacho: {groups: PRESIDENT}
      keiri: {}
      homu: {groups: HEADS}
      somu: {}
    scenarios:
      起案者が選んだ順に回議し、社長が決裁する:
        - start: {data: {subject: サーバー更新, net: 3000000, quotes: [見積A.pdf, 見積B.pdf], approvers: [keiri, bucho], readers: [somu]}}
        - expect: {title: サーバー更新の件, reference: 稟議-2024-0001, waiting_for: [kacho], sent: {ASK: [kacho]}, data: {amount: 3300000, approvers: [keiri, bucho]}}
        - {as: kacho, decide: APPROVED}
        - {as: bucho, decide: APPROVED, refused: not_allowed}
        - {as: keiri, decide: APPROVED}
        - {as: bucho, decide: APPROVED}
        - expect: {state: FINAL, waiting_for: [shacho]}
        - {as: shacho, decide: APPROVED}
        - expect: {status: complete, path: [CIRCULATION, CIRCULATION, CIRCULATION, FINAL, DECIDED], stakeholders: [somu]}
        - expect: {sent: {ANNOUNCE: [requester, kacho, keiri, bucho, somu]}}
      税込100万円までは部長が専決でき、残りの承認者には回らない:
        - start: {data: {subject: 複合機の購入, net: 909091, approvers: [bucho, keiri]}}
        - expect: {offered: [APPROVED, QUERIED, RETURNED, REJECTED, WITHDRAW], data: {amount: 1000000}}
        - {as: kacho, decide: DELEGATED, refused: not_offered}
        - {as: kacho, decide: APPROVED}
        - expect: {offered: [APPROVED, DELEGATED, QUERIED, RETURNED, REJECTED, WITHDRAW]}
        - {as: bucho, decide: DELEGATED}
        - expect: {state: DECIDED, outcome: DELEGATED, sent: {ANNOUNCE: [requester, kacho, bucho]}}
      1円でも超えると相見積が要り、専決はできない:
        - {start: {data: {subject: 複合機の購入, net: 909092, approvers: [bucho]}}, refused: missing_value}
        - start: {data: {subject: 複合機の購入, net: 909092, quotes: [見積.pdf], approvers: [bucho]}}
        - {as: kacho, decide: APPROVED}
        - {as: bucho, decide: DELEGATED, refused: not_offered}
        - {as: bucho, decide: APPROVED}
        - expect: {state: FINAL, data: {amount: 1000001}}
      起案者本人は回議に入らず、同じ人には一度だけ回る:
        - {start: {data: {subject: 研修, net: 50000, approvers: []}}, refused: missing_value}
        - {start: {data: {subject: 研修, net: 50000, approvers: [kacho, keiri, homu, somu, bucho]}}, refused: invalid_value}
        - start: {data: {subject: 研修, net: 50000, approvers: [requester, keiri, kacho]}}
        - {as: kacho, decide: APPROVED}
        - expect: {waiting_for: [keiri]}
        - {as: keiri, decide: APPROVED}
        - expect: {path: [CIRCULATION, CIRCULATION, FINAL]}
      差戻しの後は最初から回議し、前回の承認は数えない:
        - start: {data: {subject: 展示会への出展, net: 1200000, quotes: [見積.pdf], approvers: [keiri, bucho]}}
        - {as: kacho, decide: APPROVED}
        - {as: keiri, decide: APPROVED}
        - {as: bucho, decide: RETURNED, refused: missing_value}
        - {as: bucho, decide: RETURNED, note: 規模を縮小してください}
        - {as: requester, decide: RESUBMITTED, data: {net: 800000, approvers: [bucho]}}
        - expect: {state: CIRCULATION, waiting_for: [kacho], data: {amount: 880000}}
        - {as: kacho, decide: APPROVED}
        - {as: bucho, decide: DELEGATED}
        - expect: {status: complete, sent: {ANNOUNCE: [requester, kacho, bucho]}}
      照会の後は続きから回議し、金額が変われば承認し直す:
        - start: {data: {subject: 広告の出稿, net: 500000, approvers: [keiri, bucho]}}
        - {as: kacho, decide: APPROVED}
        - {as: keiri, decide: QUERIED, note: 支払はいつですか}
        - {as: requester, decide: ANSWERED, note: 3月末です}
        - expect: {state: CIRCULATION, waiting_for: [keiri], sent: {ASK: [keiri]}}
        - {as: keiri, decide: APPROVED}
        - {as: bucho, decide: QUERIED, note: 制作費は含まれていますか}
        - {as: requester, decide: ANSWERED, note: 制作費を加えました, data: {net: 1200000}, refused: missing_value}
        - {as: requester, decide: ANSWERED, note: 制作費を加えました, data: {net: 1200000, quotes: [見積.pdf]}}
        - expect: {state: CIRCULATION, waiting_for: [kacho], sent: {ASK: [kacho]}, data: {amount: 1320000}}
        - {as: kacho, decide: APPROVED}
        - {as: keiri, decide: APPROVED}
        - {as: bucho, decide: APPROVED}
        - expect: {state: FINAL}
      承認者を外すと、承認済みの人にも回し直す:
        - start: {data: {subject: 業務委託, net: 500000, approvers: [keiri, homu, bucho]}}
        - {as: kacho, decide: APPROVED}
        - {as: keiri, decide: APPROVED, data: {approvers: [keiri, bucho]}}
        - expect: {waiting_for: [kacho]}
        - {as: kacho, decide: APPROVED}
        - expect: {waiting_for: [bucho]}
      後から追加された法務部長にも回るが、他部の稟議は専決できない:
        - start: {data: {subject: 業務委託, net: 500000, approvers: [bucho]}}
        - {as: kacho, decide: APPROVED}
        - {as: requester, edit: {approvers: [somu]}, refused: not_allowed}
        - {as: bucho, decide: APPROVED, data: {approvers: [bucho, homu]}}
        - expect: {state: CIRCULATION, waiting_for: [homu], sent: {ASK: [homu]}}
        - {as: homu, decide: DELEGATED, refused: not_offered}
        - {as: homu, decide: APPROVED}
        - {as: shacho, decide: RECIRCULATED, note: 経理の意見も聞くこと, data: {approvers: [keiri, bucho]}}
        - expect: {state: CIRCULATION, waiting_for: [kacho]}
      期限は承認者ごとに数え、成人の日は含めない:
        - start: {data: {subject: 書籍の購入, net: 20000, approvers: [bucho]}}
        - expect: {due: "2024-01-10T18:00:00+09:00"}
        - wait: 3d
        - expect: {waiting_for: [kacho], ran: [REMIND], sent: {REMIND: [kacho]}}
        - {as: kacho, decide: APPROVED}
        - expect: {waiting_for: [bucho], due: "2024-01-12T18:00:00+09:00"}
