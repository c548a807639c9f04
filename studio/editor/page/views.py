"""The status in a process's header, undo, and export."""

import json

from flask import Blueprint, Response, make_response, render_template, request

from engine.checks.intended import can_be_intended
from engine.definition.keys import key_from_label
from engine.definition.spec.places import Place, part_at
from engine.formats.catalog import PICTURES, WRITABLE, ExportOptions, write_any
from engine.formats.exporting.pictures import part_shown
from engine.messages import say, say_count, worded
from engine.operations.designs.checking import checker
from engine.operations.designs.undo import reverse_edit
from studio.context import actor, announce, download, go_to, number_argument, site
from studio.display import share_with_templates
from studio.editor.page import findings
from studio.editor.page.opening import ProcessPage
from studio.pictures.switches import overlay_asked, view_asked


def and_more(count: int) -> str:
    return say_count("…and %(count)s more", "…and %(count)s more", count)


blueprint = Blueprint("process", __name__, url_prefix="/processes/<key>")
share_with_templates(
    blueprint, export_formats=WRITABLE, Place=Place, can_be_intended=can_be_intended, and_more=and_more
)
blueprint.add_url_rule("/findings/<finding>/mend", view_func=findings.mend, methods=["POST"])
blueprint.add_url_rule("/findings/<finding>/accept", view_func=findings.accept, methods=["GET", "POST"])
blueprint.add_url_rule("/intended", view_func=findings.intended, methods=["GET", "POST"])

MAX_NOTES_SHOWN = 6


@blueprint.get("/")
def first_page(key: str) -> Response:
    return go_to(ProcessPage(key).url("editor.tab", tab="design"))


@blueprint.get("/status")
def status(key: str) -> Response:
    here = ProcessPage(key)
    here.verdict = checker.ask(here.design, here.opened.version)
    shown = request.args.get("shown")  # How many findings the rest of the page has. It is renewed only at the end.
    response = make_response(render_template("editor/page/status.html", here=here, shown=shown))
    if here.verdict is None:
        return make_response(response, 202)
    has_news = here.verdict.failures or str(len(here.findings)) != shown
    return announce(response, "verdict", has_news=bool(has_news))


@blueprint.post("/<any(undo,redo):verb>")
def reverse(key: str, verb: str) -> Response:
    place, summary = reverse_edit(site(), actor(), key, number_argument("edit") or 0, redo=verb == "redo")
    if part_at(ProcessPage(key).design.spec, place) is None:
        place = place.parent
    response = announce(make_response("", 204), "toast", message=summary)
    return announce(response, "draft-reversed", place=str(place))


@blueprint.route("/export.<extension>", methods=["GET", "POST"])
def export(key: str, extension: str) -> Response:
    """A POST carries the marks that are on screen, which can be too many for an address."""
    here = ProcessPage(key)
    version = here.opened.version
    same_as = version or (here.opened.latest_version if here.is_published_as_it_is else None)
    view = view_asked()
    options = ExportOptions(
        view=view,
        overlay=overlay_asked(),
        scale=min(number_argument("scale") or 2, 8),
        shape="wide" if request.values.get("shape") == "wide" else "long",
        version=say("Version %(number)s", number=same_as) if same_as else say("Draft"),
    )
    written = write_any(here.design.document, extension, options)
    part = part_shown(here.design.process, view) if extension.lower() in PICTURES else ""
    name = "-".join(filter(None, (here.key, f"v{version}" if version else "", key_from_label(part, ""))))
    response = download(written.content, f"{name}.{extension}".lower(), written.media_type)
    more = len(written.notes) - MAX_NOTES_SHOWN
    notes = [*written.notes[:MAX_NOTES_SHOWN], *[and_more(more)] * (more > 0)]
    response.headers["Waypost-Notes"] = json.dumps([worded(note)[:300] for note in notes])
    return response
