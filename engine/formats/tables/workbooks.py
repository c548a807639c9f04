"""Tables as an Excel workbook, which is sent while its rows are still being read. No cell is ever a formula.

openpyxl and XlsxWriter give no byte before the last row, and take four to eight times as long to get there.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from html import escape
from io import RawIOBase
from itertools import count
from textwrap import wrap
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from engine.formats.tables.spreadsheets import CellValue, Table, guarded, text_width, written_by_column
from engine.messages import say, worded

# Excel's limits. A sheet also stays under 2 GB, beyond which it would need ZIP64, which not every reader has.
ROWS_A_SHEET = 1_048_576
_SHEET_BYTES = 1_900_000_000
_LONGEST_TEXT, _MOST_DIGITS = 32_767, 15  # Text is counted in UTF-16 units, of which an emoji takes two.
_CUT = say("… [Cut here, since an Excel cell holds no more. The CSV export has the whole text.]")
_DAY_ZERO, _FIRST_DAY = date(1899, 12, 30), date(1900, 3, 1)
_ZERO = _DAY_ZERO.toordinal()
_WIDTH = 20
_LINE_POINTS, _MOST_POINTS = 15, 409
_CHUNK_BYTES = 32_000
# What XML cannot hold is written as _xHHHH_, and so is an underscore that would be read as the start of that.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_PART_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_PLAIN, _HEADING, _QUOTED, _DAY, _MOMENT, _WRAPPED = range(6)
_MOMENT_CELL = f'<c s="{_MOMENT}"><v>'
_WRAPS = '<alignment vertical="top" wrapText="1"/>'
# not a message
_STYLES = f"""<styleSheet xmlns="{_MAIN}">
<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>
<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>
<fill><patternFill patternType="solid"><fgColor rgb="FFDCEDF4"/></patternFill></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="6"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="2" borderId="0" xfId="0" applyFont="1" applyFill="1" quotePrefix="1"
applyAlignment="1">{_WRAPS}</xf>
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1" applyAlignment="1">{_WRAPS}</xf></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""


