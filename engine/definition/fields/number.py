import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import ROUND_FLOOR, Decimal, localcontext
from itertools import pairwise

from engine.definition.fields.ordered import OrderedField
from engine.definition.keys import fold_for_search
from engine.messages import say, say_count

MAX_DIGITS = 40
MAX_DECIMALS = 20

_COUNTING_DOWN = str.maketrans("0123456789", "9876543210")
_IN_A_FILE = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
_ON_A_PAGE = re.compile(r"-?\d[\d.,' ]{0,60}", re.ASCII)
_CURRENCY_MARKS = fold_for_search("$€£¥₩원円元")


class NumberField(OrderedField):
    type_name = "number"
    type_label = say("Number")
    noun = say("a number field")
    bound_noun = say("a number")
    settings = ("min", "max", "unit", "decimals")
    holds = Decimal
    json_schema = {"type": "number"}
    stored_tag = "$number"
    is_summed = True

    def parse(self, given: object) -> Decimal:
        text = str(given).strip()
        if isinstance(given, bool) or len(text) > 4 * MAX_DIGITS or not _IN_A_FILE.fullmatch(text):
            raise ValueError(say("“%(text)s” is not a number. Write it like 1234.5.", text=text[:40]))
        number = Decimal(text)
        if len(f"{number.copy_abs():f}".replace(".", "")) > MAX_DIGITS:
            raise ValueError(say("A number has at most %(limit)s digits.", limit=MAX_DIGITS))
        return Decimal(f"{number:f}")

    def check(self, value: Decimal) -> None:
        if self.decimals is not None and len(f"{value:f}".partition(".")[2].rstrip("0")) > self.decimals:
            few = say_count(
                "It takes at most %(count)s decimal.", "It takes at most %(count)s decimals.", self.decimals
            )
            raise ValueError(few if self.decimals else say("It must be a whole number."))
        super().check(value)

    def from_stored(self, text: str) -> Decimal:
        return Decimal(text)

    def candidates(self, named: list[Decimal]) -> list[Decimal]:
        named, bounds = named or [Decimal(1)], self.bounds
        with localcontext(prec=3 * MAX_DIGITS):
            found = [*named, *(number + distance for distance in (1, -1, 2, -2) for number in named)]
            found += [*bounds, *(number + distance for distance in (1, -1) for number in bounds)]
            for low, high in pairwise(sorted({*named, *bounds})):
                found += [(low + high) / 2, (3 * low + high) / 4]
            if self.decimals is not None:
                least = Decimal(1).scaleb(-self.decimals)
                for number in [*named, *bounds]:
                    found += [number.quantize(least, ROUND_FLOOR) + least * steps for steps in (0, 1, -1, 2, -2)]
        return found

    def padded(self, value: Decimal) -> Decimal:
        """With as many decimals as the field has."""
        whole, _, decimals = f"{value:f}".partition(".")
        return value if self.decimals is None else Decimal(f"{whole}.{decimals.rstrip('0'):0<{self.decimals or ''}}")

    def value_words(self, value: Decimal, display: Callable[[str], str]) -> str:
        return self.with_unit(self.as_text(self.padded(value)))

    def quoted_words(self, value: Decimal, display: Callable[[str], str]) -> str:
        """Four bare digits may be a year."""
        if not (self.unit or self.decimals) and abs(value) < 10_000:
            return self.value_words(value, display)
        return self.with_unit(self.in_words(self.padded(value)))

    def as_text(self, value: Decimal) -> str:
        return f"{value:f}"

    def in_words(self, value: Decimal) -> str:
        return f"{value:,f}"

    def given_words(self, text: str) -> str:
        try:
            return self.in_words(self.parse(text))
        except ValueError:
            return text

    def headings(self, value: Decimal) -> tuple[str]:
        """A band that begins with 1, 2 or 5, and holds its beginning but not its end."""
        if value < 1:
            return ("< 0" if value < 0 else "0 – 1",)
        power = 10 ** value.adjusted()
        low, high = next(band for band in ((1, 2), (2, 5), (5, 10)) if value < band[1] * power)
        return (f"{low * power:,} – {high * power:,}",)

    def search_texts(self, value: Decimal) -> dict[str, None]:
        return dict.fromkeys((f"{value:f}", f"{value:,f}"))

    def search_terms(self, value: Decimal) -> tuple[str]:
        """Its sign, size and digits, so that terms sort as their numbers do."""
        digits = "".join(map(str, value.as_tuple().digits)).strip("0")
        if value < 0:
            return (f"-{500 - value.adjusted():03}{digits.translate(_COUNTING_DOWN)}~",)
        return (f"1{500 + value.adjusted():03}{digits}" if digits else "0",)

    def search_spellings(self, words: Sequence[str], language: str) -> Iterator[tuple[str, str]]:
        for word in words:
            if not word.isdigit() and (number := _as_on_a_page(word, language)) is not None:
                yield word, f"{number:,f}"

    def search_values(self, text: str, language: str) -> Iterator[Decimal]:
        with suppress(ValueError):
            yield self.parse(text) if (number := _as_on_a_page(text, language)) is None else number


def _as_on_a_page(text: str, language: str) -> Decimal | None:
    from babel.numbers import get_group_symbol, parse_decimal  # Slow to import, and only a search needs it.

    if _ON_A_PAGE.fullmatch(text := text.strip(_CURRENCY_MARKS)):
        group = get_group_symbol(language)
        with suppress(ValueError, ArithmeticError):
            return parse_decimal(text.replace(fold_for_search(group), group), language, strict=True)
    return None
