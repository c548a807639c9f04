"""A stored request as one reader may see it. Every operation that opens, finds or acts on one returns this."""

from collections.abc import Sequence

from sqlalchemy import select

from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.insights.lives import Life, Stay
from engine.operations.site import Site
from engine.run.history.events import Email, Event, Migrated
from engine.run.history.past import Then, as_it_was
from engine.run.history.visits import VisitRecord, visits
from engine.run.view.events import history_for
from engine.run.view.hiding import hidden_fields
from engine.run.view.names import MAX_NAMES
from engine.run.view.request_view import RequestView
from engine.store.database import counters
from engine.store.deliveries.outbox import Unsent, unsent_of
from engine.store.insights.lives import lives_now
from engine.store.requests.stored import StoredRequest
from engine.store.tables.people import Account


class Histories:
    """Of requests that were found together, as they were then. All are read in one query, once any is asked for."""

    def __init__(self, site: Site, found: Sequence[StoredRequest], read: dict[int, list[Event]] | None = None) -> None:
        self.site, self._found, self._read = site, found, read
        self._lives: dict[int, Life] | None = None

    def of(self, request_id: int) -> list[Event]:
        if self._read is None:
            self._read = self.site.histories.of(self._found)
        return self._read[request_id]

    def stays_of(self, request_id: int) -> Sequence[Stay]:
        if self._lives is None:
            with self.site.database.connected() as connection:
                self._lives = lives_now(connection, self._found)
        return self._lives[request_id].stays


class StoredRequestView(RequestView):
    """After a migration, earlier events may name states and outcomes that the request's version does not have."""

    def __init__(self, stored: StoredRequest, reader: str, histories: Histories, due: Sequence[Event] = ()) -> None:
        """`due` is what the clock has done in memory, and is not stored yet."""
        super().__init__(stored.situation, reader)
        self._stored, self._histories, self._due = stored, histories, due
        self.id, self.version, self.sequence, self.ending = stored.id, stored.version, stored.sequence, stored.ending
        self.started_at, self.entered_at = stored.started_at, stored.entered_at
        self.changed_at, self.closed_at = stored.changed_at, stored.closed_at

    @property
    def history(self) -> list[Event]:
        return history_for(self._whole, self.reader, self._whole_history, self.versions())

    @property
    def _whole_history(self) -> list[Event]:
        return [*self._histories.of(self.id), *self._due]

    @property
    def withholds(self) -> bool:
        """Anything, in its history too."""
        return any(hidden_fields(self._whole, self.reader, version) for version in self.versions().values())

    @property
    def visits(self) -> list[VisitRecord]:
        return visits(self.history)

    @property
    def stays(self) -> Sequence[Stay]:
        """As Insights counts them. They hold nothing that is withheld from any reader."""
        return self._histories.stays_of(self.id)

    def past(self) -> list[Then]:
        return list(as_it_was(self.history, self.versions()))

    def versions(self) -> dict[int, Process]:
        """Those that the request has been on, its first one first."""
        site = self._histories.site
        earlier = [event.from_version for event in self._histories.of(self.id) if isinstance(event, Migrated)]
        if not earlier:
            return {self.version: self.process}
        with site.database.read_connection() as connection:
            return {n: site.published(connection, self._stored.process_id, n).process for n in (*earlier, self.version)}

    def unsent(self) -> set[Unsent]:
        with self._histories.site.database.connected() as connection:
            unsent = unsent_of(connection, self.id)
        if not unsent or not any(version.restricted for version in self.versions().values()):
            return unsent
        # Each reader of a mail has a subject of their own, and comparing two would tell of a value.
        missed = {each[:2] for each in unsent}
        pairs = zip(self._whole_history, self.history, strict=True)
        emails = [(whole, shown) for whole, shown in pairs if isinstance(whole, Email) and isinstance(shown, Email)]
        return {each for each in unsent if each.subject == self.request.title} | {
            Unsent(shown.at, name, shown.subject)
            for whole, shown in emails
            for name in shown.to | shown.addresses
            if (whole.at, name, whole.subject) in unsent or (whole.quoted and (whole.at, name) in missed)
        }

    def waiting_without_mail(self) -> set[str]:
        """Those waited for who have no address, on a site that sends mail."""
        site, waiting = self._histories.site, self.waiting.people
        if not 0 < len(waiting) <= MAX_NAMES:  # Among many, someone else is told.
            return set()
        with site.database.read_connection() as connection:
            if not site.settings_at(connection, counters.current(connection, "people")).smtp:
                return set()
            theirs = Account.folded_name.in_(map(fold, waiting))
            return set(connection.scalars(select(Account.name).where(theirs, Account.email == "")))


def view_of(site: Site, stored: StoredRequest, reader: str) -> StoredRequestView:
    return StoredRequestView(stored, reader, Histories(site, (stored,)))
