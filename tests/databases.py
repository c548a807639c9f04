"""A throwaway PostgreSQL server on loopback, for tests and benchmarks."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

HOW_TO_GET_POSTGRESQL = (
    "PostgreSQL is not installed. On Debian or Ubuntu run `apt-get install postgresql`, elsewhere put initdb on PATH, "
    "and install the driver with `pip install 'waypost[postgresql]'`."
)
STARTUP_SECONDS = 60


def postgresql_programs():
    """The folder that holds initdb, or None if the server or its driver is missing."""
    packaged = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = packaged[-1] if packaged else shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb and find_spec("psycopg") else None


class PostgreSQL:
    def __init__(self, folder, durable):
        self._folder, self._programs = folder, postgresql_programs()
        self._settings = [] if durable else ["-c", "fsync=off", "-c", "full_page_writes=off"]
        self._password = secrets.token_hex(16)
        # PostgreSQL refuses to run as root.
        self._as_owner = {"user": "postgres", "cwd": folder} if os.geteuid() == 0 else {"cwd": folder}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (folder / "password").write_text(self._password)
        if "user" in self._as_owner:
            shutil.chown(folder, "postgres")
        options = ["-U", "waypost", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(
            [self._programs / "initdb", "-D", "data", *options], check=True, capture_output=True, **self._as_owner
        )

    def url(self, database):
        return f"postgresql://waypost:{self._password}@127.0.0.1:{self.port}/{database}"

    def start(self):
        import psycopg

        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        with (self._folder / "log").open("a") as log:
            command = [self._programs / "postgres", "-D", "data", *address, *self._settings]
            self._server = subprocess.Popen(command, stdout=log, stderr=log, **self._as_owner)
        deadline = time.monotonic() + STARTUP_SECONDS
        while self._server.poll() is None and time.monotonic() < deadline:
            try:
                return self.run("SELECT 1")
            except psycopg.OperationalError:
                time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"PostgreSQL did not start:\n{(self._folder / 'log').read_text()}")

    def stop(self):
        self._server.send_signal(signal.SIGQUIT)
        self._server.wait()

    def run(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    @contextmanager
    def database(self, template="template1"):
        """Gives the name of a new database, and drops it afterwards."""
        name = f"site_{secrets.token_hex(6)}"
        self.run(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield name
        finally:
            self.run(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def running_postgresql(durable=False):
    # Not under pytest's own temporary folder, which the postgres user may not enter.
    with tempfile.TemporaryDirectory(prefix="waypost-postgresql-") as folder:
        server = PostgreSQL(Path(folder), durable)
        server.start()
        try:
            yield server
        finally:
            server.stop()
