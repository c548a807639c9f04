"""Signing on, linking, groups from a claim, and setting it all up."""

import time
from urllib.parse import parse_qs, urlsplit

import pytest
from joserfc.jwk import RSAKey

from engine.operations.access import CONSOLE
from engine.operations.administration.sign_on_setup import set_group_claim, turn_off_sign_on
from engine.operations.administration.site_setup import set_up_mail
from engine.operations.people.members import add_members, roster
from engine.operations.people.people_file.importing import import_people
from engine.operations.people.sign_on.linking import sign_on
from engine.operations.people.sign_on.provider import ATTEMPT_SECONDS, Identity
from engine.operations.people.signing_in.links import ask_for_reset
from engine.operations.people.users import Details, invite_user, list_users, open_user, set_active
from engine.store.site.settings import Smtp
from engine.store.tables import Base
from tests.accounts import audited, person
from tests.live import Live
from tests.servers import refusing_port
from tests.studio.api.samples import ORDERS
from tests.studio.browsing import PASSWORD
from tests.studio.forms import complaints

pytestmark = pytest.mark.filterwarnings("ignore::authlib.deprecate.AuthlibDeprecationWarning")  # of the mock's making


def who(client):
    if client.get("/profile").status_code != 200:
        return None
    return client.page("/profile").select_one(".page-head .quiet").text.removeprefix("Signed in as ")


def link(provider, client, subject):
    provider.knows(subject)
    return client.get(provider.answer(client.post("/sign-on/link", data={"current": PASSWORD}), sub=subject))


def test_it_is_off_until_it_is_set_up_and_once_it_is_turned_off(site, visitor, running_provider):
    client = visitor()
    assert client.get("/sign-on").status_code == 404
    running_provider.serve(site)
    assert "Sign in with Company login" in client.get("/sign-in").text
    turn_off_sign_on(site, CONSOLE)
    assert "Sign in with" not in client.get("/sign-in").text
    assert client.get("/sign-on/return?code=a&state=b").status_code == 404


def test_the_redirect_address_is_the_sites_own_whatever_the_browser_claims(provider, visitor):
    asked = parse_qs(urlsplit(visitor().get("/sign-on", headers={"Host": "other.test"}).location).query)
    assert asked["redirect_uri"] == ["http://localhost/sign-on/return"]
    assert (asked["response_type"], asked["code_challenge_method"]) == (["code"], ["S256"])


def test_a_newcomer_gets_a_plain_account_that_follows_their_subject(site, provider, visitor):
    first, second = visitor(), visitor()
    provider.sign_on(first, "s1", preferred_username="buyer", name="첫 구매자", email="a@example.com")
    assert open_user(site, CONSOLE, who(first)).details == Details("첫 구매자", "a@example.com")
    provider.sign_on(second, "s1", preferred_username="renamed", email="b@example.com")
    provider.sign_on(second, "s1", email="c@example.com", email_verified=False)
    assert (who(second), open_user(site, CONSOLE, "buyer").details.email) == ("buyer", "b@example.com")
    assert "Change the password" not in second.get("/profile").text
    assert second.post("/sign-on/unlink").status_code == 422


def test_newcomers_stay_out_by_default(site, provider, visitor):
    provider.serve(site)
    assert provider.sign_on(visitor(), "s1", preferred_username="buyer").status_code == 403
    assert list_users(site, CONSOLE).items == []


def test_a_matching_name_email_or_subject_opens_no_account(site, provider, visitor):
    person(site, "root", admin=True)
    client = visitor()
    assert provider.sign_on(client, "s1", preferred_username="ROOT").status_code == 409
    assert who(client) is None
    provider.sign_on(client, "s1", preferred_username="buyer", email="root@example.com")
    assert who(client) == "buyer"
    assert (
        sign_on(site, Identity("https://other.test", "s1", {"preferred_username": "twin", "hd": "example.com"})).name
        == "twin"
    )


def test_claims_that_are_unfit_to_keep_are_passed_over(site, provider, visitor):
    client = visitor()
    provider.sign_on(client, "s1", preferred_username="two words", name="a\0b", email=["x"], groups=[{"a": 1}, 3])
    assert (who(client), open_user(site, CONSOLE, "s1").details) == ("s1", Details())


