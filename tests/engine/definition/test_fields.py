from datetime import date
from decimal import Decimal

import pytest

from engine.definition.fields import FIELD_TYPES


def field(kind, **settings):
    return FIELD_TYPES[kind]("f", "F", **settings)


@pytest.mark.parametrize(
    ("kind", "given", "value"),
    [
        ("number", "12345678901234567890.123456789012", Decimal("12345678901234567890.123456789012")),
        ("number", 0.1, Decimal("0.1")),
        ("number", 0, Decimal(0)),
        ("text", "  ", None),
        ("text", 7, "7"),
        ("boolean", "No", False),
        ("date", "2024년 3월 1일", date(2024, 3, 1)),
        ("date", "31/01/2024", date(2024, 1, 31)),
        ("date", "Jan 2, 2024", date(2024, 1, 2)),
        ("file", "a.pdf", ("a.pdf",)),
        ("file", ["a.pdf", "b.pdf"], ("a.pdf", "b.pdf")),
        ("file", [], None),
    ],
)
def test_a_value_is_read_in_its_fields_type(kind, given, value):
    assert field(kind).read(given) == value


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        *(("number", given) for given in ("1,234", "Infinity", "1e99", "1_000", [1])),
        *(("date", given) for given in ("01/02/2024", "2023-02-29", 20240101)),
        *(("text", given) for given in ("a\0b", "x" * 20_001, {"a": 1})),
        ("boolean", "maybe"),
        ("link", "javascript:alert(1)"),
        ("file", ["f"] * 101),
    ],
    ids=lambda value: str(value)[:12].replace("\0", ""),
)
def test_a_value_that_is_wrong_or_ambiguous_is_refused(kind, given):
    with pytest.raises(ValueError):
        field(kind).read(given)


def test_min_and_max_are_within_range():
    bounded = field("number", min=Decimal(0), max=Decimal(5))
    assert [bounded.read(0), bounded.read("5.0")] == [0, 5]
    with pytest.raises(ValueError, match="at most 5"):
        bounded.read("5.01")


def test_a_links_value_cannot_leave_its_place_in_the_address():
    assert field("link", url="https://a.example/{value}").address("../x?y") == "https://a.example/..%2Fx%3Fy"
