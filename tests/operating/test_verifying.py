import random
import shutil
from datetime import timedelta

import pytest
from sqlalchemy import text

from engine.delivery.files import bucket_store
from engine.operations.access import CONSOLE
from engine.operations.administration import verifying
from engine.operations.administration.site_setup import keep_files_in_bucket
from engine.operations.administration.verifying import verify_requests
from engine.operations.requests.timers import fire_due_timers
from engine.run.commands import Wait
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.replaying.rebuilding import NotReproduced, rebuild
from tests.engine.harness import one_state
from tests.live import Live
from tests.operating import released_site
from tests.random_processes import change_surroundings, random_command, random_process, random_start

pytest_plugins = ["tests.servers"]


class RecordedRun(DryRun):
    """Keeps each instant of each command apart, as the store does."""

    def __init__(self, process):
        self.entries = []
        super().__init__(process)

    def send(self, command):
        played = super().send(command)
        moments = dict.fromkeys(event.at for event in played.events)
        self.entries += [[event for event in played.events if event.at == at] for at in moments]
        return played


def random_life(seed, people_change):
    chance, run = random.Random(seed), RecordedRun(random_process(seed, tracks=seed % 3 == 0))
    for _ in range(25):
        if run.request is None:
            run.send(random_start(chance, run.process))
        elif chance.random() > 0.25:
            run.send(random_command(chance, run.situation))
        elif people_change:
            change_surroundings(chance, run)
        else:
            run.now += timedelta(hours=chance.choice([1, 30, 100]))  # The worker is that late.
            run.send(Wait())
    return run


def rebuilt(run, people):
    try:
        return rebuild(lambda _: run.process, 1, run.entries, Situation(run.process, run.request, people, run.now))
    except NotReproduced:
        return None


def test_among_unchanged_people_every_life_is_rebuilt_exactly():
    for seed in range(60):
        if (run := random_life(seed, people_change=False)).request:
            assert rebuilt(run, run.people) == run.request, seed


@pytest.mark.parametrize("everyone_has_left", [False, True])
def test_changes_of_membership_raise_no_false_alarm_and_seldom_a_doubt(everyone_has_left):
    runs = [run for seed in range(60) if (run := random_life(seed, people_change=True)).request]
    results = [rebuilt(run, People(frozenset()) if everyone_has_left else run.people) for run in runs]
    assert all(result in (None, run.request) for result, run in zip(results, runs, strict=True))
    assert results.count(None) <= len(runs) // 10


def test_a_large_ballot_is_rebuilt_after_its_group_has_gone(site):
    live = Live(site, one_state("GO: {needs: MOST, next: END}", "actions: {MOST: {by: 'group:RED', count: majority}}"))
    members = [f"member{number}" for number in range(41)]
    live.set_people(People(frozenset([*members, "requester"]), {"RED": frozenset(members)}))
    stored = live.start()
    for name in members[:21]:
        stored = live.decide(stored, name, "GO")
    live.set_people(People(frozenset(["requester"])), exactly=True)
    assert (stored.request.status, list(verify_requests(site))) == ("complete", [(1, [], "")])


def test_a_sound_site_passes_in_batches(any_site, clock, waypost, monkeypatch):
    monkeypatch.setattr(verifying, "BATCH", 3)
    released_site.fill(any_site)
    for days in (3, 2):
        clock.advance(days=days, minutes=7)
        fire_due_timers(any_site)
    result = waypost(any_site.home, "verify")
    assert (result.exit_code, result.stdout) == (0, "Requests: 5. Differing: 0. Not fully reproduced: 0.\n")


DAMAGE = {
    "UPDATE request SET state = 'ORDERED' WHERE id = 2": "state",
    "UPDATE request SET data = replace(data, '2400.50', '24') WHERE id = 2": "data",
    """UPDATE request SET snapshot = replace(snapshot, '"r1":', '"r3":') WHERE id = 2""": "votes",
    "UPDATE request SET wake_at = '2030-01-01 00:00:00.000000' WHERE id = 2": "wake_at",
    "UPDATE request SET version = 1 WHERE id = 2": "version",
    "UPDATE request SET snapshot = '{' WHERE id = 2": "cannot be read",
    "DELETE FROM request_term WHERE request_id = 2 AND term LIKE 'wait/%'": "open work",
    "DELETE FROM request_term WHERE request_id = 2": "open work",
    "DELETE FROM history WHERE request_id = 2 AND sequence = 3": "has 3 entries",
    "UPDATE history SET events = replace(events, '2400.50', '24') WHERE request_id = 2": "could not be reproduced",
    "DELETE FROM attachment": "is missing",
    "UPDATE attachment SET size = size + 1": "incomplete",
}


def test_each_kind_of_damage_is_reported_for_its_request_alone(site, waypost, tmp_path):
    released_site.fill(site)
    site.database.engine.dispose()
    sound = shutil.copy(site.home.sqlite_file(), tmp_path)
    for statement, words in DAMAGE.items():
        with site.database.write_connection() as connection:
            connection.exec_driver_sql(statement)
        verdicts = [verdict for verdict in verify_requests(site) if verdict.differences]
        assert [verdict.request_id for verdict in verdicts] == [2], statement
        assert words in str(verdicts) and "2400" not in str(verdicts), statement
        site.database.engine.dispose()
        shutil.copy(sound, site.home.sqlite_file())
    shutil.rmtree(site.home.files)
    result = waypost(site.home, "verify")
    assert (result.exit_code, result.stdout.startswith("Request 2: The attachment")) == (1, True)


def test_attachments_in_a_bucket_are_looked_for_and_left_out_of_a_backup(site, bucket, waypost, tmp_path):
    keep_files_in_bucket(site, CONSOLE, bucket)
    released_site.fill(site)
    assert waypost(site.home, "verify").exit_code == 0
    assert "a backup of its own: 1." in waypost(site.home, "backup", tmp_path / "site.zip").stdout
    with site.database.read_connection() as connection:
        bucket_store(bucket).delete(connection.scalar(text("SELECT key FROM attachment")))
    assert "Request 2: The attachment" in waypost(site.home, "verify").stdout


def test_a_broken_reference_is_reported(site, waypost):
    released_site.fill(site)
    with site.database.connected() as connection:
        connection.execute(text("PRAGMA foreign_keys=OFF"))
        connection.execute(text("DELETE FROM request WHERE id = 1"))
    result = waypost(site.home, "verify")
    assert (result.exit_code, "Rows of history refer to a missing request" in result.stdout) == (1, True)
