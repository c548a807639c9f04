"""The options of an outcome, as rows."""

from typing import Any

from wtforms import BooleanField, HiddenField

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.process import option_from_path
from studio.editor.parts.conditions import Condition, condition_rows
from studio.editor.parts.reference import Reference
from studio.editor.parts.settings import Row, listed
from studio.inputs.rows import Rows


class OptionRow(Row):
    to = Reference("Next state", "destinations", creates="state", placeholder="Choose a state, or type a new one")
    when = Condition("Only if")
    otherwise = BooleanField("Only if no other option holds")
    then = Reference("On the way, run", "activities", many=True)
    tests_seen = HiddenField()  # how many tests all the options had when this row was drawn

    @property
    def tests(self) -> int:
        return sum(bool(entry.form.subject.one) for entry in self.when.entries)

    def setting(self, bench: Workbench) -> Any:
        settings = super().setting(bench)
        if "to" not in settings and any(settings.values()):
            raise EditError("Choose the next state, or remove this option.", self.to.name)
        return settings if "to" in settings else None


class Options(Rows):
    def __init__(self, label: str = "", **more: Any) -> None:
        super().__init__(OptionRow, label, adds="Option", **more)

    def follow_conditions(self) -> None:
        """Beside a new condition, a plain option is for all other cases. The owner may untick that afterwards."""
        rows = [entry.form for entry in self.entries]
        tests = sum(row.tests for row in rows)
        for row in rows:
            seen = row.tests_seen.data or ""
            if tests > (int(seen[:9]) if seen.isdecimal() else 0):
                row.otherwise.data = not row.tests
            row.tests_seen.data = str(tests)


def option_rows(stored: Any) -> list[dict[str, Any]]:
    options = map(option_from_path, listed(stored))
    rows = [{**option, "when": list(condition_rows(option.get("when")))} for option in options]
    tests = sum(len(row["when"]) for row in rows)
    return [row | {"tests_seen": str(tests)} for row in rows]
