from engine.operations.background import worker_for
from tests.accounts import person, token_in

pytest_plugins = ["tests.servers"]


def test_the_answer_is_the_same_for_anyone_and_the_link_has_the_configured_address(site, visitor, mail_server):
    mail_server.set_up(site)
    person(site, "kim")
    stranger = visitor()
    answers = [stranger.post("/forgot-password", data={"who": who}) for who in ("kim", "nobody")]
    assert len({(answer.status_code, answer.location, answer.text) for answer in answers}) == 1
    worker_for(site).run_once()
    [message] = mail_server.messages
    assert "https://waypost.test/password/" in message.get_content()
    link = f"/password/{token_in(message)}"
    assert stranger.page(link).select_one("#holder")["value"] == "kim"
    assert stranger.post(link, data={"password": "short"}).status_code == 422
    stranger.post(link, data={"password": "a new password"})
    assert "Signed in as kim" in stranger.page("/profile").text


def test_without_mail_the_page_says_whom_to_ask(visitor):
    assert "Ask a site admin" in visitor().page("/forgot-password").text
