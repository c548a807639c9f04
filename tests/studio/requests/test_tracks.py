"""Requests whose tracks run side by side: their page, the inbox and the record."""

import pytest
from playwright.sync_api import expect

from engine.examples import examples
from tests.studio.requests.office import html, words

PROCESS = """
fields: {tag: {at_start: false}, seat: {at_start: false}, room: {at_start: false}, remote: {type: boolean}}
groups: {IT: {}, FACILITIES: {}}
states:
  PREPARE:
    kind: start
    due_in: 9d
    tracks:
      IT:
        label: Equipment
        states:
          ORDER: {kind: start, by: group:IT, due_in: 2d, outcomes: {DONE: {label: Ordered, next: SET_UP}}}
          SET_UP: {by: group:IT, edit: room, outcomes: {DONE: {edit: tag, require: tag, ends: complete}}}
      DESK:
        states:
          ASSIGN:
            kind: start
            by: group:FACILITIES
            edit: room
            outcomes: {DONE: {label: Assigned, edit: seat, ends: complete}, FULL: {require: note, ends: denied}}
      POST:
        when: {remote: {eq: true}}
        states: {SEND: {kind: start, outcomes: {SENT: {ends: complete}}}}
    outcomes:
      READY: {after: 0, when: {tracks: {all: complete}}, ends: complete}
      FAILED: {after: 0, when: {tracks: {any: denied}}, next: RETHINK}
  RETHINK: {outcomes: {AGAIN: {next: PREPARE}}}
test_people: {it: {groups: IT}, desk: {groups: FACILITIES}, both: {groups: [IT, FACILITIES]}, other: {}}
"""


@pytest.fixture
def office(office_for):
    return office_for(PROCESS)


@pytest.fixture
def stored(office):
    return office.live.start(title="Starter", data={"remote": False})


def test_the_page_shows_each_track_and_leads_with_the_readers(office, stored):
    page = office.page("desk", stored)
    assert [each["data-track"] for each in page.select("#tracks > li")] == ["DESK", "IT", "POST"]
    assert "Desk › Assign Your turn" in words(page, "[data-track=DESK]")
    assert "Equipment › Order Open Waiting for both and it · Due" in words(page, "[data-track=IT]")
    assert words(page, "[data-track=POST]") == "Post Skipped"
    assert [each["value"] for each in page.select("#decide-form [name=outcome]")] == ["DESK/DONE", "DESK/FULL"]
    assert "Equipment › Order Waiting for both and it Set up" in words(page, ".step-now")


def test_a_change_in_another_track_refuses_no_click_and_is_not_undone(office, stored):
    form = office.form("desk", stored)
    office.live.decide(stored, "it", "IT/DONE")
    office.live.decide(stored, "it", "IT/DONE", data={"tag": "T1", "room": "12"})
    refused = form.send(outcome="DESK/FULL", data_seat="by the window")
    assert (refused.status_code, html(refused).select_one("[name=data-seat]")["value"]) == (422, "by the window")
    assert form.send(outcome="DESK/DONE", data_seat="A").status_code == 303
    assert office.now(stored).data == {"remote": False, "tag": "T1", "room": "12", "seat": "A"}


def test_a_value_that_another_track_gave_is_not_typed_over_unseen(office, stored):
    form = office.form("desk", stored)
    office.live.decide(stored, "it", "IT/DONE")
    office.live.decide(stored, "it", "IT/DONE", data={"tag": "T1", "room": "12"})
    answer = form.send(outcome="DESK/DONE", data_room="14")
    assert (answer.status_code, office.now(stored).data["room"]) == (409, "12")
    assert "Equipment: it changed the data" in words(html(answer), ".stale")


def test_what_was_typed_for_another_track_stays_in_the_form(office, stored):
    office.live.decide(stored, "it", "IT/DONE")
    page = html(office.form("both", stored).send(outcome="DESK/DONE", data_tag="T1", data_seat="A", note="Third floor"))
    assert office.now(stored).data == {"remote": False, "seat": "A"}
    assert (page.select_one("[name=data-tag]")["value"], words(page, "[name=note]")) == ("T1", "")
    assert words(page, "[data-key=tag] label") == "Tag required for Done"


