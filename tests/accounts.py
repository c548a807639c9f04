"""Small steps that the tests of accounts and delivery share."""

import re
from contextlib import contextmanager

import pytest
from sqlalchemy import event

from engine.delivery.worker import Worker
from engine.operations.access import CONSOLE
from engine.operations.administration.audit_log import audit_log
from engine.operations.errors import Invalid
from engine.operations.people.accounts import add_user
from engine.operations.people.users import Details, update_user
from engine.operations.requests.mail.still_waiting import Reworder

PASSWORD = "a long password"


def person(site, name, *, admin=False, email=None):
    actor = add_user(site, CONSOLE, name, PASSWORD, admin=admin)
    update_user(site, CONSOLE, name, Details(email=f"{name}@example.com" if email is None else email, is_admin=admin))
    return actor


def timerless_worker(site, fire_timers=lambda limit: 0):
    return Worker(site.database, site.home, site.now, fire_timers, Reworder(site), lambda patiently: None, 0.01)


def audited(site):
    return [entry.summary for entry in audit_log(site, CONSOLE).items]


def token_in(message):
    return re.search(r"/password/(\S+)", message.get_content())[1]


@contextmanager
def refused(about, saying=None):
    with pytest.raises(Invalid, match=saying) as caught:
        yield
    assert caught.value.about == about


@contextmanager
def statements(site):
    """What reaches the database. Writing several rows of one table in a row counts once."""
    seen, engine, drivers = [], site.database.engine, []

    def note(statement):
        shape = re.split(" VALUES | WHERE | SET ", statement)[0]
        is_next_row = shape.startswith(("INSERT", "UPDATE", "DELETE")) and seen[-1:] == [shape]
        is_of_fts5 = "request_words_" in shape
        if not is_next_row and not is_of_fts5 and not shape.startswith(("BEGIN", "COMMIT", "ROLLBACK", "PRAGMA", "--")):
            seen.append(shape)

    def trace(driver, *_):
        """SQLite is asked itself, since a decision's statements go past SQLAlchemy."""
        driver.set_trace_callback(note)
        drivers.append(driver)

    if site.database.is_sqlite:
        engine.dispose()  # Or the kept writer would never be checked out.
        listener = (engine, "checkout", trace)
    else:
        listener = (engine, "before_cursor_execute", lambda _connection, _cursor, statement, *_: note(statement))
    event.listen(*listener)
    try:
        yield seen
    finally:
        event.remove(*listener)
        for driver in drivers:
            driver.set_trace_callback(None)


def everything_stored(site):
    return b"".join(file.read_bytes() for file in site.home.folder.glob("waypost.db*"))
