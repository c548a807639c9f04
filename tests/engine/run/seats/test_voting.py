from dataclasses import replace
from datetime import timedelta

from engine.run.history.events import Taken, Voted
from engine.run.seats.people import Absence
from tests.engine.harness import events, one_state, play

ACTIONS = """
actions:
  RED: {by: group:RED}
  BLUE: {by: group:BLUE}
  TWO: {by: group:RED, count: 2}
  ALL: {by: group:RED, count: all}
  MOST: {by: group:RED, count: majority}
  ALL_OF_NONE: {by: group:EMPTY, count: all}
  MOST_OF_NONE: {by: group:EMPTY, count: majority}
  NOT_BLUE: {by: group:RED, not_by: group:BLUE}
"""


def needing(actions):
    return one_state(f"GO: {{needs: [{actions}], next: END}}, STOP: {{needs: [{actions}], next: B}}", ACTIONS)


def test_an_outcome_needs_all_of_its_actions():
    play(
        needing("RED, BLUE"),
        """start: {}
        as: r1, decide: GO
        as: r2, decide: GO
        expect: {state: A}
        as: b1, decide: GO
        expect: {state: END}""",
    )


def test_a_person_has_one_vote_a_visit_and_a_later_vote_replaces_it():
    play(
        needing("TWO"),
        """start: {}
        as: r1, decide: GO
        as: r1, decide: GO
        as: r1, decide: STOP
        as: r2, decide: GO
        expect: {state: A}
        as: r3, decide: STOP
        expect: {state: B}""",
    )


def test_numbered_seats_take_distinct_people_seated_in_whichever_way_completes():
    play(needing("RED, BLUE"), "start: {}\nas: both, decide: GO\nas: r1, decide: GO\nexpect: {state: END}")
    play(needing("RED, BLUE"), "start: {}\nas: both, decide: GO\nas: b1, decide: GO\nexpect: {state: END}")
    play(needing("RED, BLUE"), "start: {}\nas: both, decide: GO\nexpect: {state: A, waiting_for: [r1, r2, r3, b1]}")


def test_a_majority_is_more_than_half():
    play(
        needing("MOST"),
        """start: {}
        as: r1, decide: GO
        as: r2, decide: GO
        expect: {state: A}
        as: r3, decide: GO
        expect: {state: END}""",
    )


def test_all_counts_its_own_people_who_may_also_fill_a_numbered_seat():
    play(
        one_state("GO: {needs: [ALL, BLUE], next: END}", ACTIONS),
        """start: {}
        join: {requester: RED}
        as: both, decide: GO
        as: r1, decide: GO
        as: r2, decide: GO
        expect: {waiting_for: [r3]}
        as: r3, decide: GO
        expect: {state: END}""",
    )


def test_an_empty_group_never_passes():
    for action in ("ALL_OF_NONE", "MOST_OF_NONE"):
        play(needing(f"RED, {action}"), "start: {}\nas: r1, decide: GO\nexpect: {state: A, stuck: true}")


def test_a_vote_counts_only_while_its_voter_is_eligible():
    play(
        needing("TWO"),
        """start: {}
        as: r1, decide: GO
        leave: {r1: RED}
        as: r2, decide: GO
        expect: {state: A, waiting_for: [r3, both]}""",
    )


def test_votes_left_standing_by_a_membership_change_need_a_voter_to_confirm():
    play(
        needing("MOST"),
        """start: {}
        as: r1, decide: GO
        as: r2, decide: GO
        leave: {r3: RED, both: RED}
        wait: 1d
        expect: {state: A, waiting_for: [r1, r2], stuck: false}
        as: r1, decide: GO
        expect: {state: END}""",
    )


def test_an_outcome_completes_only_on_a_vote_for_it():
    play(
        needing("MOST"),
        """start: {}
        as: r1, decide: GO
        as: r2, decide: GO
        leave: {both: RED}
        as: r3, decide: STOP
        expect: {state: A}""",
    )


def test_the_completing_votes_next_qualifier_and_due_apply():
    play(
        one_state("GO: {needs: TWO, qualifiers: [X, Y], next: [END, B]}", ACTIONS),
        """start: {}
        as: r1, decide: GO, next: END, qualifier: X, due: 1d
        as: r2, decide: GO, next: B, qualifier: Y, due: 2d
        expect: {state: B, qualifier: Y, due: "2024-01-10T09:00:00Z"}""",
    )


def test_a_stand_in_votes_in_the_absent_persons_seat_and_history_names_both():
    run = play(
        needing("TWO"),
        """start: {}
        as: other, decide: GO, refused: not_allowed
        away: {r1: other}
        expect: {waiting_for: [r1, r2, r3, both, other]}
        as: other, decide: GO
        expect: {waiting_for: [r2, r3, both]}
        as: r2, decide: GO""",
    )
    assert [(vote.actor, vote.seat) for vote in events(run, Voted)] == [("other", "r1"), ("r2", "r2")]
    assert events(run, Taken)[0].deciders == {"other", "r1", "r2"}


def test_a_stand_in_acts_only_between_the_two_dates_and_the_vote_stands_afterwards():
    run = play(needing("TWO"))
    absence = Absence("r1", "other", run.now + timedelta(1), run.now + timedelta(2))
    run.people = replace(run.people, absences=(absence,))
    play(
        run,
        """as: other, decide: GO, refused: not_allowed
        wait: 1d
        as: other, decide: GO
        wait: 1d
        as: other, decide: STOP, refused: not_allowed
        as: r2, decide: GO
        expect: {state: END}""",
    )


def test_stand_ins_make_no_chains():
    play(needing("RED"), "start: {}\naway: {r1: other, other: boss}\nas: boss, decide: GO, refused: not_allowed")


def test_one_human_fills_one_seat_however_many_they_stand_in_for():
    play(
        needing("TWO"),
        """start: {}
        away: {r1: r3, r2: r3}
        as: r3, decide: GO
        as: r3, decide: GO
        as: r3, decide: GO
        expect: {state: A}""",
    )


def test_an_absent_person_and_their_stand_in_share_one_vote():
    play(
        needing("TWO"),
        "start: {}\naway: {r1: other}\nas: other, decide: GO\nas: r1, decide: GO\nexpect: {state: A}",
    )


def test_a_stand_in_with_a_seat_of_their_own_takes_the_one_that_is_missing():
    play(
        needing("RED, BLUE"),
        "start: {}\naway: {b1: r2}\nas: r1, decide: GO\nas: r2, decide: GO\nexpect: {state: END}",
    )


def test_exclusions_apply_to_the_stand_in_and_to_the_absent_person():
    play(
        needing("NOT_BLUE"),
        """start: {}
        away: {r1: b1, both: other, r2: requester}
        as: b1, decide: GO, refused: not_allowed
        as: other, decide: GO, refused: not_allowed
        as: requester, decide: GO, refused: not_allowed
        expect: {waiting_for: [r1, r2, r3]}""",
    )
