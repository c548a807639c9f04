"""Signing in to a mail server by OAuth, with a token server and a mail server of our own."""

import json
from urllib.parse import parse_qs

import pytest

from engine.delivery.attempts import NotDelivered
from engine.operations.access import CONSOLE
from engine.operations.administration.site_setup import set_up_mail
from engine.store.site.settings import OAuthClient
from tests.accounts import audited, refused
from tests.engine.delivery.test_mail import send
from tests.servers import refusing_port, running_mail_server, running_receiver

pytest_plugins = ["tests.servers"]

MAILBOX = "waypost@example.com"


@pytest.fixture
def issuer(authority):
    authority.trust()
    with running_receiver(authority.server_context()) as receiver:
        yield receiver


def answer(issuer, status=200, **content):
    issuer.statuses.append(status)
    issuer.bodies.append(json.dumps(content).encode())


@pytest.fixture
def server(authority, issuer):
    with running_mail_server("starttls", authority.server_context(), (MAILBOX, "")) as server:
        client = OAuthClient(token_address=f"{issuer.address}/token", client_id="app", client_secret="s3+cr&t~")
        server.smtp = server.smtp.model_copy(update={"oauth": client})
        yield server


@pytest.mark.parametrize("token", ["short", "long" * 600], ids=["in the command", "after the prompt"])
def test_one_token_serves_many_mails(issuer, server, token):
    answer(issuer, access_token=token, token_type="Bearer", expires_in=3599)
    server.tokens.add((MAILBOX, token))
    send(server), send(server)
    [call] = issuer.calls
    assert parse_qs(call.body.decode()) == {
        "grant_type": ["client_credentials"],
        "client_id": ["app"],
        "client_secret": ["s3+cr&t~"],
        "scope": ["https://outlook.office365.com/.default"],
    }
    assert len(server.messages) == 2


def test_a_token_that_is_refused_or_about_to_end_is_replaced(issuer, server):
    for token, seconds in (("revoked", 3599), ("brief", "30"), ("fresh", 3599)):
        answer(issuer, access_token=token, expires_in=seconds)
    server.tokens |= {(MAILBOX, "brief"), (MAILBOX, "fresh")}
    with pytest.raises(NotDelivered, match=f"refused the token for {MAILBOX}: 535") as failure:
        send(server)
    send(server), send(server)
    assert (failure.value.final, len(issuer.calls), len(server.messages)) == (False, 3, 2)


@pytest.mark.parametrize(
    ("status", "content", "said"),
    [
        (401, {"error": "invalid_client", "error_description": "It has expired."}, "invalid_client. It has expired"),
        (404, {}, "the status 404"),
        (200, {"access_token": "a\r\nb"}, "holds no token"),
    ],
)
def test_a_token_servers_refusal_is_told_and_not_final(issuer, server, status, content, said):
    answer(issuer, status, **content)
    with pytest.raises(NotDelivered, match=said) as failure:
        send(server)
    assert not failure.value.final


def test_the_secret_goes_only_to_a_token_server_that_is_up_and_trusted(authority, server):
    def send_by(address):
        send(server, oauth=server.smtp.oauth.model_copy(update={"token_address": address}))

    with running_receiver(authority.server_context("other.test")) as other:
        with pytest.raises(NotDelivered, match="not trusted"):
            send_by(other.address)
        assert other.calls == []
    with refusing_port() as port, pytest.raises(NotDelivered, match="Connection refused"):
        send_by(f"https://127.0.0.1:{port}")


def test_the_stored_secret_is_kept_only_for_the_same_client_and_servers(site, server):
    def save(smtp=(), **client):
        oauth = server.smtp.oauth.model_copy(update={"client_secret": "", **client})
        set_up_mail(site, CONSOLE, server.smtp.model_copy(update={"oauth": oauth, **dict(smtp)}))

    server.set_up(site)
    save()
    assert site.settings().smtp == server.smtp
    for about, changes in [
        ("client_secret", {"client_id": "other"}),
        ("client_secret", {"token_address": "https://other.test/token"}),
        ("client_secret", {"smtp": {"host": "other.test"}}),
        ("token_address", {"token_address": "http://other.test/token"}),
        ("security", {"smtp": {"security": "none"}}),
        ("username", {"smtp": {"username": ""}}),
    ]:
        with refused(about):
            save(**changes)
    assert server.smtp.oauth.client_secret not in f"{site.settings()!r} {audited(site)}"
