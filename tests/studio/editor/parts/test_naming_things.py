"""What a typed name makes, and what the owner is told about it."""

import json

import pytest

from engine.operations.designs.library import read_library
from engine.operations.designs.processes import open_process
from engine.operations.designs.versions import publish
from tests.studio.forms import Panel, complaints, values_of

ASKED_AND_DONE = json.dumps([{"start": {}}, {"decide": "DONE"}])


@pytest.fixture(autouse=True)
def two_processes(owner):
    for label in ("Leave", "Expenses"):
        owner.post("/new", data={"label": label, "steps": "Review\nCheck\nBooked"})


def toast(response):
    return json.loads(response.headers["HX-Trigger-After-Settle"])["toast"]["message"]


def test_a_form_that_was_open_while_its_outcome_got_a_new_key_shows_the_outcomes_as_they_are(owner):
    Panel(owner, "LEAVE", "state:").save(label="Audit")
    Panel(owner, "LEAVE", "AUDIT.").save(label="Fine", next__0__to="BOOKED")
    earlier = Panel(owner, "LEAVE", "AUDIT.FINE")
    Panel(owner, "LEAVE", "AUDIT.FINE").save(label="All in order")
    response = earlier.send(description="Typed with care")
    assert "Someone renamed or deleted this" in complaints(response)
    assert "Outcomes of Audit: All in order" in response.text


def test_a_new_next_state_closes_as_its_button_or_other_processes_say(site, owner):
    def kinds(key):
        return {name: state.kind for name, state in open_process(site, owner.actor, key).design.spec.states.items()}

    saved = Panel(owner, "LEAVE", "REVIEW.").save(label="Rejected", type="deny", next__0__to="new:Refused")
    assert toast(saved) == "Saved. Added the state Refused, which closes the request as denied."
    Panel(owner, "LEAVE", "REVIEW.").save(label="Returned", next__0__to="new:Rework")
    Panel(owner, "LEAVE", "REVIEW.").save(label="Doubted", type="deny", next__0__to="new:Check")
    assert [kinds("LEAVE")[key] for key in ("REFUSED", "REWORK", "CHECK")] == ["denied", "normal", "normal"]

    Panel(owner, "EXPENSES", "REVIEW.REJECTED").save(next__0__to="new:REFUSED")
    Panel(owner, "EXPENSES", "REVIEW.RETURNED").save(type="deny", next__0__to="new:REWORK")
    assert [kinds("EXPENSES")[key] for key in ("REFUSED", "REWORK")] == ["denied", "normal"]


def test_an_outcome_leads_on_and_ends_as_its_button_says(owner):
    def ending(**changes):
        if changes:
            panel.send("refresh:type", **changes)
        return values_of(panel.html)["ends"]

    panel = Panel(owner, "LEAVE", "REVIEW.")
    assert [ending(type=button) for button in ("deny", "cancel", "approve")] == ["denied", "cancelled", "complete"]
    assert values_of(panel.html)["next-0-to"] == "CHECK"
    assert (ending(type="deny"), values_of(panel.html).get("next-0-to", "")) == ("denied", "")
    assert ending(type="", result="ends", ends="cancelled") == "cancelled"
    panel.save(label="Refused", type="deny", result="next", next__0__to="BOOKED")
    assert ending() == "denied"
    panel.save(result="ends", ends="cancelled")
    assert ending(type="resolve") == "cancelled"


def test_a_suggested_next_state_follows_the_button_and_a_chosen_one_stays(owner):
    def next_state(button, **changes):
        panel.send("refresh:type", type=button, **changes)
        return values_of(panel.html).get("next-0-to", "")

    panel = Panel(owner, "LEAVE", "REVIEW.")
    panel.save(label="Duplicate")  # as Enter in the name does
    assert [next_state(button) for button in ("approve", "deny", "restart", "resolve")] == [
        "CHECK",
        "",
        "REVIEW",
        "BOOKED",
    ]
    assert next_state("deny", next__0__to="CHECK") == "CHECK"
    panel.save(type="resolve", next__0__to="BOOKED")
    assert next_state("approve") == "BOOKED"


def test_a_group_made_by_typing_is_announced_and_shows_in_the_outline(owner):
    assert "Added the group Team leads" in toast(Panel(owner, "LEAVE", "REVIEW").save(by="new:Team leads"))
    assert owner.page("/processes/LEAVE/design").select_one("#node-REVIEW .where").text == "Team leads"


def test_a_state_cannot_get_two_buttons_of_one_name(owner):
    Panel(owner, "LEAVE", "REVIEW.DONE").save(label="Approved")
    assert "is here already" in complaints(Panel(owner, "LEAVE", "REVIEW.").send(label="approved"))


def test_an_outcome_that_nothing_depends_on_becomes_the_one_of_its_new_name(site, owner):
    def outcomes():
        library = read_library(site, owner.actor)
        in_draft = open_process(site, owner.actor, "TRIP").design.spec.states["ASK"].outcomes
        assert list(in_draft) == list(library.states["ASK"].outcomes)
        return {key: outcome.plain() for key, outcome in in_draft.items()}, sorted(library.outcomes)

    owner.post("/new", data={"label": "Trip", "steps": "Ask\nBooked"})
    Panel(owner, "TRIP", "ASK.").save(label="Later", next__0__to="ASK")
    others, before = {"LATER": {"next": "ASK"}}, outcomes()
    Panel(owner, "TRIP", "ASK.DONE").save(label="Grnated")
    Panel(owner, "TRIP", "ASK.GRNATED").save(label="Granted")
    assert outcomes() == ({"GRANTED": {"next": "BOOKED"}} | others, ["DONE", "GRANTED", "LATER"])
    assert "is here already" in complaints(Panel(owner, "TRIP", "ASK.GRANTED").send(label="later"))
    for _ in range(2):
        owner.post(f"/processes/TRIP/undo?edit={open_process(site, owner.actor, 'TRIP').undo.id}")
    assert outcomes() == before


@pytest.mark.parametrize("dependant", ["another process", "a version", "a rule", "a test"])
def test_an_outcome_that_something_depends_on_keeps_its_key(site, owner, dependant):
    owner.post("/new", data={"label": "Trip", "steps": "Ask\nBooked"})
    {
        "another process": lambda: owner.post("/new", data={"label": "Loan", "steps": "Ask\nBooked"}),
        "a version": lambda: publish(site, owner.actor, "TRIP"),
        "a rule": lambda: Panel(owner, "TRIP", "rule:", "tests").save(reach="BOOKED", only_after="ASK.DONE"),
        "a test": lambda: Panel(owner, "TRIP", "scenario:", "tests").save(label="Yes", steps=ASKED_AND_DONE),
    }[dependant]()
    Panel(owner, "TRIP", "ASK.DONE").save(label="Granted")
    assert open_process(site, owner.actor, "TRIP").design.process.states["ASK"].outcomes["DONE"].label == "Granted"


def test_what_is_being_named_is_not_blamed_for_being_unfinished(owner):
    findings = Panel(owner, "LEAVE", "activity:").send("try", label="Nudge", subject="Waiting").text
    assert "has no people" in findings
    assert "not used" not in findings
    assert "leads nowhere" not in Panel(owner, "LEAVE", "REVIEW.").send("try", label="Rejected").text
    assert "leads nowhere" in Panel(owner, "LEAVE", "REVIEW.DONE").send("try", next__0__to="").text


def test_the_table_marks_the_selection(owner):
    assert owner.page("/processes/LEAVE/table?at=CHECK").select_one("tbody [aria-current]").text == "Check › Done"
