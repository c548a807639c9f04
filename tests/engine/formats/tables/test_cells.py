import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from engine.formats.errors import FileError
from engine.formats.tables.reading import cells
from engine.formats.tables.reading.cells import read_sheets
from engine.formats.tables.spreadsheets import Table, csv_chunks
from engine.formats.tables.workbooks import xlsx_chunks

RISKY = ["=1+1", "+1", "-2", "@a", "'=b", "#N/A", "＝c"]


def workbook_of(rows):
    return b"".join(xlsx_chunks(Table("Rows", ["a", "b"], rows)))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.text("=+-@'\",;\t\n _x0A1가\x0b", min_size=1).map(str.strip).filter(bool), max_size=8))
def test_any_text_comes_back_unchanged(texts):
    rows = [(text, "z") for text in (*RISKY, "_x0041_", *texts)]
    for content, name in ((b"".join(csv_chunks(["a", "b"], rows)), "a.csv"), (workbook_of(rows), "a.xlsx")):
        assert [row.cells for row in read_sheets(content, name)[0].rows[1:]] == rows


def test_no_cell_is_a_formula():
    sheet = load_workbook(io.BytesIO(workbook_of([RISKY]))).active
    assert {cell.data_type for cell in sheet[2]} == {"s"}
    line = b"".join(csv_chunks(["a"], [[*RISKY, -2]])).decode().splitlines()[1]
    assert line == "'=1+1,'+1,'-2,'@a,''=b,#N/A,'＝c,-2"


def test_csv_is_written_while_the_rows_still_come():
    rows = iter([["x" * 100]] * 5_000)
    next(csv_chunks(["a"], rows))
    assert len(list(rows)) > 4_000


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    (sheet,) = read_sheets(b'a,b\n\n"two\nlines",c\n,\nd,\n', "a.csv")
    assert sheet.rows == [(1, ("a", "b")), (3, ("two\nlines", "c")), (5, ("d",))]


def test_a_workbook_gives_whole_numbers_flags_and_merged_cells_as_text_and_hides_hidden_sheets():
    workbook, file = Workbook(), io.BytesIO()
    workbook.active.append([7, True])
    workbook.active.append([None, 1.5])
    workbook.active.merge_cells("A1:A2")
    workbook.create_sheet("Hidden").sheet_state = "hidden"
    workbook.save(file)
    assert [sheet.rows for sheet in read_sheets(file.getvalue(), "a.xlsx")] == [[(1, ("7", "TRUE")), (2, ("7", "1.5"))]]


def test_a_cell_in_a_far_corner_is_refused_before_it_takes_memory():
    workbook, file = Workbook(), io.BytesIO()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "x"
    workbook.save(file)
    with pytest.raises(FileError, match="spans more than"):
        read_sheets(file.getvalue(), "a.xlsx")


@pytest.mark.parametrize(
    ("limit", "content", "name", "message"),
    [
        ("MAX_BYTES", b"a,b\n" * 9, "a.csv", "larger than"),
        ("MAX_ROWS", b"a,b\n" * 9, "a.csv", "more than 5 rows"),
        ("MAX_COLUMNS", b"a," * 9, "a.csv", "more than 5 columns"),
        ("MAX_UNPACKED_BYTES", workbook_of([]), "a.xlsx", "unpacks to more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(monkeypatch, limit, content, name, message):
    monkeypatch.setattr(cells, limit, 5)
    with pytest.raises(FileError, match=message):
        read_sheets(content, name)


def test_what_is_no_workbook_is_refused():
    other = io.BytesIO()
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    for content in (b"", b"a,b", workbook_of([])[:900], other.getvalue()):
        with pytest.raises(FileError, match="not an Excel workbook"):
            read_sheets(content, "a.xlsx")


@pytest.mark.parametrize("text", ["a" * 40_000, "😀" * 20_000, "a" + "😀" * 20_000], ids=["letters", "pairs", "odd"])
def test_text_that_a_cell_cannot_hold_says_that_it_is_cut(text):
    fitting = "😀" * 16_383 + "a"
    whole, cut = read_sheets(workbook_of([[fitting, text]]), "a.xlsx")[0].rows[1].cells
    start, _, mark = cut.partition("…")
    assert (whole, text.startswith(start), "CSV export has the whole text" in mark) == (fitting, True, True)
    assert 32_765 < len(cut.encode("utf-16-le")) // 2 <= 32_767
