import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from engine.operations.access import CONSOLE
from engine.operations.background import worker_is_alive
from engine.operations.people.tokens import actor_for_token
from engine.operations.people.users import Details, invite_user
from studio.cli import main
from tests.accounts import person
from tests.servers import eventually

pytest_plugins = ["tests.servers"]


def environment(site):
    return {"WAYPOST_HOME": str(site.home.folder), "WAYPOST_DATABASE_URL": ""}


def test_token_prints_only_the_token(site):
    kim, runner = person(site, "kim"), CliRunner(env=environment(site))
    assert actor_for_token(site, runner.invoke(main, ["token", "kim"]).output.removesuffix("\n")) == kim
    unknown = runner.invoke(main, ["token", "nobody"])
    assert (unknown.exit_code, unknown.stdout, unknown.stderr) == (1, "", "Error: There is no user called nobody.\n")


@pytest.mark.parametrize("command", [["worker"], ["serve", "--port", "0"]])
def test_the_command_delivers_and_stops_cleanly(site, mail_server, command):
    mail_server.set_up(site)
    invite_user(site, CONSOLE, "kim", Details(email="kim@example.com"))
    program = [sys.executable, "-c", "from studio.cli import main; main()", *command]
    with subprocess.Popen(program, env=os.environ | environment(site)) as process:
        try:
            eventually(lambda: mail_server.messages, seconds=60)
            assert worker_is_alive(site)
        finally:
            process.terminate()
    assert (process.returncode, worker_is_alive(site)) == (0, False)
