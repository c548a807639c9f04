"""The People tab."""

from engine.operations.people.members import roster
from tests.studio.designing import Designer
from tests.studio.forms import HTMX


def test_an_owner_adds_and_removes_a_member_in_the_browser(site, owner, signed_in, import_case, browse):
    import_case("purchase")
    signed_in("김민준")
    visitor = Designer(browse("owner")).visitor
    visitor.go("/processes/PURCHASE/people")
    visitor.pick(visitor.page.locator("#add-team-BOARD-group"), "김민준")
    assert roster(site, owner.actor, "PURCHASE").people.groups == {"board": {"김민준"}}
    visitor.press("Remove 김민준 from Board")
    assert roster(site, owner.actor, "PURCHASE").people.groups == {}


def test_it_shows_who_can_do_what(owner, import_case):
    import_case("purchase")
    rows = [
        [cell.text for cell in row.select("td")] for row in owner.page("/processes/PURCHASE/people").select("tbody tr")
    ]
    assert ["The requester’s manager", "Approved, Returned, Rejected"] in rows
    assert ["Finance + 2 of Board, but not whoever decided Review", "Approved"] in rows
    assert ["The clock, after 7 days", "Expired"] in rows


def test_only_its_admins_manage_people_and_one_always_stays(owner, signed_in, import_case):
    import_case("purchase")
    tester = signed_in("tester")
    assert owner.post("/processes/PURCHASE/people/add?role=tester&name=tester", headers=HTMX).status_code == 200
    assert tester.post("/processes/PURCHASE/people/add?role=admin&name=tester", headers=HTMX).status_code == 403
    assert (
        "at least one admin" in owner.post("/processes/PURCHASE/people/remove?role=admin&name=owner", headers=HTMX).text
    )
    assert "no user called" in owner.post("/processes/PURCHASE/people/add?group=BOARD&name=ghost", headers=HTMX).text
