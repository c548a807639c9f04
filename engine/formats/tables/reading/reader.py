"""A transition table as processes."""

from engine.formats.errors import FileError, Problem
from engine.formats.importing.assembly import some_of
from engine.formats.importing.choices import Drafts, ImportChoices, Question, Reading, Unclear
from engine.formats.importing.naming import name_from_file
from engine.formats.tables.reading.cells import Sheet, read_sheets
from engine.formats.tables.reading.columns import ROLES_SHEET, heading_row, layout_of
from engine.formats.tables.reading.entries import Entry, entries_of
from engine.formats.tables.reading.processes import processes_from


def read_table(content: bytes, filename: str, choices: ImportChoices, drafts: Drafts) -> Reading:
    questions: list[Question] = []
    try:
        return _read(content, filename, choices, drafts, questions)
    except FileError as error:
        questions += error.questions if isinstance(error, Unclear) else ()
        if questions:
            raise Unclear(tuple(questions), *error.problems) from None
        raise


def _read(content: bytes, filename: str, choices: ImportChoices, drafts: Drafts, questions: list[Question]) -> Reading:
    """Adds to `questions` as it goes, so that a refusal can ask them too."""
    sheets = [sheet for sheet in read_sheets(content, filename, choices.encoding) if sheet.rows]
    if not sheets:
        raise FileError(Problem(None, "The table is empty."))
    notes = []
    if (source := sheets[0].source) and (choices.encoding or not source.text.isascii()):
        questions.append(source.question)
        notes += source.notes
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
            layout = layout_of(sheet, ImportChoices(columns=choices.columns))
            entries += entries_of(layout, sheet.name)
        except FileError as error:
            raise FileError(*(Problem(line, f"Sheet {sheet.name}: {text}") for line, text in error.problems)) from None
        notes += (f"Sheet {sheet.name}: {note}" for note in layout.notes)
    if not entries:
        raise FileError(Problem(None, "The table has headings, but no rows below them."))
    reading = processes_from(entries, choices, drafts)
    return Reading(reading.document, (*notes, *reading.notes), (*questions, *reading.questions))


def _tables(sheets: list[Sheet], chosen: str | None) -> list[Sheet]:
    if not chosen:
        return [sheet for sheet in sheets if sheet.name != ROLES_SHEET and heading_row(sheet)] or sheets[:1]
    if found := [sheet for sheet in sheets if sheet.name == chosen]:
        return found
    raise FileError(Problem(None, f"There is no such sheet. The sheets are {some_of(s.name for s in sheets)}."))
