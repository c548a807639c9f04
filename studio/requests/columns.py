"""The fields that a list of one process's requests shows as columns, and the filters that a person has saved."""

from urllib.parse import urlencode

from flask import Response, request, url_for

from engine.definition.compiled import Process
from engine.definition.fields import Field
from engine.definition.keys import fold
from engine.messages import say
from engine.operations.requests.saved_filters import remove_filter, save_filter
from studio.context import actor, go_to, site
from studio.deciding.standing import Standing
from studio.inputs.widgets import widget_for

SHOWN_AT_FIRST, MOST_SHOWN = 3, 6


class Columns:
    """Of the process that is chosen, or that all the rows happen to share."""

    def __init__(self, chosen: Process | None, rows: list[Standing]) -> None:
        is_shared = len({row.view.process.key for row in rows}) == 1
        self.process = chosen or (rows[0].view.process if is_shared else None)
        fields = self.process.fields.values() if self.process else ()
        self.offered = [field for field in fields if not (field.holds_files or widget_for(field).is_long)]
        if "columns" in request.args:
            asked = set(map(fold, request.args["columns"].split(",")))
            self.shown = [field for field in self.offered if fold(field.key) in asked][:MOST_SHOWN]
        else:
            self.shown = [field for field in self.offered if not self._is_restricted(field)][:SHOWN_AT_FIRST]

    def _is_restricted(self, field: Field) -> bool:
        return self.process is not None and fold(field.key) in self.process.restricted

    def toggling(self, field: Field) -> str:
        return ",".join(each.key for each in self.offered if (each in self.shown) != (each is field))

    def direction(self, field: Field) -> str | None:
        sort = fold(request.args.get("sort", ""))
        return {fold(field.key): "ascending", f"-{fold(field.key)}": "descending"}.get(sort)

    def next_sort(self, field: Field) -> str | None:
        """Up, down, and then newest first again."""
        return {None: field.key, "ascending": f"-{field.key}"}.get(self.direction(field))


def own_query() -> str:
    return urlencode(sorted(each for each in request.args.items() if each[1] and each[0] != "cursor"))


def change_saved() -> Response:
    """The address's query is the filter."""
    here = f"{url_for('requests.inbox')}?{own_query()}"
    if "removed" in request.form:
        remove_filter(site(), actor(), request.form["removed"])
        return go_to(here, say("The filter is removed."))
    save_filter(site(), actor(), request.form.get("name", ""), own_query())
    return go_to(here, say("The filter is saved."))
