"""What stands in a track counts as it would at the top level, unless its holder is disabled."""

from engine.scenarios.faults.planting import planted
from engine.scenarios.playing.cast import made_up_people
from tests.engine.checks.designs import codes, design, found

HELD = """
    fields: {owner: {type: person, at_start: false}}
    activities: {CLAIM: {type: set_field, field: owner, value: "{actor}"}}
    states:
      BOTH:
        kind: start
        tracks: {IT: {when: %s, states: {FIT: {kind: start, on_enter: CLAIM, outcomes: {DONE: {ends: complete}}}}}}
        outcomes: {READY: {after: 0, when: {tracks: {all: complete}}, next: END}}
      END: {kind: complete}
"""
DISABLED = """
    states:
      A: {kind: start, outcomes: {GO: {ends: complete}}}
      BOTH:
        child_disabled: true
        tracks: {IT: {states: {FIT: {kind: start, outcomes: {DONE: {ends: complete}}}}, everywhere: {STOP: {}}}}
"""


def test_the_people_whom_only_a_tracks_condition_names_are_there():
    assert found(design(HELD % "{requester: {in: user:bob}}"), "unreachable") == []
    assert "manager" in made_up_people(design(HELD % "{manager: {in: admins}}"))


def test_a_track_that_starts_with_the_request_may_copy_who_started_it():
    assert found(design(HELD % "[]" + "    rules: [{never: END, when: {field:owner: {in: admins}}}]"), "stuck") == []
    assert found(design(HELD % "[]" + "    rules: [{never: END, when: {owner: {empty: false}}}]"), "rule_broken")


def test_nothing_is_checked_or_planted_within_a_disabled_holder():
    assert codes(DISABLED) == []
    assert {str(fault.place) for fault in planted(design(DISABLED))} == {"A.GO"}
