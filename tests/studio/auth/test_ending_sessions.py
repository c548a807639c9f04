"""What signing out and a new password end, and going on after signing in again."""

import pytest
from playwright.sync_api import expect

from engine.operations.access import CONSOLE
from engine.operations.people.signing_in import sessions
from engine.operations.people.signing_in.links import new_password_link
from engine.operations.people.tokens import actor_for_token, create_token
from tests.accounts import person
from tests.studio.browsing import PASSWORD

KIM = {"name": "kim", "password": PASSWORD}


def test_signing_out_ends_a_copied_cookie_and_no_other_browser(signed_in, visitor):
    kim, copy, phone = signed_in("kim"), visitor(), visitor()
    phone.post("/sign-in", data=KIM)
    copy.set_cookie("waypost", kim.get_cookie("waypost").value)
    assert copy.get("/profile").status_code == 200
    kim.post("/sign-out")
    assert [client.get("/profile").status_code for client in (kim, copy, phone)] == [303, 303, 200]


def test_a_reset_ends_sessions_and_tokens(site, signed_in, visitor):
    kim = signed_in("kim")
    token, link = create_token(site, kim.actor, "script"), new_password_link(site, CONSOLE, "kim")
    visitor().post(f"/password/{link.token}", data={"password": "a new password"})
    assert (kim.get("/profile").status_code, actor_for_token(site, token)) == (303, None)


@pytest.mark.parametrize("keep", [{}, {"keep_tokens": "y"}])
def test_changing_a_password_ends_tokens_unless_they_are_kept(site, signed_in, keep):
    kim = signed_in("kim")
    token = create_token(site, kim.actor, "script")
    kim.post("/profile/password", data={"current": PASSWORD, "password": "a new password"} | keep)
    assert bool(actor_for_token(site, token)) == bool(keep)


def test_the_oldest_session_makes_room(any_site, clock, monkeypatch):
    monkeypatch.setattr(sessions, "MAX_SESSIONS_PER_USER", 2)
    kim, cookies = person(any_site, "kim"), []
    for _ in range(3):
        clock.advance(days=1)
        cookies.append(sessions.open_session(any_site, kim))
    assert [sessions.signed_in_actor(any_site, cookie) for cookie in cookies] == [None, kim, kim]


def test_a_page_works_again_after_signing_in_in_another_tab(signed_in):
    kim, htmx = signed_in("kim"), {"HX-Request": "true"}
    kim.post("/sign-out")
    assert "Sign in in another tab" in kim.post("/profile", headers=htmx).text
    kim.post("/sign-in", data=KIM)
    assert kim.post("/profile", headers=htmx).status_code == 204


def test_it_works_too_when_the_browser_lost_its_cookie(signed_in, browse):
    signed_in("kim")
    kim = browse("kim")
    kim.go("/profile")
    kim.page.get_by_label("Full name").fill("Typed before")
    kim.page.context.clear_cookies()
    other_tab = type(kim)(kim.page.context.new_page())
    other_tab.sign_in("kim")
    kim.press("Save")
    expect(kim.page.locator(".who")).to_have_text("Typed before")
