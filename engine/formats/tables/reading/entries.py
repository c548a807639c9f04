"""The rows of either shape, as one kind of entry."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple, TypeVar

from engine.definition.keys import fold
from engine.definition.spec.process import CLOSING_KINDS
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.formats.errors import FileError, Problem
from engine.formats.process_file import MAX_PROBLEMS
from engine.formats.tables.headings import HEADINGS
from engine.formats.tables.reading.cells import Row
from engine.formats.tables.reading.columns import Layout
from engine.messages import list_of, say

T = TypeVar("T")

EMPTY = frozenset({"", "-", "–", "—"})
# A dot that ends an abbreviation or stands within a number belongs to the name.
PATH_SEPARATOR = re.compile(r"›|(?<!\d)\.(?=\S)|\.(?=[^\d\s])| \. ")

_YES = "y yes true t 1 x ✓ disabled 예 はい 是 ja wahr oui"  # not a message
_NO = "n no false f 0 enabled 아니오 아니요 いいえ 否 nein falsch non"  # not a message
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_KIND_WORDS = {  # not a message
    "complete": "completed 완료 完了 完成",
    "denied": "rejected 반려 거절 却下 否認 拒绝 拒絕 驳回 駁回",
    "cancelled": "canceled 취소 取消 キャンセル",
    "start": "initial 시작 開始 开始",
    "normal": "일반 通常 普通",
    "closing": "end final 종료 終了 结束 結束",
}
_KINDS = {word: kind for kind, words in _KIND_WORDS.items() for word in (kind, *words.split())}
_ENDINGS = {word: kind for word, kind in _KINDS.items() if kind in CLOSING_KINDS}


class Entry(NamedTuple):
    row: int
    process: str
    state: str
    continues: bool = False  # its State cell is empty
    outcome: str = ""  # empty in a row about the state itself
    options: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    condition: str = ""
    phase: str = ""
    kind: str | None = None  # "closing" leaves open which way
    ends: str | None = None
    disabled: bool = False
    qualifiers: Mapping[str, bool] = {}  # and whether each is disabled
    labels: Mapping[str, str] = {}  # of the process, track, state and outcome, where a column gives them
    columns: Container[str] = ()  # what its table speaks of at all
    track: str = ""


def entries_of(layout: Layout, process: str) -> list[Entry]:
    """`process` is the name to use where no column gives one."""
    entries: list[Entry] = []
    problems = []
    for row, phase in zip(layout.rows, _phases(layout), strict=True):
        try:
            if entry := _Cells(row, layout).entry(entries[-1] if entries else None, process, phase):
                entries.append(entry)
        except ValueError as error:
            problems.append(Problem(row.number, str(error)))
            if len(problems) == MAX_PROBLEMS:
                break
    if problems:
        raise FileError(*problems)
    return _with_roles_of_states(entries)


def _with_roles_of_states(entries: list[Entry]) -> list[Entry]:
    """Where roles stand only beside the names of states, they hold for the rows that continue those."""
    if any(entry.continues and entry.roles for entry in entries):
        return entries
    return list(accumulate(entries, lambda above, row: row._replace(roles=above.roles) if row.continues else row))


def _phases(layout: Layout) -> list[str]:
    """Of each row. Where each phase is written only once, it heads the rows below it."""
    columns = layout.columns.get("phase")
    cells = [row.cell(columns[0]) if columns else "" for row in layout.rows]
    written = [cell for cell in cells if cell not in EMPTY]
    if len(written) == len(set(written)):
        cells = list(accumulate(cells, lambda above, cell: cell or above, initial=""))[1:]
    return ["" if cell in EMPTY else cell for cell in cells]


class _Cells:
    def __init__(self, row: Row, layout: Layout) -> None:
        self._number = row.number
        self._columns = layout.columns
        self._texts = {
            meaning: texts
            for meaning, columns in layout.columns.items()
            if (texts := [text for column in columns if (text := row.cell(column)) not in EMPTY])
        }
        # A label has a column of its own, where even a dash is meant.
        self._labels = {
            level: text
            for level in ("process", "track", "state", "outcome")
            for column in layout.columns.get(f"{level}_label", ())
            if (text := row.cell(column))
        }

    def entry(self, above: Entry | None, default_process: str, phase: str) -> Entry | None:
        """An empty Process, State or Outcome cell continues the one above, as merged cells do."""
        if not self._texts.keys() - {"phase", "track"}:
            return None
        state, outcome = self._one("state"), self._one("outcome")
        if path := self._one("path"):
            state, *rest = map(str.strip, PATH_SEPARATOR.split(path, maxsplit=1))
            outcome = rest[0] if rest else outcome
        options = tuple(self._texts.get("next", ()))
        process = self._one("process") or (above.process if above else default_process)
        continues, track = not state, self._one("track")
        if continues:
            if above is None or above.process != process:
                raise ValueError(say("This row names no state, and there is none above it to continue."))
            track = track or above.track
            state, outcome = above.state, outcome or (above.outcome if options else "")
        roles = tuple(self._list("role"))
        qualifiers = dict.fromkeys(self._list("qualifiers"), False)
        qualifiers |= dict.fromkeys(self._list("disabled_qualifiers"), True)
        longest = max(process, phase, state, outcome, *options, *roles, *qualifiers, *self._labels.values(), key=len)
        if max(map(len, (longest, *track.split("›")))) > MAX_LABEL_LENGTH:
            raise ValueError(say("A name has more than %(most)s characters.", most=MAX_LABEL_LENGTH))
        kind = self._word("kind", _KINDS, ("start", "normal", *CLOSING_KINDS))
        ends = self._word("ends", _ENDINGS, CLOSING_KINDS)
        disabled = bool(self._word("disabled", _FLAGS, ("Y", "N")))
        settings = (roles, self._one("condition"), phase, kind, ends, disabled, qualifiers, self._labels, self._columns)
        return Entry(self._number, process, state, continues, outcome, options, *settings, track)

    def _one(self, meaning: str) -> str:
        return self._texts[meaning][0] if meaning in self._texts else ""

    def _list(self, meaning: str) -> Iterator[str]:
        return filter(None, map(str.strip, re.split("[;；]", ";".join(self._texts.get(meaning, ())))))

    def _word(self, meaning: str, words: Mapping[str, T], allowed: Iterable[str]) -> T | None:
        text = self._one(meaning)
        if text and fold(text) not in words:
            said = {"heading": HEADINGS[meaning], "text": text[:40], "words": list_of(allowed, "or")}
            raise ValueError(say("%(heading)s cannot be “%(text)s”. Write %(words)s.", **said))
        return words.get(fold(text))
