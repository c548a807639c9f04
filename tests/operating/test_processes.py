"""Starting, stopping and killing the real programs."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from sqlalchemy import func, select

from engine.examples import examples
from engine.operations.access import CONSOLE
from engine.operations.background import worker_is_alive
from engine.operations.designs.processes import list_processes
from engine.operations.people.tokens import create_token
from engine.store.site.home import Home
from engine.store.tables.delivery import WorkerRow
from tests.conftest import opened
from tests.databases import HOW_TO_GET_POSTGRESQL, postgresql_programs
from tests.engine.harness import one_state
from tests.live import Live
from tests.operating.programs import LOOPBACK, Program, reserved_port
from tests.servers import eventually


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_short_soak_keeps_every_promise(database):
    if database == "postgresql" and postgresql_programs() is None:
        pytest.skip(HOW_TO_GET_POSTGRESQL)
    command = [sys.executable, "-m", "tests.operating.soak", "--database", database, "--kills", "6"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    counted = json.loads(done.stdout)
    assert counted["restarts"] == (database == "postgresql")
    assert all(counted[name] for name in ("decisions", "timers", "files", "messages"))


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_programs_that_start_together_on_a_new_database_all_come_up(database, request, tmp_path):
    with ExitStack() as stack:
        home, log = Home(tmp_path / "home"), tmp_path / "log"
        if database == "postgresql":
            server = request.getfixturevalue("postgresql")
            home = Home(home.folder, server.url(stack.enter_context(server.database())))
        commands = [["serve", "--port", "0"], ["serve", "--port", "0"], ["worker"]]
        programs = [stack.enter_context(Program(home, command, log)) for command in commands]
        eventually(
            lambda: not all(each.is_running for each in programs) or (log.exists() and "/setup/" in log.read_text()), 60
        )
        site = stack.enter_context(opened(home))

        def workers():
            assert all(program.is_running for program in programs), log.read_text()
            with site.database.read_connection() as connection:
                return connection.scalar(select(func.count(WorkerRow.name)))

        eventually(lambda: workers() == len(programs), 60)
        assert len(list_processes(site, CONSOLE)) == sum(len(document.processes) for document in examples())
        for program in programs:
            program.terminate()
        assert [program.exit_code() for program in programs] == [0, 0, 0]
        assert "Traceback" not in log.read_text()


def test_on_sigterm_requests_under_way_are_answered_and_the_worker_signs_off(site, tmp_path):
    Live(site, one_state("GO: {next: END}"))
    body = json.dumps({"process": "P"}).encode()
    headers = {
        "Authorization": f"Bearer {create_token(site, CONSOLE, 'Test', owner='requester')}",
        "Content-Type": "application/json",
        "Content-Length": len(body),
    }
    with ExitStack() as stack:
        port = stack.enter_context(reserved_port())
        server = stack.enter_context(Program(site.home, ["serve", "--port", port], tmp_path / "log"))
        eventually(lambda: worker_is_alive(site), 60)
        # More than the server has threads, so that some are still queued.
        *waiting, arriving, idle = [stack.enter_context(closing(HTTPConnection(LOOPBACK, port))) for _ in range(12)]
        for connection in (*waiting, arriving, idle):
            connection.request("GET", "/health")
            assert connection.getresponse().read() == b"ok"
        with site.database.write_connection():
            for connection in waiting:
                connection.request("POST", "/api/v1/requests", body, headers)
            arriving.request("POST", "/api/v1/requests", body[:5], headers)
            server.terminate()
            assert idle.sock.recv(1) == b""
            assert not is_listening(port)
            arriving.send(body[5:])
        assert [connection.getresponse().status for connection in (*waiting, arriving)] == [201] * 11
        assert (server.exit_code(), worker_is_alive(site)) == (0, False)
