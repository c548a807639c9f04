import io
from datetime import date, datetime
from decimal import Decimal
from itertools import count
from random import Random

from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from engine.formats.tables.spreadsheets import Table
from engine.formats.tables.workbooks import xlsx_chunks


def workbook(*rows):
    return io.BytesIO(b"".join(xlsx_chunks(Table("Rows", ["=A", "B"], rows))))


def test_another_reader_gets_each_value_back_in_its_type():
    same = [
        " <a> & 한글\n",
        "\x0b_x000B_",
        "#N/A",
        "{=1}",
        "<r><t>x</t></r>",
        "http://a.example",
        True,
        7,
        -0.25,
        date(2024, 2, 29),
    ]
    same.append(datetime.fromisoformat("2024-02-29 23:59:59"))
    changed = {None: "", Decimal("10.50"): 10.5, Decimal("1234567890123456"): "1234567890123456"}
    changed[date(1899, 1, 1)] = "1899-01-01"
    book = CalamineWorkbook.from_filelike(workbook([*changed, *same]))
    rows = book.get_sheet_by_name("Rows", load_merged_cells=False).to_python()
    assert rows[1] == [*changed.values(), *same]


def test_formulas_stay_text_even_when_edited():
    header, row = load_workbook(workbook(["=1+1", "-1"])).active
    assert [(cell.data_type, cell.quotePrefix) for cell in (header[0], *row)] == [("s", True)] * 3


def test_no_rows_still_give_a_header():
    assert list(load_workbook(workbook()).active.values) == [("=A", "B")]


def test_bytes_come_before_the_rows_end():
    random = Random(1)
    endless = ([random.random()] for _ in count())
    assert next(xlsx_chunks(Table("Rows", ["A"], endless))).startswith(b"PK")


def test_each_sheet_prints_one_page_wide_under_its_headings():
    book = load_workbook(io.BytesIO(b"".join(xlsx_chunks(Table("A & B", ["A"], [], [33]), Table("It's", ["B"], [])))))
    assert [(sheet.title, sheet.print_title_rows) for sheet in book] == [("A & B", "$1:$1"), ("It's", "$1:$1")]
    assert (book.active.sheet_properties.pageSetUpPr.fitToPage, book.active.column_dimensions["A"].width) == (True, 33)
