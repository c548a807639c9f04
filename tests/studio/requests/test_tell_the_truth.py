"""What the request page says of approvals, seats and earlier versions."""

from datetime import timedelta
from io import BytesIO

import pytest

from engine.operations.access import CONSOLE
from engine.operations.insights import insights_of, scope_of
from engine.operations.people import members
from engine.operations.people.absences import add_absence
from engine.operations.people.accounts import account_named
from engine.operations.people.tokens import create_token
from engine.operations.people.users import set_active
from engine.operations.requests import acting
from engine.operations.requests.attachments import upload_file
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.run.commands import AddStakeholders
from engine.store.site.liveness import set_live
from tests.engine.harness import one_state
from tests.studio.requests.office import html, words

pytest_plugins = ["tests.servers"]

REVIEWED = """
actions: {TWO: {by: "group:RED", count: 2}}
fields: {amount: {type: number}, memo: {label: Bank account}, quote: {type: file}}
states:
  REVIEW: {kind: start, by: manager, edit: amount, outcomes: {ONWARD: {next: BOARD}, BACK: {next: FIX}}}
  FIX: {by: requester, edit: [amount, memo], outcomes: {SENT: {next: REVIEW}}}
  BOARD: {edit: [amount, memo], outcomes: {ONWARD: {needs: TWO, next: PAY}, BACK: {by: "group:RED", next: FIX}}}
  PAY: {by: "group:BLUE", outcomes: {PAID: {next: DONE}}}
  DONE: {kind: complete}
"""


@pytest.fixture
def reviewed(office_for, clock):
    return office_for(REVIEWED)


def go_away(office, name, stand_in):
    now = office.site.now()
    add_absence(office.site, CONSOLE, name, stand_in, now, now + timedelta(days=2))


def at_the_board(office, **data):
    return office.live.decide(office.live.start(title="Secret plan", data=data), "boss", "ONWARD")


def api(office, name, method, path):
    token = create_token(office.site, office.live[name], "test")
    return office.visitor().open(
        f"/api/v1/requests/{path}", method=method, headers={"Authorization": f"Bearer {token}"}
    )


@pytest.mark.parametrize("approval", ["ONWARD", "APPROVED", "승인", "承認", "同意"])
def test_a_value_that_changed_after_an_approval_is_marked_until_it_is_approved_again(office_for, approval):
    office = office_for(REVIEWED.replace("ONWARD", approval))
    live = office.live
    stored = live.start(data={"amount": 1, "memo": "DE01"})

    def marks():
        return [
            words(mark, "div") or mark.text.strip() for mark in office.page("requester", stored).select(".late-change")
        ]

    live.decide(stored, "boss", "BACK")
    live.decide(stored, "requester", "SENT", data={"amount": 2})
    live.decide(stored, "boss", approval, data={"amount": 100})
    assert marks() == []
    acting.edit(office.site, live["r1"], stored.id, {"amount": 900000, "memo": None})
    said = f"Changed after boss chose {approval.capitalize()}."
    assert marks() == [f"{said} It was “100” then.", f"{said} It was “DE01” then."]
    acting.edit(office.site, live["r1"], stored.id, {"memo": "DE01"})
    assert len(marks()) == 1
    for voter, outcome in (("r1", "BACK"), ("requester", "SENT"), ("boss", approval)):
        live.decide(stored, voter, outcome)
    assert marks() == []


def test_a_self_given_seat_and_who_was_eligible_show_in_the_page_and_the_api(reviewed):
    stored = at_the_board(reviewed)
    members.add_members(reviewed.site, reviewed.live["admin"], "P", "RED", ["admin"])
    for voter in ("r1", "admin"):
        reviewed.live.decide(stored, voter, "ONWARD")
    story = words(reviewed.page("requester", stored), "#story")
    assert (story.count("Intervention"), "Intervention: admin chose Onward" in story) == (1, True)
    assert "2 of 5: admin, both, r1, r2 and r3" in story
    events = api(reviewed, "requester", "GET", f"{stored.id}/history").json["items"]
    assert [each["intervention"] for each in events if each["type"] == "voted"] == [None, None, "by_voter"]
    assert [each["eligible"][0]["count"] for each in events if each["type"] == "taken"] == [1, 5]


