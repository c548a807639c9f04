from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from engine.operations.access import CONSOLE
from engine.operations.errors import Forbidden, NotFound
from engine.operations.people.profile import Profile, my_profile, update_profile
from engine.operations.people.signing_in.links import (
    MAX_RESETS_PER_NAME,
    ask_for_reset,
    link_holder,
    new_password_link,
    use_link,
)
from engine.operations.people.signing_in.passwords import change_password, sign_in
from engine.operations.people.signing_in.sessions import open_session, signed_in_actor
from engine.operations.people.users import Details, invite_user, set_active, update_user
from tests.accounts import PASSWORD, everything_stored, person, refused, timerless_worker, token_in

pytest_plugins = ["tests.servers"]


def test_an_invitation_sets_a_password_once(any_site):
    link = invite_user(any_site, CONSOLE, "kim", Details(email="kim@example.com"))
    assert (link.kind, link.mailed_to) == ("invitation", None)
    with refused("password"):
        use_link(any_site, link.token, "short")

    def use(number):
        with suppress(NotFound):
            return use_link(any_site, link.token, f"password {number}") and number

    with ThreadPoolExecutor(5) as pool:
        [winner] = filter(None, pool.map(use, range(1, 6)))
    assert sign_in(any_site, "kim", f"password {winner}", "here").name == "kim"


def test_a_reset_ends_sessions_only_when_it_is_used(site):
    kim = person(site, "kim")
    link = new_password_link(site, CONSOLE, "kim")
    cookie = open_session(site, kim)
    assert signed_in_actor(site, cookie)
    use_link(site, link.token, "another password")
    assert signed_in_actor(site, cookie) is None


@pytest.mark.parametrize(
    "void",
    [
        lambda site, kim, clock: clock.advance(hours=2),
        lambda site, kim, clock: new_password_link(site, CONSOLE, "kim"),
        lambda site, kim, clock: change_password(site, kim, PASSWORD, "another password", "here"),
        lambda site, kim, clock: [set_active(site, CONSOLE, "kim", active) for active in (False, True)],
        lambda site, kim, clock: update_user(site, CONSOLE, "kim", Details(email="new@example.com")),
        lambda site, kim, clock: update_profile(site, kim, Profile("", "new@example.com", True), PASSWORD),
    ],
)
def test_what_voids_a_link(site, clock, void):
    kim = person(site, "kim")
    link = new_password_link(site, CONSOLE, "kim")
    assert link_holder(site, link.token).name == "kim"
    void(site, kim, clock)
    with pytest.raises(NotFound):
        link_holder(site, link.token)


def test_a_mailed_link_works_and_is_never_stored(site, mail_server):
    mail_server.set_up(site)
    shown = invite_user(site, CONSOLE, "kim", Details(email="kim@example.com"))
    timerless_worker(site).run_once()
    [message] = mail_server.messages
    mailed = token_in(message)
    assert f"https://waypost.test/password/{mailed}" in message.get_content()
    assert not any(token.encode() in everything_stored(site) for token in (mailed, shown.token))
    assert use_link(site, mailed, PASSWORD).name == "kim"
    with pytest.raises(NotFound):
        link_holder(site, shown.token)


def test_asking_for_a_reset_mails_only_real_people_and_not_without_end(any_site, mail_server):
    mail_server.set_up(any_site)
    person(any_site, "kim"), person(any_site, "lee"), person(any_site, "silent", email="")
    for typed in ["nobody", "", "silent", "\0", "LEE@example.com", *["Kim"] * 10]:
        assert ask_for_reset(any_site, typed, "here") is None
    timerless_worker(any_site).run_once()
    assert [m["To"] for m in mail_server.messages] == ["lee@example.com", *["kim@example.com"] * MAX_RESETS_PER_NAME]
    assert sign_in(any_site, "kim", PASSWORD, "here")


def test_only_a_site_admin_is_shown_a_link(site):
    with pytest.raises(Forbidden):
        new_password_link(site, person(site, "kim"), "kim")


def test_moving_where_links_go_takes_the_password(site):
    kim = person(site, "kim")
    update_profile(site, kim, Profile("Kim", "kim@example.com", False))
    for password in ("", "a wrong password"):
        with refused("current"):
            update_profile(site, kim, Profile("Kim", "new@example.com", False), password)
    assert my_profile(site, kim) == Profile("Kim", "kim@example.com", False)
