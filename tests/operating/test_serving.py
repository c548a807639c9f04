"""What `waypost serve` does in front of the application: proxies, and bodies that are too large."""

import json
import socket
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest

from engine.operations.access import CONSOLE
from engine.operations.background import worker_is_alive
from engine.operations.people.tokens import create_token
from studio.app import MAX_BODY_BYTES
from tests.accounts import person
from tests.operating.programs import LOOPBACK, Program, reserved_port
from tests.servers import eventually


@contextmanager
def serving(site, *options):
    log = site.home.folder / "log"
    with reserved_port() as port, Program(site.home, ["serve", "--port", port, *options], log):
        eventually(lambda: worker_is_alive(site), 60)
        with closing(HTTPConnection(LOOPBACK, port, timeout=60)) as connection:
            yield connection
    assert "Traceback" not in log.read_text()


@pytest.mark.parametrize(
    ("proxies", "believed"), [(["localhost"], True), (["::1, 10.0.0.1", "127.0.0.0/8"], True), (["10.0.0.0/8"], False)]
)
def test_a_proxy_is_known_by_its_name_or_range(site, proxies, believed):
    with serving(site, *(f"--trusted-proxy={proxy}" for proxy in proxies)) as connection:
        connection.request("GET", "/sign-in", headers={"X-Forwarded-Proto": "https"})
        assert ("Secure" in connection.getresponse().getheader("Set-Cookie")) == believed


@pytest.mark.parametrize("proxy", ["", "10.1", "10.1.2.3/8", "127.0.0.1:8080", "https://proxy", "0.0.0.0", "unknown"])
def test_a_proxy_that_could_never_match_is_refused(site, waypost, monkeypatch, proxy):
    def unknown(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    result = waypost(site.home, "serve", "--trusted-proxy", proxy)
    assert (result.exit_code, "--trusted-proxy" in result.stderr) == (2, True)


def test_a_body_that_is_too_large_gets_the_sites_own_answer(site):
    person(site, "kim")
    token = {"Authorization": f"Bearer {create_token(site, CONSOLE, 'Test', owner='kim')}"}
    form = {"Content-Type": "multipart/form-data; boundary=b"}
    pieces, length = [bytes(1_000_000)] * 70, {"Content-Length": 70_000_000}
    with serving(site) as connection:

        def refusal(path, body, headers):
            connection.request("POST", path, body, headers)
            response = connection.getresponse()
            text = response.read().decode()
            assert response.status == 413 and "larger than the site accepts" in text
            return text

        assert "<h1" in refusal("/sign-in", pieces, form | length)
        assert json.loads(refusal("/api/v1/files", iter(pieces), token | form))
        refusal("/sign-in", None, form | {"Content-Length": MAX_BODY_BYTES + 1, "Expect": "100-continue"})
        connection.request("GET", "/health")
        assert connection.getresponse().read() == b"ok"
