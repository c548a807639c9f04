"""Rows that narrow a test person's groups to some values, in their own form and in a step by which they join."""

from collections.abc import Iterable, Iterator
from typing import Any

from engine.definition.editing.workbench import EditError
from engine.definition.fields import ANY_TEXT
from engine.definition.spec.settings import as_map
from engine.messages import say
from studio.editor.forms.offers import Offers
from studio.editor.forms.reference import Reference
from studio.editor.forms.settings import Row, listed
from studio.inputs.rows import Rows
from studio.inputs.value import ValueInput


class ScopeRow(Row):
    per = Reference(say("Group and field"), "group_fields")
    values = ValueInput(say("Values"))
    STEERING = ("per",)

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.values.field = offers.process.fields.get((self.per.one or "").partition(".")[2], ANY_TEXT)
        self.values.many = True


def scope_rows(row: type[ScopeRow]) -> Rows:
    about = say("Without a row here, a member belongs for every value.")
    return Rows(row, say("Only for some values"), adds=say("Add values"), description=about)


def groups_shown(memberships: Any) -> list[str]:
    return list(as_map(memberships or {}))


def rows_shown(memberships: Any) -> Iterator[dict[str, Any]]:
    for group, scope in as_map(memberships or {}).items():
        yield from ({"per": f"{group}.{field}", "values": listed(values)} for field, values in (scope or {}).items())


def memberships(groups: Iterable[str], rows: Iterable[ScopeRow]) -> dict[str, dict[str, list[str]]]:
    """A row's group is joined even if it is not among `groups`."""
    joined: dict[str, dict[str, list[str]]] = {key: {} for key in groups}
    for row in rows:
        group, _, field = (row.per.one or "").partition(".")
        values = row.values.values()
        if group and values:
            joined.setdefault(group, {}).setdefault(field, []).extend(values)
        elif group:
            raise EditError(say("Choose the values, or remove this row."), row.values.name)
        elif values:
            raise EditError(say("Choose what this row is about, or remove it."), row.per.name)
    return joined
