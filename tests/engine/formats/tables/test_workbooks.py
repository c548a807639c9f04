import io
import tempfile
from datetime import date, datetime
from decimal import Decimal

import pytest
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


def test_no_rows_stay_on_disk_after_a_failure_or_a_download_that_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(ZeroDivisionError):
        next(xlsx_chunks(Table("Rows", ["A"], ([1 / number] for number in (1, 0)))))
    chunks = xlsx_chunks(Table("Rows", ["A"], [["secret"]]))
    assert (next(chunks)[:2], len(list(tmp_path.iterdir()))) == (b"PK", 1)
    chunks.close()
    assert list(tmp_path.iterdir()) == []