def test_a_stand_ins_access_ends_with_the_leave_everywhere(reviewed, clock):
    site, live = reviewed.site, reviewed.live
    go_away(reviewed, "boss", "other")
    quote = upload_file(site, live["requester"], "quote.txt", BytesIO(b"9k"))
    stored = live.decide(live.start(data={"quote": [quote]}), "other", "ONWARD")
    file = reviewed.page("other", stored).select_one("#details a")["href"]

    def access():
        pages = [reviewed["other"].get(url).status_code for url in (f"/requests/{stored.id}", file)]
        counted = insights_of(site, live["other"], scope_of(site, live["other"], "P")).figures.total
        return *pages, api(reviewed, "other", "GET", str(stored.id)).status_code, live.found("other"), counted

    assert access() == (200, 200, 200, [stored.id], 1)
    clock.advance(days=2)
    assert access() == (404, 404, 404, [], 0)


def test_a_member_who_also_stands_in_is_told_whose_seat_the_vote_takes(reviewed):
    stored = at_the_board(reviewed)
    go_away(reviewed, "r1", "r2")
    go_away(reviewed, "r3", "other")
    assert "Yours counts in your own seat" in words(reviewed.page("r2", stored), "#decide-form")
    assert "standing in for r3. The history will name you both" in words(reviewed.page("other", stored), "#decide-form")
    for voter in ("r2", "other"):
        reviewed.form(voter, stored).send(outcome="ONWARD")
    story = words(reviewed.page("requester", stored), "#story")
    assert ("r2 chose Onward" in story, "other, standing in for r3, chose" in story) == (True, True)


@pytest.mark.parametrize(("stand_in", "said"), [("other", "other is deactivated"), ("requester", "is the requester")])
def test_a_stand_in_who_cannot_act_is_flagged(reviewed, stand_in, said):
    go_away(reviewed, "boss", stand_in)
    set_active(reviewed.site, CONSOLE, "other", False)
    gaps = words(reviewed.page("admin", reviewed.live.start()), ".gaps")
    assert (gaps.startswith("boss is away"), said in gaps) == (True, True)


def test_a_blank_that_nobody_can_fill_is_named_and_listed_as_stuck(office_for):
    office = office_for(one_state("GO: {next: [{to: B, when: {amount: {gt: 1}}}, {to: END, otherwise: true}]}"))
    stored = office.live.start()
    assert "Go needs Amount, which is blank" in words(office.page("admin", stored), ".gaps")
    assert office.live.found("admin", stuck=True) == [stored.id]


def test_whoever_was_waited_for_is_told_that_it_no_longer_waits_and_nothing_more(reviewed):
    stored = at_the_board(reviewed)
    for voter in ("r1", "r2"):
        reviewed.live.decide(stored, voter, "ONWARD")
    members.remove_member(reviewed.site, CONSOLE, "P", "RED", "r3")
    late, outsider = (reviewed[name].get(f"/requests/{stored.id}") for name in ("r3", "other"))
    assert "no longer waits for you" in words(html(late), "h1")
    assert not any(word in words(html(late), "main") for word in ("Secret plan", "Pay", "r1"))
    assert (outsider.status_code, "no longer waits" in outsider.text) == (404, False)


def test_a_note_stays_in_its_box_when_only_the_data_is_saved(reviewed):
    stored = reviewed.live.start(data={"amount": 1})
    page = html(reviewed.form("boss", stored).send(data_amount="2", note="반쯤 쓴 메모"))
    assert page.select_one("#decide-form textarea").text.strip() == "반쯤 쓴 메모"
    assert (page.select_one("[name=data-amount]")["value"], reviewed.now(stored).data["amount"]) == ("2", 2)
    assert page.select_one("#decide-form [name=revision]")["value"] == str(reviewed.now(stored).revision)


@pytest.mark.parametrize(
    ("outcome", "is_offered"),
    [
        ("{next: B}", True),
        ("{next: END}", False),
        ("{next: TIMED}", False),
        ("{next: PASS}", False),
        ("{next: [TIMED, B]}", True),
        ("{next: B, needs: TWO}", False),
        ("{edit: amount, next: [{to: B, when: {amount: {gt: 5}}}, {to: END, otherwise: true}]}", True),
    ],
)
def test_a_due_date_is_offered_only_where_it_can_apply(office_for, outcome, is_offered):
    more = "  TIMED: {due_in: 1d, outcomes: {GO: {next: END}}}\n  PASS: {outcomes: {GO: {after: 0, next: TIMED}}}\n"
    office = office_for(
        one_state(f"GO: {outcome}", 'actions: {TWO: {by: "group:RED", count: 2}}', "by: 'user:r1'") + more
    )
    page = office.page("r1", office.live.start(data={"amount": 1}))
    assert ("Set a due date" in words(page, "#decide-form")) == is_offered


