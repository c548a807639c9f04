"""The first admin, signing in, and the safe defaults of every response."""

import pytest

from engine.examples import examples
from engine.operations.access import CONSOLE
from engine.operations.designs.transfer import install_examples
from engine.operations.people.accounts import add_user
from engine.operations.people.first_admin import issue_setup_token
from engine.operations.people.signing_in.passwords import MAX_FAILURES_PER_NAME, change_password
from engine.store.site.home import Home
from studio.app import create_app
from tests.studio.browsing import PASSWORD
from tests.studio.forms import HTMX, complaints


def test_the_one_time_link_creates_the_admin_of_the_examples(site, visitor):
    install_examples(site)
    link, client = f"/setup/{issue_setup_token(site)}", visitor()
    assert client.get("/setup/guess").status_code == 404
    assert "8 to" in complaints(client.post(link, data={"name": "dana", "password": "short"}))
    assert client.post(link, data={"name": "dana", "password": PASSWORD}).status_code == 303
    assert len(client.page("/processes").select(".process-card")) == sum(len(each.processes) for each in examples())
    assert "dana" in client.page("/processes/PURCHASE_REQUEST/people").select_one("#members-admin-role").text
    assert visitor().post(link, data={"name": "late", "password": PASSWORD}).status_code == 404
    assert issue_setup_token(site) is None


def test_a_visitor_is_sent_to_sign_in_and_htmx_is_told(visitor):
    client = visitor()
    assert client.get("/library/?q=a").location == "/sign-in?next=/library/?q%3Da"
    assert client.get("/library/", headers=HTMX).status_code == 401


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/library/?q=a", "/library/?q=a"),
        *((url, "/") for url in ("//a.example", "/\\a.example", "/\t/a.example", "https://a.example")),
    ],
)
def test_only_a_local_next_is_followed(site, visitor, wanted, reached):
    add_user(site, CONSOLE, "dana", PASSWORD)
    response = visitor().post("/sign-in", query_string={"next": wanted}, data={"name": "DANA", "password": PASSWORD})
    assert response.location == reached


def test_guessing_is_throttled_for_a_while(site, visitor, clock):
    add_user(site, CONSOLE, "dana", PASSWORD)
    client = visitor()
    for _ in range(MAX_FAILURES_PER_NAME):
        assert client.post("/sign-in", data={"name": "dana", "password": "wrong"}).status_code == 422
    assert client.post("/sign-in", data={"name": "dana", "password": PASSWORD}).status_code == 429
    clock.advance(minutes=11)
    assert client.post("/sign-in", data={"name": "dana", "password": PASSWORD}).status_code == 303


def test_a_password_change_and_signing_out_end_the_session(site, owner, signed_in):
    change_password(site, owner.actor, PASSWORD, "another password", "")
    assert owner.get("/processes").status_code == 303
    other = signed_in("other")
    other.post("/sign-out")
    assert other.get("/processes").status_code == 303


def test_a_post_needs_the_csrf_token(owner):
    assert owner.post("/new", data={"label": "Forged"}, headers={"X-CSRFToken": ""}).status_code == 400
    assert not owner.page("/processes").select(".process-card")


def test_headers_and_cookies_are_strict(app):
    plain, secure = (
        app.test_client().get("/sign-in", base_url=f"{scheme}://localhost") for scheme in ("http", "https")
    )
    assert plain.headers["Content-Security-Policy"].startswith("default-src 'self'; img-src 'self' data:")
    assert "HttpOnly" in plain.headers["Set-Cookie"]
    assert "SameSite=Lax" in plain.headers["Set-Cookie"]
    assert ("Secure" in plain.headers["Set-Cookie"], "Secure" in secure.headers["Set-Cookie"]) == (False, True)


def test_the_secret_key_is_private_and_the_app_never_migrates(tmp_path):
    app = create_app(Home(tmp_path / "new"))
    assert (tmp_path / "new" / "secret_key").stat().st_mode & 0o777 == 0o600
    response = app.test_client().get("/sign-in")
    assert (response.status_code, "waypost upgrade" in response.text) == (503, True)
