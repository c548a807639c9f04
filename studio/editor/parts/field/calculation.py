"""A calculation, from menus that offer only what fits."""

from datetime import date
from decimal import Decimal
from typing import Any

from wtforms import HiddenField

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.fields import PLAIN_FIELDS
from engine.definition.form.calculations import OF_MANY, OF_TWO
from engine.definition.keys import fold
from engine.definition.spec.calculation import KINDS, NUMBER
from engine.messages import say
from studio.editor.forms.offers import Offers
from studio.editor.forms.settings import Row, SettingsForm, listed
from studio.editor.parts.field.menus import ConditionOffers, FieldCondition, FieldOffers, SelectMenu
from studio.inputs.rows import Rows
from studio.inputs.value import ValueInput

_KINDS = {
    "sum": say("The sum of…"),
    "product": say("The product of…"),
    "difference": say("One value less another"),
    "quotient": say("One number divided by another"),
    "largest": say("The largest of…"),
    "smallest": say("The smallest of…"),
    "count": say("How many rows or values"),
    "lookup": say("A value for each choice"),
    "days": say("The days between two dates"),
    "working_days": say("The working days between two dates"),
    "days_after": say("Some days after a date"),
}
_OF_DATES = {"largest": say("The latest of…"), "smallest": say("The earliest of…")}
_PAIRS = {
    "difference": (say("Take"), say("Less")),
    "quotient": (say("Divide"), say("Divided by")),
    "days_after": (say("Date"), say("Days later")),
    **dict.fromkeys(("days", "working_days"), (say("First day"), say("Last day"))),
}
_TYPED = "#"  # no key


class OperandRow(Row):
    of = SelectMenu(say("Value"))
    number = ValueInput(say("Number"), field=PLAIN_FIELDS[Decimal])
    choice = HiddenField(default="")  # in a lookup

    STEERING = ("of",)
    SHOWN_WHEN = {"number": ("of", (_TYPED,))}

    @staticmethod
    def shown(text: str, choice: str = "") -> dict[str, Any]:
        return {"choice": choice, **({"of": _TYPED, "number": text} if NUMBER.fullmatch(text) else {"of": text})}

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        assert isinstance(offers, FieldOffers)
        self.offer(offers, {offers.own.holds})

    def offer(self, offers: FieldOffers, holds: set[type], drops_unfit: bool = False) -> None:
        typed = {_TYPED: say("A fixed number")} if Decimal in holds else {}
        self.of.offer({"": "", **offers.operands(holds), **typed}, drops_unfit)

    def setting(self, bench: Workbench) -> Any:
        if self.of.data == _TYPED and not self.number.texts:
            raise EditError(say("Type a number."), self.number.name)
        return self.number.value() if self.of.data == _TYPED else self.of.data


