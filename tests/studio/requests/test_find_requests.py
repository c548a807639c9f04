import pytest

from engine.operations.access import CONSOLE
from engine.operations.people.members import add_members, remove_member
from tests.accounts import statements
from tests.studio.requests.office import PURCHASE, html, is_sent_to_sign_in, words


def titles(client, query=""):
    return [each.text for each in client.page(f"/requests?{query}").select(".request-title")]


def test_each_person_has_their_own_views(office):
    office.purchase(title="Lamp")
    assert (titles(office["manager"]), titles(office["manager"], "view=mine")) == (["Lamp"], [])
    assert (titles(office["requester"]), titles(office["requester"], "view=mine")) == ([], ["Lamp"])
    assert titles(office["outsider"], "view=all") == titles(office["outsider"], "q=Lamp") == []
    assert is_sent_to_sign_in(office.visitor().get("/requests"))
    assert is_sent_to_sign_in(office.visitor().get("/requests/count"))


def test_every_filter_is_held_in_the_address(office, clock):
    office.purchase(100, "늦은 요청", entity="asset:1")
    clock.advance(days=4)
    office.live.decide(office.purchase(200, "Done"), "manager", "APPROVED")
    office.purchase(300, "Orphan", by="chair")
    expected = {
        f"process={PURCHASE.lower()}": ["Orphan", "Done", "늦은 요청"],
        f"process={PURCHASE}&state=ORDERED": ["Done"],
        "process=OTHER": [],
        "status=open": ["Orphan", "늦은 요청"],
        "entity=asset:1": ["늦은 요청"],
        "field=amount&value=200": ["Done"],
        "overdue=1": ["늦은 요청"],
        "view=overdue": ["늦은 요청"],
        "stuck=1": ["Orphan"],
        "q=늦은": ["늦은 요청"],
    }
    assert {query: titles(office["admin"], query) for query in expected} == expected


@pytest.mark.parametrize("query", ["view=x", "status=x", "cursor=-1", "q=" + "a+" * 9, "entity=%00", "process=%00"])
def test_a_bad_address_is_explained(office, query):
    response = office["manager"].get(f"/requests?{query}")
    assert response.status_code == 422
    assert "Start afresh" in words(html(response), "#found [role=alert]")


def test_cursors_reach_every_request_the_count_stops_at_99_and_rows_cost_no_queries(office, app):
    def queries():
        titles(office["manager"])
        with statements(app.extensions["site"]) as seen:
            titles(office["manager"])
        return len(seen)

    office.purchase(title="0")
    with_one = queries()
    assert words(office["manager"].page("/requests/count"), ".waiting-count") == "1 waiting for you"
    for number in range(1, 100):
        office.purchase(title=str(number))
    assert queries() == with_one
    assert words(office["manager"].page("/requests/count"), ".waiting-count") == "99+ waiting for you"
    found, link = [], {"href": "/requests?q=requester"}
    while link:
        page = office["manager"].page(link["href"])
        found += [int(each.text) for each in page.select(".request-title")]
        link = page.select_one("a[rel=next]")
    assert found == list(range(99, -1, -1))


def test_joining_or_leaving_a_group_changes_the_inbox_at_once(office):
    office.at_the_board()
    assert titles(office["newcomer"]) == []
    add_members(office.site, CONSOLE, PURCHASE, "BOARD", ["newcomer"])
    assert titles(office["newcomer"]) == ["Two monitors"]
    remove_member(office.site, CONSOLE, PURCHASE, "BOARD", "newcomer")
    assert titles(office["newcomer"]) == []


def test_an_admin_is_shown_what_is_stuck(office):
    office.purchase()
    assert office["admin"].page("/requests").select("[hx-get='/requests/stuck']")
    assert words(office["admin"].page("/requests/stuck"), ".notice") == ""
    office.purchase(by="chair")
    assert "1 request is stuck" in words(office["admin"].page("/requests/stuck"), ".notice")
    assert words(office["outsider"].page("/requests/stuck"), ".notice") == ""


def test_the_first_page_is_the_inbox_for_those_who_design_nothing(office, owner):
    assert office["manager"].get("/").location == "/requests"
    assert words(office["admin"].page("/"), "h1") == words(owner.page("/"), "h1") == "Processes"


def test_the_field_filter_offers_the_choices_and_reads_numbers_as_the_page_shows_them(office):
    office.purchase(1200, "Desk")
    office.purchase(1, "Pen")
    assert titles(office["admin"], f"process={PURCHASE}&field=amount&value=1,200") == ["Desk"]
    page = office["admin"].page(f"/requests?process={PURCHASE}&field=category")
    choices = office.live.process.fields["category"].choices
    assert [option.text for option in page.select("select[name=value] option")] == ["", *choices]
