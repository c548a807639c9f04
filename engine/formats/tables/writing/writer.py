"""Processes as a transition table, in the long or the wide shape."""

from collections.abc import Iterable, Iterator

from engine.definition.compile import compile_document
from engine.definition.compiled import Process
from engine.definition.spec.declarations import Topic
from engine.definition.spec.document import Document
from engine.definition.words.parts import full_path_words
from engine.formats.exporting.omissions import has_contexts, omitted
from engine.formats.exporting.options import ExportOptions, Output
from engine.formats.exporting.responsibilities import outcomes_of, responsibilities
from engine.formats.importing.assembly import some_of
from engine.formats.tables.headings import HEADINGS
from engine.formats.tables.reading.columns import ROLES_SHEET
from engine.formats.tables.spreadsheets import Table, csv_chunks, text_width
from engine.formats.tables.workbooks import xlsx_chunks
from engine.formats.tables.writing.rows import Line, Rows, path_cell, spellings
from engine.messages import say, worded

_SHEET = "Transitions"  # not a message
_LONG = ("state", "outcome", "next", "role", "kind", "disabled", "process")
_WIDE = {"path": HEADINGS["path"], "process": "Context", "disabled": "Child disabled"}  # not a message
# In characters.
_NARROWEST_COLUMN, _WIDEST_COLUMN, _PAGE_WIDTH = 14, 50, 140


def write_csv(document: Document, options: ExportOptions) -> Output:
    table, notes = _transitions(document, list(compile_document(document).values()), options)
    return b"".join(csv_chunks(table.header, table.rows)), notes


def write_workbook(document: Document, options: ExportOptions) -> Output:
    processes = list(compile_document(document).values())
    table, notes = _transitions(document, processes, options)
    return b"".join(xlsx_chunks(table, _roles_by_state(processes))), notes


def _transitions(document: Document, processes: list[Process], options: ExportOptions) -> tuple[Table, list[str]]:
    wide = options.shape == "wide"
    names = {} if wide else spellings({process.key: process.label for process in processes})
    rows = Rows(document.library, names, wide)
    lines = [line for process in processes for line in rows.lines(process)]
    notes = [note for process in processes for note in _notes(process)]
    if any(line.cells.get("phase") for line in lines):
        for line in lines:  # An empty cell could be read as continuing the phase above.
            line.cells["phase"] = line.cells.get("phase") or "–"
    if lost := some_of(rows.lost_labels):
        notes.append(say("These groups and qualifiers are written by their keys: %(names)s.", names=lost))
    return (_wide if wide else _long)(lines), notes


def _notes(process: Process) -> Iterator[str]:
    name, options = process.label, (option for outcome in outcomes_of(process) for option in outcome.options)
    if topics := omitted(process, Topic.QUALIFIERS, Topic.PHASES, Topic.TRACKS):
        yield say("The table of %(name)s leaves out %(topics)s.", name=name, topics=topics)
    if tracks := some_of(track.label for track in process.tracks.values() if track.when):
        yield say(
            "It does not say when these tracks start, so in a new process they always would: %(tracks)s.", tracks=tracks
        )
    if has_contexts(process):
        yield say("The table of %(name)s says only what it disables in its pieces.", name=name)
    if missing := some_of(option.path for option in options if option.leads_to == "missing"):
        yield say("%(name)s leads to %(states)s, which it lacks. An import would add them.", name=name, states=missing)
    if not process.states:
        yield say("%(name)s has no states, so it has no rows.", name=name)


def _further_columns(lines: list[Line], written: Iterable[str]) -> list[str]:
    used = {meaning for line in lines for meaning, text in line.cells.items() if text} - set(written)
    return [meaning for meaning in HEADINGS if meaning in used]


def _long(lines: list[Line]) -> Table:
    columns = sorted([*_LONG, *_further_columns(lines, _LONG)], key=lambda meaning: meaning != "track")
    rows = [
        [option if meaning == "next" else line.cells.get(meaning, "") for meaning in columns]
        for line in lines
        for option in line.options or [""]
    ]
    return _fitted(_SHEET, [HEADINGS[meaning] for meaning in columns], rows)


def _wide(lines: list[Line]) -> Table:
    further = _further_columns(lines, ("state", "outcome", *_WIDE))
    count = max([2, *(len(line.options) for line in lines)])
    # not a message
    header = [*_WIDE.values(), *(f"Option {n}" for n in range(1, count + 1)), *(HEADINGS[each] for each in further)]
    rows = []
    for cells, options in lines:
        path = path_cell(cells["state"], cells["outcome"]) if "outcome" in cells else cells["state"]
        padded = [*options, *[""] * (count - len(options))]
        rows.append([path, cells["process"], cells["disabled"], *padded, *(cells.get(each, "") for each in further)])
    return _fitted(_SHEET, header, rows)


def _roles_by_state(processes: list[Process]) -> Table:
    """A row for each open state and a column for each role, with the outcomes that the role may decide there."""
    duties = {process: responsibilities(process) for process in processes}
    roles = list(dict.fromkeys(role for each in duties.values() for role in each))
    rows = []
    for process in processes:
        for state in process.states.values():
            cells = ["; ".join(each.label for each in duties[process].get(role, {}).get(state, ())) for role in roles]
            rows += [[process.label, worded(full_path_words(process, state.key)), *cells]] if any(cells) else []
    first = 0 if len(processes) > 1 else 1
    header = list(map(worded, (say("Process"), say("State"), *roles)))  # It is never read back.
    table = _fitted(ROLES_SHEET, header[first:], [row[first:] for row in rows])
    names, decisions = table.widths[: 2 - first], table.widths[2 - first :]
    widest = max(_NARROWEST_COLUMN, (_PAGE_WIDTH - sum(names)) // max(len(roles), 1))
    return table._replace(widths=[*names, *(min(width, widest) for width in decisions)], is_grid=True)


def _fitted(name: str, header: list[str], rows: list[list[str]]) -> Table:
    widths = [max(map(text_width, column)) for column in zip(header, *rows, strict=True)]
    return Table(name, header, rows, [min(width + 3, _WIDEST_COLUMN) for width in widths])
