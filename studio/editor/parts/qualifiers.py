"""The qualifiers of an outcome, as rows."""

from typing import Any

from wtforms import BooleanField

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.library import Library
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from studio.editor.parts.reference import Reference
from studio.editor.parts.settings import Row, listed
from studio.inputs.rows import Rows
from studio.inputs.text import text_field


class QualifierRow(Row):
    key = Reference("Qualifier", "qualifiers", creates="qualifier", placeholder="Choose or type")
    child_disabled = BooleanField("Disabled here")
    label = text_field("Label here", longest=MAX_LABEL_LENGTH)
    description = text_field("Description here")


class Qualifiers(Rows):
    def __init__(self, label: str = "", **more: Any) -> None:
        super().__init__(QualifierRow, label, adds="Qualifier", **more)
        self.inherited: tuple[str, ...] = ()
        self.own: tuple[str, ...] = ()

    def setting(self, bench: Workbench) -> dict[str, Any]:
        contexts: dict[str, Any] = {}
        for row in (entry.form for entry in self.entries):
            settings = row.setting(bench)
            if row.key.one and settings["key"] in contexts:
                raise EditError("A row above has this qualifier already. Keep one of the two.", row.key.name)
            if key := settings.pop("key", None):
                contexts[key] = settings
            elif any(settings.values()):
                raise EditError("Choose the qualifier, or remove this row.", row.key.name)
        for key, context in contexts.items():
            typed, is_added = context.pop("description", ""), key not in (*self.inherited, *self.own)
            # A row that is being added has not shown the library's description, so its blank does not replace it.
            if typed != bench.before.library.item("qualifier", key).description and (typed or not is_added):
                context["description"] = typed
        # Inherited ones that stand first, untouched and in the library's order, need no context.
        remaining = iter(self.inherited)
        for key in list(contexts):
            if any(contexts[key].values()) or "description" in contexts[key] or key not in remaining:
                break
            del contexts[key]
        return contexts


def qualifier_rows(library: Library, key: str, stored: Any) -> list[dict[str, Any]]:
    contexts = stored if isinstance(stored, dict) else {name: {} for name in listed(stored)}
    untouched: dict[str, Any] = {name: {} for name in library.item("outcome", key).children if name not in contexts}
    return [
        {"key": name, "description": library.item("qualifier", name).description, **each}
        for name, each in (untouched | contexts).items()
    ]
