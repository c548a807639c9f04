# Forty states in seven phases, with side branches, loops and exits.
format: 1
processes:
  MORTGAGE:
    label: Mortgage application
    states:
      APPLICATION_RECEIVED:
        kind: start
        phase: Intake
        outcomes: {COMPLETE: {next: IDENTITY_CHECK}, INCOMPLETE: {next: AWAITING_DOCUMENTS}}
      AWAITING_DOCUMENTS:
        phase: Intake
        outcomes: {DOCUMENTS_SENT: {next: APPLICATION_RECEIVED}, LAPSED: {next: LAPSED, after: 14d}}
      IDENTITY_CHECK:
        phase: Intake
        outcomes: {VERIFIED: {next: SANCTIONS_SCREENING}, DOUBTFUL: {next: FRAUD_INVESTIGATION}}
      FRAUD_INVESTIGATION:
        phase: Intake
        outcomes: {CLEARED: {next: SANCTIONS_SCREENING}, FRAUD_CONFIRMED: {next: DECLINED}}
      SANCTIONS_SCREENING:
        phase: Intake
        outcomes: {CLEAR: {next: CREDIT_SEARCH}, MATCH: {next: ENHANCED_DUE_DILIGENCE}}
      ENHANCED_DUE_DILIGENCE:
        phase: Intake
        outcomes: {CLEARED: {next: CREDIT_SEARCH}, REJECTED: {next: DECLINED}}
      CREDIT_SEARCH:
        phase: Assessment
        outcomes: {PASSED: {next: INCOME_VERIFICATION}, BORDERLINE: {next: MANUAL_CREDIT_REVIEW}, FAILED: {next: DECLINED}}
      MANUAL_CREDIT_REVIEW:
        phase: Assessment
        outcomes: {PASSED: {next: INCOME_VERIFICATION}, FAILED: {next: DECLINED}}
      INCOME_VERIFICATION:
        phase: Assessment
        outcomes: {VERIFIED: {next: AFFORDABILITY_CHECK}, SELF_EMPLOYED: {next: ACCOUNTS_REVIEW}}
      ACCOUNTS_REVIEW:
        phase: Assessment
        outcomes: {VERIFIED: {next: AFFORDABILITY_CHECK}, FAILED: {next: DECLINED}}
      AFFORDABILITY_CHECK:
        phase: Assessment
        outcomes: {PASSED: {next: DECISION_IN_PRINCIPLE}, TOO_HIGH: {next: LOWER_AMOUNT_PROPOSED}}
      LOWER_AMOUNT_PROPOSED:
        phase: Assessment
        outcomes: {ACCEPTED: {next: AFFORDABILITY_CHECK}, REFUSED: {next: WITHDRAWN}}
      DECISION_IN_PRINCIPLE:
        phase: Assessment
        outcomes: {ISSUED: {next: VALUATION_BOOKED}}
      VALUATION_BOOKED:
        phase: Valuation
        outcomes: {VISITED: {next: VALUATION_REPORT}}
      VALUATION_REPORT:
        phase: Valuation
        outcomes: {SATISFACTORY: {next: UNDERWRITING}, DEFECTS_FOUND: {next: STRUCTURAL_SURVEY}, UNDERVALUED: {next: PRICE_RENEGOTIATION}}
      STRUCTURAL_SURVEY:
        phase: Valuation
        outcomes: {SATISFACTORY: {next: UNDERWRITING}, UNSAFE: {next: DECLINED}}
      PRICE_RENEGOTIATION:
        phase: Valuation
        outcomes: {AGREED: {next: VALUATION_REPORT}, REFUSED: {next: WITHDRAWN}}
      UNDERWRITING:
        phase: Underwriting
        outcomes: {APPROVED: {next: PRICING}, REFERRED: {next: SENIOR_UNDERWRITING}, QUERIED: {next: APPLICANT_QUERY}}
      APPLICANT_QUERY:
        phase: Underwriting
        outcomes: {ANSWERED: {next: UNDERWRITING}, LAPSED: {next: LAPSED, after: 14d}}
      SENIOR_UNDERWRITING:
        phase: Underwriting
        outcomes: {APPROVED: {next: PRICING}, REFERRED: {next: CREDIT_COMMITTEE}}
      CREDIT_COMMITTEE:
        phase: Underwriting
        outcomes: {APPROVED: {next: PRICING}, REJECTED: {next: DECLINED}}
      PRICING:
        phase: Offer
        outcomes: {PRICED: {next: OFFER_DRAFTED}}
      OFFER_DRAFTED:
        phase: Offer
        outcomes: {DRAFTED: {next: OFFER_CHECK}}
      OFFER_CHECK:
        phase: Offer
        outcomes: {PASSED: {next: OFFER_SENT}, RETURNED: {next: OFFER_DRAFTED}}
      OFFER_SENT:
        phase: Offer
        outcomes: {ACCEPTED: {next: SOLICITOR_INSTRUCTED}, CHANGE_ASKED: {next: PRICING}, LAPSED: {next: LAPSED, after: 30d}}
      SOLICITOR_INSTRUCTED:
        phase: Legal
        outcomes: {INSTRUCTED: {next: TITLE_SEARCH}}
      TITLE_SEARCH:
        phase: Legal
        outcomes: {CLEAN: {next: INSURANCE_CHECK}, DEFECT: {next: TITLE_REMEDY}}
      TITLE_REMEDY:
        phase: Legal
        outcomes: {REMEDIED: {next: TITLE_SEARCH}, FAILED: {next: DECLINED}}
      INSURANCE_CHECK:
        phase: Legal
        outcomes: {INSURED: {next: CONTRACTS_SIGNED}}
      CONTRACTS_SIGNED:
        phase: Legal
        outcomes: {SIGNED: {next: FINAL_CREDIT_CHECK}}
      FINAL_CREDIT_CHECK:
        phase: Completion
        outcomes: {UNCHANGED: {next: FUNDS_REQUESTED}, CHANGED: {next: UNDERWRITING}}
      FUNDS_REQUESTED:
        phase: Completion
        outcomes: {REQUESTED: {next: PAYMENT_APPROVAL}}
      PAYMENT_APPROVAL:
        phase: Completion
        outcomes: {APPROVED: {next: FUNDS_RELEASED}, RETURNED: {next: FUNDS_REQUESTED}}
      FUNDS_RELEASED:
        phase: Completion
        outcomes: {RECEIVED: {next: CHARGE_REGISTERED}}
      CHARGE_REGISTERED:
        phase: Completion
        outcomes: {REGISTERED: {next: ACCOUNT_OPENED}}
      ACCOUNT_OPENED:
        phase: Completion
        outcomes: {OPENED: {next: COMPLETED}}
      COMPLETED:
        kind: complete
      DECLINED:
        kind: denied
      LAPSED:
        kind: cancelled
      WITHDRAWN:
        kind: cancelled
