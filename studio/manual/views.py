"""The pages under docs/, as HTML."""

from functools import cache
from pathlib import Path

from flask import Blueprint, Response, abort, render_template, send_from_directory
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.anchors.index import anchors_plugin

from studio.display import share_with_templates
from studio.manual.contents import CHAPTERS, explaining_part

blueprint = Blueprint("manual", __name__, url_prefix="/manual")
share_with_templates(blueprint, explaining_part=explaining_part)

_IN_WHEEL = Path(__file__).parent / "docs"
DOCS = _IN_WHEEL if _IN_WHEEL.exists() else Path(__file__).parents[2] / "docs"


@cache
def titles() -> dict[str, str]:
    return {file.stem: file.read_text("utf-8").partition("\n")[0].lstrip("# ") for file in sorted(DOCS.glob("*.md"))}


@cache
def _html(name: str) -> Markup:
    markdown = MarkdownIt("js-default").use(anchors_plugin, max_level=4)
    html = markdown.render((DOCS / f"{name}.md").read_text("utf-8"))
    # What scrolls sideways must be reachable by keyboard.
    return Markup(html.replace("<pre>", '<pre tabindex="0">'))


@blueprint.get("/")
@blueprint.get("/<name>.md")
def page(name: str = "tutorial") -> str:
    if name not in titles():
        abort(404)
    return render_template("manual/page.html", name=name, titles=titles(), chapters=CHAPTERS, html=_html(name))


@blueprint.get("/process.schema.json")
def schema() -> Response:
    return send_from_directory(DOCS, "process.schema.json")


@blueprint.get("/images/<filename>")
def image(filename: str) -> Response:
    return send_from_directory(DOCS / "images", filename)
