"""A restricted field in a dry run, and wherever a design is described."""

import pytest

from engine.operations.people.tokens import create_token
from tests.engine.harness import one_state
from tests.live import Live
from tests.studio.requests.office import Office, html, words
from tests.studio.trying.runs import IN_RUN, act

SETTINGS = """
fields:
  pay: {type: number, visible_to: "group:RED"}
  yearly: {type: number, computed: {product: [pay, 12]}}
  memo: {}
activities:
  TELL: {type: email, to: requester, text: "It is {pay}"}
  CALL: {type: webhook, endpoint: erp, fields: pay}
"""
PAY = one_state("OK: {next: END}", SETTINGS, "by: anyone, edit: [pay, memo], on_enter: [TELL, CALL]")


@pytest.fixture
def office(site, visitor):
    return Office(Live(site, PAY), visitor)


def api(office, path, **body):
    headers = {"Authorization": f"Bearer {create_token(office.site, office.live['admin'], 'test')}"}
    return office.visitor().open(f"/api/v1{path}", method="POST" if body else "GET", json=body or None, headers=headers)


def test_a_dry_run_is_shown_as_the_acting_person_even_once_it_is_closed(office):
    def shown(person):
        page = html(office["admin"].get("/processes/P/try", query_string={"as": person}, headers=IN_RUN))
        inputs = [each["name"] for each in page.select("#decision [name^=data-]")]
        return words(page, "#fold-data dl"), words(page, "#hidden-fields"), inputs, "It is •••" in page.text

    act(office["admin"], "P", data={"data-pay": "701", "data-memo": "Hi"})
    assert shown("r1") == ("Pay 701 Yearly 8,412 Memo Hi", "", ["data-pay", "data-memo"], False)
    assert shown("b1") == ("Memo Hi", "Hidden from b1: Pay and Yearly", ["data-memo"], True)
    closed = html(act(office["admin"], "P", data={"outcome": "OK", "data-memo": "Hi"}, **{"as": "b1"}))
    assert closed.select("#acting-as") and not closed.select("#decision")
    assert (shown("r1")[0], shown("b1")[0]) == ("Pay 701 Yearly 8,412 Memo Hi", "Memo Hi")


def test_the_api_shows_a_dry_run_as_one_of_its_people_sees_it(office):
    def run(**more):
        return api(office, "/processes/P/dry-runs", steps=[{"start": {"data": {"pay": 701}}}], **more)

    assert ["701" in run(**more).text for more in ({}, {"seen_by": "R1"}, {"seen_by": "b1"})] == [True, True, False]
    assert "quoted" not in run().text
    assert run(seen_by="nobody").status_code == 422


def test_the_openapi_document_says_that_a_field_may_be_absent(office):
    schemas = api(office, "/openapi.json").json["components"]["schemas"]
    assert "`visible_to` keeps from the caller" in schemas["Request"]["properties"]["data"]["description"]


def test_the_handbook_says_who_sees_it_and_where_it_is_sent(office):
    text = words(html(office["admin"].get("/processes/P/export.html")), "body")
    assert "Seen only by Red." in text
    assert "Seen only by those who see all that it is calculated from." in text
    assert "calls the webhook erp, sending Pay too" in text


def test_the_change_list_shows_who_comes_to_see_it(office):
    office.live.draft(PAY.replace('"group:RED"}', '["group:RED", manager]}').replace(", fields: pay", ""))
    changes = api(office, "/processes/P/changes").text
    assert "Visible only to" in changes and "manager" in changes and "Restricted fields that it carries" in changes
