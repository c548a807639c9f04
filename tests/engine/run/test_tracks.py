"""Several visits at once. The cases in `onboarding.yaml` and `contracts.yaml` show the usual ways."""

import pytest

from engine.run.commands import Decide, Edit, HandOver, Move
from engine.run.history.events import Edited, Email, Parked, Stopped, Taken, TrackSkipped, Webhook
from engine.run.history.past import as_it_was
from engine.run.history.signatures import signed_steps
from engine.run.history.visits import visits
from engine.run.view.ahead import states_ahead
from engine.run.view.request_view import RequestView
from tests.engine.harness import events, play, refusal_code

ALL = "ALL: {after: 0, when: {tracks: {all: complete}}, next: END}"
JOIN = ALL + ", NO: {after: 0, when: {tracks: {any: denied}}, next: B}"
DONE = "DONE: {ends: complete}, FAIL: {ends: denied}"
FIELDS = "fields: {amount: {type: number}, owner: {type: person}, tag: {at_start: false}, late: {at_start: false}}"


def track(outcomes=DONE, state="by: group:RED", more="", settings=""):
    return f"{{states: {{S: {{kind: start, outcomes: {{{outcomes}}}, {state}}}, {more}}}, {settings}}}"


def holder(x=None, y=None, outcomes=JOIN, settings="", state=""):
    x, y = x or track(), y or track(state="by: group:BLUE")
    return f"""{FIELDS}
{settings}
states:
  A: {{kind: start, tracks: {{X: {x}, Y: {y}}}, outcomes: {{{outcomes}}}, {state}}}
  B: {{outcomes: {{AGAIN: {{next: A}}}}}}
  END: {{kind: complete}}
"""


TWO = "actions: {TWO: {by: group:RED, count: 2}, BOTH: {by: group:BLUE, count: 2}}"
BALLOTS = holder(
    track("DONE: {needs: TWO, ends: complete}", "edit: [tag, amount]"),
    track("DONE: {needs: BOTH, ends: complete}", "edit: late"),
    settings=TWO,
)
NESTED = holder(track("UP: {after: 0, when: {track:IN: {eq: complete}}, ends: complete}", f"tracks: {{IN: {track()}}}"))


def test_a_track_within_a_track_goes_by_its_path_and_closes_its_holder_in_turn():
    play(
        NESTED,
        """start: {}
        expect: {active: [X/S, X/IN/S, Y/S], offered: [X/IN/DONE, X/IN/FAIL, Y/DONE, Y/FAIL], stuck: false}
        as: r1, decide: X/DONE, refused: not_offered
        as: r1, decide: x/in/done
        expect: {active: [Y/S], tracks: {X: complete, X/IN: null}, outcome: null, status: open}
        as: r1, decide: X/IN/DONE, refused: not_offered""",
    )


def test_open_tracks_stop_before_any_activity_and_leave_no_deciders():
    told = "activities: {TELL: {type: email, to: [decider:X/IN/S, decider:Y/S]}}"
    run = play(NESTED.replace("next: B}", "next: B, then: TELL}") + told, "start: {}\nas: b1, decide: Y/FAIL")
    happened = [(type(each), each.track) for each in run.latest if isinstance(each, Taken | Stopped | Email)]
    assert happened == [(Taken, "Y"), (Taken, ""), (Stopped, "X"), (Stopped, "X/IN"), (Email, "")]
    assert events(run, Email)[0].to == {"b1"}
    assert [(each.state, each.stopped) for each in visits(run.history) if each.ended] == [
        ("A", False),
        ("X/S", True),
        ("X/IN/S", True),
        ("Y/S", False),
    ]


def test_a_when_is_read_once_and_after_the_tracks_before_it_have_started():
    fill = "activities: {FILL: {type: set_field, field: amount, value: 1}}"
    design = holder(track(state="on_enter: FILL"), track(settings="when: {amount: {gt: 5}}"), settings=fill)
    run = play(design, "start: {data: {amount: 9}}\nexpect: {tracks: {X: open, Y: skipped}}")
    assert [each.track for each in events(run, TrackSkipped)] == ["Y"]


