"""Fresh sites on both databases, and a clock that tests can set."""

import gc
import os
import shutil
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from engine import messages
from engine.operations.site import Site
from engine.store.site.home import Home
from tests import shortcuts  # noqa: F401
from tests.catalogues import LANGUAGE, write_catalogue
from tests.databases import HOW_TO_GET_POSTGRESQL, postgresql_programs, running_postgresql

LONGEST = (
    "tests/limits/test_fuzz_api.py",
    "tests/operating/test_install.py",
    "tests/operating/test_processes.py",
    "tests/studio/editor/tabs/test_building",
    "tests/studio/test_access.py",
    "tests/studio/test_canary.py",
    "tests/studio/test_every_page.py",
)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Modules and tests last to the end, and looking through them for garbage took a sixth of the run."""
    gc.set_threshold(100_000, 10, 10)
    collected = yield
    gc.freeze()
    return collected


def pytest_collection_modifyitems(items):
    """A long test that began last would leave the other workers idle."""
    items.sort(key=lambda item: not item.nodeid.startswith(LONGEST))


@contextmanager
def opened(home):
    site = Site.open(home)
    try:
        yield site
    finally:
        site.database.engine.dispose()


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    with opened(Home(tmp_path_factory.mktemp("template"))) as site:
        return site.database.engine.url.database


@pytest.fixture(scope="session")
def postgresql():
    """Each pytest-xdist worker that needs a server starts its own."""
    if postgresql_programs() is None:
        pytest.skip(HOW_TO_GET_POSTGRESQL)
    with running_postgresql() as server:
        yield server


@pytest.fixture(scope="session")
def postgresql_template(postgresql, tmp_path_factory):
    with postgresql.database() as name:
        with opened(Home(tmp_path_factory.mktemp("template"), postgresql.url(name))):
            pass
        yield name


@pytest.fixture
def site(tmp_path, sqlite_template):
    """An empty site on SQLite."""
    home = Home(tmp_path / "home")
    shutil.copy(sqlite_template, home.database_url().database)
    with opened(home) as site:
        yield site


@pytest.fixture
def postgresql_site(tmp_path, postgresql, postgresql_template):
    with (
        postgresql.database(postgresql_template) as name,
        opened(Home(tmp_path / "postgresql-home", postgresql.url(name))) as site,
    ):
        yield site


@pytest.fixture(params=["sqlite", "postgresql"])
def any_site(request):
    """An empty site on each database in turn."""
    return request.getfixturevalue("site" if request.param == "sqlite" else "postgresql_site")


class Clock:
    def __init__(self):
        self.now = datetime(2024, 1, 8, 9, tzinfo=UTC)

    def advance(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    """Stops every site's clock on a Monday morning. Set `clock.now`, or call `clock.advance(days=2)`."""
    clock = Clock()
    monkeypatch.setattr(Site, "now", lambda _: clock.now)
    return clock


def _fail_if_skipped_in_ci(report):
    """A skip there would hide a missing tool. A reason that starts with `optional:` is let through."""
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if not reason.startswith("optional:"):
            report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI: {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


@pytest.fixture
def other_language(tmp_path, monkeypatch):
    """Installs the made-up language, and gives its code. Ask for this before the app."""
    write_catalogue(tmp_path / "catalogues")
    monkeypatch.setattr(messages, "CATALOGUES", tmp_path / "catalogues")
    messages.catalogue.cache_clear()
    messages.languages.cache_clear()
    yield LANGUAGE
    messages.catalogue.cache_clear()
    messages.languages.cache_clear()


@pytest.fixture(autouse=True)
def english_again():
    """A test client's request leaves its language behind, in the test's own thread."""
    yield
    messages.readers_language.set(messages.ENGLISH)
