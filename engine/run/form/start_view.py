"""What a page may ask about a request that someone has yet to start."""

from collections.abc import Iterable
from datetime import datetime

from engine.definition.compiled import Process
from engine.definition.fields import Field, FieldValue
from engine.definition.paths import track_of
from engine.run.commands import Changes
from engine.run.form.filling import Filling
from engine.run.form.live import LiveField, before_start, live_form
from engine.run.form.reading import default_of
from engine.run.level import Level
from engine.run.request import Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.run.view.request_view import RequestView


class StartView:
    def __init__(self, process: Process, requester: str, people: People, now: datetime) -> None:
        self.process, self.requester, self.people = process, requester, people
        self._before = before_start(process, requester, people, now)

    def live(self, typed: Changes) -> dict[str, LiveField]:
        return live_form(self._before, self.requester, typed)

    def defaults(self, fields: Iterable[Field]) -> dict[str, FieldValue | None]:
        """Of those fields or columns that have one."""
        return {field.key: default_of(self._before, field, {}) for field in fields if field.default}

    def placed_in(self, state: str, reader: str) -> RequestView:
        """A request that has only its defaults, though no run may bring one there. It is for a preview."""
        levels = {}
        while track := track_of(state):
            levels[track], state = Level(state), self.process.tracks[track].holder
        data = Filling(self._before, {}, ()).data
        request = Request(self.requester, self.process.label, state, data=data, levels=levels)
        return RequestView(Situation(self.process, request, self.people, self._before.now), reader)