def test_a_stakeholder_is_removed_on_the_page_and_by_the_api(reviewed):
    stored = reviewed.live.start()
    reviewed.live.send(stored, AddStakeholders("admin", ("other", "b1")))
    button = reviewed.page("admin", stored).select_one("#stakeholders-form [value=other]")
    reviewed.form("admin", stored, "stakeholders").send(**{button["name"]: "other"})
    assert reviewed["other"].get(f"/requests/{stored.id}").status_code == 404
    assert api(reviewed, "b1", "DELETE", f"{stored.id}/stakeholders/b1").status_code == 403
    assert api(reviewed, "admin", "DELETE", f"{stored.id}/stakeholders/b1").json["stakeholders"] == []
    assert "Stakeholders removed: other · by you" in words(reviewed.page("admin", stored), "#story")


def test_a_value_that_did_not_fit_has_a_line_in_the_history(office_for):
    settings = """
    fields: {amount: {type: number, max: 10000}}
    activities: {SET: {type: set_field, field: amount, value: 20000}}
    """
    office = office_for(one_state("GO: {next: B}", settings, "on_enter: SET"))
    story = words(office.page("requester", office.live.start()), "#story")
    assert ("Amount could not be set to “20000”" in story, "Done automatically" in story) == (True, False)


def test_after_a_migration_the_history_uses_the_names_of_the_time(office_for):
    office = office_for("""
    fields: {f1: {label: 계좌 번호}}
    states:
      S1: {kind: start, label: 法務確認, by: manager, edit: f1, outcomes: {O1: {label: 同意, next: S2}}}
      S2: {label: Old name, outcomes: {GO: {next: S2}}}
    """)
    stored = office.live.decide(office.live.start(), "boss", "O1", data={"f1": "123"})
    office.live.publish("states: {S2: {kind: start, label: New name, outcomes: {GO: {label: Again, next: S2}}}}")
    migrate_requests(office.site, CONSOLE, "P", 1, 2, keep_votes=True)
    office.live.decide(stored, "admin", "GO")
    page = office.page("requester", stored)
    for said in ("法務確認", "boss chose 同意", "계좌 번호: 123", "Old name", "admin chose Again", "New name"):
        assert said in words(page, "#story")
    assert words(page, "#path .step-done strong") == "Started 法務確認 New name"
    assert words(page, "#details dt") == "계좌 번호"


def test_a_state_that_a_migration_removed_keeps_its_name_among_the_steps(office_for):
    design = "states: {S1: {kind: start, label: Legal check, outcomes: {GO: {ends: complete}}}}"
    office = office_for(design)
    stored = office.live.start()
    office.live.publish(design.replace("S1", "S2").replace("Legal check", "Review"))
    migrate_requests(office.site, CONSOLE, "P", 1, 2, keep_votes=True, states={"S1": "S2"})
    assert words(office.page("requester", stored), "#path .step-done strong") == "Started Legal check"


def test_the_publish_review_says_why_it_replays_nothing(office_for):
    fields = "fields: {pay: {visible_to: requester}}"
    office = office_for(fields + "\nstates: {A: {kind: start, outcomes: {GO: {ends: complete}}}}")
    office.live.start(data={"pay": "9"})
    said = office["admin"].page("/processes/P/publish/replay").text.strip()
    assert said == "1 recent request is not replayed, as it has a field that you may not see."


def test_the_heading_for_a_stand_in_who_cannot_act_speaks_of_the_absence(reviewed):
    go_away(reviewed, "boss", "requester")
    notice = words(reviewed.page("requester", reviewed.live.start()), "#standing .notice")
    assert notice.startswith("It waits for someone who is away. boss is away")


def test_the_page_says_who_is_waited_for_and_gets_no_email(reviewed, mail_server):
    stored = reviewed.live.start()

    def warning(name="requester"):
        return words(reviewed.page(name, stored), "#without-mail")

    mail_server.set_up(reviewed.site, "http://localhost")
    assert warning() == ""
    with reviewed.site.database.write_session() as session:
        account_named(session, "boss").email = ""
    assert (warning().startswith("boss has no email address"), warning("boss")) == (True, "")


def test_a_copy_that_is_not_live_shows_no_timer_as_taken(office_for, clock):
    office = office_for(one_state("GO: {next: B}, LATE: {after: 1d, next: END}"))
    stored = office.live.start()
    clock.advance(days=2)

    def shown():
        page, answer = office.page("admin", stored), api(office, "admin", "GET", str(stored.id))
        return words(page, ".standing h2"), "Late automatically" in words(page, "#story"), answer.json["state"]

    assert shown() == ("End", True, "END")
    with office.site.database.write_connection() as connection:
        set_live(connection, False)
    assert shown() == ("A", False, "A")
