"""Diagrams load apart from their pages, so that a slow layout holds nothing up."""

from flask import Blueprint, Response, make_response, render_template

from engine.definition.compiled import Process
from engine.diagram.charts.overview import MAX_STRETCHES
from engine.diagram.drawing import draw
from engine.diagram.looks import MARK_LOOKS
from engine.diagram.overlay import Overlay
from engine.diagram.picture import LayoutError, inline_diagram, inline_svg
from engine.diagram.view import View
from engine.formats.catalog import ExportOptions, write_any
from engine.messages import say
from engine.operations.designs.processes import open_process
from studio.context import actor, number_argument, site
from studio.display import share_with_templates
from studio.pictures.switches import OVERVIEW, view_asked

blueprint = Blueprint("pictures", __name__, url_prefix="/processes/<key>")
share_with_templates(blueprint, mark_looks=MARK_LOOKS)


def diagram_markup(process: Process, view: View, overlay: Overlay | None = None) -> str:
    """It ends with the process's phases, which the canvas offers."""
    phases = [] if view.thumbnail else list(dict.fromkeys(s.phase for s in process.states.values() if s.phase))
    has_parts = phases or (len(process.states) > MAX_STRETCHES + 2 and not view.thumbnail)
    try:
        picture = inline_svg(draw(process, view, overlay)) if overlay else inline_diagram(process, view)
    except LayoutError as error:
        picture = render_template("editor/page/no_diagram.html", message=str(error))
    return picture + (render_template("editor/page/phases.html", phases=phases, overview=OVERVIEW) if has_parts else "")


@blueprint.get("/diagram")
def diagram(key: str) -> str:
    return diagram_markup(open_process(site(), actor(), key, number_argument("version")).design.process, view_asked())


@blueprint.get("/thumbnail")
def thumbnail(key: str) -> str:
    return diagram_markup(open_process(site(), actor(), key).design.process, View(direction="right", thumbnail=True))


@blueprint.get("/published.svg")
def published(key: str) -> Response:
    """An address that always shows the latest version, for wikis and slides to link to."""
    opened = open_process(site(), actor(), key, published=True)
    options = ExportOptions(view_asked(), version=say("Version %(number)s", number=opened.version))
    written = write_any(opened.design.document, "svg", options)
    return make_response(written.content, {"Content-Type": written.media_type})