def test_a_user_links_their_account_with_their_password_and_can_unlink(site, provider, signed_in, visitor):
    provider.serve(site)
    owner, rival, later = signed_in("owner"), signed_in("rival"), visitor()
    assert owner.post("/sign-on/link", data={"current": "wrong"}).status_code == 422
    assert link(provider, owner, "s1").location == "/profile"
    assert link(provider, rival, "s1").status_code == 409
    provider.sign_on(later, "s1")
    assert who(later) == "owner"
    owner.post("/sign-on/unlink")
    assert provider.sign_on(visitor(), "s1").status_code == 403


def test_a_link_is_only_for_the_person_who_began_it(provider, signed_in):
    signed_in("next")
    client = signed_in("first")
    back = provider.answer(client.post("/sign-on/link", data={"current": PASSWORD}), sub="s1")
    client.post("/sign-in", data={"name": "next", "password": PASSWORD})
    assert client.get(back).status_code == 422


def test_an_invitation_can_be_taken_up_by_signing_on_and_gives_no_password(site, provider, visitor):
    token, client = invite_user(site, CONSOLE, "invited", Details(email="i@example.com")).token, visitor()
    provider.knows("s1")
    client.get(provider.answer(client.post(f"/sign-on/invitation/{token}"), sub="s1"))
    assert who(client) == "invited"
    assert visitor().post(f"/sign-on/invitation/{token}").status_code == 404
    set_up_mail(site, CONSOLE, Smtp(host="127.0.0.1", sender="waypost@example.com"))
    ask_for_reset(site, "invited", "")
    with site.database.read_session() as session:
        assert session.execute(Base.metadata.tables["outbox"].select()).all() == []


def test_a_deactivated_user_stays_out(site, provider, visitor):
    client = visitor()
    provider.sign_on(client, "s1")
    set_active(site, CONSOLE, "s1", False)
    assert provider.sign_on(client, "s1").status_code == 403
    assert who(client) is None


@pytest.mark.parametrize(("wanted", "reached"), [("/requests?view=all",) * 2, ("//other.test", "/")])
def test_it_goes_on_to_a_local_address_only(provider, visitor, wanted, reached):
    client = visitor()
    provider.knows("s1", hd="example.com")
    button = client.page("/sign-in", query_string={"next": wanted}).select_one("form a.btn")
    assert client.get(provider.answer(client.get(button["href"]), sub="s1")).location == reached


def test_an_id_token_that_is_wrong_in_any_way_is_refused(provider, visitor):
    client = visitor()
    wrong = [{"iss": "https://other.test"}, {"aud": "other"}, {"azp": "other"}, {"exp": 1}, {"exp": None}]
    for provider.spoiled in [*wrong, {"nonce": "other"}, {"nonce": None}, {"sub": "other"}, {"sub": ""}, {"sub": 5}]:
        assert provider.sign_on(client, "s1").status_code == 422, provider.spoiled
    provider.spoiled, provider.signing_key = {}, RSAKey.generate_key()
    assert provider.sign_on(client, "s1").status_code == 422
    assert who(client) is None


def test_an_answer_counts_once_in_time_and_in_the_browser_that_asked(provider, visitor, monkeypatch):
    client, other = visitor(), visitor()
    provider.knows("s1", hd="example.com")

    def answer(**form):
        return provider.answer(client.get("/sign-on"), **form or {"sub": "s1"})

    other.get("/sign-on")
    assert other.get(answer()).status_code == 422
    assert client.get(answer().replace("code=", "code=x")).status_code == 422
    assert client.get(f"{answer()}&iss=https://other.test").status_code == 422
    assert client.get(answer(action="deny")).status_code == 422
    assert who(client) is who(other) is None
    back = answer()
    assert [client.get(back).status_code for _ in range(2)] == [303, 422]
    back, late = answer(), time.time() + ATTEMPT_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: late)
    assert "has expired" in client.get(back).text


