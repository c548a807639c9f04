"""A transition table as processes."""

from engine.formats.assembly import some_of
from engine.formats.errors import FileError, Problem
from engine.formats.naming import name_from_file
from engine.formats.reading import ImportChoices, Question, Reading, Unclear
from engine.formats.tables.building import processes_from
from engine.formats.tables.cells import ENCODINGS, Sheet, read_sheets
from engine.formats.tables.columns import ROLES_SHEET, heading_row, layout_of
from engine.formats.tables.entries import Entry, entries_of


def read_table(content: bytes, filename: str, choices: ImportChoices) -> Reading:
    questions: list[Question] = []
    try:
        return _read(content, filename, choices, questions)
    except FileError as error:
        if choices.encoding in ENCODINGS and not questions:  # The choice itself may be at fault.
            questions.append(_encoding_question(choices.encoding))
        questions += error.questions if isinstance(error, Unclear) else ()
        if questions:
            raise Unclear(tuple(questions), *error.problems) from None
        raise


def _read(content: bytes, filename: str, choices: ImportChoices, questions: list[Question]) -> Reading:
    """Adds to `questions` as it goes, so that a refusal can ask them too."""
    sheets = [sheet for sheet in read_sheets(content, filename, choices.encoding) if sheet.rows]
    if not sheets:
        raise FileError(Problem(None, "The table is empty."))
    notes = []
    if (encoding := sheets[0].encoding) and (choices.encoding or not content.isascii()):
        questions.append(_encoding_question(encoding))
        if not choices.encoding and not encoding.startswith("utf"):
            notes.append(f"The encoding was guessed to be {ENCODINGS[encoding]}. If names look wrong, choose another.")
    tables = _tables(sheets, choices.sheet)
    if len(sheets) > 1:
        options = {"": "Every sheet that holds a table"} | {sheet.name: sheet.name for sheet in sheets}
        questions.append(Question("sheet", "", "Sheet", choices.sheet or "", options))
    if unread := {sheet.name: None for sheet in sheets if all(sheet is not table for table in tables)}:
        notes.append(f"Sheets that were not read: {some_of(unread)}.")
    entries: list[Entry] = []
    if len(tables) == 1:
        layout = layout_of(tables[0], choices)
        questions += layout.questions
        notes += layout.notes
        entries += entries_of(layout, name_from_file(filename))
    for sheet in tables if len(tables) > 1 else ():
        try:
            layout = layout_of(sheet, ImportChoices())
            entries += entries_of(layout, sheet.name)
        except FileError as error:
            raise FileError(*(Problem(line, f"Sheet {sheet.name}: {text}") for line, text in error.problems)) from None
        notes += (f"Sheet {sheet.name}: {note}" for note in layout.notes)
    if not entries:
        raise FileError(Problem(None, "The table has headings, but no rows below them."))
    reading = processes_from(entries, choices)
    return Reading(reading.document, (*notes, *reading.notes), (*questions, *reading.questions))


def _encoding_question(encoding: str) -> Question:
    return Question("encoding", "", "Encoding", encoding, ENCODINGS)


def _tables(sheets: list[Sheet], chosen: str | None) -> list[Sheet]:
    if not chosen:
        return [sheet for sheet in sheets if sheet.name != ROLES_SHEET and heading_row(sheet)] or sheets[:1]
    if found := [sheet for sheet in sheets if sheet.name == chosen]:
        return found
    raise FileError(Problem(None, f"There is no such sheet. The sheets are {some_of(s.name for s in sheets)}."))
