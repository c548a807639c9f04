"""A mail server, a webhook receiver and an S3 server, each on a free loopback port.

A test module gets the fixtures with `pytest_plugins = ["tests.servers"]`.
PYTEST_DONT_REWRITE, since such a module has imported this one by then.
"""

import asyncio
import base64
import email
import email.policy
import socket
import ssl
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, AuthResult

from engine.operations.access import CONSOLE
from engine.operations.administration.endpoints import add_endpoint, allow_private_networks
from engine.operations.administration.site_setup import set_site_address, set_up_mail
from engine.store.site.settings import Smtp
from tests.buckets import running_s3

LOOPBACK = "127.0.0.1"
SITE_ADDRESS = "https://waypost.test"


def eventually(look, seconds=15):
    """What `look` returns, as soon as that is truthy."""
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
    return seen


@contextmanager
def refusing_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind((LOOPBACK, 0))
        yield held.getsockname()[1]


class Authority:
    """Issues certificates, which nothing trusts until `trust` is called."""

    def __init__(self, folder, monkeypatch):
        self._ca, self._file, self._monkeypatch = trustme.CA(), folder / "authority.pem", monkeypatch

    def server_context(self, name=LOOPBACK):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._ca.issue_cert(name).configure_cert(context)
        return context

    def trust(self):
        self._ca.cert_pem.write_to_path(self._file)
        self._monkeypatch.setenv("SSL_CERT_FILE", str(self._file))


@pytest.fixture
def authority(tmp_path, monkeypatch):
    return Authority(tmp_path, monkeypatch)


class _Session(SMTP):
    line_length_limit = 12_288  # What RFC 4954 asks for an answer to a prompt.


class _OnAnyPort(Controller):
    def factory(self):
        return _Session(self.handler, **self.SMTP_kwargs)

    def _trigger_server(self):
        # aiosmtpd checks itself by connecting to `port`, so it must learn which one the system chose.
        self.port = self.server.sockets[0].getsockname()[1]
        super()._trigger_server()


class MailServer:
    """`messages` are parsed, and `raw` are as they came. Each entry of `refusals` answers one recipient.

    Each of `text_refusals` answers one mail's text. `tokens` are the pairs of mailbox and token that it accepts.
    """

    def __init__(self):
        self.messages, self.raw, self.recipients, self.refusals = [], [], [], []
        self.smtp, self.pause, self.goodbyes, self.holds_until_connections = None, 0, 0, 0
        self.text_refusals, self.tokens, self.connections, self.most_connections = [], set(), 0, 0
        self.sender_refusals = []

    async def auth_XOAUTH2(self, server, words):
        proof = base64.b64decode(words[1]) if words[1:] else await server.challenge_auth("")
        is_known = any(proof.decode() == f"user={user}\1auth=Bearer {token}\1\1" for user, token in self.tokens)
        if not is_known:
            assert await server.challenge_auth('{"status": "401"}') == b""
        return AuthResult(success=is_known, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.sender_refusals:
            return self.sender_refusals.pop(0)
        self.connections += not hasattr(server, "has_mailed")
        server.has_mailed = True
        self.most_connections = max(self.most_connections, self.connections)
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        await asyncio.sleep(self.pause)
        while self.most_connections < self.holds_until_connections:
            await asyncio.sleep(0.01)
        if self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.text_refusals:
            return self.text_refusals.pop(0)
        self.raw.append(envelope.content)
        self.recipients.append(envelope.rcpt_tos)
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    async def handle_QUIT(self, server, session, envelope):
        self.goodbyes += 1
        self.connections = max(0, self.connections - 1)
        return "221 Bye"

    def set_up(self, site, address=SITE_ADDRESS):
        set_site_address(site, CONSOLE, address)
        set_up_mail(site, CONSOLE, self.smtp)


@contextmanager
def running_mail_server(security="none", tls=None, login=("", "")):
    def authenticate(server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login.decode(), given.password.decode()) == login, handled=False)

    options = {
        "none": {},
        "starttls": {"tls_context": tls, "require_starttls": True, "auth_required": bool(login[0])},
        "tls": {"ssl_context": tls, "auth_require_tls": False},
    }[security]
    server = MailServer()
    controller = _OnAnyPort(server, LOOPBACK, 0, server_hostname="mail.test", authenticator=authenticate, **options)
    controller.start()
    sender = "Waypost <waypost@example.com>"
    server.smtp = Smtp(
        host=LOOPBACK, port=controller.port, security=security, sender=sender, username=login[0], password=login[1]
    )
    try:
        yield server
    finally:
        controller.stop()


@pytest.fixture
def mail_server():
    with running_mail_server() as server:
        yield server


class Call(NamedTuple):
    path: str
    headers: dict
    body: bytes


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server
        body = self.rfile.read(int(self.headers["content-length"] or 0))
        status = receiver.statuses.pop(0) if receiver.statuses else 204
        receiver.calls.append(Call(self.path, dict(self.headers), body))
        if self.path == "/slow":
            self.wfile.write(b"HTTP/1.1 204 No Content\r\nX-Trickle: ")
            while not receiver.release.wait(0.02):
                self.wfile.write(b".")
            self.wfile.write(b"\r\n\r\n")
            return
        self.send_response(status)
        for name, value in receiver.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if receiver.bodies:
            self.wfile.write(receiver.bodies.pop(0))

    do_DELETE = do_POST

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """Answers with `statuses` and `bodies` in turn, then with 204. At /slow it trickles until `release` is set."""

    def __init__(self, tls=None):
        super().__init__((LOOPBACK, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.address = f"{'https' if tls else 'http'}://{LOOPBACK}:{self.server_port}"
        self.calls, self.statuses, self.bodies, self.release = [], [], [], Event()
        self.headers = {"Location": "/elsewhere"}

    def handle_error(self, request, client_address):
        """Callers hang up on purpose."""

    def set_up(self, site, name, path="/hook"):
        """Returns the endpoint, with its secret."""
        allow_private_networks(site, CONSOLE, [*site.settings().private_networks, LOOPBACK])
        return add_endpoint(site, CONSOLE, name, self.address + path)


@contextmanager
def running_receiver(tls=None):
    with Receiver(tls) as receiver:
        Thread(target=receiver.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield receiver
        finally:
            receiver.release.set()
            receiver.shutdown()


@pytest.fixture
def receiver():
    with running_receiver() as receiver:
        yield receiver


@pytest.fixture(scope="session")
def s3():
    with running_s3() as server:
        yield server


@pytest.fixture
def bucket(s3):
    """The settings of an empty bucket."""
    return s3.new_bucket()
