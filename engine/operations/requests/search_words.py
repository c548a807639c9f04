"""What someone may mean by what they type into a search. Pages show values in the reader's way, not as stored."""

import re
from collections.abc import Iterator, Mapping

from engine.definition.fields import PLAIN_FIELDS, FieldValue, field_holding
from engine.definition.keys import KeyMap, fold, fold_for_search
from engine.run.seats.people import People
from engine.run.view.request_view import RequestView
from engine.store.database.parameters import MAX_ID
from engine.store.requests import terms
from engine.store.requests.words import Word

_REQUEST_ID = re.compile(r"#?(\d{1,10})", re.ASCII)


def words_of(text: str, language: str, everyone: People) -> list[Word]:
    words = fold_for_search(text).split()
    spellings = [pair for field in PLAIN_FIELDS.values() for pair in field.search_spellings(words, language)]
    names = _shown_names(everyone) if words else {}
    return [
        Word(
            list(dict.fromkeys((word, *(spelling for typed, spelling in spellings if typed == word)))),
            [name for name, shown in names.items() if word in shown],
            int(match[1]) if (match := _REQUEST_ID.fullmatch(word)) and int(match[1]) <= MAX_ID else None,
        )
        for word in words
    ]


def _shown_names(everyone: People) -> Mapping[str, str]:
    """Display names change, so they are not stored with the requests."""
    return {name: fold_for_search(shown) for name, shown in everyone.display_names.items()}


class WholeValue:
    """A filter by a field. Its type may differ between processes and versions, so the text is read as each."""

    def __init__(self, key: str, text: str, language: str, everyone: People) -> None:
        self._key, self._text = key, text.strip()
        readings = list(self._readings(language, everyone))
        self._spellings = {each for value in readings for each in field_holding(value).search_terms(value)}
        self.terms = list({term for value in readings for term in terms.value_terms({key: value})})

    def _readings(self, language: str, everyone: People) -> Iterator[FieldValue]:
        folded = " ".join(fold_for_search(self._text).split())
        yield self._text
        yield from (name for name, shown in _shown_names(everyone).items() if shown == folded)
        yield from (value for field in PLAIN_FIELDS.values() for value in field.search_values(folded, language))

    def is_in(self, view: RequestView) -> bool:
        """Terms are cut short and lose their accents, so they give only candidates."""
        value, field = KeyMap(view.request.data).find(self._key), view.process.fields.find(self._key)
        if value is None:
            return False
        # What was picked from a list is meant to the letter, though another entry may differ only by an accent.
        if field and self._text in (view.people.active if field.names_people else field.choices):
            return fold(self._text) in map(fold, field_holding(value).search_texts(value))
        return not self._spellings.isdisjoint(field_holding(value).search_terms(value))
