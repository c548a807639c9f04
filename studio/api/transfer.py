"""Exporting, importing and converting files."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from flask import Response
from msgspec import Struct
from werkzeug.datastructures import FileStorage

from engine.definition.changes.designs import Change, ChangeKind, losses
from engine.definition.spec.document import Document
from engine.diagram.overlay import Overlay
from engine.diagram.view import View
from engine.formats.catalog import MEDIA_TYPES, READABLE, WRITABLE, ExportOptions, ImportChoices, read_any, write_any
from engine.formats.errors import FileError
from engine.formats.exporting.options import Shape
from engine.formats.exporting.pictures import MAX_SCALE, MIN_SCALE
from engine.formats.exporting.selecting import selected
from engine.formats.importing import choices
from engine.formats.process_file import MAX_FILE_BYTES
from engine.operations.access import Actor
from engine.operations.designs.cut_off import cut_off_states
from engine.operations.designs.transfer import Imported, import_document, read_over_drafts
from studio.api.calls import Resource
from studio.api.processes import Versioned
from studio.api.wire import Failure, Query, problem, told
from studio.context import download, site

resource = Resource(
    "transfer",
    "Import and export",
    f"A file is read by its name's extension: {', '.join(f'`{extension}`' for extension in READABLE)}.",
)

NOTES = "Waypost-Notes"
MAX_NOTES_LENGTH = 3_000  # Proxies refuse a response whose headers pass 4 kB.
NOTES_HEADER = {NOTES: "A JSON list of sentences: each guess, and what the format cannot say."}
_MOST_QUESTIONS = 30

Format = Literal[*WRITABLE]  # type: ignore[valid-type]


class Writing(Query):
    format: Format
    direction: Annotated[Literal["down", "right"], told("Of a diagram.")] = "down"
    details: Annotated[bool, told("Show who decides and by when, and conditions.")] = True
    lanes: Annotated[bool, told("Draw a band for each party.")] = False
    tracks: Annotated[bool, told("Draw the states of tracks, or fold each holder to one box.")] = True
    phases: Annotated[bool, told("Draw phases as boxes.")] = True
    disabled: Annotated[bool, told("Draw what is disabled, dashed and grey.")] = True
    legend: bool = True
    around: Annotated[str, told("Draw only this state and its neighbours.")] = ""
    phase: Annotated[str, told("Draw only this phase, with the ways into and out of it.")] = ""
    overview: Annotated[bool, told("Draw one box for each phase.")] = False
    scale: Annotated[float, told("Of a PNG, where 1 is 96 pixels an inch.", ge=MIN_SCALE, le=MAX_SCALE)] = 2
    shape: Annotated[Shape, told("Of a table.")] = "long"

    def file(
        self,
        document: Document,
        process: str,
        version: str = "",
        notes: Sequence[str] = (),
        overlay: Overlay | None = None,
    ) -> Response:
        view = View(**{name: getattr(self, name) for name in self.__struct_fields__ if name in View.__slots__})
        try:
            document = selected(document, process, view)
        except FileError as error:  # The parameter is at fault, and not the file.
            raise Failure(422, str(error)) from None
        name = next(iter(document.processes)) if len(document.processes) == 1 else "processes"
        written = write_any(document, self.format, ExportOptions(view, overlay, self.scale, self.shape, version))
        response = download(written.content, f"{name}.{self.format}", written.media_type)
        response.headers[NOTES] = _as_header([*notes, *written.notes])
        return response


class TableChoosing(Query):
    encoding: Annotated[str, told("Of a text file. Like the other choices, it is guessed if left out.")] = ""
    sheet: str = ""
    header: Annotated[str, told("The number of the row of headings, or 0 for none.")] = ""
    columns: Annotated[dict[str, str], told("What a column holds, as `columns[LETTER]=` or `columns[HEADING]=`.")] = {}


class Choosing(TableChoosing):
    kinds: Annotated[dict[str, str], told("How a state closes a request, as `kinds[PROCESS.STATE]=`.")] = {}
    names: Annotated[dict[str, str], told("Another name for a process, and so another key, as `names[KEY]=`.")] = {}

    def choices(self) -> ImportChoices:
        return ImportChoices(**{name: given for name in ImportChoices._fields if (given := getattr(self, name))})


class Importing(Choosing):
    preview: Annotated[bool, told("Only say what would happen.")] = False
    seen: Annotated[str, told("A preview's `fingerprint`. The import then does exactly that, or is refused.")] = ""


class Converting(Writing):
    process: Annotated[str, told("Only this process of the file.")] = ""


class DraftChange(Struct):
    """A part of a draft that an import changes."""

    where: str
    kind: ChangeKind
    subject: str
    details: list[str]

    @classmethod
    def of(cls, change: Change, *more: Any) -> Self:
        return cls(str(change.place) or "process", change.kind, change.subject, change.details, *more)


class ImportedProcess(Struct):
    """What an import does to one draft."""

    key: str
    label: str
    effect: Literal["added", "replaced", "unchanged"]
    digest: Annotated[str, told("Of the draft afterwards.")]
    losses: Annotated[list[DraftChange], told("What the draft had, and no longer has afterwards.")]
    changes: Annotated[list[DraftChange], told("Everything that changes in the draft, losses included.")]
    warnings: Annotated[list[str], told("States that nothing leads to, with the name that was likely meant.")]


class LibraryItem(Struct):
    """A state, outcome or qualifier."""

    level: str
    key: str


class Question(Struct):
    """Something that a query parameter can settle."""

    parameter: str
    label: str
    answer: Annotated[str, told("The one that was used.")]
    options: Annotated[dict[str, str], told("Answers and their labels. With none, any text will do.")]
    open: Annotated[bool, told("The answer is a guess that could well change the meaning. Give one.")]


class Import(Struct):
    """What was imported, or would be."""

    preview: bool
    processes: list[ImportedProcess]
    new_library_items: list[LibraryItem]
    notes: Annotated[list[str], told("Each guess or omission.")]
    questions: list[Question]
    fingerprint: Annotated[str, told("Of what it does, for `seen`.")]


@resource.call("GET /processes/<key>/export", media_types=MEDIA_TYPES, headers=NOTES_HEADER)
def export(caller: Actor, key: str, query: Writing, versioned: Versioned) -> Response:
    """Export a process"""
    opened = versioned.opened(caller, key)
    return query.file(opened.design.document, opened.key, f"Version {opened.version}" if opened.version else "Draft")


@resource.call("POST /imports", failures=[403, 409], once=True)
def import_file(caller: Actor, query: Importing, file: FileStorage) -> Import:
    """Import a file

    All or nothing. Its processes become drafts, and one whose key is here already replaces that draft.
    A table changes only what it says differently from the draft.
    """
    proposal = read_over_drafts(site(), caller, *_content_and_name(file), query.choices())
    report = import_document(site(), caller, proposal, preview=query.preview, seen=query.seen or None)
    return Import(
        query.preview,
        list(map(_imported, report.processes)),
        [LibraryItem(*item) for item in report.new_items],
        list(proposal.reading.notes),
        list(map(question_of, proposal.reading.questions)),
        report.fingerprint,
    )


@resource.call("POST /conversions", media_types=MEDIA_TYPES, headers=NOTES_HEADER)
def convert(caller: Actor, query: Converting, choosing: Choosing, file: FileStorage) -> Response:
    """Convert a file

    Nothing is stored.
    """
    document, notes, _ = read_any(*_content_and_name(file), choosing.choices())
    return query.file(document, query.process, notes=notes)


@resource.errorhandler(choices.Unclear)
def _unclear(error: choices.Unclear) -> Response:
    used = ", ".join(f"{_parameter(question)}={question.answer}" for question in error.questions[:_MOST_QUESTIONS])
    hint = f"\nIt was read with these parameters, which you can change: {used}." if used else ""
    return problem(422, f"{error}{hint}", "invalid_file")


def question_of(asked: choices.Question) -> Question:
    return Question(_parameter(asked), asked.label, asked.answer, dict(asked.options), asked.open)


def _parameter(question: choices.Question) -> str:
    return f"{question.topic}[{question.subject}]" if question.subject else question.topic


def _content_and_name(file: FileStorage) -> tuple[bytes, str]:
    return file.read(MAX_FILE_BYTES + 1), file.filename or ""


def _imported(imported: Imported) -> ImportedProcess:
    design, changes = imported.design, imported.changes()
    lost, changed = ([*map(DraftChange.of, found)] for found in (losses(changes), changes))
    warnings = [f"{finding.message} {finding.fix}" for finding in cut_off_states(design.process)]
    return ImportedProcess(design.key, design.process.label, imported.effect, design.digest, lost, changed, warnings)


def _as_header(notes: list[str]) -> str:
    length = 0
    for count, note in enumerate(notes):
        length += len(json.dumps(note)) + 2
        if length > MAX_NOTES_LENGTH:
            return json.dumps([*notes[:count], f"{len(notes) - count} more did not fit in this header."])
    return json.dumps(notes)
