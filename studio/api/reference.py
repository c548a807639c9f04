"""The OpenAPI document, and a page made from it. Neither says anything about this site, so anyone may read them.

APIFlask finds the calls and their words, and their signatures give the rest.
"""

from typing import Any, cast

from apiflask import APIFlask
from flask import Blueprint, Flask, Response, current_app, render_template, request
from markdown_it import MarkdownIt
from markupsafe import Markup
from msgspec.json import schema_components

from engine.operations.idempotency import MAX_KEY_LENGTH
from studio.api.calls import Call
from studio.api.wire import JSON, STATUSES, Problem, encode
from studio.auth.sessions import public

blueprint = Blueprint("reference", __name__)

Json = dict[str, Any]

_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Makes the call safe to repeat. Use a new one, such as a UUID, for each thing that you do.",
    "schema": {"type": "string", "maxLength": MAX_KEY_LENGTH},
}
_markdown = MarkdownIt("js-default")
_BINARY = {"type": "string", "format": "binary"}
_FILE = {"type": "object", "properties": {"file": _BINARY}, "required": ["file"], "additionalProperties": False}


@blueprint.get("/v1/openapi.json")
@public
def document() -> Response:
    servers = [{"url": request.script_root or "/"}]
    return Response(encode(openapi(current_app) | {"servers": servers}), content_type=JSON)


@blueprint.get("/docs")
@public
def page() -> str:
    spec = openapi(current_app)
    calls = [
        {"method": method.upper(), "path": path, **operation}
        for path, operations in spec["paths"].items()
        for method, operation in operations.items()
    ]
    return render_template(
        "api/reference.html", spec=spec, calls=calls, inline=lambda text: Markup(_markdown.renderInline(text))
    )


def openapi(app: Flask) -> Json:
    if "openapi" not in app.extensions:
        for blueprint in app.blueprints.values():
            # APIFlask expects this of every blueprint that has a `before_request`.
            vars(blueprint).setdefault("enable_openapi", False)
        app.extensions["openapi"] = _completed(app, cast(Json, cast(APIFlask, app).spec))
    return cast(Json, app.extensions["openapi"])


def _completed(app: Flask, spec: Json) -> Json:
    views = {name.replace(".", "_"): view for name, view in app.view_functions.items() if hasattr(view, "call")}
    calls = [vars(view)["call"] for view in views.values()]
    kinds = [Problem, *{shape: None for call in calls for shape in _shapes_of(call)}]
    references, schemas = schema_components(kinds, ref_template="#/components/schemas/{name}")
    reference_to = dict(zip(kinds, references, strict=True))
    queries = {query: schemas.pop(query.__name__) for query in {query for call in calls for query in call.queries}}
    order = {name: place for place, name in enumerate(views)}
    for operations in spec["paths"].values():
        for operation in operations.values():
            name = operation["operationId"].partition("_")[2]
            call = vars(views[name])["call"]
            operation.update({"operationId": views[name].__name__, "x-order": order[name]})
            operation["responses"] = _responses(call, bool(operation["parameters"]), reference_to)
            operation["parameters"] += [each for query in call.queries for each in _parameters(queries[query])]
            operation["parameters"] += [_IDEMPOTENCY_KEY] if call.takes_a_key else []
            if "body" in call.hints:
                content = {JSON: {"schema": reference_to[call.hints["body"]]}}
                operation["requestBody"] = {"required": True, "content": content}
            elif "file" in call.hints:
                operation["requestBody"] = {"required": True, "content": {"multipart/form-data": {"schema": _FILE}}}
    components = {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}
    return spec | {"components": components, "security": [{"token": []}]}


def _shapes_of(call: Call) -> list[type]:
    body = [call.hints["body"]] if "body" in call.hints else []
    return [*call.queries, *body, *([] if call.media_types else [call.hints["return"]])]


def _parameters(query: Json) -> list[Json]:
    parameters = []
    for name, described in query["properties"].items():
        schema = dict(described)
        parameter = {"name": name, "in": "query", "required": name in query["required"]}
        if "description" in schema:
            parameter["description"] = schema.pop("description")
        if schema.get("type") == "object":
            parameter |= {"style": "deepObject", "explode": True}
        parameters.append(parameter | {"schema": schema})
    return parameters


def _responses(call: Call, has_path_parameters: bool, reference_to: dict[type, Json]) -> Json:
    content: Json = {media_type: {} for media_type in call.media_types}
    success = {"description": "Done.", "content": content or {JSON: {"schema": reference_to[call.hints["return"]]}}}
    if call.headers:
        success["headers"] = {
            name: {"description": text, "schema": {"type": "string"}} for name, text in call.headers.items()
        }
    statuses = {401, 422, *call.failures, *[404] * has_path_parameters}
    statuses |= {400, 413} if "body" in call.hints else {413} if "file" in call.hints else set()
    problem = {JSON: {"schema": reference_to[Problem]}}
    failures = {str(status): {"description": STATUSES[status][1], "content": problem} for status in sorted(statuses)}
    return {str(call.status): success, **failures}
