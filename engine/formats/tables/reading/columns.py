"""Which column holds what."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from engine.definition.keys import fold
from engine.formats.errors import FileError, Problem
from engine.formats.importing.assembly import grouped, some_of
from engine.formats.importing.choices import ImportChoices, Question, Unclear
from engine.formats.importing.expressions import compares
from engine.formats.tables.headings import ASIDES, HEADINGS, IGNORED, JUDGED, MEANINGS, squeezed
from engine.formats.tables.reading.cells import ROWS_SEARCHED, Row, Sheet, column_letter
from engine.messages import joined, list_of, say, sentences

ROLES_SHEET = "Roles by state"  # not a message
# What stands in place of a state's name.
ALONG_THE_LINE = "(next in line)"  # not a message
ANY_STATE, PREVIOUS_STATE, STAYS, NOWHERE = "(any state)", "(previous)", "(stays)", "(nowhere)"  # not a message

_REPEATABLE = ("next", "role", "qualifiers")
_ADVICE = say("Say what each column holds, or head them State, Outcome and Next state, or STATE.OUTCOME and Option 1.")


class Layout(NamedTuple):
    rows: list[Row]  # below the headings
    columns: Mapping[str, list[int]]  # by meaning
    notes: list[str]
    questions: tuple[Question, ...]


def _recognised(row: Row) -> list[str]:
    """Where two headings mean the same, as State and Status do, the one that we would write wins."""
    words = [squeezed(cell) for cell in row.cells]
    meanings = [MEANINGS.get(word, IGNORED) for word in words]
    if "stage" in words and "nextstage" not in words and {"step", "state"} & set(words[words.index("stage") :]):
        meanings[words.index("stage")] = "phase"  # It groups the steps that stand to its right.
    exact = {m for m, word in zip(meanings, words, strict=True) if squeezed(HEADINGS.get(m, "")) == word}
    return [
        IGNORED if meaning in exact - {"next"} and squeezed(HEADINGS.get(meaning, "")) != word else meaning
        for meaning, word in zip(meanings, words, strict=True)
    ]


def _suffices(meanings: Sequence[str]) -> bool:
    return ("path" in meanings or "state" in meanings) and "next" in meanings


def heading_row(sheet: Sheet) -> Row | None:
    return next((row for row in sheet.rows[:ROWS_SEARCHED] if _suffices(_recognised(row))), None)


def layout_of(sheet: Sheet, choices: ImportChoices) -> Layout:
    first_rows = sheet.rows[:ROWS_SEARCHED]
    header = heading_row(sheet) or max(first_rows, key=lambda row: min(len(row.cells), 2))
    headless = choices.header == "0"
    header = next((row for row in first_rows if str(row.number) == choices.header), header)
    header = sheet.rows[0] if headless else header
    above = [] if headless else [row for row in first_rows if row.number < header.number]
    rows = sheet.rows if headless else [row for row in sheet.rows[len(above) :] if row.cells != header.cells]
    width = max(len(row.cells) for row in (header, *rows))
    guessed = [*([] if headless else _recognised(header)), *[IGNORED] * width]
    chosen = _chosen(choices.columns, header)
    meanings = [chosen.get(column_letter(column), guessed[column]) for column in range(width)]
    problem = _problem(meanings, header)
    if problem and not choices.columns and not set(meanings) - {IGNORED, "role"}:
        meanings = [*(["state", "outcome", "next"] if width > 2 else ["state", "next"]), *meanings[3:]][:width]
        # The usual order is only offered, unless the importer has said that there are no headings to go by.
        problem = _problem(meanings, header) if headless else problem
    if problem:
        raise Unclear(_questions(first_rows, header, headless, meanings), problem)
    columns = grouped(("condition" if meaning == JUDGED else meaning, n) for n, meaning in enumerate(meanings))
    notes: list[str] = []
    if titles := [row.cells[0][:60] or "…" for row in above]:
        notes.append(say("Left out above the headings: %(names)s.", names=some_of(titles)))
    # Without its outcomes or roles a table still reads, but as another process.
    lacks_something = "role" not in columns or not columns.keys() & {"outcome", "path"}
    doubtful = set()
    for column in columns.pop(IGNORED, ()):
        if row := next((row for row in rows if row.cell(column)), None):
            letter, heading = column_letter(column), "" if headless else header.cell(column)[:60]
            notes.append(_left_out(letter, heading, row.number))
            is_known = letter in chosen or squeezed(heading) in (*ASIDES, *MEANINGS)
            may_matter = lacks_something or any(compares(row.cell(column)) for row in rows)
            if (heading or headless) and not is_known and may_matter:
                doubtful.add(column)
    if not headless and not _suffices(guessed):
        notes.append(say("Row %(number)s was read as headings, and not as an outcome.", number=header.number))
    if headless and not choices.columns:
        notes.append(say("The columns were taken to be %(names)s.", names=some_of(map(HEADINGS.__getitem__, columns))))
    return Layout(rows, columns, notes, _questions(first_rows, header, headless, meanings, doubtful))


def _left_out(letter: str, heading: str, row: int) -> str:
    if heading:
        return say("Column %(letter)s, “%(heading)s”, was left out.", letter=letter, heading=heading)
    cell = {"letter": letter, "row": row}
    return say("Column %(letter)s, which has no heading and holds something in row %(row)s, was left out.", **cell)


def _chosen(answers: Mapping[str, str], header: Row) -> dict[str, str]:
    """By letter. An answer names its column by letter or by heading, and what it holds by any heading that we know."""
    letters = {fold(cell): column_letter(column) for column, cell in enumerate(header.cells)}
    chosen = {}
    for name, meaning in answers.items():
        is_letter = name.isascii() and name.isalpha() and len(name) <= 2
        letter = name if is_letter and name.isupper() else letters.get(fold(name.strip()), name.upper() * is_letter)
        if not letter:
            names = some_of(filter(None, header.cells))
            message = say("No column is headed “%(name)s”. The headings are %(names)s.", name=name[:60], names=names)
            raise FileError(message, line=header.number)
        chosen[letter] = meaning if meaning in HEADINGS else MEANINGS.get(squeezed(meaning), meaning)
    return chosen


def _problem(meanings: Sequence[str], header: Row) -> Problem | None:
    if unknown := set(meanings) - {*HEADINGS, JUDGED, IGNORED}:
        names = {"unknown": some_of(unknown), "known": list_of(HEADINGS, "commas")}
        return Problem(None, say("A column cannot hold %(unknown)s. It holds one of %(known)s.", **names))
    if "path" not in meanings and "state" not in meanings:
        return Problem(header.number, sentences(say("It is not clear which column holds the states."), _ADVICE))
    if "next" not in meanings:
        return Problem(header.number, sentences(say("It is not clear which column holds the next states."), _ADVICE))
    own = [{"path": "state", JUDGED: "condition"}.get(meaning, meaning) for meaning in meanings]
    for meaning in HEADINGS:
        letters = [column_letter(column) for column, each in enumerate(own) if each == meaning]
        if len(letters) > 1 and meaning not in _REPEATABLE:
            names = {"letters": list_of(letters), "heading": HEADINGS[meaning]}
            message = say("Columns %(letters)s each seem to be %(heading)s. Keep one of them.", **names)
            return Problem(header.number, message)
    return None


def _questions(
    first_rows: list[Row], header: Row, headless: bool, meanings: list[str], doubtful: Container[int] = ()
) -> tuple[Question, ...]:
    rows: dict[str, str] = {
        str(row.number): say("Row %(number)s: %(cells)s", number=row.number, cells=", ".join(row.cells)[:50])
        for row in (*first_rows[:8], header)
    }
    answer = "0" if headless else str(header.number)
    questions = [Question("header", "", say("Headings"), answer, {**rows, "0": say("There are none")})]
    options = {**HEADINGS, JUDGED: say("Condition, or else a person’s choice"), IGNORED: say("Leave it out")}
    for column, meaning in enumerate(meanings):
        letter, example = column_letter(column), header.cell(column)[:40]
        label = joined(": ", (say("Column %(letter)s", letter=letter), example))
        questions.append(Question("columns", letter, label, meaning, options, column in doubtful))
    return tuple(questions)
