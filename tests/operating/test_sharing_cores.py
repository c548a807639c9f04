"""The processes and threads of `waypost serve`: nothing slow holds up the rest, and nothing is lost between them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from threading import Event
from types import SimpleNamespace

import psutil
import pytest
import requests

from engine.operations.access import CONSOLE
from engine.operations.errors import OperationError, Throttled
from engine.operations.people.signing_in import passwords
from engine.operations.people.tokens import create_token
from studio import capacity, spool
from studio.app import create_app
from studio.serving.threads import THREADS, Pools
from tests.engine.harness import one_state
from tests.live import Live
from tests.operating.programs import LOOPBACK, Program, reserved_port
from tests.servers import eventually


@contextmanager
def serving(site):
    """With one process that takes requests, and a session of the requester's."""
    Live(site, one_state("GO: {next: END}")).start()
    with ExitStack() as stack:
        port, session = stack.enter_context(reserved_port()), stack.enter_context(requests.Session())
        command = ["serve", "--port", port, "--processes", 1]
        server = stack.enter_context(Program(site.home, command, site.home.folder / "log"))
        session.trust_env = False
        session.headers["Authorization"] = f"Bearer {create_token(site, CONSOLE, 'Test', owner='requester')}"
        eventually(lambda: len(server.parts()) == 4, 60)
        yield server, session, port


def test_exports_that_hang_hold_up_nothing_else_and_their_process_is_replaced(site):
    with serving(site) as (server, session, port), ExitStack() as stack:
        address, path = f"http://{LOOPBACK}:{port}", "/api/v1/processes/P/data?file=visits.csv"
        whole = session.get(address + path).content
        exporter = server.parts()[-1]
        assert exporter.nice() > server.parts()[0].nice() or exporter.nice() == 19
        exporter.suspend()
        stack.callback(lambda: exporter.is_running() and exporter.kill())
        exports = [stack.enter_context(closing(HTTPConnection(LOOPBACK, port, timeout=60))) for _ in range(30)]
        for export in exports:
            export.request("GET", path, headers=session.headers)
        assert session.get(f"{address}/health", timeout=30).text == "ok"
        assert session.post(f"{address}/api/v1/requests/1/notes", json={"text": "Hi"}, timeout=30).ok
        assert session.get(f"{address}/api/v1/processes/P", timeout=30).ok
        exporter.kill()
        assert {export.getresponse().read() for export in exports} == {whole}


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="optional: only Linux limits another's files")
def test_an_upload_with_no_room_on_the_disk_gets_a_message(site):
    with serving(site) as (server, session, port):
        server.parts()[0].rlimit(psutil.RLIMIT_FSIZE, (2_000_000, 2_000_000))
        answer = session.post(f"http://{LOOPBACK}:{port}/api/v1/files", files={"file": ("a.pdf", bytes(3_000_000))})
        assert (answer.status_code, "“a.pdf” could not be saved" in answer.json()["message"]) == (503, True)


@pytest.mark.parametrize("room", [0, 600_000, 10**9])
def test_a_body_is_whole_wherever_the_disk_fills(room, monkeypatch):
    def write(file, data):
        file.write(data[: max(0, room - file.tell())])
        if file.tell() >= room:
            raise OSError

    monkeypatch.setattr(spool, "_write_whole", write)
    pieces = [bytes([number]) * 7_001 for number in range(200)]
    with spool.Spool() as body:
        body.writelines(pieces)
        body.seek(0)
        assert body.read() == b"".join(pieces)


def test_with_no_room_in_memory_either_the_body_is_refused(site, monkeypatch):
    def fail(**_):
        raise OSError

    monkeypatch.setattr(spool, "TemporaryFile", fail)
    monkeypatch.setattr(spool, "SPARE_MEMORY_BYTES", 600_000)
    with spool.Spool() as body, pytest.raises(spool.NoRoom):
        body.write(bytes(700_000))
    answer = create_app(site.home).test_client().post("/api/v1/files", headers={spool.LEFT_OUT: "yes"})
    assert (answer.status_code, "disk is full" in answer.json["message"]) == (503, True)


def test_threads_that_are_held_up_make_room_up_to_the_size_of_their_pool():
    pools, begun, may_end = Pools(lambda *_: "slow", lambda _: None), [], Event()

    class Channel:
        requests = [SimpleNamespace(error=None, command="GET", path="/", query="")]

        def service(self):
            begun.append(self)
            may_end.wait(60)

    for _ in range(THREADS["slow"] + 1):
        pools.add_task(Channel())
    eventually(lambda: pools.relieve() and len(begun) == THREADS["slow"])
    may_end.set()
    eventually(lambda: len(begun) == THREADS["slow"] + 1)


def test_every_view_that_is_given_a_lane_exists(site):
    assert capacity._LANES.keys() <= create_app(site.home).view_functions.keys()


def test_wrong_passwords_sent_at_once_do_not_outrun_the_limit(postgresql_site, monkeypatch):
    monkeypatch.setattr(passwords, "MAX_FAILURES_PER_NAME", 2)

    def attempt(_):
        with pytest.raises(OperationError) as raised:
            passwords.sign_in(postgresql_site, "kim", "wrong", "192.0.2.1")
        return raised.type

    with ThreadPoolExecutor(12) as threads:
        assert list(threads.map(attempt, range(12))).count(Throttled) == 10
