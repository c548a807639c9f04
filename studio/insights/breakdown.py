"""A breakdown as the page shows it."""

from collections.abc import Callable, Mapping
from decimal import Decimal

from engine.definition.fields import Field
from engine.insights.breakdowns import BLANK, FIELD, OF_STAYS, WITHHELD, Breakdown, Line
from engine.insights.words import BREAKDOWN_LABELS, heading_words
from engine.messages import say
from studio.inputs.locale import number_for_reading
from studio.insights.board import Board


class BreakdownSheet:
    def __init__(
        self, board: Board, breakdown: Breakdown, fields: Mapping[str, Field], display: Callable[[str], str]
    ) -> None:
        self._board, self._display, self._summed = board, display, fields.get(breakdown.summed)
        self.by, self.lines, self.left_out, self.withheld = breakdown.by, breakdown.lines, *breakdown[3:]
        self._field = fields.get(self.by.removeprefix(FIELD)) if self.by.startswith(FIELD) else None
        self.label = self._field.label if self._field else BREAKDOWN_LABELS[self.by]
        self.title = say("Broken down by: %(what)s", what=self.label)
        self.sum_label = say("Sum of %(field)s", field=self._summed.label) if self._summed else ""
        decimals = (len(f"{line.sum or 0:f}".partition(".")[2]) for line in self.lines if line.sum)
        self._decimals = max((self._summed and self._summed.decimals) or 0, *decimals, 0)
        self.is_of_stays = self.by in OF_STAYS
        self.has_deadlines = any(line.with_due for line in self.lines)

    def words(self, line: Line) -> str:
        return heading_words(self._board.process, self.by, line.heading, self._field, self._display)

    def amount(self, number: Decimal) -> str:
        """All with as many decimals, so that they line up."""
        words = number_for_reading(Decimal(f"{number:.{self._decimals}f}"))
        return self._summed.with_unit(words) if self._summed else words

    def url(self, line: Line, late: bool | None = None) -> str:
        if line.heading == WITHHELD or (late and line.heading == BLANK):
            return ""
        return self._board.url(under=self.by, heading=line.heading or None, late=late)
