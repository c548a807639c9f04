"""What a gesture leaves as it was, and what it refuses."""

import pytest

from engine.checks.thorough import check
from engine.definition.targets.of_the_request import Decider
from engine.diagram import layout
from engine.diagram.drawing import draw
from engine.diagram.picture import svg
from studio.editor.gestures.conditions import field_facts
from tests.studio.editor.parts.claims import Draft, claim
from tests.studio.forms import Panel, complaints


def ways(hand, state):
    return {key: [option.to for option in each.next] for key, each in hand.design.spec.states[state].outcomes.items()}


def test_an_inserted_step_keeps_the_arrows_outcome_condition_and_activities(import_case, hand_on):
    import_case("purchase")
    hand = hand_on("PURCHASE")
    before = hand.design.spec.states["REVIEW"].outcomes["APPROVED"]
    (number, option), *_ = ((number, option) for number, option in enumerate(before.next) if option.when)
    hand.make("add", "REVIEW.APPROVED", option=number, kind="task", label="Quote")
    after = hand.design.spec.states["REVIEW"].outcomes["APPROVED"]
    assert after.next[number].plain() == option.plain() | {"to": "QUOTE"}
    assert after.plain(without={"next"}) == before.plain(without={"next"})
    assert ways(hand, "QUOTE") == {"DONE": [option.to]}


def test_every_kind_of_step_leaves_a_process_without_findings(hand):
    hand.make("add", "FINANCE", kind="task", label="Book it", outcome="Approved")
    hand.make("add", "REVIEW.APPROVED", kind="branch", subject="Days", test="gt", value="10", label="Director")
    hand.make("add", "REVIEW", kind="end", label="Withdrawn")
    hand.make("connect", "FINANCE", outcome="Expired")
    assert check(hand.design.process).findings == []
    assert [hand.design.spec.states[key].kind for key in ("WITHDRAWN", "EXPIRED")] == ["cancelled", "cancelled"]
    assert ways(hand, "BY_DAYS") == {"FORWARDED": ["DIRECTOR", "FINANCE"]}


def test_a_step_before_an_ending_takes_the_ending_over(hand, owner):
    Panel(owner, hand.key, "FINANCE.REJECTED").save(result="ends", ends="denied")
    hand.make("add", "FINANCE.REJECTED", kind="task", label="Explain")
    assert ways(hand, "FINANCE")["REJECTED"] == ["EXPLAIN"]
    assert hand.design.spec.states["EXPLAIN"].outcomes["DONE"].ends == "denied"


def test_deleting_the_start_hands_it_on_and_without_joining_the_gap_shows(hand):
    assert "Review › Approved" in hand.question("FINANCE")
    hand.make("delete", "FINANCE")
    assert ways(hand, "REVIEW")["APPROVED"] == ["FINANCE"]
    hand.undo()
    hand.make("delete", "REVIEW", joins="y")
    assert list(hand.design.process.starts) == ["FINANCE"]


