"""Forms over what is stored, which someone else may change while they are open."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

from wtforms import HiddenField

from engine.messages import say, sentences
from engine.operations.errors import Forbidden
from engine.operations.seen import Outdated, fingerprint
from studio.errors import status_of
from studio.inputs.base import Form

_CAUGHT_UP = say("Nothing was saved. The form now shows those changes with yours: check it, and save again.")
_CHANGED_TOO = say("This was changed meanwhile too. Saving again replaces that with what you see here.")


class PeopleForm(Form):
    """A change of people is forbidden for what it would do to a request. That is a complaint like any other."""

    @contextmanager
    def showing_errors(self, about: str | None = None) -> Iterator[None]:
        try:
            with super().showing_errors(about):
                yield
        except Forbidden as error:
            self._status = status_of(error)
            self.add_error(str(error))


class StoredForm(PeopleForm):
    """`seen` goes to the operation. `shown` tells what was typed from what merely stood in the form."""

    seen = HiddenField(filters=[lambda text: text or None])
    shown = HiddenField()

    @classmethod
    def of(cls, seen: str, values: Mapping[str, Any]) -> Self:
        form = cls(formdata=None, data=values)
        form.seen.data, form.shown.data = seen, " ".join(form._mark(name) for name in values)
        form._stored = tuple(values)
        return form

    def _mark(self, name: str) -> str:
        return fingerprint(name, self[name].data)

    @contextmanager
    def saving(self, afresh: Callable[[], Self]) -> Iterator[None]:
        """As `showing_errors`. If the form was out of date, it takes on all that is new and keeps what was typed."""
        with self.showing_errors():
            try:
                yield
            except Outdated as error:
                self._catch_up(afresh())
                raise Outdated(sentences(str(error), _CAUGHT_UP)) from None

    def _catch_up(self, fresh: Self) -> None:
        shown = (self.shown.data or "").split()
        for name in fresh._stored:
            if self._mark(name) in shown:
                self[name].data, self[name].raw_data = fresh[name].data, None
            elif fresh._mark(name) not in (*shown, self._mark(name)):
                self.add_error(_CHANGED_TOO, name)
        self.seen.data, self.shown.data = fresh.seen.data, fresh.shown.data
