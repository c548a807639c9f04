"""The base of every form."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask_wtf import FlaskForm
from wtforms import Field

from engine.operations.errors import Forbidden, NotFound, OperationError
from studio.context import htmx
from studio.errors import status_of


def trimmed(text: str | None) -> str:
    """Browsers send CRLF for every line break."""
    return (text or "").replace("\r\n", "\n").strip()


class Form(FlaskForm):  # type: ignore[misc]
    class Meta:
        csrf = False  # CSRFProtect checks every POST of the app.

    _status = 422
    _has_complaint = False  # WTForms does not see an error that is added within a row

    @property
    def status(self) -> int:
        return self._status if self._has_complaint or self.errors else 200

    def all_fields(self) -> Iterator[Field]:
        yield from self

    def add_error(self, message: str, about: str | None = None) -> None:
        """Beside the field that it is about, or else above the form."""
        self._has_complaint = True
        field = self._fields.get(about) or next((each for each in self.all_fields() if each.name == about), None)
        if field is not None:
            field.errors = [*field.errors, message]
        else:
            self.form_errors.append(message)

    def complain(self, error: OperationError, about: str | None = None) -> None:
        status = status_of(error)
        self._status = 422 if htmx and status in (429, 503) else status  # Or htmx would not show the form.
        self.add_error(str(error), about or error.about)

    @contextmanager
    def showing_errors(self, about: str | None = None) -> Iterator[None]:
        """An operation's complaint goes onto the form, and the view carries on below the block."""
        try:
            yield
        except (Forbidden, NotFound):
            raise
        except OperationError as error:
            self.complain(error, about)
