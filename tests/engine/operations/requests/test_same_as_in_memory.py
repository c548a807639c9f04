"""The live store does just what a dry run does, and its inbox and search agree with the engine."""

import random
from dataclasses import replace
from datetime import timedelta
from functools import partial
from io import BytesIO
from pathlib import Path

import pytest
from msgspec import structs
from sqlalchemy import delete, select

from engine.examples import examples
from engine.formats.process_file import read_document
from engine.operations.errors import NotFound
from engine.operations.requests.attachments import upload_file
from engine.operations.requests.opening import load_request
from engine.operations.requests.redesigning.replay import replay_recent
from engine.operations.requests.searching import find_requests
from engine.operations.requests.timers import fire_due_timers
from engine.operations.requests.transaction import carry_out
from engine.run.commands import Start, Wait
from engine.run.migration.carrying import migrate
from engine.run.migration.plan import Migration
from engine.run.moving.routing import overdue_outcomes
from engine.run.refusal import Refusal
from engine.run.standing.waiting import is_visible, waiting_for
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure
from engine.store.database import counters
from engine.store.requests.encoding import events_to_json
from engine.store.requests.history import load_events
from engine.store.requests.terms import terms_of
from engine.store.tables.requests import AbsenceRow, NumberRow, RequestTerm
from tests.live import Live, with_uploads
from tests.random_processes import KEY, change_surroundings, random_command, random_document, random_start

CASES = [read_document(path.read_bytes()) for path in sorted((Path(__file__).parents[3] / "cases").glob("*.yaml"))]
YEAR = timedelta(days=365)
DOCUMENTS = [*CASES, *examples()]


class TwinRun(DryRun):
    """Gives each command to the store as well, and compares everything afterwards."""

    def __init__(self, live, clock):
        super().__init__(live.process)
        self.live, self.site, self.clock = live, live.site, clock
        self.id = self.people_stored = None
        self.files, self.reference = {}, ""

    def send(self, command):
        self.clock.now = self.now
        self.store_people()
        if getattr(command, "data", None):
            upload = partial(self.uploaded, command.actor)
            command = replace(command, data=with_uploads(self.process.fields, command.data, upload))
        try:
            code = self.send_live(command)
        except Refusal as refusal:
            code = refusal.code
        except NotFound:
            code = "unseen"
        if isinstance(command, Start):
            command = replace(command, url=f"/requests/{self.id}", reference=self.reference)
        played = super().send(command)
        if code == "unseen":
            assert played.refusal and not is_visible(self.situation, command.actor)
        else:
            assert code == (played.refusal and played.refusal.code)
        if self.request:
            self.compare()
        return played

    def send_live(self, command):
        if isinstance(command, Start):
            stored = self.live.start(command.actor, title=command.title, data=command.data, state=command.state)
            self.id, self.reference = stored.id, stored.request.reference
        elif isinstance(command, Wait):
            fire_due_timers(self.site)
        else:
            carry_out(self.site, self.live[command.actor], self.id, command, None)

    def uploaded(self, actor, name):
        if name not in self.files:
            self.files[name] = upload_file(self.site, self.live[actor], name, BytesIO(b"-"))
        return self.files[name]

    def store_people(self):
        if self.people is not self.people_stored:
            self.live.set_people(self.people, exactly=True)
            with self.site.database.write_session() as session:
                counters.advance(session, "people")
                session.execute(delete(AbsenceRow))
                for person, stand_in, *_ in self.people.absences:
                    span = {"begins": self.now - YEAR, "ends": self.now + 100 * YEAR}
                    session.add(AbsenceRow(user_id=self.live[person].id, stand_in_id=self.live[stand_in].id, **span))
            self.people_stored = self.people

    def compare(self):
        with self.site.database.read_connection() as connection:
            stored, history = load_request(self.site, connection, self.id), load_events(connection, self.id)
            filed = set(connection.scalars(select(RequestTerm.term).filter_by(request_id=self.id)))
        assert stored.request == self.request
        assert filed == terms_of(stored.process_id, self.situation)
        assert events_to_json(history) == events_to_json(self.history)
        assert [event.at for event in history] == [event.at for event in self.history]

    def compare_inboxes(self):
        self.clock.now = self.now
        self.store_people()
        waiting = waiting_for(self.situation)
        for name in self.people.active:
            for view, expected in (("waiting", name in waiting), ("all", is_visible(self.situation, name))):
                newest = find_requests(self.site, self.live[name], view, limit=1).items
                assert (self.id in [stored.id for stored in newest]) == expected, (name, view)


class InboxRun(TwinRun):
    def play(self, scripted):
        played = super().play(scripted)
        if self.request:
            self.compare_inboxes()
        return played


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda document: next(iter(document.processes)))
def test_every_scenario_gives_the_same_request_history_and_inboxes(any_site, clock, document):
    for key, spec in document.processes.items():
        live = Live(any_site, document, key)
        if any(target.is_only_for_starting for target in live.process.started_by):
            continue  # On a site, a piece runs only within its users.
        for name, steps in spec.scenarios.items():
            with any_site.database.write_session() as session:
                session.execute(delete(NumberRow))  # A scenario expects the first reference.
            run = (InboxRun if any_site.database.is_sqlite else TwinRun)(live, clock)
            failure = first_failure(run, steps)
            assert failure is None, f"{key}, {name}: {failure}"
            if run.request:
                run.compare_inboxes()
        replay = replay_recent(any_site, replace(live["admin"], is_admin=True), key)
        assert replay.changed == []


def unmarked(request):
    """Without what any migration changes."""
    levels = {path: structs.replace(level, since=0) for path, level in request.levels.items()}
    return replace(request, revision=0, since=0, past_voters=None, migrated_by=None, levels=levels)


@pytest.mark.parametrize("seed", range(8))
def test_a_random_life_is_the_same_and_survives_migration_to_its_own_design(site, clock, seed):
    chance, run = random.Random(seed), TwinRun(Live(site, random_document(seed, tracks=seed % 2), KEY), clock)
    for _ in range(20):
        if run.request is None:
            run.send(random_start(chance, run.process))
            continue
        if chance.random() < 0.25:
            change_surroundings(chance, run)
        run.send(random_command(chance, run.situation))
        run.compare_inboxes()
        # A timer that a change of membership has released is taken by any command, and so by a migration.
        is_late = any(any(overdue_outcomes(each)) or each.request.visit.parked for each in run.situation.running())
        if run.request.status == "open" and not is_late:
            moved, _ = migrate(run.situation, 1, run.history, Migration("admin", run.process, 2, {}, keep_votes=True))
            assert moved.migrated_by == {"admin"}
            assert unmarked(moved) == unmarked(run.request)
    assert replay_recent(site, run.live["admin"], KEY).changed == []
