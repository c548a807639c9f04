"""What every type of field answers. The defaults suit a value that is one piece of text."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Any, ClassVar
from unicodedata import east_asian_width

from engine.definition.fields.values import FieldValue as FieldValue
from engine.definition.keys import KeyMap, fold, fold_for_search
from engine.definition.spec.settings import MAX_TEXT_LENGTH, check_text, with_plain_line_ends
from engine.messages import say

if TYPE_CHECKING:
    from engine.definition.conditions import Condition
    from engine.definition.fields.table import TableField
    from engine.definition.form.calculations import Calculation
    from engine.definition.form.operands import Operand
    from engine.definition.spec.process import ColumnSpec
    from engine.definition.targets import Target

Cell = str | Decimal | date | bool
# What is wrong, and what to do.
Problems = Iterator[tuple[str, str]]

MAX_HEADING_LENGTH = 200
LIST_TESTS = ("in", "not_in")
_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    **{name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    "in": lambda value, values: value in values,
    "not_in": lambda value, values: value not in values,
}


def read_text(given: object) -> str:
    if isinstance(given, bool) or not isinstance(given, str | int | Decimal):
        raise ValueError(say("This takes one piece of text."))
    return check_text(with_plain_line_ends(str(given)).strip(), MAX_TEXT_LENGTH)


def with_examples(named: list[str], pattern: str) -> list[str]:
    """Two at least are none of the named."""
    return [*named, *map(pattern.format, range(1, len(named) + 3))]


@dataclass(frozen=True)
class Field(ABC):
    """A value is never None here, unless a method says so: a blank is the same in every type."""

    type_name: ClassVar[str]  # in a file
    type_label: ClassVar[str]  # in the editor
    noun: ClassVar[str]  # in a sentence
    settings: ClassVar[tuple[str, ...]] = ()  # beyond those that every type takes
    tests: ClassVar[tuple[str, ...]] = ("eq", "ne", *LIST_TESTS, "empty")
    holds: ClassVar[Any] = str
    json_schema: ClassVar[Mapping[str, Any]] = {"type": "string"}
    stored_tag: ClassVar[str] = ""  # marks the stored text of a value that JSON has no form for
    ignores_case: ClassVar[bool] = False
    names_people: ClassVar[bool] = False
    is_single_choice: ClassVar[bool] = False  # so that a group can have members for each of its values
    may_spell_a_user: ClassVar[bool] = False  # whether a copy of it may fit a field that names people
    holds_addresses: ClassVar[bool] = False  # to which an email may go
    holds_files: ClassVar[bool] = False
    is_ordered: ClassVar[bool] = False  # so that it can be calculated with, and bounded by another field
    is_summed: ClassVar[bool] = False  # in Insights
    holds_rows: ClassVar[bool] = False
    holds_several: ClassVar[bool] = False  # choices or people
    words_for_now: ClassVar[tuple[str, ...]] = ()  # that stand for a value which only a run knows
    # For the tests that the editor offers, other than `empty`.
    test_labels: ClassVar[Mapping[str, str]] = {
        "eq": say("is"),
        "ne": say("is not"),
        "lt": say("is less than"),
        "le": say("is at most"),
        "gt": say("is more than"),
        "ge": say("is at least"),
        "in": say("is one of"),
        "not_in": say("is none of"),
    }
    # The same with a `field` and its `values`, whether the test fits or not.
    test_phrases: ClassVar[Mapping[str, Callable[..., str]]] = {
        "eq": lambda **named: say("%(field)s is %(values)s", **named),
        "ne": lambda **named: say("%(field)s is not %(values)s", **named),
        "lt": lambda **named: say("%(field)s is less than %(values)s", **named),
        "le": lambda **named: say("%(field)s is at most %(values)s", **named),
        "gt": lambda **named: say("%(field)s is more than %(values)s", **named),
        "ge": lambda **named: say("%(field)s is at least %(values)s", **named),
        "in": lambda **named: say("%(field)s is one of %(values)s", **named),
        "not_in": lambda **named: say("%(field)s is none of %(values)s", **named),
    }

    key: str = ""
    label: str = ""
    help: str = ""
    required: bool = False  # whatever the other fields hold, so never of one that may not be shown
    at_start: bool = True  # never of a computed one
    min: Any = None
    max: Any = None
    choices: tuple[str, ...] = ()
    url: str = ""
    unit: str = ""
    decimals: int | None = None
    section: str = ""
    columns: KeyMap["Field"] = field(default_factory=KeyMap, hash=False)
    # What ties it to the rest of the form. `form/linking.py` fills these in.
    required_when: "Condition | None" = None  # while it is shown. None is never, and no clause is always.
    shown_when: "Condition" = ()
    computed: "Calculation | None" = None
    min_from: "Operand | None" = None
    max_from: "Operand | None" = None
    default: "Operand | None" = field(default=None, hash=False)
    visible_to: "tuple[Target, ...]" = ()

    def with_settings(self, spec: "ColumnSpec") -> "Field":
        plain: set[str] = {"choices", "url", "unit", "decimals"}
        own = {name: getattr(spec, name) for name in plain.intersection(self.settings)}
        for name in ("min", "max"):
            if name in self.settings and isinstance(text := getattr(spec, name), str):
                with suppress(ValueError):  # `problems` tells of it.
                    own[name] = self.read_bound(text)
        return replace(self, **own)

    @property
    def as_table(self) -> "TableField | None":
        return None

    @property
    def one(self) -> "Field":
        """What each of its values is a value of, where it takes several."""
        return self

    def read_bound(self, text: str) -> Any:
        return self.convert(text)

    def problems(self, spec: "ColumnSpec", place: str) -> Problems:
        """Of its own settings. `place` is what to call the field."""
        yield from ()

    # Reading. Each raises ValueError with a sentence.

    @abstractmethod
    def parse(self, given: object) -> FieldValue | None:
        """What is given is not blank."""

    def convert(self, given: object) -> FieldValue | None:
        """The value in this type, or None for a blank."""
        return None if given is None or (isinstance(given, str) and not given.strip()) else self.parse(given)

    def read(self, given: object) -> FieldValue | None:
        """As `convert`, and within this field's own limits."""
        if (value := self.convert(given)) is not None:
            self.check(value)
        return value

    def check(self, value: Any) -> None:  # noqa: B027
        """Against the limits that depend on nothing else."""

    def carried_over(self, value: Any, holder: "Field") -> FieldValue | None:
        """A value of `holder`'s type as one of this field, whatever its range."""
        if holder.holds_files != self.holds_files or holder.holds_rows:
            raise ValueError
        return self.convert(value if self.holds_files else holder.as_text(value))

    def fits(self, given: object) -> bool:
        with suppress(ValueError):
            return self.convert(given) is not None
        return False

    def read_operand(self, text: str) -> FieldValue | None:
        return self.convert(text)

    def among_users(self, value: Any, spelling: Callable[[str], str | None]) -> Any:
        """With the people in it as `spelling` spells them, which knows only active users."""
        return value

    # Comparing

    def comparable(self, value: Any) -> Any:
        return fold(value) if self.ignores_case and value else value

    def passes(self, value: Any, test: str, operand: Any) -> bool:
        if self.ignores_case:
            value, operand = fold(value), map(fold, operand) if test in LIST_TESTS else fold(operand)
        return _COMPARE[test](value, operand)

    # What a value refers to. These take a blank too.

    def people_in(self, value: Any) -> frozenset[str]:
        return frozenset(self.people_in_order(value))

    def people_in_order(self, value: Any) -> tuple[str, ...]:
        return (value,) if self.names_people and value else ()

    def users_in(self, value: Any) -> frozenset[str]:
        """Also those in a table's cells, whom no target names."""
        return self.people_in(value)

    def addresses_in(self, value: Any) -> frozenset[str]:
        return frozenset((value,) if self.holds_addresses and value else ())

    def files_in(self, value: Any) -> tuple[str, ...]:
        return value if self.holds_files and value else ()

    # Values to try, for the checks' search and for written tests

    @abstractmethod
    def candidates(self, named: list[Any]) -> Iterable[object]:
        """Boundaries first. A class that has room for two values gets two, so that a value can change within it."""

    def samples(self, named: Iterable[Any] = ()) -> list[FieldValue]:
        """Values of each class that tests with these operands tell apart."""
        fitting: dict[FieldValue, None] = {}
        for candidate in self.candidates(list(dict.fromkeys(named))):
            with suppress(ValueError):
                if (value := self.read(candidate)) is not None:
                    fitting[value] = None
        return list(fitting)

    @property
    def can_be_any_text(self) -> bool:
        """If so, samples do not tell whether a copy of it fits another field."""
        return False

    # Writing

    def as_stored(self, value: Any) -> Any:
        return {self.stored_tag: self.as_text(value)} if self.stored_tag else value

    def from_stored(self, text: Any) -> Any:
        """For a type with a `stored_tag`."""
        return self.parse(text)

    def as_text(self, value: Any) -> str:
        return str(value)

    def in_words(self, value: Any) -> str:
        """For people to read, where `as_text` must also be read back."""
        return self.as_text(value)

    def as_json(self, value: Any) -> Any:
        """For webhooks and scenarios. Numbers go as text, which no reader rounds."""
        return self.as_text(value)

    def as_cell(self, value: Any) -> Cell:
        """For exports."""
        cell: Cell = value
        return cell

    # Insights. To change a heading takes a migration that counts every request again.

    def headings(self, value: Any) -> tuple[str, ...]:
        """What a request with this value is counted under. Each is one line."""
        return (" ".join(self.as_text(value).split())[:MAX_HEADING_LENGTH],)

    @property
    def has_few_headings(self) -> bool:
        """However many requests there are."""
        return bool(self.choices) or self.names_people or self.holds is not str

    def heading_words(self, heading: str, display: Callable[[str], str]) -> str:
        """It may be that of a value from before the field had this type."""
        return display(heading) if self.names_people else heading

    # Finding requests. To change what is filed takes a migration that files every request again.

    def search_texts(self, value: Any) -> Iterable[str]:
        """What a search by words looks through."""
        return (self.as_text(value),)

    def search_terms(self, value: Any) -> Iterable[str]:
        """What a filter by this field finds it under. The same for values that a search does not tell apart."""
        return (fold_for_search(self.as_text(value)),)

    def search_spellings(self, words: Sequence[str], language: str) -> Iterator[tuple[str, str]]:
        """Each word that is part of a value as the reader writes it, with that value as `search_texts` has it."""
        yield from ()

    def search_values(self, text: str, language: str) -> Iterator[FieldValue]:
        """What a filter's whole text may mean, besides itself."""
        yield from ()

    # Words

    def with_unit(self, amount: str) -> str:
        """A per cent sign, and a unit in Korean, Japanese or Chinese, stand close up in any reader's language."""
        is_close = not self.unit or self.unit[0] == "%" or east_asian_width(self.unit[0]) == "W"
        return f"{amount}{'' if is_close else ' '}{self.unit}"

    def value_words(self, value: Any, display: Callable[[str], str]) -> str:
        """`display` gives what a user is called."""
        return self.as_text(value)

    def quoted_words(self, value: Any, display: Callable[[str], str]) -> str:
        """In a title, a note or a mail, which no condition reads back."""
        return self.value_words(value, display)

    def given_words(self, text: str) -> str:
        """For what a scenario gives, which may not fit."""
        return say("“%(text)s”", text=text)
