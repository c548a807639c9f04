"""The least and the most that a number can be, going by the limits of all that it is calculated from."""

from decimal import Decimal
from math import prod

from engine.definition.fields import Field
from engine.definition.form.calculations import Calculation
from engine.definition.form.operands import Operand
from engine.definition.keys import KeyMap

Span = tuple[Decimal, Decimal]
_ENDLESS, _ZERO = Decimal("inf"), Decimal(0)
_ANY: Span = -_ENDLESS, _ENDLESS
_MAX_DEPTH = 6


def span_of(field: Field, fields: KeyMap[Field], table: Field | None = None, depth: int = 0) -> Span:
    """A calculation's own limits say nothing, since an activity can put it beyond them."""
    calculation = field.computed
    if field.holds is not Decimal or depth > _MAX_DEPTH or (calculation and not calculation.is_sound):
        return _ANY
    if calculation is None:
        return -_ENDLESS if field.min is None else field.min, _ENDLESS if field.max is None else field.max

    def of(operand: Operand) -> Span:
        if operand.source == "constant":
            return (operand.value, operand.value) if type(operand.value) is Decimal else _ANY
        if operand.source == "column" and table:
            return span_of(table.columns[operand.value], fields, table, depth + 1)
        return span_of(fields[operand.value], fields, None, depth + 1) if operand.source == "field" else _ANY

    if calculation.kind in ("count", "days", "working_days"):
        return _ZERO, _ENDLESS
    if calculation.over and calculation.over.column:
        rows = fields[calculation.over.field]
        low, high = _over_rows(calculation, span_of(rows.columns[calculation.over.column], fields, rows, depth + 1))
    else:
        operands = [each for _, each in calculation.values] if calculation.kind == "lookup" else calculation.operands
        low, high = _of_operands(calculation.kind, list(map(of, operands))) if operands else _ANY
    # Rounding never passes a whole number.
    return low.to_integral_value("ROUND_FLOOR"), high.to_integral_value("ROUND_CEILING")


def _over_rows(calculation: Calculation, cell: Span) -> Span:
    if calculation.kind == "sum":
        return _ZERO if cell[0] >= 0 else -_ENDLESS, _ZERO if cell[1] <= 0 else _ENDLESS
    if calculation.kind == "product":
        return (_ZERO, _ENDLESS) if cell[0] >= 0 else _ANY
    return cell


def _of_operands(kind: str, spans: list[Span]) -> Span:
    lows, highs = [low for low, _ in spans], [high for _, high in spans]
    match kind:
        case "sum":
            return sum(lows, _ZERO), sum(highs, _ZERO)
        case "difference":
            return lows[0] - highs[1], highs[0] - lows[1]
        case "largest":
            return max(lows), max(highs)
        case "smallest":
            return min(lows), min(highs)
        case "lookup":
            return min(lows), max(highs)
        case "product" if min(lows) >= 0:
            return Decimal(prod(lows)), _ENDLESS if _ENDLESS in highs else Decimal(prod(highs))
        case "quotient" if min(lows) >= 0:
            return _ZERO, _ENDLESS
    return _ANY
