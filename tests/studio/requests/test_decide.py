from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import BytesIO

from engine.operations.access import CONSOLE
from engine.operations.people.absences import add_absence
from engine.operations.people.members import remove_member
from engine.operations.requests import acting
from tests.engine.harness import one_state
from tests.studio.requests.office import Filled, html, is_sent_to_sign_in, words


def test_only_the_approver_can_approve(office):
    stored = office.purchase()
    form = office.form("manager", stored)
    refused = form.send(office["requester"], outcome="APPROVED", note="Please")
    assert refused.status_code == 422
    assert "decided by the requester’s manager" in words(html(refused), "[role=alert]")
    assert form.send(office["outsider"], outcome="APPROVED").status_code == 404
    assert is_sent_to_sign_in(form.send(office.visitor(), outcome="APPROVED"))
    assert office.votes_cast(stored) == []
    assert form.send(outcome="APPROVED").status_code == 303
    assert office.now(stored).state == "ORDERED"


def test_a_refusal_stands_beside_its_field_and_keeps_the_note(office):
    response = office.form("manager", office.purchase()).send(outcome="REJECTED", note="Too <b>dear</b>")
    assert response.status_code == 422
    assert "For Rejected, say why. Choose Over budget, Not needed or Duplicate." in words(
        html(response), "#qualifier-REJECTED-error"
    )
    assert words(html(response), "#note") == "Too <b>dear</b>"


def test_a_double_click_decides_once_though_the_next_state_has_the_same_outcome(office_for):
    office = office_for(one_state("GO: {next: [B, END]}"))
    stored = office.live.start()
    form = office.form("admin", stored)
    assert [form.send(outcome="GO", next_GO="B").status_code for _ in range(2)] == [303, 303]
    assert (office.now(stored).state, office.votes_cast(stored)) == ("B", [("admin", "GO")])


def test_a_double_click_casts_one_vote(office):
    stored = office.at_the_board()
    form = office.form("chair", stored)
    assert [form.send(outcome="APPROVED").status_code for _ in range(2)] == [303, 303]
    assert office.votes_cast(stored).count(("chair", "APPROVED")) == 1
    assert "You voted for Approved" in words(office.page("chair", stored), "#decide-form")


def test_a_page_left_open_since_an_earlier_visit_decides_nothing_and_says_what_changed(office):
    stored = office.purchase()
    left_open = office.form("manager", stored)
    office.live.decide(stored, "manager", "RETURNED", note="Why?")
    office.live.decide(stored, "requester", "RESUBMITTED", data={"amount": 4900})
    response = left_open.send(outcome="APPROVED", note="Fine at 100")
    assert (response.status_code, office.now(stored).state) == (409, "REVIEW")
    assert "Amount: 4,900" in words(html(response), ".stale")
    assert words(html(response), "#note") == "Fine at 100"
    assert Filled(office["manager"], html(response), "decide-form").send(outcome="APPROVED").status_code == 303
    assert office.now(stored).state == "ORDERED"


def test_of_twenty_simultaneous_decisions_one_wins_and_the_rest_keep_their_notes(office):
    stored = office.purchase()
    office.live.decide(stored, "manager", "RETURNED", note="Again")
    forms = [office.form("requester", stored) for _ in range(20)]

    def send(number):
        return forms[number].send(outcome=("RESUBMITTED", "WITHDRAW")[number % 2], note=f"Note {number}.")

    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(send, range(20)))
    assert sorted(answer.status_code for answer in answers) == [303] + [409] * 19
    assert all(f"Note {n}." in answer.text for n, answer in enumerate(answers) if answer.status_code == 409)
    assert len(office.votes_cast(stored)) == 2


def test_a_form_without_a_revision_is_stale(office):
    assert office.form("manager", office.purchase()).send(outcome="APPROVED", revision="").status_code == 409


def test_a_stale_form_keeps_what_was_typed_and_never_undoes_the_other_persons_change(office_for):
    fields = "fields: {amount: {type: number}, memo: {}, papers: {type: file}}"
    office = office_for(one_state("GO: {next: END}", fields, "by: group:RED, edit: [amount, memo, papers]"))
    stored = office.live.start(data={"amount": 1, "memo": "old"})
    form = office.form("r1", stored)
    acting.edit(office.site, office.live["r2"], stored.id, {"amount": 2})
    response = form.send(outcome="GO", data_memo="mine", data_papers=(BytesIO(b"x"), "a.txt"))
    assert response.status_code == 409
    assert Filled(office["r1"], html(response), "decide-form").send(outcome="GO").status_code == 303
    data = office.now(stored).data
    assert (data["amount"], data["memo"], len(data["papers"])) == (2, "mine", 1)


def test_inputs_that_a_stale_form_did_not_have_are_not_blanked(office_for):
    office = office_for(one_state("GO: {next: B}", state="edit: amount").replace("B: {out", "B: {edit: memo, out"))
    stored = office.live.start(data={"memo": "keep"})
    form = office.form("admin", stored)
    office.live.decide(stored, "admin", "GO")
    page = html(form.send(outcome="GO", data_amount="77"))
    assert page.select_one("#data-memo")["value"] == "keep"
    assert words(page, ".unplaced dd") == "77"


def test_a_change_to_a_field_that_has_closed_is_refused_and_not_dropped(office_for):
    office = office_for(one_state("GO: {by: group:RED, edit: memo, next: END}, NO: {by: group:BLUE, next: END}"))
    stored = office.live.start()
    form = office.form("both", stored)
    remove_member(office.site, CONSOLE, "P", "RED", "both")
    response = form.send(outcome="NO", data_memo="typed")
    assert (response.status_code, words(html(response), ".unplaced dd")) == (422, "typed")


def test_someone_who_lost_the_race_and_may_no_longer_see_it_gets_their_text_back(office_for):
    office = office_for(one_state("GO: {by: group:RED, next: B}"))
    stored = office.live.start(title="Secret title")
    form = office.form("r1", stored)
    office.live.decide(stored, "r2", "GO")
    response = form.send(outcome="GO", note="My long reasons")
    assert (response.status_code, words(html(response), ".unplaced dd")) == (409, "My long reasons")
    assert "Secret title" not in response.text


def test_passing_it_to_someone_else_leads_to_the_inbox(office_for):
    office = office_for(one_state("GO: {next: END}", state="by: field:owner, edit: owner"))
    stored = office.live.start(data={"owner": "r1"})
    assert office.form("r1", stored).send(data_owner="r2").location == "/requests"
    assert office.live.found("r2", "waiting") == [stored.id]


def test_a_stand_in_is_shown_as_one(office):
    stored, now = office.at_the_board(), office.site.now()
    office["deputy"]
    add_absence(office.site, CONSOLE, "chair", "deputy", now - timedelta(days=1), now + timedelta(days=1))
    page = office.page("deputy", stored)
    assert "You are standing in for chair" in words(page, "#decide-form")
    assert "chair (or you, as stand-in)" in words(page, "#waiting-for")
    assert "chair (or stand-in deputy)" in words(office.page("requester", stored), "#waiting-for")
    office.form("deputy", stored).send(outcome="APPROVED")
    page = office.page("requester", stored)
    assert "chair (by stand-in deputy)" in words(page, ".votes")
    assert "deputy, standing in for chair, chose Approved" in words(page, "#story")