class CalculationForm(SettingsForm):
    kind = SelectMenu(say("Worked out as"))
    over = SelectMenu(say("Taken from"))  # a table's column, what is counted, or a lookup's choice
    operands = Rows(OperandRow, say("Values"), adds=say("Add a value"), removes=say("Remove this value"))
    where = FieldCondition(say("Only rows where"))

    STEERING = ("kind", "over")
    _is_chosen_anew = False

    @staticmethod
    def shown(stored: dict[str, Any]) -> dict[str, Any]:
        kind = next((kind for kind in KINDS if kind in stored), "")
        texts = list(map(str, listed(stored.get(kind))))
        is_column = kind in OF_MANY and len(texts) == 1 and "." in texts[0] and not NUMBER.fullmatch(texts[0])
        if is_column or kind in ("count", "lookup"):
            values = [OperandRow.shown(str(text), choice) for choice, text in stored.get("values", {}).items()]
            return {"kind": kind, "over": texts[0], "operands": values, "where": stored.get("where")}
        return {"kind": kind, "operands": list(map(OperandRow.shown, texts))}

    def after_choosing(self, name: str) -> None:
        self._is_chosen_anew = name in (self.kind.name, self.over.name)

    def prepare(self, offers: Offers) -> None:
        assert isinstance(offers, FieldOffers)
        fitting = {kind: words for kind, words in _KINDS.items() if _can_give(kind, offers)}
        dated = {kind: _OF_DATES[kind] for kind in fitting if kind in _OF_DATES and offers.own.holds is date}
        self.kind.offer({"": say("Not calculated"), **fitting, **dated})
        kind, sources = self.kind.data, _sources(self.kind.data, offers)
        self.over.offer({"": say("Values that I list") if kind in OF_MANY else "", **sources}, self._is_chosen_anew)
        self.table = offers.table_named(self.over.data.partition(".")[0]) if kind != "lookup" else None
        self._fit_rows(offers)
        super().prepare(offers)
        self._fit_menus(offers)

    def offers_within(self, name: str, offers: Offers) -> Offers:
        columns = self.table.columns if self.table else {}
        return ConditionOffers(offers, columns) if name == self.where.short_name else offers

    @property
    def lists_operands(self) -> bool:
        return self.kind.data in OF_MANY and not self.over.data

    def _fit_rows(self, offers: FieldOffers) -> None:
        """As many as the kind takes."""
        kind, rows = self.kind.data, self.operands
        if kind == "lookup":
            field = offers.scope.holder(offers.scope.named(self.over.data))
            choices = {fold(choice): choice for choice in (field.choices if field else ())}
            keeps_strays = not self._is_chosen_anew
            rows.entries = [
                row for row in rows if fold(row.choice.data or "") in choices or (keeps_strays and row.of.data)
            ]
            present = {fold(row.choice.data or "") for row in rows}
            for choice in (choice for folded, choice in choices.items() if folded not in present):
                rows.append_entry({"choice": choice})
        elif kind in OF_TWO or self.lists_operands:
            rows.entries = [row for row in rows if not row.choice.data][: 2 if kind in OF_TWO else None]
            for _ in range(len(rows), 2 if kind in OF_TWO or not rows.entries else 0):
                rows.append_entry()
        else:
            rows.entries = []

    def _fit_menus(self, offers: FieldOffers) -> None:
        kind, rows = self.kind.data, self.operands.forms
        pairs = [pair for pair, gives in OF_TWO.get(kind, {}).items() if gives is offers.own.holds]
        for place, row in enumerate(rows):
            holds = {pair[place] for pair in pairs} or {offers.own.holds}
            row.offer(offers, holds, self._is_chosen_anew)
            if kind in _PAIRS:
                row.of.label.text = _PAIRS[kind][place]
            elif row.choice.data:
                row.of.label.text = say("For %(choice)s", choice=row.choice.data)
            first = offers.scope.holder(offers.scope.operand("0" if row.of.data == _TYPED else row.of.data))
            pairs = [pair for pair in pairs if first and pair[0] is first.holds] or pairs

    def is_shown(self, name: str) -> bool:
        if name == self.over.short_name:
            return self.kind.data not in OF_TWO and self.over.has_options
        return name != self.where.short_name or self.table is not None

    def setting(self, bench: Workbench) -> Any:
        kind, rows = self.kind.data, self.operands.forms
        if not kind:
            return None
        if kind in ("count", "lookup") and not self.over.data:
            raise EditError(say("Choose a field."), self.over.name)
        given = [(row.choice.data, text) for row in rows if (text := row.setting(bench))]
        if rows and len(given) < (2 if kind in OF_TWO else 1):
            raise EditError(say("Choose a value."), next(row.of.name for row in rows if not row.of.data))
        if kind in OF_TWO or self.lists_operands:
            return {kind: [text for _, text in given]}
        return {kind: self.over.data, "values": dict(given), **self.settings_of(["where"], bench)}


def _sources(kind: str, offers: FieldOffers) -> dict[str, str]:
    if kind == "count":
        return offers.labels(lambda field: field.holds_rows or field.holds_several, worked_out_from=True)
    if kind == "lookup":
        return offers.labels(lambda field: field.is_single_choice, worked_out_from=True)
    return dict(offers.columns(offers.own.holds)) if kind in OF_MANY else {}


def _can_give(kind: str, offers: FieldOffers) -> bool:
    holds = offers.own.holds
    if kind in OF_TWO:
        return holds in OF_TWO[kind].values()
    gives = (Decimal,) if kind in ("sum", "product", "count") else (Decimal, date)
    return holds in gives and (kind in OF_MANY or bool(_sources(kind, offers)))
