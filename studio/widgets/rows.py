"""A list of small forms that can be added to, removed from and reordered."""

from typing import Any

from wtforms import FieldList, FormField
from wtforms.utils import unset_value


class Rows(FieldList):  # type: ignore[type-arg]
    """Rows keep the order in which the browser sent them, so dragging one needs no renaming of its inputs."""

    kind = "rows"

    def __init__(self, row_form: Any, label: str = "", *, adds: str = "Add", **more: Any) -> None:
        super().__init__(FormField(row_form), label, **more)
        self.adds = adds

    def process(self, formdata: Any, data: Any = unset_value, extra_filters: Any = None) -> None:
        # A submitted form says everything, so the rows that it was drawn from must not show through.
        super().process(formdata, unset_value if formdata else data, extra_filters)
        if formdata:
            prefix = f"{self.name}-"
            names = (name.removeprefix(prefix).partition("-")[0] for name in formdata if name.startswith(prefix))
            sent = list(dict.fromkeys(int(name) for name in names if name.isdigit()))
            by_index = dict(zip(sorted(sent), self.entries, strict=False))
            self.entries = [by_index[index] for index in sent] or self.entries
