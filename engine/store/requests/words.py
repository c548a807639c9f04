"""The index of words: FTS5 on SQLite, and an array under GIN on PostgreSQL.

A search matches parts of words, so a request is filed under each run of three characters, and of two in the scripts
whose words are often no longer. It gives candidates. Restricted fields are left out: their readers search them in
the requests that `terms` files under reads/.

FTS5 keeps no copy, and must be told what to forget. So to change what `grams_of` gives takes a migration, as for terms.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import ARRAY, Connection, Text, and_, bindparam, column, delete, insert, or_, select, table, text

from engine.definition.keys import fold_for_search
from engine.run.situation import Situation
from engine.run.view.hiding import data_without
from engine.store.requests.stored import StoredRequest
from engine.store.requests.terms import search_text

# A word that is in the names of more people than this is looked for without the index.
MAX_PEOPLE = 50

# FTS5 would split at the other characters of ASCII.
_AS_ONE_SIGN = {code: "·" for code in range(128) if not (chr(code).isalnum() or chr(code).isspace())}
# Hangul, kana and Han.
_SHORT_WORDED = re.compile("[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff]")

_WORDS = table("request_words", column("rowid"), column("grams"), column("request_words"))
_ADD = insert(_WORDS)
_MATCHING = select(_WORDS.c.rowid).where(text("request_words MATCH :query")).order_by(_WORDS.c.rowid.desc())


class Word(NamedTuple):
    """A request has it if its text has one of `texts`, if it names one of `people`, or if it has this id."""

    texts: Sequence[str]
    people: Sequence[str]
    request_id: int | None


def _runs(word: str, length: int) -> Iterator[str]:
    return (word[start : start + length] for start in range(len(word) - length + 1))


def _grams(folded: str, *, is_whole: bool) -> set[str]:
    """Of a text that `is_whole`, and no part of a longer one, a short word is its own gram."""
    grams = set[str]()
    for word in set(folded.translate(_AS_ONE_SIGN).split()):
        grams.update((word,) if is_whole and len(word) < 3 else _runs(word, 3))
        if not word.isascii():
            grams.update(filter(_SHORT_WORDED.search, _runs(word, 2)))
    return grams


def grams_of(situation: Situation) -> set[str]:
    request, restricted = situation.request, frozenset(situation.process.restricted)
    plain = replace(request, data=data_without(restricted, request.data)) if restricted else request
    return _grams(search_text(plain), is_whole=True)


def file_words(connection: Connection, grams_by_request: Iterable[tuple[int, set[str]]]) -> None:
    written = " ".join if connection.dialect.name == "sqlite" else list
    connection.execute(_ADD, [{"rowid": id_, "grams": written(grams)} for id_, grams in grams_by_request])


def refile_words(connection: Connection, before: StoredRequest, after: StoredRequest) -> None:
    if before.sequence and after.request.data is before.request.data and after.version == before.version:
        return
    grams = grams_of(after.situation)
    if before.sequence:
        if (old := grams_of(before.situation)) == grams:
            return
        if connection.dialect.name == "sqlite":
            connection.execute(_ADD, {"request_words": "delete", "rowid": after.id, "grams": " ".join(old)})
        else:
            connection.execute(delete(_WORDS).filter_by(rowid=after.id))
    file_words(connection, [(after.id, grams)])


def forget_all_words(connection: Connection) -> None:
    is_sqlite = connection.dialect.name == "sqlite"
    connection.execute(_ADD.values(request_words="delete-all") if is_sqlite else delete(_WORDS))


def _alternatives(word: Word) -> list[set[str]]:
    """A request with the word has all the grams of one of these. There are none if the index cannot tell."""
    if len(word.people) > MAX_PEOPLE:
        return []
    found = [_grams(each, is_whole=False) for each in word.texts]
    found += (_grams(fold_for_search(name), is_whole=True) for name in word.people)
    return found if all(found) else []


def ids_with(connection: Connection, words: Sequence[Word], limit: int) -> list[int] | None:
    """All that may have these words outside restricted fields. None if there are `limit`, or the index cannot tell."""
    wanted = [alternatives for word in words if (alternatives := _alternatives(word))]
    if not wanted:
        return None
    if connection.dialect.name == "sqlite":
        either = (" OR ".join(" ".join(f'"{gram}"' for gram in grams) for grams in each) for each in wanted)
        query = _MATCHING.params(query=" AND ".join(f"({each})" for each in either))
    else:
        has_all = _WORDS.c.grams.op("@>", is_comparison=True)
        tests = (or_(*(has_all(bindparam(None, list(grams), ARRAY(Text))) for grams in each)) for each in wanted)
        query = select(_WORDS.c.rowid).where(and_(*tests))
    ids = list(connection.scalars(query.limit(limit)))
    return [*ids, *(word.request_id for word in words if word.request_id)] if len(ids) < limit else None
