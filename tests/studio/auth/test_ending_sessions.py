"""What signing out and a new password end, and going on after signing in again."""

from io import BytesIO

import pytest
from playwright.sync_api import expect

from engine.operations.access import CONSOLE
from engine.operations.people.signing_in import sessions
from engine.operations.people.signing_in.links import new_password_link
from engine.operations.people.tokens import actor_for_token, create_token
from engine.operations.people.users import set_active
from tests.accounts import person
from tests.studio.browsing import PASSWORD
from tests.studio.forms import html_of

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


@pytest.mark.parametrize("loses_cookie", [False, True])
def test_a_plain_form_sent_after_the_session_ended_is_kept_and_sent_again(site, signed_in, browse, loses_cookie):
    signed_in("kim")
    kim = browse("kim")
    kim.go("/profile")
    kim.page.get_by_label("Full name").fill('"Typed" <before>')
    kim.page.get_by_label("Email address").fill("kim@example.com")
    kim.page.get_by_label("Your password").fill(PASSWORD)
    if loses_cookie:
        kim.page.context.clear_cookies()
    else:
        set_active(site, CONSOLE, "kim", False), set_active(site, CONSOLE, "kim", True)
    kim.press("Save")
    assert "status of 401" in kim.errors.pop()
    assert PASSWORD not in kim.page.content() and kim.accessibility_violations() == []
    type(kim)(kim.page.context.new_page()).sign_in("kim")
    kim.page.get_by_label("Current password").fill(PASSWORD)
    kim.press("Send it again")
    expect(kim.page.locator(".who")).to_have_text('"Typed" <before>')
    expect(kim.page.get_by_label("Email address")).to_have_value("kim@example.com")


def test_a_kept_form_asks_for_its_files_again_and_another_sites_form_is_not_kept(visitor):
    def sent_from(origin):
        form = {"note": "Typed", "file": (BytesIO(b"name"), "people.csv")}
        return visitor().post("/admin/people-file", data=form, headers={"Origin": origin})

    kept = html_of(sent_from("http://localhost"))
    assert kept.select_one("[name=note]")["value"] == "Typed"
    assert "people.csv" in kept.select_one("[type=file][name=file]").parent.text
    assert sent_from("http://elsewhere.test").location == "/sign-in"
