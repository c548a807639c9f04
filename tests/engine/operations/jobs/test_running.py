import time
from io import BytesIO

import pytest
from sqlalchemy import update

from engine.operations.access import CONSOLE
from engine.operations.background import worker_for
from engine.operations.errors import Invalid, NotFound
from engine.operations.idempotency import answer_once
from engine.operations.jobs import kept_files, running
from engine.operations.people.accounts import add_user
from engine.operations.site import Site
from engine.store.tables.answers import AnswerRow
from engine.store.tables.delivery import AttachmentRow
from engine.store.tables.site import JobRow
from tests.engine.operations.jobs.works import count_for_ever, first_line


@pytest.fixture
def ann(site):
    return add_user(site, CONSOLE, "ann", "a long password")


def until(site, actor, key, is_reached):
    give_up_at = time.monotonic() + 60
    while not is_reached(job := running.look(site, actor, key)):
        assert time.monotonic() < give_up_at, job
        time.sleep(0.05)
    return job


def test_another_process_follows_a_job_and_stops_it(any_site):
    ann, other = add_user(any_site, CONSOLE, "ann", "a long password"), Site.open(any_site.home)
    key = running.start(any_site, ann, count_for_ever).key
    assert until(other, ann, key, lambda job: job.done).total == 1_000_000
    assert running.start(other, ann, count_for_ever).done
    with pytest.raises(NotFound):
        running.stop(other, CONSOLE, key)
    running.stop(other, ann, key)
    job = until(other, ann, key, lambda job: job.is_over)
    assert (job.status, job.result >= job.done) == ("stopped", True)
    other.database.engine.dispose()


def test_a_kept_file_is_read_once_and_only_for_its_uploader(site, ann):
    kept = kept_files.keep(site, ann, "log.csv", BytesIO(b"case,time\n1,2"), 100)
    with pytest.raises(NotFound):
        kept_files.find(site, CONSOLE, kept.key)
    line, child = running.finish(site, ann, first_line, kept)
    assert line == "case,time"
    assert running.finish(site, ann, first_line, kept_files.find(site, ann, kept.key)) == (line, child)

    with site.database.write_connection() as connection:
        connection.execute(update(JobRow).values(result=b"x" * 40))
    assert running.find(site, ann, first_line, kept).result is None


def test_a_problem_is_told_in_the_words_of_the_work(site, ann):
    with pytest.raises(Invalid, match="The file is empty"):
        running.finish(site, ann, first_line, kept_files.keep(site, ann, "log.csv", BytesIO(), 100))
    with pytest.raises(Invalid, match="larger than the limit"):
        kept_files.keep(site, ann, "log.csv", BytesIO(b"x" * 101), 100)


def test_a_job_whose_process_has_died_counts_as_failed(site, ann, clock):
    row = {"key": "k", "attempt": "a", "status": "running", "should_stop": False, "done": 1, "total": 2}
    with site.database.write_session() as session:
        session.add(JobRow(**row, user_id=ann.id, seen_at=clock.now))
    assert not running.look(site, ann, "k").is_over
    clock.advance(minutes=2)
    assert "cut off" in running.look(site, ann, "k").problem


def test_the_worker_deletes_a_result_a_file_and_an_answer_once_they_have_expired(site, ann, clock):
    def left_after(**span):
        clock.advance(**span)
        worker_for(site).run_once()
        with site.database.read_session() as session:
            return [session.query(table).count() for table in (JobRow, AnswerRow, AttachmentRow)]

    running.finish(site, ann, first_line, kept_files.keep(site, ann, "log.csv", BytesIO(b"case,time"), 100))
    answer_once(site, ann, "key", "details", lambda: b"answer")
    assert left_after(hours=23) == [1, 1, 1]
    assert left_after(hours=2) == [0, 0, 1]
    assert left_after(days=1) == [0, 0, 0]
