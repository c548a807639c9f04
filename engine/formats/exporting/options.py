"""What an export may be told, and what it gives back."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from engine.diagram.overlay import Overlay
    from engine.diagram.view import View

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Shape = Literal["long", "wide"]


class ExportOptions(NamedTuple):
    view: "View | None" = None
    overlay: "Overlay | None" = None
    scale: float = 2  # of a PNG, where 1 is 96 pixels an inch
    shape: Shape = "long"  # of a table
    version: str = ""  # such as "Version 3" or "Draft"


class Written(NamedTuple):
    content: bytes
    media_type: str
    notes: tuple[str, ...] = ()  # what the format cannot say


# What each format's writer returns: the content, and the notes.
Output = tuple[bytes, Sequence[str]]
