from io import BytesIO

from werkzeug.http import parse_options_header

from engine.operations.access import CONSOLE
from engine.operations.administration.site_setup import set_upload_cap
from engine.operations.requests.opening import get_request
from tests.studio.requests.office import PURCHASE, Filled, html, is_sent_to_sign_in, words

NAME, CONTENT = "견적서 100%; é.html", b"<script>alert(1)</script>"


def start_with(office, content):
    form = Filled(office["requester"], office["requester"].page(f"/requests/new/{PURCHASE}"), "start")
    return form.send(data_amount="5", data_quotes=(BytesIO(content), NAME))


def test_a_file_is_a_download_for_those_who_may_see_its_request(office):
    link = office["manager"].page(start_with(office, CONTENT).location).select_one("#details a")
    for name in ("requester", "manager"):
        response = office[name].get(link["href"])
        assert (response.data, response.mimetype) == (CONTENT, "application/octet-stream")
        assert parse_options_header(response.headers["Content-Disposition"]) == ("attachment", {"filename": NAME})
        assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert office["outsider"].get(link["href"]).status_code == 404
    assert is_sent_to_sign_in(office.visitor().get(link["href"]))


def test_a_file_over_the_limit_starts_nothing(office):
    set_upload_cap(office.site, CONSOLE, 10**6)
    response = start_with(office, b"x" * (10**6 + 1))
    assert "larger than the limit of 1 MB" in words(html(response), "#data-quotes-error")
    assert office.live.found("requester") == []


def test_unticking_the_last_file_removes_it(office):
    start_with(office, CONTENT)
    stored = office.live.decide(
        get_request(office.site, office.live["manager"], 1), "manager", "RETURNED", note="No quote needed"
    )
    assert office.form("requester", stored).send(data_quotes=[]).status_code == 303
    assert "quotes" not in office.now(stored).data
