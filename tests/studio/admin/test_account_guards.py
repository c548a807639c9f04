"""Stale forms, reloads, and what an admin may not gain unnoticed."""

from datetime import timedelta

import pytest
from sqlalchemy import select, update

from engine.operations.access import CONSOLE
from engine.operations.administration.audit_log import audit_log
from engine.operations.administration.site_setup import set_site_address, set_up_mail
from engine.operations.people.absences import add_absence, list_absences
from engine.operations.people.accounts import search_users
from engine.operations.people.profile import my_profile
from engine.operations.people.signing_in.links import link_holder, new_password_link, use_link
from engine.operations.people.tokens import list_tokens
from engine.operations.people.users import Details, invite_user, list_users, open_user, set_active, update_user
from engine.store.site.settings import Smtp
from engine.store.tables.delivery import OutboxRow
from tests.accounts import audited, person, refused
from tests.studio.forms import complaints, html_of, values_of

KIM = "/admin/user?name=kim"


@pytest.fixture
def root(site, signed_in):
    person(site, "kim", admin=True), person(site, "lee")
    return signed_in("root", admin=True)


def form_at(page, action, **typed):
    values = values_of(page.select_one(f"main form[action='{action}']"))
    return {**values.to_dict(), **typed}


def test_a_stale_user_form_brings_no_role_back_and_keeps_what_was_typed(site, root):
    stale = form_at(root.page(KIM), KIM, display_name="김민지")
    update_user(site, CONSOLE, "kim", Details("Kim", "new@example.com", "lee"))
    again = root.post(KIM, data=stale)
    assert again.status_code == 409 and "Someone changed kim" in complaints(again)
    assert [error["id"] for error in html_of(again).select(".field-error")] == ["display_name-error"]
    assert open_user(site, CONSOLE, "kim").details.display_name == "Kim"
    assert root.post(KIM, data=form_at(html_of(again), KIM)).status_code == 303
    assert open_user(site, CONSOLE, "kim").details == Details("김민지", "new@example.com", "lee")


def test_a_stale_profile_keeps_what_an_admin_changed(site, signed_in):
    kim = signed_in("kim")
    stale = form_at(kim.page("/profile"), "/profile")
    del stale["wants_waiting_mail"]
    update_user(site, CONSOLE, "kim", Details("Kim", "new@example.com"))
    again = kim.post("/profile", data=stale)
    assert again.status_code == 409
    kim.post("/profile", data=form_at(html_of(again), "/profile"))
    assert my_profile(site, kim.actor) == ("Kim", "new@example.com", False, "", "")


def test_reloading_makes_no_second_token_or_link(site, root):
    token = form_at(root.page("/profile"), "/profile/tokens#tokens", label="Payroll")
    made = root.post("/profile/tokens", data=token)
    assert "No new token" in complaints(root.post("/profile/tokens", data=token))
    root.post("/profile/tokens", data=form_at(html_of(made), "/profile/tokens#tokens", label="Next"))
    assert [token.label for token in list_tokens(site, root.actor)] == ["Payroll", "Next"]

    asked = form_at(root.page(KIM), "/admin/user/link")
    link = html_of(root.post("/admin/user/link", data=asked)).select_one("#secret")["value"]
    assert "No new link" in complaints(root.post("/admin/user/link", data=asked))
    assert link_holder(site, link.rpartition("/")[2]).name == "kim"


def test_a_site_admin_cannot_name_themselves_a_stand_in(site, root):
    away = {"stand_in": "ROOT", "begins": "2090-01-07", "ends": "2090-01-11"}
    assert "cannot make yourself" in complaints(root.post("/admin/user/stand-ins?name=lee", data=away))
    assert list_absences(site, CONSOLE, "lee") == []


def test_the_audit_log_shows_how_an_admin_could_have_taken_an_account(site, root):
    update_user(site, root.actor, "lee", Details(email="root@example.org"))
    use_link(site, new_password_link(site, root.actor, "lee").token, "a new password")
    assert "Changed the email address of lee from lee@example.com to root@example.org" in audited(site)
    assert "The account lee was opened by a link that root made and saw" in audited(site)


def test_a_deactivated_stand_in_or_manager_is_flagged(site, root, signed_in):
    away = signed_in("away")
    add_absence(site, away.actor, "away", "lee", site.now(), site.now() + timedelta(days=9))
    update_user(site, CONSOLE, "away", Details(manager="lee"))
    set_active(site, CONSOLE, "lee", False)
    assert "lee can no longer stand in for you" in away.page("/profile").text
    assert "Their manager, lee, is deactivated" in root.page("/admin/user?name=away").text
    with refused("manager", "deactivated"):
        update_user(site, CONSOLE, "kim", Details(manager="lee", is_admin=True))


def test_correcting_an_address_sends_a_failed_invitation_again_but_no_reset(any_site):
    site = any_site
    set_site_address(site, CONSOLE, "https://waypost.test")
    set_up_mail(site, CONSOLE, Smtp(host="127.0.0.1", sender="waypost@example.com"))
    invite_user(site, CONSOLE, "new", Details(email="typo@example.com"))
    new_password_link(site, CONSOLE, person(site, "old").name)
    with site.database.write_connection() as connection:
        connection.execute(update(OutboxRow).values(status="failed"))
    assert update_user(site, CONSOLE, "new", Details(email="right@example.com"))
    assert not update_user(site, CONSOLE, "old", Details(email="other@example.com"))
    with site.database.read_connection() as connection:
        mails = connection.execute(select(OutboxRow.kind, OutboxRow.recipient, OutboxRow.status)).all()
    assert mails == [("invitation", "new", "pending")]


def test_people_are_found_without_their_accents(any_site):
    people = {"s": "Siobhán Ó Sé", "İzmir": "", "k": "김민지", "y": "ヤマダ"}
    for name, full_name in people.items():
        invite_user(any_site, CONSOLE, name, Details(full_name))
    for typed, name in {"se SIOBHAN": "s", "izmir": "İzmir", "민지": "k", "ﾔﾏﾀﾞ": "y"}.items():
        assert [user.name for user in search_users(any_site, typed)] == [name]
        assert [user.name for user in list_users(any_site, CONSOLE, typed).items] == [name]
    assert [entry.summary for entry in audit_log(any_site, CONSOLE, "izmir").items] == ["Added the user İzmir"]


def test_on_a_phone_the_audit_log_and_the_profile_are_whole(site, root, browse):
    update_user(site, CONSOLE, "root", Details("Root", "first.lastname@example.com", is_admin=True))
    phone = browse("root", viewport={"width": 375, "height": 700})
    for url, boxes in (("/admin/audit", "[role=region]"), ("/profile", "#details-email")):
        phone.go(url)
        assert phone.page.locator(boxes).evaluate("box => box.scrollWidth <= box.clientWidth"), url
