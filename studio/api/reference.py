"""The OpenAPI document, and a page made from it. Neither says anything about this site, so anyone may read them."""

from typing import cast

from apiflask import APIFlask
from flask import Blueprint, Response, current_app, render_template, request
from markdown_it import MarkdownIt
from markupsafe import Markup

from studio.api.spec import Json, openapi
from studio.api.wire import JSON, encode
from studio.auth.sessions import public

blueprint = Blueprint("reference", __name__)

_markdown = MarkdownIt("js-default")


def _spec() -> Json:
    return openapi(cast(APIFlask, current_app))


@blueprint.get("/v1/openapi.json")
@public
def document() -> Response:
    return Response(encode(_spec() | {"servers": [{"url": request.script_root or "/"}]}), content_type=JSON)


@blueprint.get("/docs")
@public
def page() -> str:
    spec = _spec()
    calls = [
        {"method": method.upper(), "path": path, **operation}
        for path, operations in spec["paths"].items()
        for method, operation in operations.items()
    ]
    calls.sort(key=lambda call: call["x-order"])
    return render_template(
        "api/reference.html", spec=spec, calls=calls, inline=lambda text: Markup(_markdown.renderInline(text))
    )
