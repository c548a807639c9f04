"""The Insights tab, its diagram and its downloads."""

from flask import Blueprint, Response, render_template, request
from wtforms import DateField, SelectField
from wtforms.validators import Optional

from engine.insights import words
from engine.insights.figures import FEWEST_TO_COMPARE
from engine.messages import say
from engine.operations.data_out.exporting import export_data
from engine.operations.designs.processes import open_process
from engine.operations.errors import Invalid
from engine.operations.insights import Scope, insights_of, scope_of, simulated_figures
from engine.store.requests.selection import EVERY_REQUEST
from studio.context import actor, number_argument, site, streamed
from studio.display import share_with_templates
from studio.editor.page.opening import ProcessPage
from studio.inputs.base import Form
from studio.insights.board import Board, trend_of
from studio.pictures.switches import overlay_asked, view_asked
from studio.pictures.views import diagram_markup

blueprint = Blueprint("insights", __name__, url_prefix="/processes/<key>/insights")
share_with_templates(blueprint, figure_words=words, trend_of=trend_of, fewest_to_compare=FEWEST_TO_COMPARE)


class ScopeForm(Form):
    version = SelectField(say("Version"), validate_choice=False, default="")
    first = DateField(say("Started from"), [Optional()])
    last = DateField(say("Started up to"), [Optional()])


def _scope(key: str, form: ScopeForm) -> Scope:
    return scope_of(site(), actor(), key, number_argument("version") or None, form.first.data, form.last.data)


def _page(key: str) -> ProcessPage:
    """Real requests ran on published versions, so the draft is shown only if it is the same, or there is no other."""
    here = ProcessPage(key)
    is_ahead = here.opened.version is None and here.opened.latest_version and not here.is_published_as_it_is
    return ProcessPage(key, here.opened.latest_version) if is_ahead else here


def _board(here: ProcessPage, form: ScopeForm) -> Board:
    if here.opened.latest_version and "simulated" not in request.args:
        scope = _scope(here.key, form)
        figures, sees_all = insights_of(site(), actor(), scope)
        # Whether there are requests that the reader may not see must make no difference.
        if figures.total or scope.selection != EVERY_REQUEST:
            return Board(here.process, figures, scope.selection, sees_all)
    return Board(here.process, simulated_figures(here.design), None)


@blueprint.get("")
def show(key: str) -> tuple[str, int]:
    here, form, board = _page(key), ScopeForm(request.args), None
    numbers = range(here.opened.latest_version or 0, 0, -1)
    form.version.choices = {"": say("All versions")} | {str(n): say("Version %(number)s", number=n) for n in numbers}
    if form.validate():
        with form.showing_errors():
            board = _board(here, form)
    return render_template("insights/page.html", here=here, form=form, board=board), form.status


@blueprint.post("/diagram")
def diagram(key: str) -> str:
    """The page sends its own figures, just as it does for an export, so they are counted only once."""
    process = open_process(site(), actor(), key, number_argument("version")).design.process
    return diagram_markup(process, view_asked(), overlay_asked())


@blueprint.get("/data/<file>")
def data(key: str, file: str) -> Response:
    form = ScopeForm(request.args)
    if not form.validate():
        raise Invalid(say("Write the days of the period like 2024-01-31."))
    return streamed(*export_data(site(), actor(), file, _scope(key, form).filters))
