"""A process published on a site, with an account for each of its test people."""

from sqlalchemy import delete

from engine.checks.thorough import Report
from engine.definition.keys import fold
from engine.operations.access import CONSOLE, Actor
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from engine.operations.designs.versions import publish
from engine.operations.requests import acting
from engine.operations.requests.searching import Filters, all_found
from engine.scenarios.playing.cast import cast_of, people_of
from engine.store.database import counters
from engine.store.requests.news import judge_all_again
from engine.store.tables.people import Account, Member, ProcessRole
from tests.engine.harness import document


class Live:
    """`live["boss"]` is that person as an actor. `source` is a document, or a process's settings in YAML."""

    def __init__(self, site, source, key="P"):
        self.site, self.key, self.actors = site, key, {}
        self.publish(source)
        opened = open_process(site, CONSOLE, key)
        self.process_id, self.process = opened.id, opened.design.process
        self.set_people(people_of(self.process, cast_of(self.process)))

    def __getitem__(self, name):
        return self.actors[name]

    def draft(self, source):
        import_document(self.site, CONSOLE, document(source) if isinstance(source, str) else source.only([self.key]))

    def publish(self, source):
        """Whatever the checks would say."""
        self.draft(source)
        digest = open_process(self.site, CONSOLE, self.key).design.digest
        return publish(self.site, CONSOLE, self.key, digest, own_thorough_report=Report([]))

    def set_people(self, people, exactly=False):
        """With `exactly`, every other account is deactivated."""
        with self.site.database.write_session() as session:
            counters.advance(session, "people")
            accounts = {account.name: account for account in session.query(Account)}
            for name in sorted(people.active - accounts.keys()):
                accounts[name] = Account(name=name, folded_name=fold(name), email=f"{name}@example.org")
                session.add(accounts[name])
            session.flush()
            for name, account in accounts.items():
                if not exactly and name not in people.active:
                    continue
                manager = people.managers.get(name)
                account.manager_id = accounts[manager].id if manager else None
                account.active = name in people.active
            for table in (Member, ProcessRole):
                session.execute(delete(table).filter_by(process_id=self.process_id))
            for name in people.admins:
                session.add(ProcessRole(process_id=self.process_id, role="admin", user_id=accounts[name].id))
            for key, members in people.groups.items():
                ids = (accounts[name].id for name in members)
                session.add_all(Member(process_id=self.process_id, folded_group=fold(key), user_id=id_) for id_ in ids)
            judge_all_again(session.connection())
            self.actors = {name: Actor.of(account) for name, account in accounts.items()}

    def start(self, by="requester", **settings):
        return acting.start(self.site, self[by], self.key, **settings)

    def decide(self, stored, by, outcome, **settings):
        return acting.decide(self.site, self[by], stored.id, outcome, **settings)

    def send(self, stored, command):
        return acting.send(self.site, self[command.actor], stored.id, command)

    def found(self, by, view="all", **filters):
        return [stored.id for stored in all_found(self.site, self[by], view, Filters(**filters))]


def with_uploads(fields, given, upload):
    """A scenario's data, with what `upload` makes of each file's name, in a table's cells too."""

    def uploaded(field, value):
        if value and field and field.holds_rows:
            return [with_uploads(field.columns, row, upload) for row in value]
        return list(map(upload, field.convert(value))) if value and field and field.holds_files else value

    return {key: uploaded(fields.find(key), value) for key, value in given.items()}
