"""A transition table as processes."""

from engine.formats.errors import FileError, Problem
from engine.formats.importing.assembly import some_of
from engine.formats.importing.choices import Drafts, ImportChoices, Question, Reading, Unclear
from engine.formats.importing.naming import name_from_file
from engine.formats.syntax.text import encoding_question
from engine.formats.tables.headings import JUDGED
from engine.formats.tables.reading.cells import Sheet, read_sheets
from engine.formats.tables.reading.columns import ROLES_SHEET, heading_row, layout_of
from engine.formats.tables.reading.conditions import is_unread
from engine.formats.tables.reading.entries import Entry, entries_of
from engine.formats.tables.reading.processes import processes_from
from engine.messages import say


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
        raise FileError(say("The table is empty."))
    notes = []
    if (source := sheets[0].source) and (choices.encoding or not source.text.isascii()):
        questions.append(encoding_question(source.encoding))
        notes += source.notes
    tables = _tables(sheets, choices.sheet)
    if len(sheets) > 1:
        options = {"": say("Every sheet that holds a table")} | {sheet.name: sheet.name for sheet in sheets}
        questions.append(Question("sheet", "", say("Sheet"), choices.sheet or "", options))
    if unread := {sheet.name: None for sheet in sheets if all(sheet is not table for table in tables)}:
        notes.append(say("Sheets that were not read: %(names)s.", names=some_of(unread)))
    entries, alone = list[Entry](), len(tables) == 1
    for sheet in tables:
        try:
            layout = layout_of(sheet, choices if alone else ImportChoices(columns=choices.columns))
            questions += layout.questions if alone else ()
            entries += (rows := entries_of(layout, name_from_file(filename) if alone else sheet.name))
        except FileError as error:
            if alone:
                raise
            raise FileError(*(Problem(line, _in_sheet(sheet, text)) for line, text in error.problems)) from None
        notes += (note if alone else _in_sheet(sheet, note) for note in layout.notes)
        has_unread = any(map(is_unread, {row.condition for row in rows}))
        for question in layout.questions:
            if question.open or (has_unread and question.answer == "condition"):
                _ask(questions, question if question.open else question._replace(answer=JUDGED, open=True))
    if not entries:
        raise FileError(say("The table has headings, but no rows below them."))
    reading = processes_from(entries, choices, drafts)
    return Reading(reading.document, (*notes, *reading.notes), (*questions, *reading.questions))


def _ask(questions: list[Question], question: Question) -> None:
    """In place of any about the same column."""
    place = next((n for n, each in enumerate(questions) if each[:2] == question[:2]), len(questions))
    questions[place : place + 1] = [question]


def _in_sheet(sheet: Sheet, text: str) -> str:
    return say("Sheet %(name)s: %(sentence)s", name=sheet.name, sentence=text)


def _tables(sheets: list[Sheet], chosen: str | None) -> list[Sheet]:
    if not chosen:
        return [sheet for sheet in sheets if sheet.name != ROLES_SHEET and heading_row(sheet)] or sheets[:1]
    if found := [sheet for sheet in sheets if sheet.name == chosen]:
        return found
    raise FileError(say("There is no such sheet. The sheets are %(names)s.", names=some_of(s.name for s in sheets)))
