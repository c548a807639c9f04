"""The Insights tab, its diagram and its downloads."""

from collections.abc import Mapping
from typing import Any, cast

from flask import Blueprint, Response, render_template, request, url_for
from wtforms import DateField, SelectField
from wtforms.validators import Optional

from engine.definition.fields import Field
from engine.formats.exporting.options import CSV_TYPE
from engine.formats.tables.spreadsheets import csv_chunks
from engine.insights import words
from engine.insights.breakdowns import FIELD, Breakdown
from engine.insights.charts import svg_of
from engine.insights.figures import FEWEST_TO_COMPARE
from engine.insights.words import BREAKDOWN_LABELS
from engine.messages import say, worded
from engine.operations.counting import PATIENCE_SECONDS, catch_up
from engine.operations.data_out.exporting import export_data
from engine.operations.designs.processes import open_process
from engine.operations.errors import Invalid
from engine.operations.insights import Scope, insights_of, scope_of, simulated_figures
from engine.store.requests.selection import EVERY_REQUEST
from studio.context import actor, number_argument, site, streamed
from studio.display import share_with_templates
from studio.editor.page.opening import ProcessPage
from studio.inputs.base import Form
from studio.insights.board import Board
from studio.insights.breakdown import BreakdownSheet
from studio.insights.charts import CHARTS
from studio.pictures.switches import overlay_asked, view_asked
from studio.pictures.views import diagram_markup

blueprint = Blueprint("insights", __name__, url_prefix="/processes/<key>/insights")


def chart_url(key: str, name: str, extension: str) -> str:
    asked: dict[str, Any] = {
        each: request.args.get(each) or None for each in ("version", "first", "last", "time", "by", "sum")
    }
    return url_for("insights.chart", key=key, name=name, extension=extension, **asked)


share_with_templates(blueprint, figure_words=words, chart_url=chart_url, fewest_to_compare=FEWEST_TO_COMPARE)


class ScopeForm(Form):
    version = SelectField(say("Version"), validate_choice=False, default="")
    first = DateField(say("Started from"), [Optional()])
    last = DateField(say("Started up to"), [Optional()])
    time = SelectField(say("Time"), choices={"": say("On the clock"), "working": say("Working time")}, default="")
    by = SelectField(say("Break down by"), validate_choice=False, default="month")
    sum = SelectField(say("Add up"), validate_choice=False, default="")

    def offer_fields(self, fields: Mapping[str, Field]) -> None:
        self.by.choices = BREAKDOWN_LABELS | {FIELD + key: field.label for key, field in fields.items()}
        self.sum.choices = {"": say("Nothing")} | {key: field.label for key, field in fields.items() if field.is_summed}


def _scope(key: str, form: ScopeForm) -> Scope:
    return scope_of(site(), actor(), key, number_argument("version") or None, form.first.data, form.last.data)


def _valid_form() -> ScopeForm:
    form = ScopeForm(request.args)
    if not form.validate():
        problem = say("The time is “working”, or left out.") if form.time.errors else None
        raise Invalid(problem or say("Write the days of the period like 2024-01-31."))
    return form


def _page(key: str) -> ProcessPage:
    """Real requests ran on published versions, so the draft is shown only if it is the same, or there is no other."""
    here = ProcessPage(key)
    is_ahead = here.opened.version is None and here.opened.latest_version and not here.is_published_as_it_is
    return ProcessPage(key, here.opened.latest_version) if is_ahead else here


def _counted(here: ProcessPage, form: ScopeForm) -> tuple[Board, BreakdownSheet]:
    scope, working = _scope(here.key, form), form.time.data == "working"
    found = insights_of(site(), actor(), scope, working, form.by.data or "month", form.sum.data)
    form.offer_fields(found.fields)
    board = Board(here.process, found.figures, scope.selection, found.sees_all)
    return board, BreakdownSheet(board, cast(Breakdown, found.breakdown), found.fields, found.display)


def _shown(here: ProcessPage, form: ScopeForm) -> dict[str, Any]:
    if here.opened.latest_version and "simulated" not in request.args:
        if not catch_up(site(), here.opened.id, PATIENCE_SECONDS):
            return {"is_counting": True}
        board, sheet = _counted(here, form)
        # Whether there are requests that the reader may not see must make no difference.
        if board.figures.total or board.selection != EVERY_REQUEST:
            return {"board": board, "sheet": sheet}
    return {"board": Board(here.process, simulated_figures(here.design), None)}


@blueprint.get("")
def show(key: str) -> tuple[str, int]:
    here, form, shown = _page(key), ScopeForm(request.args), {}
    numbers = range(here.opened.latest_version or 0, 0, -1)
    form.version.choices = {"": say("All versions")} | {str(n): say("Version %(number)s", number=n) for n in numbers}
    if form.validate():
        with form.showing_errors():
            shown = _shown(here, form)
    return render_template("insights/page.html", here=here, form=form, **{"board": None} | shown), form.status


@blueprint.get("/charts/<any(times,trend,breakdown,deadlines):name>.<any(svg,csv):extension>")
def chart(key: str, name: str, extension: str) -> Response:
    download, file = CHARTS[name](*_counted(_page(key), _valid_form())), f"{key.lower()}-{name}.{extension}"
    if extension == "svg":
        return streamed(file, "image/svg+xml", iter([svg_of(download.chart).encode()]))
    header, *rows = ([worded(c) if isinstance(c, str) else c for c in row] for row in (download.header, *download.rows))
    return streamed(file, CSV_TYPE, csv_chunks(cast(list[str], header), rows))


@blueprint.post("/diagram")
def diagram(key: str) -> str:
    """The page sends its own figures, just as it does for an export, so they are counted only once."""
    process = open_process(site(), actor(), key, number_argument("version")).design.process
    return diagram_markup(process, view_asked(), overlay_asked())


@blueprint.get("/data/<file>")
def data(key: str, file: str) -> Response:
    return streamed(*export_data(site(), actor(), file, _scope(key, _valid_form()).filters))
