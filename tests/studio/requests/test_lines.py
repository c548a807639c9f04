"""An approval line on the start form, on the request's page and in the API."""

from engine.run.commands import Edit
from studio.api.answers import request_answer
from tests.engine.operations.requests.test_lines import PROCESS
from tests.studio.requests.office import Filled, html, words


def test_the_steps_name_who_follows_and_mark_a_signature_that_is_undone(office_for):
    office = office_for(PROCESS)
    stored = office.live.decide(office.live.start(data={"signers": ["x"]}), "m1", "SIGN")
    assert words(office.page("requester", stored), "#path .step-ahead").startswith("L m3 L x After")
    places = request_answer(office.opened(stored)).lines["L"]
    assert [place.standing for place in places] == ["signed", "turn", "follows", "follows"]
    assert "no longer counts" not in words(office.page("requester", stored), "#path")
    office.live.send(stored, Edit("m2", {"amount": 5}))
    page = office.page("requester", stored)
    assert "m1 This signature no longer counts" in words(page, "#path .step-done")
    assert "The change gave the turn to m1" in words(page, "main")


def test_the_last_line_fills_the_start_form_and_keeps_what_was_typed(office_for):
    office = office_for(PROCESS)
    client = office["requester"]
    assert not client.page("/requests/new/P").select("[name=reuse]")
    office.live.start(data={"signers": ["y", "x"]})
    page = html(Filled(client, client.page("/requests/new/P"), "start").send(data_amount="7", reuse="1"))
    assert [each["value"] for each in page.select("[name=data-signers] [selected]")] == ["y", "x"]
    assert page.select_one("[name=data-amount]")["value"] == "7"
    assert len(office.live.found("requester", "mine")) == 1
