# Two processes built from one library. The technical one adds a test, disables an outcome and adds qualifiers.
format: 1
library:
  states:
    APPLICATION_RECEIVED:
      description: Check that the application is complete and the post is still open.
      outcomes: [ACCEPTED, REJECTED]
    APPLICATION_REVIEW:
      description: Compare the candidate's experience with what the post needs.
      outcomes: [PASSED, FAILED]
    INVITED_TO_INTERVIEW:
      description: Record the candidate's answer to the invitation.
      outcomes: [ACCEPTED, DECLINED]
    TEST_APTITUDE:
      label: Aptitude test
      description: Mark the candidate's practical exercise.
      outcomes: [PASSED, FAILED]
    INTERVIEW:
      description: Record how the interview went.
      outcomes: [PASSED, FAILED, CANDIDATE_CANCELLED, NO_SHOW]
    MAKE_OFFER:
      description: Send the offer and record the candidate's answer.
      outcomes: [ACCEPTED, DECLINED]
    SEEK_REFERENCES:
      description: Ask the candidate's referees.
      outcomes: [PASSED, FAILED]
    APPLICATION_CLOSED:
      description: Record whether the candidate was hired.
      outcomes: [HIRED, NOT_HIRED]
  qualifiers:
    INSUFFICIENT_EXPERIENCE: {}
    OVER_QUALIFIED: {label: Over-qualified}
