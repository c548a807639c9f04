"""The steps beside a request, and its printed record."""

from datetime import timedelta

import pytest

from engine.operations.access import CONSOLE
from engine.operations.people.absences import add_absence
from engine.run.commands import Edit, Move
from tests.studio.requests.office import words

BOARD = """
fields: {amount: {type: number}}
groups: {BOARD: {}}
states:
  ASK:
    kind: start
    by: manager
    outcomes: {APPROVED: {next: ROUTE}, REJECTED: {ends: denied}}
  ROUTE: {outcomes: {ROUTED: {after: 0, next: [{to: VOTE, when: {amount: {gt: 10}}}, {to: DONE, otherwise: true}]}}}
  VOTE:
    by: group:BOARD
    edit: amount
    outcomes: {APPROVED: {needs: TWO, next: DONE}, REJECTED: {needs: TWO, ends: denied}}
  DONE: {kind: complete}
actions: {TWO: {by: group:BOARD, count: 2}}
test_people:
  {requester: {manager: boss}, boss: {}, a: {groups: BOARD}, b: {groups: BOARD}, c: {groups: BOARD}, d: {groups: BOARD}}
"""


def signatures(office, stored, reader="requester"):
    page = office[reader].page(f"/requests/{stored.id}/record")
    return [" | ".join(words(row, f":scope > :nth-child({n})") for n in (1, 2, 3)) for row in page.select("tbody tr")]


def test_what_follows_goes_by_the_data_and_admits_what_it_cannot_know(office_for):
    office = office_for(BOARD)

    def ahead(**data):
        return words(office.page("requester", office.live.start(data=data)), "#path .step-ahead")

    assert ahead(amount=50) == "Vote 2 of Board Done"
    assert ahead(amount=5) == "Done"
    assert ahead() == "Route What follows depends on what is decided"


def test_a_title_says_when_it_is_out_of_date_and_a_later_field_changes_no_signature(office_for):
    design = BOARD.replace("{amount: {type: number}}", "{amount: {type: number}, code: {at_start: false}}")
    office = office_for('title: "For {amount}"' + design.replace("edit: amount", "edit: [amount, code]"))
    live = office.live
    stored = live.decide(live.start(data={"amount": 50}), "boss", "APPROVED")
    stored = live.send(stored, Edit("d", {"code": "X"}, revision=stored.request.revision))
    assert signatures(office, stored)[1] == "Ask | Approved | boss"
    assert not office.page("requester", stored).select("#title-remark")
    stored = live.send(stored, Edit("d", {"amount": 60}, revision=stored.request.revision))
    for url in (f"/requests/{stored.id}", f"/requests/{stored.id}/record"):
        assert words(office["requester"].page(url), "#title-remark") == "Changed since this title was written: Amount"


@pytest.mark.parametrize("layout", ["list", "board"])
@pytest.mark.parametrize("amount", [15, 150, 5_150_000])
def test_the_inbox_marks_a_title_that_quotes_an_old_amount(office_for, layout, amount):
    office = office_for('title: "For {amount}"' + BOARD)
    live = office.live
    stored = live.decide(live.start(data={"amount": 150}), "boss", "APPROVED")
    live.send(stored, Edit("d", {"amount": amount}, revision=stored.request.revision))
    remark = words(office["a"].page(f"/requests?layout={layout}"), ".step-remark")
    assert remark == ("" if amount == 150 else "Changed since this title was written: Amount")


def test_the_record_tells_of_a_field_for_later_without_a_warning_and_of_its_status_once(office_for):
    design = BOARD.replace("{amount: {type: number}}", "{amount: {type: number}, code: {at_start: false}}")
    office = office_for(design.replace("edit: amount", "edit: code").replace("DONE", "COMPLETE"))
    live = office.live
    stored = live.decide(live.start(data={"amount": 50}), "boss", "APPROVED")
    live.decide(stored, "a", "APPROVED", data={"code": "X"})
    live.decide(stored, "b", "APPROVED")
    page = office["requester"].page(f"/requests/{stored.id}/record")
    assert "X Added after boss chose Approved." in words(page, "#details")
    assert (page.select(".late-change"), words(page, "#record-status")) == ([], "Complete")


def test_the_record_has_those_who_signed_and_nobody_else(office_for):
    office = office_for(BOARD)
    live = office.live
    stored = live.decide(live.decide(live.start(data={"amount": 50}), "boss", "APPROVED", note="Fine"), "a", "APPROVED")
    stored = live.send(stored, Edit("d", {"amount": 60}, revision=stored.request.revision))
    assert signatures(office, stored)[1:] == [
        "Ask | Approved Fine Changed since: Amount | boss",
        "Route | Routed automatically | ",
    ], "The change voided the vote of a."
    for voter, outcome in (("d", "APPROVED"), ("d", "REJECTED"), ("b", "APPROVED"), ("c", "APPROVED")):
        stored = live.decide(stored, voter, outcome)
    assert signatures(office, stored)[3:] == ["Vote | Rejected | d", "Vote | Approved | b", "Vote | Approved | c"]
    assert words(office["requester"].page(f"/requests/{stored.id}/record"), "#record-status") == "Done · Complete"


def test_a_move_by_an_admin_is_no_signature(office_for):
    office = office_for(BOARD)
    stored = office.live.start(data={"amount": 50})
    stored = office.live.send(stored, Move("admin", "DONE", "Agreed by phone", revision=stored.request.revision))
    assert signatures(office, stored) == [
        "Started |  | requester",
        "Ask | Moved to Done Agreed by phone An admin’s intervention, and no approval | admin",
    ]


def test_the_record_is_for_those_who_may_see_the_request(office):
    assert office["stranger"].get(f"/requests/{office.purchase().id}/record").status_code == 404


def test_a_stand_in_signs_as_one(office):
    stored, now = office.at_the_board(), office.site.now()
    office["deputy"]
    add_absence(office.site, CONSOLE, "chair", "deputy", now - timedelta(days=1), now + timedelta(days=1))
    office.live.decide(stored, "deputy", "APPROVED")
    assert signatures(office, stored)[-1] == "Board vote | Approved As stand-in for chair | deputy"


def test_on_a_phone_a_signature_has_the_whole_width(office_for, browse):
    live = office_for(BOARD).live
    stored = live.decide(live.start(data={"amount": 5}), "boss", "APPROVED")
    reader = browse("requester", viewport={"width": 375, "height": 720})
    reader.go(f"/requests/{stored.id}/record")
    assert reader.page.locator("#signatures tbody th").first.bounding_box()["width"] > 280
