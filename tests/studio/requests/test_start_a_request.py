from io import BytesIO

import pytest

from engine.operations.requests.opening import get_request
from tests.engine.harness import one_state
from tests.studio.requests.office import PURCHASE, Filled, html, is_sent_to_sign_in, words


def start_form(office, name="requester", key=PURCHASE):
    return Filled(office[name], office[name].page(f"/requests/new/{key}"), "start")


def test_the_form_starts_a_request_with_its_title_data_and_entity(office):
    response = start_form(office).send(title="모니터 2대", data_amount="1,200.50", entity="asset:4711")
    assert (response.status_code, response.location) == (303, "/requests/1")
    request = get_request(office.site, office.live["requester"], 1).request
    assert (request.title, str(request.data["amount"]), request.entity) == ("모니터 2대", "1200.50", "asset:4711")


@pytest.mark.parametrize("with_file", [False, True])
def test_a_double_click_starts_one_request(office, with_file):
    form = start_form(office)
    for _ in range(2):
        files = [(BytesIO(b"x"), "quote.pdf")] * with_file
        assert form.send(data_amount="5", data_quotes=files).location == "/requests/1"
    assert office.live.found("requester") == [1]
    assert start_form(office).send(data_amount="5").location == "/requests/2"


@pytest.mark.parametrize("amount", ["", "-1", "1,5"])
def test_a_bad_value_is_shown_beside_its_field_and_the_rest_is_kept(office, amount):
    response = start_form(office).send(title="Desk", data_amount=amount, data_quotes=(BytesIO(b"x"), "quote.pdf"))
    assert response.status_code == 422
    assert words(html(response), "#data-amount-error")
    assert Filled(office["requester"], html(response), "start").send(data_amount="7").status_code == 303
    request = get_request(office.site, office.live["requester"], 1).request
    assert request.title == "Desk"
    assert [reference.split()[0] for reference in request.data["quotes"]] == ["quote.pdf"]


def test_a_form_from_before_a_new_version_comes_back_with_all_that_was_typed(office_for):
    office = office_for(one_state("GO: {next: END}"))
    form = start_form(office, key="P")
    office.live.publish(one_state("GO: {next: END}", "fields: {amount: {type: number}}"))
    response = form.send(data_amount="3", data_memo="Long thoughts")
    assert response.status_code == 409
    assert "Long thoughts" in words(html(response), ".unplaced")
    assert office.live.found("requester") == []
    assert Filled(office["requester"], html(response), "start").send().status_code == 303
    assert office.live.found("requester", fields={"amount": "3"}) == [1]


def test_only_those_who_may_start_it_are_offered_a_process(office_for):
    office = office_for(one_state("GO: {next: END}", "started_by: group:RED"))
    assert office["r1"].page("/requests/new").select(".startable a[href='/requests/new/P']")
    assert "Nothing to start yet" in words(office["other"].page("/requests/new"), "main")
    form = start_form(office, "r1", "P")
    assert office["other"].get("/requests/new/P").status_code == form.send(office["other"]).status_code == 403
    assert is_sent_to_sign_in(form.send(office.visitor()))
    assert office["r1"].get("/requests/new/NONE").status_code == 404
    assert office.live.found("admin") == []
