from decimal import Decimal

import pytest
from flask import Flask

from studio.widgets.locale import number_for_reading


@pytest.mark.parametrize(
    ("language", "number", "shown"),
    [
        ("en", "3100.20", "3,100.20"),
        ("en", "1E+3", "1,000"),
        ("en", "-0.0000001", "-0.0000001"),
        ("de", "1234567890123456789012345678901.50", "1.234.567.890.123.456.789.012.345.678.901,50"),
        ("en-IN", "1234567", "12,34,567"),
    ],
)
def test_a_number_is_shown_in_the_readers_language_with_the_decimals_that_it_has(language, number, shown):
    with Flask(__name__).test_request_context(headers={"Accept-Language": language}):
        assert number_for_reading(Decimal(number)) == shown
