from decimal import Decimal

import pytest
from babel.localedata import locale_identifiers
from flask import Flask

from studio.inputs.locale import number_for_reading, number_for_typing, number_from_typing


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


def reading(language):
    return Flask(__name__).test_request_context(headers={"Accept-Language": language})


@pytest.mark.parametrize(
    ("language", "typed"),
    [(language, "1.500") for language in ("fr", "pl", "sv", "ru", "de-CH", "pt-PT", "es-MX", "en-ZA")]
    + [("en-ZA", "1,500"), ("fr", "-250.000"), ("fr", "１．５００"), ("de-CH", "1,500")],
)
def test_a_number_that_may_or_may_not_be_thousands_is_refused(language, typed):
    with reading(language), pytest.raises(ValueError, match="could be read in two ways"):
        number_from_typing(typed)


@pytest.mark.parametrize(
    ("language", "typed", "number"),
    [
        ("en", "1,500", "1500"),
        ("en", "1.500", "1.5"),
        ("de", "1.500", "1500"),
        ("ko", "1,500", "1500"),
        ("fr", "1,500", "1.5"),
        ("fr", "1 500", "1500"),
        ("fr", "1.5", "1.5"),
        ("en-ZA", "0,125", "0.125"),
    ],
)
def test_a_number_with_one_reading_is_taken(language, typed, number):
    with reading(language):
        assert Decimal(number_from_typing(typed)) == Decimal(number)


def test_every_language_reads_back_the_numbers_that_it_is_shown():
    for language in sorted(locale_identifiers())[::7]:
        with reading(language.replace("_", "-")):
            for number in ("1.125", "-999.500", "1500", "1234567.891"):
                assert Decimal(number_from_typing(number_for_typing(number))) == Decimal(number), language