def test_what_was_typed_for_a_track_that_has_ended_is_given_back(office, stored):
    form = office.form("both", stored)
    office.live.decide(stored, "desk", "DESK/DONE")
    page = html(form.send(outcome="IT/DONE", data_seat="A"))
    assert (office.now(stored).levels["IT"].state, words(page, ".unplaced dd")) == ("IT/SET_UP", "A")


def test_a_step_of_ones_own_track_that_has_gone_by_is_stale(office, stored):
    form = office.form("it", stored)
    office.live.decide(stored, "both", "IT/DONE")
    assert form.send(outcome="IT/DONE").status_code == 409


def test_the_history_and_the_record_tell_of_tracks(office, stored):
    office.live.decide(stored, "desk", "DESK/FULL", note="No room")
    page = office.page("admin", stored)
    story = words(page, "#story")
    for told in ("started: Order", "skipped", "ended: Full", "stopped in Order"):
        assert f"Track {told}" in story
    assert words(page, "#why-here") == "No room"
    record = words(office["admin"].page(f"/requests/{stored.id}/record"), "#signatures")
    assert "Desk › Assign Full No room desk" in record
    assert "Equipment › Order Stopped unfinished" in record


def test_an_admin_moves_one_track_and_hands_on_one_seat(office, stored):
    move, hand_over = (office.form("admin", stored, does) for does in ("move", "hand_over"))
    assert move.send(state="IT/SET_UP", note="In stock").status_code == 303
    assert hand_over.send(seat="both", to="other", visit="DESK/ASSIGN", note="Busy").status_code == 303
    waiting = {level: view.waiting.people for level, view in office.opened(stored).by_level.items()}
    assert waiting == {"": set(), "IT": {"it", "both"}, "DESK": {"desk", "other"}}
    assert "Track started: Set up" not in words(office.page("admin", stored), "#story")


def test_a_row_names_the_readers_step_with_its_due_date(office, stored):
    def steps(name, query=""):
        page = office[name].page(f"/requests{query}")
        dues = (each["datetime"] for each in page.select(".request-when time"))
        return list(zip((each.text for each in page.select(".request-state")), dues, strict=True))

    order = ("Equipment › Order", stored.request.levels["IT"].visit.due.isoformat())
    assign = ("Desk › Assign", stored.request.due.isoformat())
    assert (steps("it"), steps("desk"), steps("requester", "?view=mine")) == ([order], [assign], [order, assign])
    assert steps("admin", "?process=P&state=IT/ORDER") == [order, assign]
    assert steps("admin", "?process=P&state=IT/SET_UP") == []
    columns = office["admin"].page("/requests?view=all&layout=board").select(".state-board h2")
    assert [each.text for each in columns] == ["Equipment › Order 1", "Desk › Assign 1"]


def test_several_are_decided_in_one_track_whatever_the_others_did(office, stored):
    second = office.live.start(data={"remote": False})
    page = office["both"].page("/requests")
    assert words(page, "#several [name=outcome]") == "Equipment › Ordered Desk › Assigned Desk › Full"
    office.live.decide(stored, "it", "IT/DONE")
    ticked = [each["value"] for each in page.select(".request-tick")]
    office["both"].post("/requests", data={"ticked": ticked, "outcome": "DESK/DONE"})
    assert [office.now(each).levels["DESK"].status for each in (stored, second)] == ["complete"] * 2


def test_a_piece_is_not_offered_as_a_new_request(office_for):
    office = office_for(next(each for each in examples() if "LEGAL_REVIEW" in each.processes), "LEGAL_REVIEW")
    assert "Legal review" not in office["admin"].page("/requests/new").text
    assert "runs only as part of other processes" in office["admin"].get("/requests/new/LEGAL_REVIEW").text


def test_someone_in_two_tracks_decides_each_on_a_phone(office, stored, browse):
    office.live.decide(stored, "it", "IT/DONE")
    me = browse("both", viewport={"width": 360, "height": 700})
    me.go(f"/requests/{stored.id}")
    assert me.accessibility_violations() == []
    assert me.page.evaluate("document.documentElement.scrollWidth") == 360
    me.page.get_by_label("Tag").fill("T1")
    me.press("Assigned")
    expect(me.page.locator("[data-track=DESK]")).to_contain_text("Complete")
    me.press("Done")
    expect(me.page.locator(".standing")).to_contain_text("Complete")
    assert office.now(stored).data["tag"] == "T1"