def test_a_claim_fills_groups_and_leaves_members_who_were_added_by_hand(any_site, running_provider):
    site = any_site
    running_provider.reset()
    running_provider.serve(site, creates_accounts=True, domains=["example.com"])
    Live(site, ORDERS)
    set_group_claim(site, CONSOLE, "realm.roles", "CN=Red,DC=example = p.red\nblue = P.BLUE")

    def groups_with(roles):
        sign_on(site, Identity(running_provider.issuer, "s1", {"realm": {"roles": roles}, "hd": "example.com"}))
        return {key for key, members in roster(site, CONSOLE, "P").people.groups.items() if "s1" in members}

    assert groups_with(["CN=Red,DC=example", "blue", "green"]) == {"red", "blue"}
    assert groups_with("blue") == {"blue"}
    assert audited(site)[0] == "Sign-on removed s1 from the group RED"
    assert "Sign-on added s1 to the group RED" in audited(site)
    add_members(site, CONSOLE, "P", "BLUE", ["s1"])
    assert groups_with(["CN=Red,DC=example", "blue"]) == {"red", "blue"}
    assert groups_with([]) == {"blue"}
    groups_with("CN=Red,DC=example")
    import_people(site, CONSOLE, b"name,groups\ns1,P.RED\n", "people.csv")
    assert groups_with([]) == {"red", "blue"}


def test_a_claim_that_only_userinfo_holds_counts(site, provider, visitor):
    Live(site, ORDERS)
    set_group_claim(site, CONSOLE, "groups", "red = P.RED")
    provider.spoiled = {"groups": None}
    provider.sign_on(visitor(), "s1", groups=["red"])
    assert "s1" in roster(site, CONSOLE, "P").people.groups["red"]


def test_the_admin_page_says_what_is_wrong_and_never_shows_the_secret(site, provider, signed_in):
    admin = signed_in("root", admin=True)
    Live(site, ORDERS)

    def save(**changes):
        given = {"issuer": provider.issuer, "client_id": "waypost", "label": "Login", "scopes": "groups"}
        return admin.post("/admin/sign-on/provider", data=given | changes)

    with refusing_port() as port:
        assert "cannot be reached" in complaints(save(issuer=f"http://127.0.0.1:{port}", client_secret="x"))
    assert "answered 404" in complaints(save(issuer=f"{provider.issuer}/realm", client_secret="x"))
    assert "does not match" in complaints(save(issuer=f"{provider.issuer}/", client_secret="x"))
    assert "needed" in complaints(save(client_id="another"))
    provider.metadata = {"token_endpoint": "http://login.test/token"}
    assert "not an https" in complaints(save())
    provider.reset()
    assert save().status_code == 303
    saved = site.settings().provider
    assert (saved.client_secret, saved.scopes, saved.creates_accounts) == ("s3cret", "openid groups", False)
    assert "s3cret" not in admin.get("/admin/sign-on").text + repr(saved) + str(audited(site))
    for rules, complaint in [("red", "Write “red”"), ("a = Q.RED", "no process Q"), ("a = P.PINK", "no group PINK")]:
        assert complaint in complaints(admin.post("/admin/sign-on/groups", data={"claim": "groups", "rules": rules}))


def test_linking_and_signing_on_in_a_browser(site, provider, server, signed_in, browse):
    provider.serve(site, server)
    signed_in("root", admin=True)

    def authorize(page):
        page.get_by_placeholder("sub").fill("s1")
        page.get_by_role("button", name="Authorize").click()
        page.wait_for_selector("nav[aria-label=Site]")

    root = browse("root")
    root.go("/profile")
    root.page.get_by_label("Your password here").fill(PASSWORD)
    root.page.get_by_role("button", name="Link Company login").click()
    authorize(root.page)
    root.page.context.clear_cookies()
    root.go("/admin/sign-on")
    root.page.get_by_role("link", name="Sign in with Company login").click()
    authorize(root.page)
    assert root.page.url == f"{server}/admin/sign-on"
    assert root.accessibility_violations() == []


def test_saving_one_form_of_the_page_keeps_what_is_typed_in_the_other(site, provider, signed_in, browse):
    turn_off_sign_on(site, CONSOLE)
    signed_in("root", admin=True)
    root = browse("root")
    root.go("/admin/sign-on")
    for label, text in {"Issuer": provider.issuer, "Client ID": "a", "Client secret": "b", "Name": "First"}.items():
        root.page.get_by_label(label, exact=True).fill(text)
    root.press("Test and turn on")
    name, claim = (root.page.get_by_label(label, exact=True) for label in ("Name", "Claim"))
    claim.fill("roles")
    root.press("Test and save")
    name.fill("Second")
    root.press("Save the groups")
    settings = site.settings()
    assert (name.input_value(), settings.provider.label, settings.group_claim.name) == ("Second", "First", "roles")
    assert root.page.get_by_role("button", name="Turn off").is_visible()
