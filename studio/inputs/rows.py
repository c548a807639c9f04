"""A list of small forms that can be added to, removed from and reordered."""

import re
from collections.abc import Iterable
from typing import Any

from werkzeug.exceptions import BadRequest, UnprocessableEntity
from wtforms import FieldList, FormField
from wtforms.form import BaseForm
from wtforms.utils import unset_value

from engine.messages import say, sentences

MAX_ROWS = 500

_ROW_NUMBER = re.compile(r"[0-9]{1,9}")


class Rows(FieldList):  # type: ignore[type-arg]
    """Rows keep the order in which the browser sent them, so dragging one needs no renaming of its inputs."""

    kind = "rows"

    def __init__(
        self, row_form: Any, label: str = "", *, adds: str, removes: str = say("Remove this row"), **more: Any
    ) -> None:
        super().__init__(FormField(row_form), label, **more)
        self.adds, self.removes = adds, removes

    @property
    def forms(self) -> list[Any]:
        return [entry.form for entry in self.entries]

    def blank(self) -> Any:
        """The row that a script copies to add one, with a number in place of the end of its name."""
        entry = self.unbound_field.bind(BaseForm(()), f"{self.name}-NUMBER", _meta=self.meta)
        entry.process(None)
        return entry

    def process(self, formdata: Any, data: Any = unset_value, extra_filters: Any = None) -> None:
        sent = self._rows_sent(formdata or ())
        # A submitted form says everything, so the rows that it was drawn from must not show through.
        super().process(formdata, unset_value if formdata else data, extra_filters)
        if formdata:
            by_index = dict(zip(sorted(sent), self.entries, strict=False))
            self.entries = [by_index[index] for index in sent] or self.entries

    def _compact_indices(self) -> None:
        """Rows keep their numbers too, or the focus would come back to another row once one has been removed."""

    def _rows_sent(self, names: Iterable[str]) -> list[int]:
        """Checked before WTForms builds a form for each, and looks through every name for each list within it."""
        prefix = f"{self.name}-"
        paths = [name.removeprefix(prefix).split("-", 4) for name in names if name.startswith(prefix)]
        if not all(_ROW_NUMBER.fullmatch(path[0]) for path in paths):
            raise BadRequest(say("This form did not arrive as it was drawn. Reload the page."))
        inner = {tuple(path[:3]) for path in paths if path[2:] and path[2].isdigit()}
        sent = list(dict.fromkeys(int(path[0]) for path in paths))
        if len(sent) + len(inner) > MAX_ROWS:
            problem = say("A list in a form has at most %(limit)s rows.", limit=MAX_ROWS)
            raise UnprocessableEntity(sentences(problem, say("Import a longer one from a file.")))
        return sent
