"""Choosing a file, previewing it, and importing it."""

from dataclasses import replace
from functools import partial

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.definition.keys import fold
from engine.formats.errors import FileError
from engine.formats.importing.choices import Question, Unclear
from engine.formats.process_file import MAX_FILE_BYTES
from engine.messages import list_of, say, say_count, sentences
from engine.operations.designs.transfer import ImportReport, Proposal, import_document, read_over_drafts
from engine.operations.errors import OperationError
from engine.operations.seen import Outdated
from studio.context import actor, go_to, site
from studio.errors import status_of
from studio.importing.answers import Answers
from studio.importing.forms import SourceForm, question_fields
from studio.importing.preview import library_additions, shown_processes
from studio.importing.source import Source

blueprint = Blueprint("importing", __name__)

_EXAMPLE = (  # not a message: a table as it is read
    ("State", "Outcome", "Next state", "Role"),
    ("Review", "Approve", "Payment", "Manager"),
    ("Review", "Reject", "Rejected", "Manager"),
    ("Payment", "Pay", "Paid", "Finance"),
)
_OUTDATED = say("Nothing was imported, since it would not have done what you saw. This is what it would do now.")


@blueprint.get("/import")
def choose(form: SourceForm | None = None) -> str:
    return render_template("importing/choose.html", form=form or SourceForm(), pasted=_is_pasted(), example=_EXAMPLE)


@blueprint.post("/import")
def submit() -> ResponseReturnValue:
    """A new file or a changed choice gives the preview, and its Import button imports."""
    form = SourceForm()
    try:
        return _preview_or_import(_source(form))
    except FileError as error:
        form.add_error(str(error), "cells" if _is_pasted() else "file")
        return choose(form), 422


def _is_pasted() -> bool:
    return request.args.get("from") == "paste"


def _source(form: SourceForm) -> Source:
    if _is_pasted():
        return Source.pasted(form.cells.data or "")
    if "packed" in request.form:
        return Source.carried()
    if not form.file.data:
        raise FileError(say("Choose a file."))
    return Source(form.file.data.filename, form.file.data.read(MAX_FILE_BYTES + 1))


def _preview_or_import(source: Source) -> ResponseReturnValue:
    answers = Answers.posted(request.form)
    read = _read(source, answers)
    if (current := answers.still_meant(_questions(read))) != answers:
        answers, read = current, _read(source, current)
    questions = _questions(read)
    preview = partial(
        render_template,
        "importing/preview.html",
        source=source,
        pasted=_is_pasted(),
        form=SourceForm(),
        fields=question_fields(questions),
        open_questions=[question for question in questions if question.open],
        answers=answers.carried(questions, proposed=isinstance(read, Unclear)),
    )
    if isinstance(read, Unclear):
        return preview(problem=str(read)), 422
    warning = ""
    try:
        if "confirm" in request.form and any(question.open for question in read.reading.questions):
            warning = say("Nothing was imported yet, since a choice is still open.")
        elif "confirm" in request.form:
            try:
                return _done(import_document(site(), actor(), read, seen=_seen(source, answers, read)))
            except Outdated:
                warning = _OUTDATED
        report = import_document(site(), actor(), read, preview=True)
    except OperationError as error:
        return preview(problem=str(error), notes=read.reading.notes), status_of(error)
    additions = library_additions(report, read.reading.document.library)
    shown = {"processes": shown_processes(report), "additions": additions, "seen": report.fingerprint}
    return preview(warning=warning, notes=read.reading.notes, **shown), 409 if warning else 200


def _seen(source: Source, answers: Answers, proposal: Proposal) -> str:
    """A name or a kind that is chosen at the last moment needs no new preview, unless a draft would change."""
    seen = request.form.get("seen", "")
    if answers.are_last_touches and not isinstance(shown := _read(source, replace(answers, new={})), Unclear):
        import_document(site(), actor(), shown, preview=True, seen=seen)
        report = import_document(site(), actor(), proposal, preview=True)
        if all(imported.effect == "added" for imported in report.processes):
            return report.fingerprint
    return seen


def _read(source: Source, answers: Answers) -> Proposal | Unclear:
    choices = answers.choices()._replace(encoding="utf_8") if _is_pasted() else answers.choices()
    try:
        return read_over_drafts(site(), actor(), source.content, source.name, choices)
    except Unclear as error:
        return error


def _questions(read: Proposal | Unclear) -> list[Question]:
    asked = read.questions if isinstance(read, Unclear) else read.reading.questions
    return [question for question in asked if not (_is_pasted() and question.topic == "encoding")]


def _done(report: ImportReport) -> ResponseReturnValue:
    if not report.processes:
        count = len(report.new_items)
        added = say_count("Added %(count)s item to the library.", "Added %(count)s items to the library.", count)
        return go_to(url_for("home.processes"), added)
    changed = [imported for imported in report.processes if imported.effect != "unchanged"]
    message = say_count("Imported %(count)s process.", "Imported %(count)s processes.", len(changed))
    message = message if changed else say("Nothing needed changing.")
    used = {fold(key) for imported in report.processes for key in imported.design.process.pieces}
    if pieces := list_of(each.design.process.label for each in changed if fold(each.design.key) in used):
        message = sentences(
            message, say("Publish %(pieces)s first: a track uses its piece as published.", pieces=pieces)
        )
    return go_to(url_for("process.first_page", key=(changed or report.processes)[0].design.key), message)
