# Two registries that share their states: 신청 (apply), 심사 (review), 등록 (registered) and 반려 (rejected).
format: 1
library:
  states:
    신청: {outcomes: [제출, 기한_만료]}                    # submit, expired
    심사: {outcomes: [승인, 보완_요청, 등록_불가, 기한_만료]}  # approve, ask for more, cannot be registered, expired
  outcomes:
    등록_불가: {qualifiers: [중복_등록, 서류_미비, 명명_규칙_위반]}  # duplicate, papers missing, breaks the naming rules
processes:
  STANDARD_DATA_REGISTRATION:
    label: 표준 데이터 등록
    description: Standard data registration, in Korean, where a term, domain or code is reviewed within seven days.
    calendar: {timezone: Asia/Seoul, country: KR, hours: "09:00-18:00"}
    fields:
      표준명: {required: true}                                  # name
      구분: {type: choice, choices: [용어, 도메인, 코드]}         # term, domain or code
      정의: {type: long_text}                                   # definition
      첨부_파일: {type: file, help: 정의서를 첨부해 주세요.}       # attachment
    groups:
      표준_관리자: {}                                            # standards managers
    activities:
      등록_알림:
        type: email
        to: requester
        subject: "[등록 완료] {title}"
        text: |
          신청하신 표준({표준명})이 등록되었습니다.

          {url}
      반려_알림: &rejection
        type: email
        to: requester
        subject: "[반려] {title}"
        text: |
          신청이 반려되었습니다.

          사유: {outcome} {qualifier}
          {note}

          {url}
    states:
      신청:
        kind: start
        description: 첨부 파일을 갖추어 7일 안에 제출합니다.
        by: requester
        edit: [표준명, 구분, 정의, 첨부_파일]
        due_in: 7d
        outcomes: &applying
          제출: {type: resolve, require: 첨부_파일, next: 심사}
          기한_만료: {after: due, next: 반려}
      심사:
        description: 7일 안에 심사하지 않으면 자동으로 반려됩니다.
        by: group:표준_관리자
        due_in: 7d
        outcomes:
          승인: {type: approve, next: 등록}
          보완_요청: {type: restart, require: note, next: 신청}
          등록_불가: {type: deny, require: qualifier, next: 반려}
          기한_만료: {after: due, next: 반려}
      등록: {kind: complete, on_enter: 등록_알림}
      반려: {kind: denied, on_enter: 반려_알림}
    test_people:
      심사자: {groups: 표준_관리자}        # reviewer
      선임_심사자: {groups: 표준_관리자}    # senior reviewer
    scenarios:
      보완한 뒤 등록된다:  # Registered once amended
        - start: {title: 고객번호 용어 등록, data: {표준명: 고객번호, 구분: 용어}}
        - {as: requester, decide: 제출, refused: missing_value}
        - {as: requester, decide: 제출, data: {첨부_파일: [용어정의서.xlsx]}}
        - {as: 심사자, decide: 보완_요청, note: 정의를 적어 주세요}
        - {as: requester, decide: 제출, data: {정의: 고객을 식별하는 고유 번호}}
        - {as: 심사자, decide: 승인}
        - expect: {path: [신청, 심사, 신청, 심사, 등록], status: complete}
      반려 사유를 메일로 알린다:  # The reason for a rejection is mailed
        - start: {title: 고객 코드 등록, data: {표준명: 고객코드, 첨부_파일: [코드정의서.xlsx]}}
        - {as: requester, decide: 제출}
        - {as: 심사자, decide: 등록_불가, qualifier: 중복_등록, note: 고객번호와 같습니다}
        - expect: {status: denied, qualifier: 중복_등록, sent: {반려_알림: [requester]}}
      7일이 지나면 만료된다:  # It expires after seven days
        - start: {title: 주소 도메인 등록, data: {표준명: 주소, 첨부_파일: [도메인정의서.xlsx]}}
        - {as: requester, decide: 제출}
        - wait: 6d
        - expect: {state: 심사}
        - wait: 1d
        - expect: {state: 반려, outcome: 기한_만료}
  OID_REGISTRATION:
    label: OID 등록
    description: OID registration, in Korean, with the same states and a link to the identifier's outside record.
    calendar: {timezone: Asia/Seoul, country: KR, hours: "09:00-18:00"}
    fields:
      기관명: {required: true}                                  # organisation
      용도: {type: long_text}                                   # purpose
      첨부_파일: {type: file, help: 신청서를 첨부해 주세요.}
      oid: {type: link, label: OID, at_start: false, url: "https://oid-base.com/get/{value}", help: "예: 2.999.1"}
    groups:
      OID_관리자: {label: OID 관리자}
    activities:
      등록_알림:
        type: email
        to: requester
        subject: "[등록 완료] {title}"
        text: |
          OID가 등록되었습니다: {oid}

          {url}
      반려_알림: *rejection
    states:
      신청:
        kind: start
        description: 첨부 파일을 갖추어 7일 안에 제출합니다.
        by: requester
        edit: [기관명, 용도, 첨부_파일]
        due_in: 7d
        outcomes: *applying
      심사:
        description: 승인할 때 OID를 부여합니다. 7일 안에 심사하지 않으면 자동으로 반려됩니다.
        by: group:OID_관리자
        due_in: 7d
        outcomes:
          승인: {type: approve, edit: oid, require: oid, next: 등록}
          보완_요청: {child_disabled: true}
          등록_불가:
            type: deny
            require: qualifier
            qualifiers: {명명_규칙_위반: {child_disabled: true}, 자격_미달: {}}  # adds: not eligible
            next: 반려
          기한_만료: {after: due, next: 반려}
      등록: {kind: complete, on_enter: 등록_알림}
      반려: {kind: denied, on_enter: 반려_알림}
    test_people:
      심사자: {groups: OID_관리자}
      선임_심사자: {groups: OID_관리자}
    scenarios:
      승인할 때 OID를 부여한다:  # Approval assigns the OID
        - start: {title: 전자문서 OID 신청, data: {기관명: 예시 연구소, 첨부_파일: [신청서.pdf]}}
        - {as: requester, decide: 제출}
        - expect: {offered: [승인, 등록_불가]}
        - {as: 심사자, decide: 승인, refused: missing_value}
        - {as: 심사자, decide: 승인, data: {oid: 2.999.1}}
        - expect: {status: complete, data: {oid: 2.999.1}, sent: {등록_알림: [requester]}}
      반려 사유는 이 절차의 것만 고른다:  # Only this process's qualifiers can be given
        - start: {title: 인증서 OID 신청, data: {기관명: 예시 협회, 첨부_파일: [신청서.pdf]}}
        - {as: requester, decide: 제출}
        - {as: 심사자, decide: 등록_불가, qualifier: 명명_규칙_위반, refused: invalid_value}
        - {as: 심사자, decide: 등록_불가, qualifier: 자격_미달}
        - expect: {status: denied, sent: {반려_알림: [requester]}}
      제출하지 않으면 만료된다:  # It expires unless submitted
        - start: {title: 장비 OID 신청, data: {기관명: 예시 공단}}
        - wait: 7d
        - expect: {path: [신청, 반려], outcome: 기한_만료}
