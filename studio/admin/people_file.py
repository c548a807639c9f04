"""Importing people from a table."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.file import FileField, FileRequired

from engine.formats.syntax.text import ENCODINGS
from engine.messages import say, say_number
from engine.operations.administration.site_setup import open_settings
from engine.operations.errors import OperationError
from engine.operations.people.people_file.importing import import_people, preview_people
from studio.context import actor, go_to, site
from studio.errors import status_of
from studio.importing.source import Source
from studio.inputs.base import Form

blueprint = Blueprint("people_file", __name__)

# The preview page carries the file on to the import, inside a form.
MAX_PEOPLE_FILE_BYTES = 4_000_000


class PeopleFileForm(Form):
    file = FileField(say("CSV or Excel file"), [FileRequired(say("Choose a file."))])


@blueprint.route("/people-file", methods=["GET", "POST"])
def preview() -> ResponseReturnValue:
    form = PeopleFileForm()
    if "packed" in request.form:  # Another encoding was chosen.
        return _previewing(*_carried())
    if form.validate_on_submit():
        content, filename = form.file.data.read(MAX_PEOPLE_FILE_BYTES + 1), form.file.data.filename
        if len(content) <= MAX_PEOPLE_FILE_BYTES:
            return _previewing(content, filename, request.form.get("encoding") or None)
        form.add_error(say("The file is over %(most)s MB. Split it.", most=MAX_PEOPLE_FILE_BYTES // 10**6), "file")
    return render_template("admin/people_file.html", form=form, plan=None), form.status


@blueprint.post("/people-file/import")
def import_file() -> ResponseReturnValue:
    try:
        invite, seen = "invite" in request.form, request.form.get("seen", "")
        plan = import_people(site(), actor(), *_carried(), invite=invite, seen=seen)
    except OperationError as error:
        page, _ = _previewing(*_carried(), refusal=str(error))
        return page, status_of(error)
    new = sum(change.is_new for change in plan.changes)
    counts = {"added": say_number(new), "changed": say_number(len(plan.changes) - new)}
    return go_to(url_for("admin.users.index"), say("Imported: %(added)s added, %(changed)s changed.", **counts))


def _carried() -> tuple[bytes, str, str | None]:
    filename, content = Source.carried()
    return content, filename, request.form.get("encoding") or None


def _previewing(content: bytes, filename: str, encoding: str | None, refusal: str = "") -> tuple[str, int]:
    plan = preview_people(site(), actor(), content, filename, encoding)
    page = render_template(
        "admin/people_file.html",
        form=PeopleFileForm(formdata=None),
        plan=plan,
        problems=[problem.of_a_row for problem in plan.problems],
        failure="" if plan.problems else refusal,
        carried={"packed": Source(filename, content).packed(), "name": filename},
        encodings=ENCODINGS,
        can_mail=bool(open_settings(site(), actor()).smtp),
        invites="invite" in request.form or "seen" not in request.form,
    )
    return page, 422 if plan.problems else 200
