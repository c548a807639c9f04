"""Cells from a spreadsheet, as the rows of a table's input."""

import pytest

from engine.definition.fields import FIELD_TYPES
from engine.messages import known_language, read_in
from studio.inputs.pasting import MAX_PASTED_ROWS, Column, read_paste


def column(kind, label, several=False, is_typed=True, **settings):
    return Column(FIELD_TYPES[kind](label.lower(), label, **settings), several, is_typed)


COLUMNS = [
    column("date", "Day"),
    column("choice", "Tags", True, choices=("Hotel", "Bed, breakfast", "Taxi")),
    column("number", "Cost", is_typed=False),
    column("number", "Price", unit="EUR"),
    column("long_text", "Why"),
    column("boolean", "Paid"),
]


@pytest.fixture
def pasted(app):
    def paste(text, first=0, language="en-US"):
        with app.test_request_context(headers={"Accept-Language": language}), read_in(known_language(language)):
            return read_paste(text, COLUMNS, first, str)

    return paste


@pytest.mark.parametrize(
    ("language", "cells", "days"),
    [
        ("en-US", "3/4/24|Mar 4, 2024|04-Mar-24|2024-03-04 00:00:00|Monday, March 4th, 2024", ["2024-03-04"] * 5),
        ("en-GB", "03/04/2024", ["2024-04-03"]),
        ("en-US", "03/04/2024|31/01/2024", ["2024-04-03", "2024-01-31"]),
        ("de", "04.03.2024|4. März 2024", ["2024-03-04"] * 2),
        ("ko", "2024. 3. 4.|2024년 3월 4일|24. 3. 4.", ["2024-03-04"] * 3),
        ("ja", "2024/3/4|２０２４年３月４日", ["2024-03-04"] * 2),
        ("en-US", "2/30/2024|soon|45355|3/4|Mar 2024", ["2/30/2024", "soon", "45355", "3/4", "Mar 2024"]),
    ],
)
def test_dates_are_read_as_sheets_spell_them_or_stay_as_they_were(pasted, language, cells, days):
    assert [row["day"] for row in pasted(cells.replace("|", "\r\n"), language=language).rows] == [[d] for d in days]


@pytest.mark.parametrize(
    ("language", "cell", "typed"),
    [
        ("en", "€1,234.50", "1234.50"),
        ("en", "(12.00)", "-12.00"),
        ("en", "-€ 5", "-5"),
        ("de", "1.234,50\N{NO-BREAK SPACE}€", "1234,50"),
        ("fr", "1\N{NARROW NO-BREAK SPACE}234,5 EUR", "1234,5"),
        ("en", "$12", "$12"),
        ("en", "12%", "12%"),
        ("en", "1,5", "1,5"),
    ],
)
def test_a_number_loses_its_own_unit_and_is_never_guessed_at(pasted, language, cell, typed):
    assert pasted(cell, first=3, language=language).rows == [{"price": [typed]}]


@pytest.mark.parametrize(
    ("unit", "cell", "typed"),
    [("m", "5 m", "5"), ("m", "5 mm", "5 mm"), ("h", "1h30", "1h30"), ("m²", "25 m²", "25"), ("㎡", "25㎡", "25")],
)
def test_a_unit_is_taken_off_once_however_it_is_written(app, unit, cell, typed):
    with app.test_request_context():
        assert read_paste(cell, [column("number", "Size", unit=unit)], 0, str).rows == [{"size": [typed]}]


def test_headings_place_the_columns_and_those_without_a_place_are_named(pasted):
    rows, has_headings, left_out = pasted('price (EUR)\tShop\tWHY\tCost\n5\tKiosk\t"Two\nlines"\t99\n\n')
    assert (rows, has_headings) == ([{"price": ["5"], "why": ["Two\nlines"]}], True)
    assert left_out.endswith("left out: Shop.")


def test_cells_pass_over_a_calculated_column_unless_they_have_one_for_it(pasted):
    row = {"tags": ["Hotel", "Taxi"], "price": ["5"], "why": ['"Big" one'], "paid": ["true"]}
    assert pasted('hotel, taxi\t5\t"Big" one\tTRUE', first=1).rows == [row]
    assert pasted('hotel; taxi\t99\t5\t"Big" one\tYes', first=1).rows == [row]
    assert pasted("Bed, breakfast", first=1).rows == [{"tags": ["Bed, breakfast"]}]


def test_nothing_and_far_too_much(pasted):
    assert pasted("\n\t\n").rows == []
    with pytest.raises(ValueError, match="at most 1,000"):
        pasted("x\n" * (MAX_PASTED_ROWS + 1))
