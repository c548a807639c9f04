"""Stored requests for a host application. See docs/embedding.md."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from engine.definition.keys import fold
from engine.definition.spec.scenario import Status, TrackStatus
from engine.definition.spec.settings import as_list
from engine.definition.targets.cells import Scope
from engine.formats.process_file import read_file
from engine.messages import say
from engine.operations.access import CONSOLE, Actor
from engine.operations.designs.file_publishing import publish_changed
from engine.operations.errors import NotFound
from engine.operations.people.accounts import account_named, create_account
from engine.operations.people.members import Membership, add_members, change_members
from engine.operations.people.teams.keeping import change_team, create_team
from engine.operations.people.teams.naming import team_named
from engine.operations.requests import acting
from engine.operations.requests.opening import get_request, open_request
from engine.operations.requests.searching import Filters, View, all_found
from engine.operations.requests.stored_view import StoredRequestView
from engine.operations.requests.timers import fire_due_timers
from engine.operations.site import Site
from engine.run.commands import Changes
from engine.run.history.events import Event
from engine.run.request import Data
from engine.store.site.home import Home

Values = Mapping[str, str | Sequence[str]]


class LiveRequest:
    """A stored request as one user last saw it. Subclass it, and set `process`, to give a process its own methods."""

    process: ClassVar[str] = ""

    def __init__(self, site: Site, actor: Actor, view: StoredRequestView) -> None:
        self.site, self.actor, self.view = site, actor, view

    @property
    def id(self) -> int:
        return self.view.id

    @property
    def title(self) -> str:
        return self.view.request.title

    @property
    def entity(self) -> str | None:
        return self.view.request.entity

    @property
    def state(self) -> str:
        return self.view.request.state

    @property
    def active(self) -> list[str]:
        return self.view.active

    @property
    def tracks(self) -> dict[str, TrackStatus]:
        return self.view.tracks

    @property
    def status(self) -> Status:
        return self.view.request.status

    @property
    def data(self) -> Data:
        return self.view.request.data

    @property
    def offered(self) -> list[str]:
        return [outcome.name for outcome in self.view.offered]

    @property
    def waiting_for(self) -> frozenset[str]:
        return self.view.waiting.people

    def history(self) -> list[Event]:
        return open_request(self.site, self.actor, self.id).history

    def refresh(self) -> Self:
        self.view = get_request(self.site, self.actor, self.id)
        return self

    def decide(self, outcome: str, **settings: Any) -> Self:
        """Takes the settings of `acting.decide`. It is `stale` if the request has changed since it was read."""
        settings.setdefault("revision", self.view.request.revision)
        self.view = acting.decide(self.site, self.actor, self.id, outcome, **settings)
        return self

    def edit(self, data: Changes, **settings: Any) -> Self:
        settings.setdefault("revision", self.view.request.revision)
        self.view = acting.edit(self.site, self.actor, self.id, data, **settings)
        return self

    def comment(self, text: str, **settings: Any) -> None:
        acting.comment(self.site, self.actor, self.id, text, **settings)


RequestClass = TypeVar("RequestClass", bound=type[LiveRequest])


class Desk:
    """The requests of one user, who can do no more here than in the studio."""

    def __init__(self, site: Site, actor: Actor, classes: dict[str, type[LiveRequest]]) -> None:
        self.site, self.actor, self._classes = site, actor, classes

    def start(self, process: str, **settings: Any) -> LiveRequest:
        """Takes the settings of `acting.start`."""
        return self._live(acting.start(self.site, self.actor, process, **settings))

    def get(self, request_id: int) -> LiveRequest:
        return self._live(get_request(self.site, self.actor, request_id))

    def find(self, view: View = "all", **filters: Any) -> Iterator[LiveRequest]:
        """Newest first. Takes the settings of `Filters`."""
        return map(self._live, all_found(self.site, self.actor, view, Filters(**filters)))

    def inbox(self) -> Iterator[LiveRequest]:
        return self.find("waiting")

    def _live(self, view: StoredRequestView) -> LiveRequest:
        return self._classes.get(fold(view.process.key), LiveRequest)(self.site, self.actor, view)


def _as_scope(values: Values | None) -> Scope | None:
    return values and {field: as_list(each) for field, each in values.items()}


class Waypost:
    """A site, opened by a program that is trusted as the command line is. Threads may share it."""

    def __init__(self, home: str | Path | None = None, database_url: str | None = None) -> None:
        """What is not given comes from the environment, as for `waypost serve`."""
        usual = Home.from_environment()
        self.site = Site.open(Home(Path(home) if home else usual.folder, database_url or usual.other_database))
        self._classes: dict[str, type[LiveRequest]] = {}

    def register(self, request_class: RequestClass) -> RequestClass:
        """A class decorator. The requests of that class's `process` then come as that class."""
        if not request_class.process:
            # not a message: it is for a programmer
            raise ValueError(f"{request_class.__name__} must set `process` to a process's key.")
        self._classes[fold(request_class.process)] = request_class
        return request_class

    def publish_file(self, path: str | Path) -> dict[str, int]:
        """Publish each process that has changed in the file since this last did. Gives their latest versions."""
        return publish_changed(self.site, read_file(Path(path)))

    def ensure_user(self, name: str, display_name: str = "") -> None:
        """A new account has no password, so the host can act as it but nobody can sign in to it."""
        with self.site.database.write_session() as session:
            if account_named(session, name) is None:
                create_account(session, CONSOLE, name, display_name)

    def add_members(self, process: str, group: str, *names: str, values: Values | None = None) -> None:
        """User names, or `team:NAME`. `values` narrows a group that has `per`, like `{"cost_centre": "Sales"}`."""
        add_members(self.site, CONSOLE, process, group, names, _as_scope(values))

    def remove_members(self, process: str, group: str, *names: str, values: Values | None = None) -> None:
        """Without `values`, from the whole group."""
        change_members(self.site, CONSOLE, process, group, remove=[Membership(n, _as_scope(values)) for n in names])

    def set_team(self, name: str, *members: str) -> None:
        """It is created if it is new. Anyone else leaves, unless sign-on added them."""
        with self.site.database.read_session() as session:
            is_new = team_named(session, name) is None
        if is_new:
            create_team(self.site, CONSOLE, name, members)
        else:
            change_team(self.site, CONSOLE, name, add=members, only=True)

    def as_user(self, name: str) -> Desk:
        """The host answers for who the user is."""
        with self.site.database.read_session() as session:
            account = account_named(session, name)
            if account is None or not account.active:
                raise NotFound(say("There is no active user called %(name)s.", name=name[:60]))
            return Desk(self.site, Actor.of(account), self._classes)

    def fire_due_timers(self, limit: int = 500) -> int:
        """For a host that runs no `waypost worker`. Only a worker sends mail and webhooks."""
        return fire_due_timers(self.site, limit)

    def close(self) -> None:
        self.site.database.engine.dispose()
