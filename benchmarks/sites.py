"""Throwaway sites, `waypost serve` on loopback, and a browser's session with it."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import requests
from bs4 import BeautifulSoup
from sqlalchemy import event

from engine.operations.people.accounts import existing_account, hash_password
from engine.operations.site import Site
from engine.store.site.home import Home

WAYPOST = Path(sys.executable).with_name("waypost")
PASSWORD = "only for the benchmark"


def site_in(folder, url=None, synchronous="FULL"):
    site = Site.open(Home(folder, url))
    if site.database.is_sqlite:
        engine = site.database.engine
        event.listen(engine, "connect", lambda driver, _: driver.execute(f"PRAGMA synchronous={synchronous}"))
        engine.dispose()
    return site


@contextmanager
def empty_site(database=None, synchronous="FULL"):
    """On SQLite, unless `database` is a PostgreSQL server."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = site_in(folder, database and database.url(stack.enter_context(database.database())), synchronous)
        stack.callback(site.database.engine.dispose)
        yield site


def environment_of(site):
    url = site.database.engine.url.render_as_string(hide_password=False)
    return {**os.environ, "WAYPOST_HOME": str(site.home.folder), "WAYPOST_DATABASE_URL": url}


@contextmanager
def running(site, *arguments):
    """A long-lived `waypost` command."""
    with psutil.Popen([WAYPOST, *arguments], env=environment_of(site), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving(site):
    """The server's process and its address."""
    with running(site, "serve", "--port", "0") as server:
        yield server, re.search(r"http://[\d.:]+", server.stdout.readline())[0]


def cpu_seconds(process):
    """With its children, living or ended."""
    total = 0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(each.cpu_times()[:4])
    return total


def megabytes(process):
    """Resident, with its children. Pages that they share are counted for each."""
    total = process.memory_info().rss
    for child in process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total / 1e6


class Browser:
    """Signed in to an existing account. An answer that is an error raises."""

    def __init__(self, site, address, name):
        with site.database.write_session() as session:
            existing_account(session, name).password_hash = hash_password(PASSWORD)
        self._address, self._session = address, requests.Session()
        self._session.trust_env = False
        self.headers = self._session.headers
        self.headers["X-CSRFToken"] = self.page("/sign-in").select_one("[name=csrf-token]")["content"]
        self.post("/sign-in", {"name": name, "password": PASSWORD})

    def get(self, path, headers=None, query_string=None, stream=False):
        return self._send("GET", path, headers=headers, params=query_string, stream=stream)

    def post(self, path, data=None, headers=None):
        return self._send("POST", path, headers=headers, data=data)

    def page(self, path, **options):
        return BeautifulSoup(self.get(path, **options).text, "html.parser")

    def _send(self, method, path, **options):
        answer = self._session.request(method, self._address + path, **options)
        answer.raise_for_status()
        return answer