@pytest.mark.parametrize(
    ("gesture", "at", "values", "about", "complaint"),
    [
        ("add", "REVIEW", {"label": "finance"}, "label", "is here already"),
        ("add", "", {"label": "Again"}, "", "a first step meanwhile"),
        ("add", "GONE", {"label": "New"}, "", "renamed or deleted"),
        ("add", "REVIEW.APPROVED", {"label": "New", "option": 7}, "", "deleted already"),
        ("rename", "REVIEW", {"label": "x" * 5000}, "label", "the limit is"),
        ("connect", "REVIEW", {"outcome": "Approved", "target": "FINANCE"}, "outcome", "leads there already"),
        ("lead", "REVIEW.APPROVED", {"target": "GONE"}, "", "renamed or deleted"),
        ("condition", "REVIEW.APPROVED", {"subject": "Days", "test": "gt", "value": "many"}, "value", "number"),
        ("condition", "REVIEW.APPROVED", {"subject": "Days", "test": "in", "value": "1"}, "test", "does not fit"),
        ("due", "REVIEW", {"due_in": ["soon", "d"]}, "due_in", "Type a number"),
        ("who", "REVIEW", {"by": ["nonsense:"]}, "", "nonsense"),
        ("rename", "REVIEW", {"label": "New", "seen": "stale"}, "", "changed this while"),
        ("delete", "FINANCE", {"asked": "stale"}, "", "changed this while"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(hand, gesture, at, values, about, complaint):
    before = hand.design.text
    assert complaint in hand.attempt(gesture, at, **values).json["errors"][about]
    assert hand.design.text == before


def test_the_form_too_refuses_a_first_deadline_that_cannot_be_read(hand, owner):
    assert "Type a number" in complaints(Panel(owner, hand.key, "REVIEW").send(due_in__time=["soon", "d"]))


def test_a_change_that_moves_no_box_needs_no_layout(hand, monkeypatch):
    calls, call = [], layout.children.call
    monkeypatch.setattr(layout.children, "call", lambda *job: calls.append(job) or call(*job))
    assert "Audit" in hand.attempt("rename", "FINANCE", label="Audit").json["picture"]
    assert calls == []


def test_an_arrow_that_is_left_alone_is_no_longer_for_all_other_cases(hand):
    hand.make("connect", "REVIEW", outcome="Approved", to="COMPLETED")
    hand.make("condition", "REVIEW.APPROVED", option=1, subject="Days", test="lt", value="2")
    assert hand.design.spec.states["REVIEW"].outcomes["APPROVED"].next[0].otherwise
    hand.make("delete", "REVIEW.APPROVED", option=1)
    (left,) = hand.design.spec.states["REVIEW"].outcomes["APPROVED"].next
    assert (left.to, left.otherwise) == ("FINANCE", False)


def test_a_branch_shows_its_conditions_alone_and_is_not_offered_as_having_a_decider(hand):
    hand.make("add", "REVIEW.APPROVED", kind="branch", subject="Days", test="gt", value="10", label="Director")
    picture = svg(draw(hand.design.process))
    assert ">Days &gt; 10<" in picture
    assert ">otherwise<" in picture
    assert ">Forwarded<" not in picture
    assert {each.key for each in Decider.offered(hand.design.process)} == {"REVIEW", "DIRECTOR", "FINANCE"}


def test_only_the_arrow_that_cannot_be_taken_is_marked(hand):
    hand.make("add", "REVIEW.APPROVED", kind="branch", subject="Days", test="gt", value="10", label="Director")
    hand.make("connect", "REVIEW", outcome="Approved", to="COMPLETED")
    hand.make("condition", "REVIEW.APPROVED", option=1, subject="Days", test="gt", value="5")
    marked = {finding.marked for finding in check(hand.design.process).findings}
    assert marked == {"BY_DAYS.FORWARDED>DIRECTOR", "DIRECTOR"}


def test_a_step_behind_a_disabled_one_is_told_why_no_request_comes(hand, owner):
    hand.make("add", "REVIEW.APPROVED", kind="task", label="Quote")
    Panel(owner, hand.key, "QUOTE").save(child_disabled="y")
    said = {finding.marked: finding.message for finding in check(hand.design.process).findings}
    assert said["FINANCE"] == "No request can ever reach Finance: what leads to it is disabled."


def test_a_condition_on_one_of_two_fields_of_one_name_is_left_to_the_form(site, owner, hand_on):
    fields = {key: {"type": "number", "label": "Amount"} for key in ("advance", "amount")}
    Draft(site, owner, claim() | {"fields": fields})
    hand = hand_on("CLAIM")
    assert hand.facts()["CHECK.APPROVED"]["conditions"] == [None, {}]
    answer = hand.attempt("condition", "CHECK.APPROVED", subject="Amount", test="gt", value="2000")
    assert answer.json["errors"] == {"subject": "This field is tested in the outcome’s form."}


def test_a_field_of_several_choices_is_left_to_the_form(site, owner, hand_on):
    tags = {"type": "choice", "multiple": True, "choices": ["Urgent", "Abroad"]}
    Draft(site, owner, claim() | {"fields": {"amount": {"type": "number"}, "tags": tags}})
    hand = hand_on("CLAIM")
    assert [field["name"] for field in field_facts(hand.design.process)] == ["", "Amount"]
    answer = hand.attempt("condition", "CHECK.APPROVED", subject="Tags", test="eq", value="Urgent")
    assert answer.json["errors"] == {"subject": "This field is tested in the outcome’s form."}
