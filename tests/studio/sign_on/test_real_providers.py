"""What Google, Entra and AD FS really send, and a provider behind TLS."""

import ssl
from threading import Thread

import pytest
import trustme
from sqlalchemy import select
from werkzeug.serving import make_server

from engine.operations.access import CONSOLE
from engine.operations.administration.sign_on_setup import set_group_claim
from engine.operations.administration.site_setup import set_up_mail
from engine.operations.errors import Forbidden
from engine.operations.people.members import roster
from engine.operations.people.sign_on.linking import sign_on
from engine.operations.people.sign_on.provider import Identity
from engine.operations.people.users import list_users
from engine.store.site.settings import Smtp, change_settings
from engine.store.tables.delivery import OutboxRow
from tests.accounts import audited, person, refused
from tests.live import Live
from tests.studio.api.samples import ORDERS
from tests.studio.forms import complaints, html_of, values_of

pytestmark = pytest.mark.filterwarnings("ignore::authlib.deprecate.AuthlibDeprecationWarning")  # of the mock's making


def test_only_a_proven_domain_gets_an_account(site, provider):
    provider.serve(site, creates_accounts=True, domains=["@Example.COM", "회사.example"])
    verified = {"email": "a@example.com", "email_verified": True}
    strangers = [
        {},
        {"email": "a@example.com"},
        verified | {"email_verified": False},
        verified | {"email": "a@gmail.com"},
        verified | {"email": "a@notexample.com"},
        verified | {"email": "a@example.com.other.test"},
        verified | {"hd": "other.test"},
    ]
    private_google_account = Identity("https://accounts.google.com", "s", verified)
    for identity in [*(Identity(provider.issuer, "s", claims) for claims in strangers), private_google_account]:
        with pytest.raises(Forbidden, match="domain"):
            sign_on(site, identity)
    colleagues = [{"hd": "EXAMPLE.com"}, verified, {"email": "b@회사.example", "xms_edov": True}]
    for number, claims in enumerate(colleagues):
        sign_on(site, Identity(provider.issuer, f"s{number}", claims))
    assert list_users(site, CONSOLE).total == 3


@pytest.mark.parametrize("domains", [[], ["*"], ["*.example.com"], ["a@example.com"], ["https://example.com"], ["com"]])
def test_creating_accounts_needs_domains(site, provider, domains):
    with refused("domains"):
        provider.serve(site, creates_accounts=True, domains=domains)


def test_a_site_stored_without_domains_lets_in_only_those_who_have_an_account(site, provider, signed_in, visitor):
    provider.sign_on(visitor(), "known")
    with site.database.write_session() as session:
        change_settings(session, provider=site.settings().provider.model_dump(exclude={"domains"}))
    assert [provider.sign_on(visitor(), subject).status_code for subject in ("known", "new")] == [303, 403]
    assert "creates no accounts until" in signed_in("root", admin=True).page("/admin/sign-on").text


@pytest.mark.parametrize(
    "instead", [{}, {"groups": None}, {"hasgroups": True}, {"_claim_names": {"groups": "src1"}, "groups": []}]
)
def test_a_missing_claim_changes_no_group_and_the_admins_are_told_once(site, provider, signed_in, instead):
    Live(site, ORDERS)
    person(site, "chief", admin=True)
    root = signed_in("root", admin=True)
    set_up_mail(site, CONSOLE, Smtp(host="127.0.0.1", sender="waypost@example.com"))
    set_group_claim(site, CONSOLE, "groups", "board = P.RED")

    def is_member_after(claims):
        sign_on(site, Identity(provider.issuer, "cfo", {"hd": "example.com"} | claims))
        return "cfo" in roster(site, CONSOLE, "P").people.groups.get("red", ())

    assert is_member_after({"groups": ["board"]}) and is_member_after(instead) and is_member_after(instead)
    assert sum("left as they are" in line for line in audited(site)) == 1
    assert "Check groups" in root.page("/admin/users").text
    assert root.page("/admin/sign-on").select_one(".notice li a").text == "cfo"
    with site.database.read_connection() as connection:
        assert connection.scalars(select(OutboxRow.recipient).filter_by(kind="notice")).all() == ["chief"]
    assert not is_member_after({"groups": []})
    assert "Check groups" not in root.page("/admin/users").text


@pytest.mark.parametrize("status", [401, 403, 500])
def test_sign_on_goes_on_with_the_id_token_when_user_info_refuses(site, provider, visitor, status):
    provider.user_info_status, provider.spoiled = status, {"preferred_username": "from-token"}
    assert provider.sign_on(visitor(), "s1").status_code == 303
    assert [user.name for user in list_users(site, CONSOLE).items] == ["from-token"]


def test_stale_settings_undo_nobodys_change(site, provider, signed_in):
    root = signed_in("root", admin=True)
    Live(site, ORDERS)
    page = root.page("/admin/sign-on")
    provider.serve(site, creates_accounts=False)
    set_group_claim(site, CONSOLE, "groups", "red = P.RED")
    for part, typed in (("provider", {"label": "Typed"}), ("groups", {"claim": "roles"})):
        url = f"/admin/sign-on/{part}"
        again = root.post(url, data=values_of(page.select_one(f"[action='{url}']")).to_dict() | typed)
        assert "Someone changed" in complaints(again)
        assert root.post(url, data=values_of(html_of(again).select_one(f"[action='{url}']"))).status_code == 303
    settings = site.settings()
    assert (settings.provider.label, settings.provider.creates_accounts) == ("Typed", False)
    assert (settings.group_claim.name, len(settings.group_claim.rules)) == ("roles", 1)


def test_sign_on_over_tls_needs_a_trusted_certificate(site, provider, visitor, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    server = make_server("127.0.0.1", 0, provider.server.app, threaded=True, ssl_context=context)
    Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    monkeypatch.setattr(provider, "issuer", f"https://127.0.0.1:{server.server_port}")
    try:
        with refused("issuer", "certificate"):
            provider.serve(site)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
        with refused("issuer", "certificate"):
            provider.serve(site, issuer=f"https://localhost:{server.server_port}")
        provider.serve(site, creates_accounts=True, domains=["example.com"])
        client = visitor()
        provider.sign_on(client, "s1")
        assert "Signed in as s1" in client.page("/profile").text
    finally:
        server.shutdown()
        server.server_close()
