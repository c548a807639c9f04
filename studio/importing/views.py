"""Choosing a file, previewing it, and importing it."""

from collections.abc import Sequence

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.definition.wording import counted
from engine.formats.catalog import read_any
from engine.formats.errors import FileError, Problem
from engine.formats.process_file import MAX_FILE_BYTES
from engine.formats.reading import Question, Unclear
from engine.operations.designs.transfer import ImportReport, import_document
from engine.operations.errors import OperationError
from studio.context import actor, go_to, site
from studio.errors import status_of
from studio.importing.forms import SourceForm, choices_from, layout_shown, question_fields
from studio.importing.preview import library_additions, shown_processes
from studio.importing.source import PASTED_NAME, Source

blueprint = Blueprint("importing", __name__)


@blueprint.get("/import")
def choose() -> str:
    return _choosing(SourceForm())


@blueprint.post("/import")
def submit() -> ResponseReturnValue:
    """A new file or a changed choice gives the preview, and its Import button imports."""
    form = SourceForm()
    try:
        return _preview_or_import(_source(form))
    except FileError as error:
        form.add_error(str(error), "cells" if _is_pasted() else "file")
        return _choosing(form), 422


def _is_pasted() -> bool:
    return request.args.get("from") == "paste"


def _choosing(form: SourceForm) -> str:
    return render_template("importing/choose.html", form=form, pasted=_is_pasted())


def _source(form: SourceForm) -> Source:
    if _is_pasted():
        return Source(PASTED_NAME, (form.cells.data or "").encode())
    if "packed" in request.form:
        return Source.unpacked(request.form.get("name", ""), request.form["packed"])
    if not form.file.data:
        raise FileError(Problem(None, "Choose a file."))
    return Source(form.file.data.filename, form.file.data.read(MAX_FILE_BYTES + 1))


def _preview_or_import(source: Source) -> ResponseReturnValue:
    choices = choices_from(request.form, source.content)
    try:
        reading = read_any(source.content, source.name, choices._replace(encoding="utf_8") if _is_pasted() else choices)
    except Unclear as error:
        return _preview(source, error.questions, problem=str(error)), 422
    try:
        report = import_document(site(), actor(), reading.document, preview=True)
        # A name changed at the last moment, or someone else's new process, must not be replaced unseen.
        if "confirm" in request.form and set(_replaced(report)) <= set(request.form.getlist("replaces")):
            return _done(import_document(site(), actor(), reading.document))
    except OperationError as error:
        return _preview(source, reading.questions, problem=str(error)), status_of(error)
    return _preview(source, reading.questions, notes=reading.notes, report=report)


def _replaced(report: ImportReport) -> list[str]:
    return [imported.design.key for imported in report.processes if imported.effect == "replaced"]


def _preview(
    source: Source,
    questions: Sequence[Question],
    problem: str = "",
    notes: Sequence[str] = (),
    report: ImportReport | None = None,
) -> str:
    questions = [question for question in questions if not (_is_pasted() and question.topic == "encoding")]
    return render_template(
        "importing/preview.html",
        source=source,
        pasted=_is_pasted(),
        form=SourceForm(),
        fields=question_fields(questions),
        layout=layout_shown(questions, source.content),
        problem=problem,
        notes=notes,
        processes=shown_processes(report) if report else [],
        additions=library_additions(report) if report else [],
        replaced=_replaced(report) if report else [],
    )


def _done(report: ImportReport) -> ResponseReturnValue:
    if not report.processes:
        return go_to(url_for("home.processes"), f"Added {counted(len(report.new_items), 'item')} to the library.")
    changed = [imported for imported in report.processes if imported.effect != "unchanged"]
    message = f"Imported {counted(len(changed), 'process', 'processes')}." if changed else "Nothing needed changing."
    return go_to(url_for("process.first_page", key=(changed or report.processes)[0].design.key), message)