class _Pipe(RawIOBase):
    """It cannot seek, so the package never goes back to what has been sent."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, data: Any) -> int:
        self.held += data
        return len(data)


def xlsx_chunks(*tables: Table) -> Iterator[bytes]:
    pipe, names = _Pipe(), list[str]()
    with ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=1) as package:
        for _ in (pause for table in tables for pause in _write_sheets(package, table, names)):
            if len(pipe.held) > _CHUNK_BYTES:
                yield bytes(pipe.held)
                pipe.held.clear()
        for name, content in _other_parts(names).items():
            package.writestr(name, _DECLARATION + content)
    yield bytes(pipe.held)


def _write_sheets(package: ZipFile, table: Table, names: list[str]) -> Iterator[None]:
    """What one sheet cannot hold goes on in the next. It adds their names, and pauses after every few rows."""
    rows = _written_rows(table)
    row = next(rows, None)
    if row is None and table.is_optional:
        return
    for part in count(1):
        names.append(f"{table.name} {part}" if part > 1 else table.name)
        with package.open(f"xl/worksheets/sheet{len(names)}.xml", "w") as sheet:
            size, number = sheet.write(_sheet_head(table).encode()), 1
            while row is not None and number < ROWS_A_SHEET and size < _SHEET_BYTES:
                lines, length = list[str](), 0
                while row is not None and length < _CHUNK_BYTES and number < ROWS_A_SHEET:
                    number, length = number + 1, length + len(row)
                    lines.append(f'<row r="{number}"{row}</row>')
                    row = next(rows, None)
                size += sheet.write("".join(lines).encode())
                yield
            sheet.write(_sheet_foot(table).encode())
        if row is None:
            return


def _written_rows(table: Table) -> Iterator[str]:
    """Each from after its number."""
    cell = _wrapped_cell if table.is_grid else _cell
    for batch, cells in written_by_column(table.rows, cell, _moment_cells, ("<c><v>", "</v></c>")):
        yield from (f"{_height(table, row)}>{''.join(each)}" for row, each in zip(batch, cells, strict=True))


def _moment_cells(moments: Sequence[Any]) -> list[str]:
    days = (m and m.toordinal() - _ZERO + (m.hour * 3_600 + m.minute * 60 + m.second) / 86_400 for m in moments)
    return ["<c/>" if day is None else f"{_MOMENT_CELL}{day:.9f}</v></c>" for day in days]


def _sheet_head(table: Table) -> str:
    widths = table.widths or [max(_WIDTH, len(heading) + 2) for heading in table.header]
    columns = (f'<col min="{n}" max="{n}" width="{width}" customWidth="1"/>' for n, width in enumerate(widths, 1))
    return (
        f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>'
        '<sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"<cols>{''.join(columns)}</cols>"
        f'<sheetData><row r="1"{_height(table, table.header)}>'
        f"{''.join(_text_cell(name, _HEADING) for name in table.header)}</row>"
    )


def _sheet_foot(table: Table) -> str:
    return (
        f'</sheetData><printOptions gridLines="{table.is_grid:d}"/>'
        '<pageMargins left="0.4" right="0.4" top="0.5" bottom="0.5" header="0.3" footer="0.3"/>'
        '<pageSetup orientation="landscape" fitToHeight="0"/></worksheet>'
    )


def _height(table: Table, row: Sequence[CellValue]) -> str:
    """Of a row that wraps. LibreOffice does not always work it out, and then shows only the first line."""
    if not table.is_grid:
        return ""
    texts = ((str(value), width) for value, width in zip(row, table.widths, strict=True) if value)
    lines = (len(wrap(text, max(1, (width - 1) * len(text) // text_width(text)))) for text, width in texts)
    return f' ht="{min(_LINE_POINTS * max(lines, default=1), _MOST_POINTS)}" customHeight="1"'


def _wrapped_cell(value: CellValue) -> str:
    return _text_cell(value, _WRAPPED) if value and isinstance(value, str) else _cell(value)


def _cell(value: CellValue) -> str:
    if value is None or value == "":
        return "<c/>"
    if isinstance(value, str):
        return _text_cell(value)
    if isinstance(value, bool):
        return f'<c t="b"><v>{value:d}</v></c>'
    if isinstance(value, datetime):
        return _moment_cells([value])[0]
    # A day or a number that Excel would change goes in as text.
    if isinstance(value, date):
        return f'<c s="{_DAY}"><v>{(value - _DAY_ZERO).days}</v></c>' if value >= _FIRST_DAY else _text_cell(str(value))
    if isinstance(value, Decimal) and len(value.as_tuple().digits) > _MOST_DIGITS:
        return _text_cell(f"{value:f}")
    return f"<c><v>{value}</v></c>"


def _text_cell(text: str, style: int = _PLAIN) -> str:
    return _fitting_cell(_fitting(text), style)


@lru_cache(maxsize=128)
def _fitting_cell(text: str, style: int) -> str:
    style = style or (_QUOTED if guarded(text) != text else _PLAIN)  # It stays text even when someone edits it.
    content = escape(_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", text), quote=False)
    styled = f' s="{style}"' if style else ""
    spaced = "" if text == " ".join(text.split()) else ' xml:space="preserve"'
    return f'<c t="inlineStr"{styled}><is><t{spaced}>{content}</t></is></c>'


def _fitting(text: str) -> str:
    if len(text) * 2 <= _LONGEST_TEXT or len(units := text.encode("utf-16-le")) <= 2 * _LONGEST_TEXT:
        return text
    mark = worded(_CUT)
    return units[: 2 * (_LONGEST_TEXT - len(mark))].decode("utf-16-le", "ignore") + mark  # never half a pair


def _relations(targets: Sequence[tuple[str, str]]) -> str:
    each = (
        f'<Relationship Id="rId{number}" Type="{_RELATION}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(each)}</Relationships>'


def _other_parts(names: list[str]) -> dict[str, str]:
    parts = [*(("worksheet", f"worksheets/sheet{n}.xml") for n in range(1, len(names) + 1)), ("styles", "styles.xml")]
    sheets = (f'<sheet name="{escape(name)}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(names, 1))
    headings = (
        f'<definedName name="_xlnm.Print_Titles" localSheetId="{n}">\'{escape(name)}\'!$1:$1</definedName>'
        for n, name in enumerate(name.replace("'", "''") for name in names)
    )
    types = (
        f'<Override PartName="/xl/{path}" ContentType="{_PART_TYPE}.{kind}+xml"/>'
        for kind, path in (("sheet.main", "workbook.xml"), *parts)
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{"".join(types)}</Types>',
        "_rels/.rels": _relations([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATION}">'
        f"<bookViews><workbookView/></bookViews><sheets>{''.join(sheets)}</sheets>"
        f"<definedNames>{''.join(headings)}</definedNames></workbook>",
        "xl/_rels/workbook.xml.rels": _relations(parts),
        "xl/styles.xml": _STYLES,
    }
