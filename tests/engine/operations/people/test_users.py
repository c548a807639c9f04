from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from engine.operations.access import CONSOLE
from engine.operations.administration.audit_log import audit_log
from engine.operations.errors import Forbidden, Invalid, NotFound
from engine.operations.paging import PAGE_SIZE
from engine.operations.people.people_file.importing import import_people
from engine.operations.people.signing_in.passwords import sign_in
from engine.operations.people.signing_in.sessions import open_session, signed_in_actor
from engine.operations.people.tokens import actor_for_token, create_token
from engine.operations.people.users import Details, invite_user, list_users, open_user, set_active, update_user
from tests.accounts import PASSWORD, audited, person, refused


def test_details_are_saved_audited_and_reach_the_engine(any_site):
    admin, _ = person(any_site, "root", admin=True), person(any_site, "kim")
    with any_site.database.read_session() as session:
        assert any_site.people(session, 1).managers == {}
    details = Details("김민지", "kim@회사.example", "root", is_designer=True)
    update_user(any_site, admin, "KIM", details)
    assert open_user(any_site, admin, "kim").details == details
    assert {"Made root the manager of kim", "Made kim a designer"} <= set(audited(any_site))
    with any_site.database.read_session() as session:
        assert any_site.people(session, 1).managers == {"kim": "root"}


@pytest.mark.parametrize(
    ("details", "about"),
    [
        (Details(email="kim"), "email"),
        (Details(email="a@example.com, b@example.com"), "email"),
        (Details(email="a@example.com\nBcc: b@example.com"), "email"),
        (Details(manager="nobody"), "manager"),
        (Details(manager="KIM"), "manager"),
        (Details(display_name="a\0b"), "display_name"),
    ],
)
def test_a_bad_detail_is_named_and_adds_nobody(site, details, about):
    with refused(about):
        invite_user(site, CONSOLE, "kim", details)
    with pytest.raises(NotFound):
        open_user(site, CONSOLE, "kim")


def test_the_last_admin_who_can_sign_in_stays(site):
    admin = person(site, "root", admin=True)
    invite_user(site, admin, "invited", Details(is_admin=True))
    with refused("is_admin", "last site admin"):
        update_user(site, admin, "root", Details())
    with refused(None, "last site admin"):
        set_active(site, admin, "root", False)
    person(site, "second", admin=True)
    update_user(site, admin, "root", Details())
    assert not open_user(site, CONSOLE, "root").details.is_admin


def test_admins_who_remove_each_other_at_once_leave_one(any_site):
    admins = [person(any_site, f"admin{n}", admin=True) for n in range(6)]

    def remove_next(n):
        with suppress(Invalid):
            set_active(any_site, admins[n], admins[n - 1].name, False)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(remove_next, range(6)))
    assert sum(user.active for user in list_users(any_site, CONSOLE).items) == 1


def test_deactivation_ends_sessions_and_tokens_for_good(site):
    kim = person(site, "kim")
    token, cookie = create_token(site, kim, "script"), open_session(site, kim)
    set_active(site, CONSOLE, "kim", False)
    with pytest.raises(Invalid):
        sign_in(site, "kim", PASSWORD, "here")
    set_active(site, CONSOLE, "kim", True)
    assert signed_in_actor(site, cookie) is None
    assert actor_for_token(site, token) is None
    assert sign_in(site, "kim", PASSWORD, "here").name == "kim"


def test_users_are_paged_and_searched(any_site):
    rows = "".join(f"u{n:03},,\n" for n in range(PAGE_SIZE))
    import_people(any_site, CONSOLE, f"name,full name,email\n{rows}z,Émile Zola,ez@example.com".encode(), "a.csv")

    def found(search="", page=1):
        return [user.name for user in list_users(any_site, CONSOLE, search, page).items]

    assert list_users(any_site, CONSOLE).last == 2
    assert found(page=2) == found(page=10**30) == found("émile") == found("ZOLA") == found("ez@") == ["z"]
    assert found("%") == found("\0\ud800") == []


def test_the_audit_log_is_newest_first_and_searchable(any_site):
    admin = person(any_site, "root", admin=True)
    invite_user(any_site, admin, "kim", Details())
    assert [(entry.name, entry.summary) for entry in audit_log(any_site, admin, "KIM").items] == [
        ("root", "Added the user kim")
    ]
    assert audited(any_site)[-1] == "Added the site admin root"


@pytest.mark.parametrize(
    "action",
    [
        list_users,
        audit_log,
        lambda site, actor: open_user(site, actor, "kim"),
        lambda site, actor: invite_user(site, actor, "new", Details()),
        lambda site, actor: update_user(site, actor, "kim", Details(is_admin=True)),
        lambda site, actor: set_active(site, actor, "kim", False),
    ],
)
def test_only_site_admins_manage_users(site, action):
    with pytest.raises(Forbidden):
        action(site, person(site, "kim"))
