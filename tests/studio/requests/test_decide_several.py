"""A day's work in the inbox."""

from datetime import timedelta

from playwright.sync_api import expect

from engine.operations.access import CONSOLE
from engine.operations.people.absences import add_absence
from tests.studio.requests.office import html, words

PROCESS = """
fields: {amount: {type: number}}
states:
  REVIEW:
    kind: start
    by: manager
    outcomes:
      APPROVED: {type: approve, next: PAY}
      REJECTED: {type: deny, ends: denied, require: note}
      CORRECTED: {by: requester, stays: true, edit: amount}
  PAY: {outcomes: {PAID: {ends: complete}}}
test_people: {requester: {manager: boss}, boss: {}}
"""


def started(office, count):
    return [office.live.start(title=f"Order {number}", data={"amount": 5}) for number in range(count)]


def test_thirty_are_cleared_in_four_clicks_and_one_that_changed_is_left(office_for, browse):
    office = office_for(PROCESS)
    *others, last = started(office, 30)
    page = browse("boss").page
    page.goto("/requests")
    office.live.decide(last, "requester", "CORRECTED", data={"amount": 5000})
    page.get_by_label("All on this page").check()
    page.get_by_role("button", name="Approved (25)").click()
    expect(page.locator("#decided")).to_contain_text("Order 29: It changed after this list was drawn.")
    expect(page.locator("#decided")).to_contain_text("recorded for 24 requests")
    assert office.now(last).state == "REVIEW"
    expect(page.locator(".request-tick:checked")).to_have_count(0)
    page.get_by_label("All on this page").check()
    page.get_by_role("button", name="Approved (6)").click()
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    assert {office.now(each).state for each in (*others, last)} == {"PAY"}
    page.goto("/requests?view=all&layout=board&process=P")


def test_what_needs_a_note_is_left_without_one_and_sending_twice_decides_once(office_for):
    office = office_for(PROCESS)
    first, _ = started(office, 2)
    sent = {"ticked": f"{first.id}:{first.request.revision}", "outcome": "REJECTED", "once": "x"}
    page = html(office["boss"].post("/requests", data=sent))
    assert "1 request was left" in words(page, "#decided")
    assert [tick["value"] for tick in page.select(".request-tick[checked]")] == [sent["ticked"]]
    for _ in range(2):
        page = html(office["boss"].post("/requests", data=sent | {"note": "Too dear"}))
        assert "recorded for 1 request" in words(page, "#decided")
    assert office.votes_cast(first) == [("boss", "REJECTED")]


def test_a_request_of_others_is_neither_decided_nor_named(office_for):
    office = office_for(PROCESS)
    (only,) = started(office, 1)
    page = html(office["stranger"].post("/requests", data={"ticked": f"{only.id}:1", "outcome": "APPROVED"}))
    assert (words(page, "#decided li"), office.now(only).state) == ("#1: It no longer waits for you.", "REVIEW")


def test_deciding_can_open_the_next(office_for):
    office = office_for(PROCESS)
    first, second = started(office, 2)
    places = [office.form("boss", each).send(outcome="APPROVED", opens_next="on") for each in (second, first)]
    assert [answer.location for answer in places] == [f"/requests/{first.id}", "/requests"]


def test_the_board_has_a_column_for_each_state_in_order(office_for):
    office = office_for(PROCESS)
    office.live.decide(started(office, 3)[2], "boss", "APPROVED")
    page = office["requester"].page("/requests?view=mine&layout=board")
    assert [words(each, "h2, a") for each in page.select(".state-board section")] == [
        "Review 2 Order 1 Order 0",
        "Pay 1 Order 2",
    ]


def test_an_outcome_that_a_request_does_not_offer_is_named_by_its_label(office_for):
    design = PROCESS.replace("{type: approve,", "{label: Sign alone, when: {amount: {lt: 5}},")
    office = office_for(design.replace("{PAID: {", "{PAID: {label: Transferred, "))
    [stored] = started(office, 1)
    for key, label in {"APPROVED": "Sign alone", "PAID": "Transferred"}.items():
        sent = {"ticked": f"{stored.id}:{stored.request.revision}", "outcome": key}
        assert f"{label} is not offered in Review." in words(
            html(office["boss"].post("/requests", data=sent)), "#decided"
        )


def test_a_stand_in_sees_in_the_list_whose_decision_it_is(office_for):
    office = office_for(PROCESS)
    started(office, 1)
    deputy, now = office["deputy"], office.site.now()
    add_absence(office.site, CONSOLE, "boss", "deputy", now, now + timedelta(days=1))
    assert words(deputy.page("/requests"), ".request-step .quiet") == "Waiting for you, as stand-in for boss"
    assert words(office["boss"].page("/requests"), ".request-step .quiet") == "Waiting for you"


def test_the_board_tells_a_refused_request_from_those_that_wait_in_its_state(office_for):
    office = office_for(PROCESS)
    office.live.decide(started(office, 2)[0], "boss", "REJECTED", note="No")
    cards = office["boss"].page("/requests?view=all&layout=board").select(".state-board li")
    assert [(words(card, "a"), words(card, ".tag")) for card in cards] == [("Order 1", ""), ("Order 0", "Denied")]
