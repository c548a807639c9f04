"""The People tab."""

import pytest

from engine.operations.people.members import add_members, remove_member, roster
from tests.studio.forms import HTMX, html_of


@pytest.mark.parametrize("by_claim", [False, True])
def test_a_member_is_put_back_as_they_were(site, owner, import_case, by_claim):
    import_case("purchase")
    add_members(site, owner.actor, "PURCHASE", "BOARD", ["owner"], by_claim=by_claim)
    removed = html_of(owner.post("/processes/PURCHASE/people/remove?group=BOARD&name=owner", headers=HTMX))
    assert roster(site, owner.actor, "PURCHASE").people.groups == {}
    owner.post(removed.select_one("#put-back")["hx-post"], headers=HTMX)
    assert roster(site, owner.actor, "PURCHASE").people.groups == {"board": {"owner"}}
    assert remove_member(site, owner.actor, "PURCHASE", "BOARD", "owner") == by_claim


def test_it_shows_who_can_do_what(owner, import_case):
    import_case("purchase")
    rows = [
        [cell.text for cell in row.select("td")] for row in owner.page("/processes/PURCHASE/people").select("tbody tr")
    ]
    assert ["The requester’s manager", "Approved, Returned, Rejected"] in rows
    assert ["Finance + 2 of Board, but not whoever decided Review", "Approved"] in rows
    assert ["Automatically, after 7 days", "Expired"] in rows


def test_only_its_admins_manage_people_and_one_always_stays(owner, signed_in, import_case):
    import_case("purchase")
    tester = signed_in("tester")
    assert owner.post("/processes/PURCHASE/people/add?role=tester&name=tester", headers=HTMX).status_code == 200
    assert tester.post("/processes/PURCHASE/people/add?role=admin&name=tester", headers=HTMX).status_code == 403
    assert (
        "at least one admin" in owner.post("/processes/PURCHASE/people/remove?role=admin&name=owner", headers=HTMX).text
    )
    assert "no user called" in owner.post("/processes/PURCHASE/people/add?group=BOARD&name=ghost", headers=HTMX).text
    owner.post("/processes/PURCHASE/people/add?role=admin&name=tester", headers=HTMX)
    left = owner.post("/processes/PURCHASE/people/remove?role=admin&name=owner", headers=HTMX)
    assert left.headers["HX-Redirect"] == "/processes"
