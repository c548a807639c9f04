"""A restored site sends, fires and deletes nothing until an admin says that it is the live one."""

import subprocess
from io import BytesIO

import pytest

from engine.operations.access import CONSOLE
from engine.operations.administration.going_live import go_live, is_live
from engine.operations.administration.site_setup import keep_files_in_bucket
from engine.operations.administration.trial_mail import send_test_mail
from engine.operations.background import worker_for
from engine.operations.errors import Forbidden
from engine.operations.requests.attachments import download_file, upload_file
from engine.operations.requests.timers import fire_due_timers
from engine.store.requests.attachments import read_reference
from engine.store.site.home import Home
from tests.accounts import audited, person, refused
from tests.conftest import opened
from tests.databases import postgresql_programs
from tests.live import Live

pytest_plugins = ["tests.servers"]

PROCESS = """
fields: {paper: {type: file}}
activities: {ERP: {type: webhook, endpoint: erp}, TELL: {type: email, to: requester}}
states:
  REVIEW: {kind: start, by: manager, on_enter: [ERP, TELL], outcomes: {EXPIRED: {after: 1d, next: DONE}}}
  DONE: {kind: complete}
"""


@pytest.fixture
def restore(any_site, request, waypost, tmp_path):
    """Gives the home of a copy, made as the manual says for that database."""
    copy = Home(tmp_path / "copy")

    def by_command():
        assert waypost(any_site.home, "backup", tmp_path / "site.zip").exit_code == 0
        said = waypost(copy, "restore", tmp_path / "site.zip").stdout
        assert all(words in said for words in ("API tokens", "Request numbers", "waypost go-live"))
        return copy

    def by_dump():
        programs, url = postgresql_programs(), server.url(name)
        dump = subprocess.check_output([programs / "pg_dump", "--format=custom", any_site.home.other_database])
        subprocess.run([programs / "pg_restore", "--no-owner", "--dbname", url], input=dump, check=True)
        return Home(copy.folder, url)

    if any_site.database.is_sqlite:
        yield by_command
    else:
        server = request.getfixturevalue("postgresql")
        with server.database() as name:
            yield by_dump


def test_it_does_nothing_until_it_is_made_live(any_site, restore, clock, waypost, mail_server, receiver):
    live, admin = Live(any_site, PROCESS), person(any_site, "root", admin=True)
    mail_server.set_up(any_site), receiver.set_up(any_site, "erp")
    live.start()
    with opened(restore()) as copy:
        clock.advance(days=3)
        worker_for(copy).run_once()
        with refused(None, "sends nothing"):
            send_test_mail(copy, admin)
        with pytest.raises(Forbidden):
            go_live(copy, live["boss"])
        assert (fire_due_timers(copy), mail_server.messages, receiver.calls) == (0, [], [])
        assert (is_live(any_site), is_live(copy)) == (True, False)

        assert "is now the live site" in waypost(copy.home, "go-live").stdout
        assert (fire_due_timers(copy), audited(copy)[0]) == (1, "Made this the live site")
        worker_for(copy).run_once()
        assert (len(mail_server.messages), len(receiver.calls)) == (1, 1)


def test_it_leaves_the_live_sites_files_in_a_shared_bucket(any_site, restore, clock, bucket):
    live = Live(any_site, PROCESS)
    keep_files_in_bucket(any_site, CONSOLE, bucket)
    paper = upload_file(any_site, live["requester"], "a.txt", BytesIO(b"paper"))
    with opened(restore()) as copy:
        live.start(data={"paper": [paper]})
        clock.advance(days=3)
        worker_for(copy).run_once()
    assert b"".join(download_file(any_site, live["requester"], read_reference(paper).key).chunks) == b"paper"


def test_any_other_copy_can_be_told_that_it_is_one(any_site, waypost):
    assert "already" in waypost(any_site.home, "go-live").stdout
    assert "This site is a copy" in waypost(any_site.home, "stand-by").stdout
    assert not is_live(any_site)


def test_a_postgresql_user_without_special_rights_can_tell(postgresql, tmp_path):
    postgresql.run("CREATE ROLE plain LOGIN PASSWORD 'plain'")
    with postgresql.database() as name:
        postgresql.run(f"ALTER DATABASE {name} OWNER TO plain")
        with opened(Home(tmp_path, f"postgresql://plain:plain@127.0.0.1:{postgresql.port}/{name}")) as site:
            assert is_live(site)