processes:
  STANDARD_JOB_APPLICATION:
    description: Takes a candidate from application through interview and references to a hiring decision.
    own_requests: true  # The recruiter who enters an application also records how it goes.
    states:
      APPLICATION_RECEIVED:
        kind: start
        outcomes:
          ACCEPTED: {type: approve, next: APPLICATION_REVIEW}
          REJECTED: {type: deny, next: APPLICATION_CLOSED.NOT_HIRED}
      APPLICATION_REVIEW:
        outcomes:
          PASSED: {type: approve, next: INVITED_TO_INTERVIEW}
          FAILED: {type: deny, next: APPLICATION_CLOSED.NOT_HIRED}
      INVITED_TO_INTERVIEW:
        outcomes:
          ACCEPTED: {type: approve, next: INTERVIEW}
          DECLINED: {type: cancel, next: APPLICATION_CLOSED.NOT_HIRED}
      INTERVIEW:
        outcomes:
          PASSED: {type: approve, next: [MAKE_OFFER, SEEK_REFERENCES]}
          FAILED: {type: deny, next: APPLICATION_CLOSED}
          CANDIDATE_CANCELLED: {type: cancel, next: [APPLICATION_CLOSED, INVITED_TO_INTERVIEW]}
          NO_SHOW: {type: cancel, next: APPLICATION_CLOSED}
      MAKE_OFFER:
        outcomes:
          ACCEPTED: {type: approve, next: SEEK_REFERENCES}
          DECLINED: {type: cancel, next: APPLICATION_CLOSED}
      SEEK_REFERENCES:
        outcomes:
          PASSED: {type: approve, next: APPLICATION_CLOSED.HIRED}
          FAILED: {type: deny, next: APPLICATION_CLOSED}
      APPLICATION_CLOSED:
        kind: complete
        outcomes:
          HIRED: {type: approve}
          NOT_HIRED: {type: deny, ends: denied}
    test_people:
      recruiter: {admin: true}
    scenarios:
      Hired after an offer and references:
        - start: {}
        - {as: recruiter, decide: ACCEPTED}
        - {as: recruiter, decide: PASSED}
        - {as: recruiter, decide: ACCEPTED}
        - expect: {state: INTERVIEW, offered: [PASSED, FAILED, CANDIDATE_CANCELLED, NO_SHOW]}
        - {as: recruiter, decide: PASSED, refused: choice_needed}
        - {as: recruiter, decide: PASSED, next: APPLICATION_CLOSED, refused: bad_choice}
        - {as: recruiter, decide: PASSED, next: MAKE_OFFER, note: Strong answers, due: 7d}
        - expect: {state: MAKE_OFFER, due: "2024-01-15T09:00:00+00:00"}
        - {as: recruiter, decide: ACCEPTED}
        - {as: recruiter, decide: PASSED}
        - expect: {state: APPLICATION_CLOSED, outcome: HIRED, status: complete, offered: [], waiting_for: []}
      A preset ending closes the request at once:
        - start: {}
        - {as: recruiter, decide: REJECTED}
        - expect: {state: APPLICATION_CLOSED, outcome: NOT_HIRED, status: denied}
        - {as: recruiter, decide: HIRED, refused: not_offered}
      A cancelled interview can be arranged again:
        - start: {}
        - {as: recruiter, decide: ACCEPTED}
        - {as: recruiter, decide: PASSED}
        - {as: recruiter, decide: ACCEPTED}
        - {as: recruiter, decide: CANDIDATE_CANCELLED, next: INVITED_TO_INTERVIEW}
        - {as: recruiter, decide: ACCEPTED}
        - {as: recruiter, decide: NO_SHOW}
        - expect: {state: APPLICATION_CLOSED, status: open, offered: [HIRED, NOT_HIRED]}
        - {as: recruiter, decide: NOT_HIRED, qualifier: OVER_QUALIFIED, refused: invalid_value}
        - {as: recruiter, decide: NOT_HIRED}
        - expect:
            status: denied
            path: [APPLICATION_RECEIVED, APPLICATION_REVIEW, INVITED_TO_INTERVIEW, INTERVIEW,
                   INVITED_TO_INTERVIEW, INTERVIEW, APPLICATION_CLOSED]
  TECHNICAL_JOB_APPLICATION:
    description: The standard application with an aptitude test added, and qualifiers that say why someone was not hired.
    own_requests: true
    states:
      APPLICATION_RECEIVED:
        kind: start
        outcomes:
          ACCEPTED: {type: approve, next: APPLICATION_REVIEW}
          REJECTED: {type: deny, next: APPLICATION_CLOSED}
      APPLICATION_REVIEW:
        outcomes:
          PASSED: {type: approve, next: INVITED_TO_INTERVIEW}
          FAILED: {type: deny, next: APPLICATION_CLOSED}
      INVITED_TO_INTERVIEW:
        outcomes:
          ACCEPTED: {type: approve, next: TEST_APTITUDE}
          DECLINED: {type: cancel, next: APPLICATION_CLOSED}
      TEST_APTITUDE:
        outcomes:
          PASSED: {type: approve, next: [INTERVIEW, SEEK_REFERENCES]}
          FAILED: {type: deny, next: APPLICATION_CLOSED}
      INTERVIEW:
        outcomes:
          PASSED: {type: approve, next: [MAKE_OFFER, SEEK_REFERENCES]}
          FAILED: {type: deny, next: APPLICATION_CLOSED}
          CANDIDATE_CANCELLED: {child_disabled: true}
          NO_SHOW: {type: cancel, next: [APPLICATION_CLOSED, INVITED_TO_INTERVIEW]}
      MAKE_OFFER:
        outcomes:
          ACCEPTED: {type: approve, next: SEEK_REFERENCES}
          DECLINED: {type: cancel, next: APPLICATION_CLOSED}
      SEEK_REFERENCES:
        outcomes:
          PASSED: {type: approve, next: APPLICATION_CLOSED.HIRED}
          FAILED: {type: deny, next: APPLICATION_CLOSED}
      APPLICATION_CLOSED:
        kind: complete
        outcomes:
          HIRED: {type: approve}
          NOT_HIRED: {type: deny, ends: denied, qualifiers: [INSUFFICIENT_EXPERIENCE, OVER_QUALIFIED]}
    test_people:
      recruiter: {admin: true}
    scenarios:
      Hired after a test, an interview and references:
        - start: {title: Backend developer}
        - {as: recruiter, decide: ACCEPTED}
        - {as: recruiter, decide: PASSED}
        - {as: recruiter, decide: ACCEPTED}
        - expect: {state: TEST_APTITUDE}
        - {as: recruiter, decide: PASSED, next: INTERVIEW}
        - {as: recruiter, decide: PASSED, next: MAKE_OFFER}
        - {as: recruiter, decide: ACCEPTED}
        - {as: recruiter, decide: PASSED}
        - expect: {outcome: HIRED, status: complete}
      A disabled outcome is neither offered nor accepted:
        - start: {}
        - {as: recruiter, decide: ACCEPTED}
        - {as: recruiter, decide: PASSED}
        - {as: recruiter, decide: ACCEPTED}
        - {as: recruiter, decide: PASSED, next: INTERVIEW}
        - expect: {offered: [PASSED, FAILED, NO_SHOW]}
        - {as: recruiter, decide: CANDIDATE_CANCELLED, refused: not_offered}
      A qualifier says why:
        - start: {}
        - {as: recruiter, decide: REJECTED}
        - {as: recruiter, decide: NOT_HIRED, qualifier: OVER_QUALIFIED}
        - expect: {status: denied, outcome: NOT_HIRED, qualifier: OVER_QUALIFIED}
