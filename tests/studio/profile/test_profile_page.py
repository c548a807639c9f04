import re
from datetime import UTC, datetime

import pytest

from engine.operations.people.absences import list_absences
from engine.operations.people.profile import my_profile
from engine.operations.people.tokens import actor_for_token
from tests.accounts import person
from tests.studio.browsing import PASSWORD

AWAY = {"stand_in": "lee", "begins": "2090-01-07", "ends": "2090-01-11"}


@pytest.fixture(params=[False, True], ids=["user", "admin"])
def kim(request, signed_in):
    return signed_in("kim", admin=request.param)


def test_a_visitor_reaches_no_profile_route(app, visitor):
    stranger = visitor()
    for rule in (rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith("profile.")):
        ask = stranger.post if "POST" in rule.methods else stranger.get
        assert ask(rule.rule.replace("<int:number>", "1")).location.startswith("/sign-in")


def test_details_are_saved_and_a_new_address_takes_the_password(site, kim):
    typed = {"display_name": "김민지", "email": "kim@example.com"}
    refused = kim.post("/profile", data=typed)
    assert (refused.status_code, "김민지" in refused.text) == (422, True)
    kim.post("/profile", data=typed | {"current": PASSWORD})
    assert my_profile(site, kim.actor) == ("김민지", "kim@example.com", False, "", "")


def test_a_new_password_ends_only_the_other_sessions(kim, visitor):
    elsewhere = visitor()
    elsewhere.post("/sign-in", data={"name": "kim", "password": PASSWORD})
    assert kim.post("/profile/password", data={"current": "wrong", "password": "a new password"}).status_code == 422
    kim.post("/profile/password", data={"current": PASSWORD, "password": "a new password"})
    assert (kim.get("/profile").status_code, elsewhere.get("/profile").status_code) == (200, 303)


def test_a_token_is_shown_once_and_revoked_only_by_its_owner(site, kim, signed_in):
    [token] = re.findall(r'value="(wp_[^"]+)"', kim.post("/profile/tokens", data={"label": "Payroll"}).text)
    page = kim.page("/profile")
    revoke = page.select_one("form[action$=revoke]")["action"]
    assert token not in str(page)
    assert signed_in("lee").post(revoke).status_code == 404
    assert actor_for_token(site, token) == kim.actor
    kim.post(revoke)
    assert actor_for_token(site, token) is None


def test_a_site_admin_sets_and_removes_the_stand_in_of_someone_who_fell_ill(site, signed_in):
    root, kim, _ = signed_in("root", admin=True), signed_in("kim"), person(site, "lee")
    refused = root.post("/admin/user/stand-ins?name=kim", data=AWAY | {"stand_in": "kim"})
    assert (refused.status_code, 'id="stand_in-error"' in refused.text) == (422, True)
    page = root.page(root.post("/admin/user/stand-ins?name=kim", data=AWAY).location)
    assert "lee stands in for kim" in page.text
    assert "lee stands in for you" in kim.page("/profile").text
    root.post(page.select_one("form[action$=remove]")["action"], data={"name": "kim"})
    assert list_absences(site, kim.actor, "kim") == []


def test_a_stand_in_sees_the_absence_and_cannot_remove_it(site, kim, signed_in):
    lee = signed_in("lee")
    kim.post("/profile/stand-ins", data=AWAY | {"zone": "../nowhere"})
    assert "You stand in for kim" in lee.page("/profile").text
    remove = kim.page("/profile").select_one("form[action$=remove]")["action"]
    assert lee.post(remove).status_code == 404
    kim.post(remove)
    assert list_absences(site, kim.actor, "kim") == []


@pytest.mark.parametrize(
    "wrong", [{"stand_in": ""}, {"stand_in": "kim"}, {"ends": "2090-01-06"}, {"ends": "9999-12-31"}, {"begins": "soon"}]
)
def test_a_bad_absence_is_refused_beside_its_field(site, signed_in, wrong):
    person(site, "lee")
    response = signed_in("kim").post("/profile/stand-ins", data=AWAY | wrong)
    assert (response.status_code, f'id="{next(iter(wrong))}-error"' in response.text) == (422, True)


def test_days_away_are_whole_days_in_the_browsers_zone(site, signed_in, browse):
    actor, _ = signed_in("kim").actor, person(site, "lee")
    kim = browse("kim", timezone_id="Asia/Seoul")
    kim.go("/profile")
    kim.pick(kim.page.locator("select[name=stand_in]"), "lee")
    kim.page.get_by_label("First day away").fill(AWAY["begins"])
    kim.page.get_by_label("Last day away").fill(AWAY["ends"])
    kim.press("Set the stand-in")
    [absence] = list_absences(site, actor, "kim")
    assert (absence.begins, absence.ends) == tuple(datetime(2090, 1, day, 15, tzinfo=UTC) for day in (6, 11))
    assert kim.accessibility_violations() == []


def test_a_digest_takes_the_zone_of_the_browser_that_turns_it_on(site, kim):
    for typed, zone in (("Asia/Tokyo", "Asia/Tokyo"), ("Europe/Paris", "Asia/Tokyo"), (None, ""), ("Nowhere", "UTC")):
        kim.post("/profile", data={"wants_digest": "y", "zone": typed} if typed else {})
        assert my_profile(site, kim.actor).digest_zone == zone
