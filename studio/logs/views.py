"""Choosing a log, previewing it, and drawing a first design from it."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.file import FileField
from wtforms import StringField

from engine.diagram.overlay import Overlay
from engine.formats.errors import FileError
from engine.formats.logs.first_design import USUAL_PERCENT, first_design
from engine.formats.logs.gathering import MAX_EVENTS
from engine.formats.logs.reader import EXTENSIONS
from engine.messages import say, say_number
from engine.operations.errors import Invalid
from engine.operations.logs.digesting import Digest
from engine.operations.logs.uploads import MAX_UPLOAD_BYTES, create_from_log, keep_log
from studio.capacity import long_work
from studio.context import actor, go_to, site
from studio.inputs.base import Form
from studio.insights.board import Board
from studio.logs import fitting
from studio.logs.opening import LogPage, percent_asked
from studio.pictures.switches import view_asked
from studio.pictures.views import diagram_markup

blueprint = Blueprint("logs", __name__, url_prefix="/logs")
blueprint.get("/<log>/fit")(fitting.fit)
blueprint.post("/<log>/fit")(fitting.add)
blueprint.get("/<log>/fit/diagram")(fitting.fit_diagram)

_EXAMPLE = (  # not a message: a log as it is read
    ("Case", "Activity", "Time", "Role"),
    ("1042", "Submit claim", "2024-01-08 09:12", "Employee"),
    ("1043", "Submit claim", "2024-01-08 10:40", "Employee"),
    ("1042", "Approve", "2024-01-09 14:05", "Manager"),
)


class LogForm(Form):
    file = FileField(
        say("Event log"),
        description=say(
            "XES, CSV or Excel, with up to %(events)s events. Compress a file of more than %(size)s MB with gzip.",
            events=say_number(MAX_EVENTS),
            size=MAX_UPLOAD_BYTES >> 20,
        ),
        render_kw={"accept": ",".join(f".{extension}" for extension in EXTENSIONS), "required": True},
    )


class DraftForm(Form):
    label = StringField(say("Name"), render_kw={"required": True})


@blueprint.get("")
def choose(form: LogForm | None = None) -> str:
    return render_template(
        "logs/choose.html", form=form or LogForm(), process=request.args.get("process"), example=_EXAMPLE
    )


@blueprint.post("")
@long_work
def upload() -> ResponseReturnValue:
    form, process = LogForm(), request.args.get("process")
    try:
        if not form.file.data:
            raise Invalid(say("Choose a file."))
        kept = keep_log(site(), actor(), form.file.data.filename, form.file.data.stream)
        has_columns = any(question.topic != "timezone" for question in kept.preview().questions)
    except (FileError, Invalid) as error:
        form.add_error(str(error), "file")
        return choose(form), 422
    page = "preview" if has_columns else "fit" if process else "design"
    return go_to(url_for(f"logs.{page}", log=kept.file.key, process=process))


@blueprint.get("/<log>")
@long_work
def preview(log: str) -> ResponseReturnValue:
    page = LogPage(log)
    if "read" not in request.args or page.upload.preview().problem:
        return page.preview_page()
    page.upload.reading(again=True)
    return go_to(page.first_url)


@blueprint.route("/<log>/design", methods=["GET", "POST"])
@long_work
def design(log: str) -> ResponseReturnValue:
    page, percent = LogPage(log), percent_asked()
    digest = page.digest()
    form = DraftForm(label=digest.log.name)
    if form.is_submitted():
        with form.showing_errors():
            key = create_from_log(site(), actor(), digest.log, percent, form.label.data or "")
            return go_to(url_for("process.first_page", key=key), say("Created a draft from the log."))
    drawn = first_design(digest.log, percent)
    shown = {"log_page": page, "digest": digest, "drawn": drawn, "percent": percent}
    return render_template("logs/design.html", form=form, **shown), form.status


@blueprint.get("/<log>/design/diagram")
@long_work
def design_diagram(log: str) -> str:
    drawn = first_design(LogPage(log).digest().log, percent_asked())
    return diagram_markup(drawn.design.process, view_asked(), drawn.counts)


def _board(digest: Digest) -> Board:
    assert digest.figures
    return Board(first_design(digest.log, 100).design.process, digest.figures, None, subject=digest.log.name)


@blueprint.get("/<log>/insights")
@long_work
def insights(log: str) -> str:
    page = LogPage(log)
    digest = page.digest(with_figures=True)
    shown = {"log_page": page, "digest": digest, "figures": digest.figures, "percent": USUAL_PERCENT}
    return render_template("logs/insights.html", board=_board(digest), **shown)


@blueprint.get("/<log>/insights/diagram")
@long_work
def insights_diagram(log: str) -> str:
    digest = LogPage(log).digest(with_figures=True)
    board = _board(digest)
    return diagram_markup(first_design(digest.log).design.process, view_asked(), Overlay(notes=board.notes))
