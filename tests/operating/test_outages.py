"""A database that is locked, full or away, as pages, the API, commands and the health check meet it."""

import json
from contextlib import contextmanager
from io import BytesIO
from uuid import uuid4

import pytest
from sqlalchemy import Engine, event, text

from engine.operations.access import CONSOLE
from engine.operations.administration.verifying import damage_to_database, verify_requests
from engine.operations.background import worker_for
from engine.operations.people.accounts import add_user
from engine.operations.people.tokens import create_token
from engine.store.database import connections as database
from engine.store.site.home import Home
from studio.app import create_app
from tests.engine.harness import one_state
from tests.live import Live

PASSWORD = "a long password"


class Visit:
    """A site admin, signed in and with a token."""

    def __init__(self, site):
        Live(site, one_state("GO: {next: END}"))
        add_user(site, CONSOLE, "kim", PASSWORD, admin=True)
        app = create_app(site.home)
        app.config["WTF_CSRF_ENABLED"] = False
        self.site, self.client = app.extensions["site"], app.test_client()
        self._token = {"Authorization": f"Bearer {create_token(site, CONSOLE, 'Test', owner='kim')}"}
        assert self.client.post("/sign-in", data={"name": "kim", "password": PASSWORD}).status_code == 303

    def call(self, path, **content):
        return self.client.post(f"/api/v1{path}", headers=self._token, **content)

    def start(self):
        return self.call("/requests", json={"process": "P", "data": {"memo": "long " * 1_000}})

    def invite(self):
        return self.client.post("/admin/invite", data={"name": uuid4().hex, "display_name": "x" * 90})


@contextmanager
def visiting(site):
    visit = Visit(site)
    try:
        yield visit
    finally:
        visit.site.database.engine.dispose()


def until_refused(attempt, was_done):
    """How many were done, and the first that was not."""
    for done in range(500):
        if not was_done(result := attempt()):
            return done, result
    pytest.fail("It was never refused.")


def test_a_locked_database_is_a_clear_error_and_can_still_be_read(any_site, waypost, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with visiting(any_site) as visit:
        with any_site.database.write_connection() as holder:
            if not any_site.database.is_sqlite:
                holder.execute(text("LOCK request, api_token, account IN EXCLUSIVE MODE"))
            call, page, command = visit.start(), visit.invite(), waypost(any_site.home, "token", "kim")
            assert visit.client.get("/processes").status_code == 200
        assert (call.status_code, call.json["code"], page.status_code, command.exit_code) == (
            503,
            "unavailable",
            503,
            1,
        )
        assert all("is locked" in said for said in (call.json["message"], page.text, command.stderr))
        assert visit.start().status_code == 201
        assert len(list(verify_requests(any_site))) == 1


def test_a_full_disk_is_a_clear_error_and_loses_nothing(site, waypost, tmp_path):
    states = {f"S{number}": {"description": "long " * 200} for number in range(100)}
    (tmp_path / "large.json").write_text(json.dumps({"format": 1, "processes": {"LARGE": {"states": states}}}))

    def allow_few_pages(connection, _record):
        connection.execute(f"PRAGMA max_page_count={pages + 20}")

    with visiting(site) as visit:
        with site.database.read_connection() as connection:
            pages = connection.scalar(text("PRAGMA page_count"))
        visit.site.database.engine.dispose()
        event.listen(Engine, "connect", allow_few_pages)
        try:
            started, call = until_refused(visit.start, lambda call: call.status_code == 201)
            _, page = until_refused(visit.invite, lambda page: page.status_code < 400)
            command = waypost(site.home, "import", tmp_path / "large.json")
        finally:
            event.remove(Engine, "connect", allow_few_pages)
        assert (call.status_code, page.status_code, command.exit_code) == (503, 503, 1)
        assert all("disk is full" in said for said in (call.json["message"], page.text, command.stderr))
        visit.site.database.engine.dispose()
        assert visit.start().status_code == 201
    assert started and list(verify_requests(site)) == [(number + 1, [], "") for number in range(started + 1)]
    assert damage_to_database(site) == []


def test_a_database_that_is_away_is_a_clear_error_until_it_is_back(postgresql_site, postgresql, waypost):
    name = postgresql_site.database.engine.url.database
    with visiting(postgresql_site) as visit:
        postgresql.run(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        postgresql.run(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")
        for answer in (visit.start(), visit.client.get("/processes"), visit.client.get("/health")):
            assert (answer.status_code, "cannot be reached" in answer.text, name in answer.text) == (503, True, False)
        assert "cannot be reached" in waypost(postgresql_site.home, "verify").stderr
        postgresql.run(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert (visit.start().status_code, visit.client.get("/health").text) == (201, "ok")


def test_a_file_that_cannot_be_stored_is_the_servers_fault(site):
    site.home.files.touch()
    with visiting(site) as visit:
        answer = visit.call("/files", data={"file": (BytesIO(b"paper"), "a.txt")})
    assert (answer.status_code, "could not be saved" in answer.json["message"]) == (503, True)


def test_health_follows_the_schema_and_the_workers(tmp_path, waypost):
    home = Home(tmp_path)
    app = create_app(home)
    site, get = app.extensions["site"], app.test_client().get
    assert (get("/health").status_code, "waypost upgrade" in get("/health").text) == (503, True)
    waypost(home, "upgrade")
    assert (get("/health").text, get("/health/worker").status_code) == ("ok", 503)
    assert "Set-Cookie" not in get("/health").headers
    with worker_for(site):
        assert get("/health/worker").status_code == 200
    with site.database.write_connection() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert get("/health").status_code == 503
    site.database.engine.dispose()