def test_a_holder_whose_tracks_are_all_skipped_passes_at_once():
    off = track(settings="child_disabled: true")
    play(holder(off, off), "start: {}\nexpect: {path: [A, END]}")


def test_a_second_round_forgets_where_previous_led():
    back = track("ASK: {next: T}, BACK: {next: previous}", more="T: {outcomes: {GO: {next: S}}}")
    play(
        holder(back),
        """start: {}
        as: r1, decide: X/ASK
        decide: X/GO, next: S
        as: b1, decide: Y/FAIL
        decide: AGAIN
        as: r1, decide: X/BACK, refused: no_route""",
    )


def test_at_one_instant_the_clock_looks_from_the_outside_in_and_again_from_the_top():
    timed = track("LATE: {after: 1d, ends: denied}")
    run = play(holder(timed, timed), "start: {}\nwait: 1d")
    assert [(each.state, each.outcome) for each in events(run, Taken)] == [("X/S", "LATE"), ("A", "NO")]


def test_a_timer_that_would_loop_is_parked_in_its_own_track():
    loop = track("LATE: {after: 1d, next: T}", more="T: {outcomes: {ROUND: {after: 0, next: T}}}")
    run = play(holder(loop), "start: {}\nwait: 2d\nexpect: {stuck: true, active: [X/S, Y/S]}\nas: b1, decide: Y/DONE")
    assert [(each.track, each.outcome) for each in events(run, Parked)] == [("X", "LATE")]


def test_filling_a_later_blank_voids_votes_only_where_it_is_done_and_any_other_change_everywhere():
    run = play(
        BALLOTS,
        """start: {}
        as: r1, decide: X/DONE
        as: b1, decide: Y/DONE
        as: r2, edit: {tag: one}
        expect: {waiting_for: [r1, r2, r3, both]}""",
    )
    signed = signed_steps(list(as_it_was(run.history, {1: run.process})), run.request)
    assert [then.event.actor for then in signed] == ["requester", "b1"]
    play(run, "as: r2, edit: {tag: two}\nexpect: {waiting_for: [r1, r2, r3, both, b1]}")
    assert [(each.only_in, each.voided_votes) for each in events(run, Edited)] == [(("X",), 1), ((), 1)]


def test_edit_rights_are_those_of_every_visit_that_awaits_a_person():
    play(
        BALLOTS,
        """start: {}
        as: other, edit: {tag: a}, refused: not_allowed
        as: r1, edit: {late: a}, refused: read_only
        as: r1, decide: X/DONE, data: {late: a}, refused: read_only
        as: both, decide: X/DONE, data: {late: a, tag: b}
        as: both, edit: {late: c, amount: 1}""",
    )


@pytest.mark.parametrize(
    ("meanwhile", "command", "code"),
    [
        ("as: r1, decide: X/DONE\nas: r2, decide: X/DONE", Decide("b1", "Y/DONE"), None),
        ("as: r1, decide: X/DONE\nas: r2, decide: X/DONE", Decide("r3", "X/DONE"), "stale"),
        ("as: r1, decide: X/DONE\nas: r2, decide: X/DONE", Edit("r3", {"tag": "a"}), "stale"),
        ("as: r1, edit: {tag: a}", Decide("b1", "Y/DONE"), None),
        ("as: r1, edit: {tag: a}", Edit("b1", {"late": "a"}), None),
        ("as: r1, edit: {tag: a}", Move("admin", "Y/S", "Again"), None),
        ("as: r1, edit: {tag: a}", Decide("both", "Y/DONE", data={"tag": None}), "stale"),
        ("as: r1, edit: {tag: a}", Decide("r2", "X/DONE"), "stale"),
        ("as: r1, edit: {tag: a}", Edit("r2", {"tag": "b"}), "stale"),
        ("as: r1, edit: {amount: 1}", Decide("b1", "Y/DONE"), "stale"),
        ("as: r1, edit: {amount: 1}", Move("admin", "B", "Away"), "stale"),
    ],
)
def test_a_command_is_stale_only_for_what_happened_to_its_own_visit(meanwhile, command, code):
    run = play(BALLOTS)
    command.revision = run.request.revision
    assert refusal_code(play(run, meanwhile), command) == code


