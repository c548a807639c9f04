from dataclasses import replace

import pytest

from engine.run.commands import AddStakeholders, HandOver, Move
from engine.run.history.events import HandedOver, Moved, Taken, Voted
from engine.run.history.visits import visits
from tests.engine.harness import events, one_state, play, refusal_code

BALLOT = one_state("GO: {needs: ALL, next: B}", "actions: {ALL: {by: group:BLUE, count: all, not_by: user:r3}}")


@pytest.mark.parametrize(
    "command", [HandOver("admin", "b1", "other", "Ill"), Move("admin", "B", "Wrong place")], ids=["hand over", "move"]
)
def test_an_intervention_takes_an_admin_a_note_and_somebody_elses_request(command):
    run = play(BALLOT)
    assert refusal_code(run, replace(command, actor="b1")) == "not_allowed"
    assert refusal_code(run, replace(command, note=" ")) == "missing_value"
    assert refusal_code(run, command) is None
    assert refusal_code(play(BALLOT, "as: admin, start: {}"), command) == "not_allowed"


def test_a_seat_handed_over_is_the_heirs_alone_without_its_vote_and_for_this_visit():
    run = play(BALLOT, "start: {}\nas: b1, decide: GO")
    run.send(HandOver("admin", "b1", "other", "Conflict of interest"))
    play(
        run,
        """expect: {waiting_for: [both, other]}
        as: b1, decide: GO, refused: not_allowed
        as: both, decide: GO
        as: other, decide: GO
        decide: BACK
        expect: {waiting_for: [b1, both]}""",
    )
    assert events(run, HandedOver) == [HandedOver(run.now, "admin", "b1", "other", "Conflict of interest")]


def test_a_seat_can_be_handed_on_and_back():
    run = play(BALLOT)
    run.send(HandOver("admin", "b1", "other", "Ill"))
    run.send(HandOver("admin", "other", "boss", "Ill too"))
    play(run, "expect: {waiting_for: [both, boss]}")
    run.send(HandOver("admin", "boss", "b1", "Recovered"))
    play(run, "expect: {waiting_for: [both, b1]}")


def test_a_deactivated_persons_seat_can_be_handed_over():
    run = play(one_state("GO: {by: manager, next: END}"))
    run.people = replace(run.people, active=run.people.active - {"boss"})
    play(run, "expect: {stuck: true}")
    run.send(HandOver("admin", "boss", "other", "Has left"))
    play(run, "expect: {stuck: false}\nas: other, decide: GO")


@pytest.mark.parametrize(
    ("seat", "to"),
    [("other", "boss"), ("b1", "both"), ("b1", "b1"), ("b1", "r3"), ("b1", "requester"), ("b1", "ghost")],
)
def test_a_seat_goes_only_from_its_holder_to_someone_without_one_who_is_not_excluded(seat, to):
    assert refusal_code(play(BALLOT), HandOver("admin", seat, to, "Why not")) == "invalid_value"


def test_a_move_opens_a_visit_and_is_never_an_approval():
    run = play("states: {A: {kind: start, outcomes: {GO: {next: B}}}, B: {by: decider:A, outcomes: {GO: {next: A}}}}")
    run.send(Move("admin", "b", "Agreed on paper"))
    play(run, "expect: {path: [A, B], outcome: null, waiting_for: []}")
    assert events(run, Taken | Voted) == []
    assert visits(run.history)[0].left_by == Moved(run.now, "admin", "B", "Agreed on paper")


def test_a_move_goes_only_to_an_enabled_state():
    run = play("states: {A: {kind: start}, OFF: {child_disabled: true}}")
    assert [refusal_code(run, Move("admin", state, "Why")) for state in ("OFF", "NOWHERE")] == ["invalid_value"] * 2


def test_only_admins_add_stakeholders():
    run = play(BALLOT)
    assert refusal_code(run, AddStakeholders("requester", ("other",))) == "not_allowed"
    assert refusal_code(run, AddStakeholders("admin", ("ghost",))) == "invalid_value"
    run.send(AddStakeholders("admin", ("OTHER",)))
    assert run.request.stakeholders == {"other"}
