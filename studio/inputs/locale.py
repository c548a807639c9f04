"""Numbers as the reader writes them. Their locale says what a point and a comma mean."""

import re
import unicodedata
from contextlib import suppress
from copy import copy
from decimal import Decimal, localcontext
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.numbers import format_decimal, get_decimal_symbol, get_group_symbol, parse_decimal
from flask import request

from engine.definition.fields.number import MAX_DIGITS
from engine.messages import ENGLISH, languages, readers_language, say, sentences

_ENGLISH = Locale("en")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?(?!0)\d{1,3}([.,])\d{3}")


@lru_cache(maxsize=256)
def _known_locale(tags: tuple[str, ...]) -> Locale:
    for tag in tags:
        for name in (tag, tag.partition("-")[0]):
            with suppress(ValueError, UnknownLocaleError):
                return Locale.parse(name, sep="-")
    return _ENGLISH


def readers_locale() -> Locale:
    """That of their language. English is also read by all whose own we lack, so there the browser tells it."""
    if (language := readers_language.get()) != ENGLISH:
        return _known_locale((language.replace("_", "-"),))
    declined = languages()[1:]
    return _known_locale(tuple(tag for tag in request.accept_languages.values() if tag[:2] not in declined)[:5])


def _is_ambiguous(text: str, locale: Locale) -> bool:
    """A mark before three digits, unless it groups them here, or is the decimal sign both here and in the language.

    So not the point in French, which some use for either, nor the comma in South African English.
    """
    if not (match := _MAY_BE_THOUSANDS.fullmatch(text)) or match[1] == get_group_symbol(locale):
        return False
    return {get_decimal_symbol(locale), get_decimal_symbol(locale.language)} != {match[1]}


def number_from_typing(typed: str) -> str:
    """Strict, so that `1,5` in English or `1.5` in German is refused and never read as fifteen."""
    locale, text = readers_locale(), unicodedata.normalize("NFKC", typed).strip().replace("−", "-")
    if _is_ambiguous(text, locale):
        whole, part = re.sub("[.,]", "", text), number_for_typing(text.replace(",", ".").rstrip("0").rstrip("."))
        named = {"text": text, "whole": whole, "part": part}
        raise ValueError(say("“%(text)s” could be read in two ways. Write %(whole)s or %(part)s.", **named))
    group = get_group_symbol(locale)
    if group not in ",.":  # A narrow space or a curly apostrophe, which keyboards lack.
        text = text.replace(" " if group.isspace() else "'", group)
    with localcontext(prec=4 * MAX_DIGITS), suppress(ValueError, ArithmeticError):
        if len(text) <= 2 * MAX_DIGITS and not any(character.isalpha() for character in text):
            return f"{parse_decimal(text, locale, strict=True):f}"
    example = format_decimal(Decimal("1234.5"), locale=locale)
    problem = say("“%(text)s” is not a number, or could be read in two ways.", text=typed[:40])
    raise ValueError(sentences(problem, say("Write it like %(example)s.", example=example)))


def number_for_typing(text: str) -> str:
    """In a way that is not refused when it comes back."""
    locale = readers_locale()
    typed = text.replace(".", get_decimal_symbol(locale))
    return f"{typed}0" if _is_ambiguous(typed, locale) else typed


def number_for_reading(number: Decimal) -> str:
    """With as many decimals as were typed, so that 3,100.20 keeps its cents."""
    locale, decimals = readers_locale(), len(f"{number:f}".partition(".")[2])
    pattern = copy(locale.decimal_formats[None])
    pattern.frac_prec = (decimals, decimals)
    with localcontext(prec=4 * MAX_DIGITS):
        return format_decimal(number, pattern, locale)