def test_a_revision_from_an_earlier_round_or_the_future_is_stale():
    run = play(holder())
    seen = run.request.revision
    assert refusal_code(run, Decide("r1", "X/DONE", revision=seen + 1)) == "stale"
    play(run, "as: b1, decide: Y/FAIL\ndecide: AGAIN")
    assert refusal_code(run, Decide("r1", "X/DONE", revision=seen)) == "stale"


def test_the_movers_due_state_and_waiting_are_those_of_the_own_level():
    activities = "activities: {TELL: {type: email, to: waiting, subject: '{state}'}, DO: {type: webhook, endpoint: E}}"
    x = track("GO: {next: T}", more=f"T: {{by: user:other, on_enter: [TELL, DO], outcomes: {{{DONE}}}}}")
    run = play(holder(x, settings=activities), "start: {}\nas: r1, decide: X/GO, due: 2d\nexpect: {due: null}")
    [email], [webhook] = events(run, Email), events(run, Webhook)
    assert (email.subject, email.to) == ("T", {"other"})
    assert (webhook.payload["state"], webhook.payload["track"]) == ("A", "X")
    assert run.request.earliest_due == run.request.levels["X"].visit.due is not None
    views = RequestView(play(run, "wait: 3d").situation).by_level
    assert {path: view.is_overdue for path, view in views.items()} == {"": False, "X": True, "Y": False}


def test_a_change_from_another_track_that_gives_the_turn_away_opens_a_new_visit():
    line = track(DONE, "line: field:owner")
    run = play(holder(line, track(state="by: group:BLUE, edit: owner")), "start: {data: {owner: r1}}")
    play(run, "as: b1, edit: {owner: r2}\nexpect: {path: [A, X/S, Y/S, X/S], waiting_for: [r2, b1, both]}")


def test_a_track_that_waits_for_anothers_data_is_stuck_only_once_that_has_ended():
    waits = track("GO: {after: 0, when: {tag: {empty: false}}, ends: complete}")
    design = holder(waits, track("DONE: {edit: tag, ends: complete}"))
    play(design, "start: {}\nexpect: {stuck: false}\nas: r1, decide: Y/DONE\nexpect: {stuck: true}")
    play(design, "start: {}\nas: r1, decide: Y/DONE, data: {tag: a}\nexpect: {status: complete}")
    play(holder(waits), "start: {}\nexpect: {stuck: true}")


def test_a_holder_is_stuck_once_its_tracks_have_ended_in_a_way_that_it_does_not_take():
    design = holder(outcomes=ALL)
    play(
        design,
        "start: {}\nas: r1, decide: X/FAIL\nexpect: {stuck: false}\nas: b1, decide: Y/DONE\nexpect: {stuck: true}",
    )
    play(holder("{states: [S]}"), "start: {}\nexpect: {stuck: true, tracks: {X: open}}")


def test_an_admin_moves_any_level_of_a_running_holder():
    run = play(holder(), "start: {}\nas: r1, decide: X/DONE")
    run.send(Move("admin", "X/S", "Once more"))
    play(run, "expect: {active: [X/S, Y/S], state: A}")
    run.send(Move("admin", "B", "Away"))
    assert [each.state for each in events(run, Stopped)] == ["X/S", "Y/S"]
    assert refusal_code(run, Move("admin", "X/S", "No holder")) == "invalid_value"


def test_a_seat_is_handed_over_in_every_visit_or_in_one():
    run = play(holder())
    run.send(HandOver("admin", "both", "other", "Ill"))
    run.send(HandOver("admin", "other", "boss", "Busy", track="y"))
    assert [level.visit.handed["both"] for level in run.request.levels.values()] == ["other", "boss"]
    assert refusal_code(run, HandOver("admin", "r1", "boss", "No seat", track="Y")) == "invalid_value"


def test_a_reader_sees_each_tracks_choices_and_what_follows_the_join():
    view = RequestView(play(holder()).situation, "b1")
    assert view.is_visible
    assert [choice.outcome.name for choice in view.choices() if choice.available] == ["Y/DONE", "Y/FAIL"]
    assert view.by_level["Y"].waiting.people == {"b1", "both"} < view.waiting.people
    assert [ahead.state.key for ahead in states_ahead(view)] == ["END"]
