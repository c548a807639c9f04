"""Event logs: a first design from one, its figures, and its fit to a design."""

from typing import Annotated, Literal

import msgspec
from flask import Response
from msgspec import Struct, field
from werkzeug.datastructures import FileStorage

from engine.formats.catalog import MEDIA_TYPES
from engine.formats.logs.choices import LogChoices
from engine.formats.logs.first_design import USUAL_PERCENT, first_design
from engine.logs.fit import Kind
from engine.logs.matching import Corrections
from engine.operations.access import Actor
from engine.operations.logs.fitting import add_to_draft, fit_to
from engine.operations.logs.uploads import Upload, keep_log, open_log
from studio.api.calls import Resource
from studio.api.figures import Insights, figures_as_told
from studio.api.processes import Versioned
from studio.api.transfer import NOTES_HEADER, Question, TableChoosing, Writing, question_of
from studio.api.wire import Input, Query, told
from studio.capacity import long_work
from studio.context import site

resource = Resource(
    "logs",
    "Event logs",
    "A log is XES, CSV or XLSX, perhaps gzipped. It is kept for two days, for you alone. The first call that needs it "
    "waits while it is read, and later ones with the same choices do not.",
)


class Reading(TableChoosing):
    dates: Annotated[Literal["", "dmy", "mdy", "ymd"], told("The order of dates that do not show it.")] = ""
    timezone: Annotated[str, told("Of times that name none.")] = ""

    def upload(self, caller: Actor, log: str) -> Upload:
        columns = tuple(self.columns.items())
        choices = LogChoices(self.encoding, self.sheet, self.header, columns, self.dates, self.timezone)
        return open_log(site(), caller, log, choices)


class Keeping(Query):
    keep: Annotated[float, told("The per cent of cases that the kept paths cover.", gt=0, le=100)] = USUAL_PERCENT


class Matching(Query):
    matches: Annotated[
        dict[str, str], told("What an activity is, as `matches[NAME]=`: a place, `(ignored)` or `(unknown)`.")
    ] = {}
    unlogged: Annotated[str, told("States that the log does not record, with commas between them.")] = ""

    def corrections(self) -> Corrections:
        return Corrections(self.matches, tuple(filter(None, self.unlogged.split(","))))


class Log(Struct):
    """An uploaded log, and how it would be read."""

    id: str
    name: str
    questions: list[Question]
    rows: Annotated[list[list[str]], told("The first few of a table.")]
    notes: list[str]
    problem: Annotated[str | None, told("Why it cannot be read with these choices.")]


class Deviation(Struct):
    """One step after another, where the design has no such run."""

    id: str
    kind: Kind
    before: Annotated[str | None, told("A state or an unknown activity. Null is the beginning.")] = field(name="from")
    after: Annotated[str, told("A state or an unknown activity.")] = field(name="to")
    cases: int
    skipped: list[str]
    examples: Annotated[list[str], told("Some of the cases.")]


class Fit(Struct):
    """How far a log fits a design."""

    cases: int
    fitting: Annotated[int, told("Cases with no deviation.")]
    unfinished: Annotated[int, told("Those among them that did not close.")]
    deviations: Annotated[list[Deviation], told("The commonest first.")]
    matches: Annotated[dict[str, list[str]], told("The places that each activity was taken for.")]
    digest: Annotated[str, told("Of the design.")]


class Addition(Input):
    """A deviation that the draft is to allow."""

    deviation: Annotated[str, told("Its `id`.")]
    digest: Annotated[str | None, told("Of the draft that had it. A draft that has changed is refused.")] = None


class Added(Struct):
    """Where the draft now leads."""

    where: str


def _previewed(upload: Upload) -> Log:
    questions, rows, notes, problem = upload.preview()
    asked = list(map(question_of, questions))
    return Log(upload.file.key, upload.file.name, asked, list(map(list, rows)), list(notes), problem or None)


@resource.call("POST /logs", 201)
@long_work
def upload_log(caller: Actor, file: FileStorage) -> Log:
    """Upload an event log"""
    return _previewed(keep_log(site(), caller, file.filename or "", file.stream))


@resource.call("GET /logs/<log>")
@long_work
def preview_log(caller: Actor, log: str, reading: Reading) -> Log:
    """Preview a log with other choices"""
    return _previewed(reading.upload(caller, log))


@resource.call("GET /logs/<log>/design", media_types=MEDIA_TYPES, headers=NOTES_HEADER)
@long_work
def design_from_log(caller: Actor, log: str, query: Writing, keeping: Keeping, reading: Reading) -> Response:
    """Draw a first design from a log

    Nothing is stored. Import the file to make a draft of it.
    """
    digest = reading.upload(caller, log).digest()
    drawn = first_design(digest.log, keeping.keep)
    return query.file(drawn.document, "", notes=[*digest.notes, drawn.summary], overlay=drawn.counts)


@resource.call("GET /logs/<log>/insights")
@long_work
def log_insights(caller: Actor, log: str, reading: Reading) -> Insights:
    """Get a log's times and paths

    The states are those of its first design.
    """
    figures = reading.upload(caller, log).digest(with_figures=True).figures
    assert figures
    return figures_as_told(figures)


@resource.call("GET /logs/<log>/fit/<key>")
@long_work
def fit_log(caller: Actor, log: str, key: str, versioned: Versioned, matching: Matching, reading: Reading) -> Fit:
    """Compare a log with a design"""
    design = versioned.opened(caller, key).design
    fit = fit_to(design, reading.upload(caller, log).digest().log, matching.corrections())
    return msgspec.convert(fit.plain() | {"digest": design.digest}, Fit)


@resource.call("POST /logs/<log>/fit/<key>", failures=[403, 409], once=True)
@long_work
def add_deviation(caller: Actor, log: str, key: str, matching: Matching, reading: Reading, body: Addition) -> Added:
    """Add a deviation to the draft"""
    events = reading.upload(caller, log).digest().log
    return Added(str(add_to_draft(site(), caller, key, events, matching.corrections(), body.deviation, body.digest)))
