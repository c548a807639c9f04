import pytest

from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure
from engine.scenarios.writing.generate import generate
from tests.engine.checks.designs import design

CLAIM = """
    fields: {code: {at_start: false}}
    activities: {TELL: {type: email, to: requester, subject: News}}
    states:
      REVIEW:
        kind: start
        due_in: 2bd
        reminders: [{after: 1d, run: TELL}]
        outcomes:
          PAID: {edit: code, require: [code, note], next: DONE}
          REFUSED: {qualifiers: [LATE], require: qualifier, ends: denied}
          EXPIRED: {after: 7d, ends: cancelled}
      DONE: {kind: complete}
"""
WRITTEN = generate(design(CLAIM))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("due_in: 2bd", "due_in: 3bd"),
        ("after: 7d", "after: 6d"),
        ("after: 1d", "after: 4h"),
        ("[code, note]", "code"),
        ("[code, note]", "note"),
        ("require: qualifier, ", ""),
        ("ends: denied", "ends: denied, then: TELL"),
    ],
)
def test_a_fault_that_changes_no_route_fails_just_one_written_test(right, wrong):
    def failing(text):
        fresh = DryRun(design(text), WRITTEN.people)
        return [name for name, steps in WRITTEN.scenarios.items() if first_failure(fresh.fork(), steps)]

    assert failing(CLAIM) == []
    assert len(failing(CLAIM.replace(right, wrong))) == 1


def test_a_written_test_notices_another_deadline_in_a_track():
    text = """
    states:
      BOTH:
        kind: start
        tracks: {IT: {states: {FIT: {kind: start, due_in: 10d, outcomes: {DONE: {ends: complete}}}}}}
        outcomes: {READY: {after: 0, when: {tracks: {all: complete}}, ends: complete}}
    """
    written = generate(design(text))
    for days, fails in (("10d", False), ("11d", True)):
        fresh = DryRun(design(text.replace("10d", days)), written.people)
        assert any(first_failure(fresh.fork(), steps) for steps in written.scenarios.values()) == fails


def test_a_mail_to_those_awaited_is_told_from_one_to_the_admins_though_only_they_decide():
    written = generate(design(CLAIM.replace("to: requester", "to: waiting")))
    fresh = DryRun(design(CLAIM.replace("to: requester", "to: admins")), written.people)
    assert any(first_failure(fresh.fork(), steps) for steps in written.scenarios.values())
    assert written.missed == []
