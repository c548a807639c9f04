"""The addresses of real requests."""

import secrets
from itertools import islice
from typing import Any

from flask import Blueprint, Response, render_template

from engine.operations.errors import NotFound
from engine.operations.requests.attachments import download_file
from engine.operations.requests.once_waiting import once_waited_for
from engine.operations.requests.opening import get_request
from engine.operations.requests.searching import MAX_COUNT, Filters, all_found, inbox_counts
from engine.run.view.names import names
from studio.context import actor, htmx, number_argument, site, streamed
from studio.deciding.forms import DecisionForm
from studio.display import share_with_templates
from studio.pictures.switches import view_asked
from studio.pictures.views import diagram_markup
from studio.requests import acting, columns, inbox, starting
from studio.requests.page import RequestPage, file_url
from studio.requests.sending import surroundings

blueprint = Blueprint("requests", __name__, url_prefix="/requests")
share_with_templates(blueprint, form_token=secrets.token_hex, file_url=file_url, names=names, most_counted=MAX_COUNT)
blueprint.route("", methods=["GET", "POST"])(inbox.inbox)
blueprint.post("/filters")(columns.change_saved)
blueprint.get("/data/<file>")(inbox.data)
blueprint.get("/new")(starting.choose)
blueprint.route("/new/<key>", methods=["GET", "POST"])(starting.new)
blueprint.post("/new/<key>/live", endpoint="new_live")(starting.live)
blueprint.post("/unfinished/<int:unfinished_id>/discard")(starting.discard)
blueprint.post("/<int:request_id>/copy")(starting.copy)
blueprint.post("/<int:request_id>/<any(decide,note,stakeholders,hand_over,move):does>")(acting.act)


@blueprint.get("/count")
def count() -> str:
    """For the navigation, which loads it apart so that no page waits for it."""
    return render_template("requests/count.html", count=inbox_counts(site(), actor(), ("waiting",))["waiting"])


@blueprint.get("/stuck")
def stuck() -> str:
    """For the inbox of an admin. It too is loaded apart, since it is slower just after a change of people."""
    found = all_found(site(), actor(), "all", Filters(stuck=True), page_size=MAX_COUNT + 1)
    return render_template("requests/stuck.html", count=len(list(islice(found, MAX_COUNT + 1))))


@blueprint.get("/<int:request_id>")
def show(request_id: int) -> str | tuple[str, int]:
    try:
        page, before = RequestPage(request_id), number_argument("before")
    except NotFound:
        if not once_waited_for(site(), actor(), request_id):
            raise
        return acting.out_of_sight(request_id, "opened"), 404
    if htmx and before:
        return render_template("requests/story.html", page=page, story=page.story(before))
    return page.html(before)


@blueprint.post("/<int:request_id>/live")
def live(request_id: int) -> dict[str, Any]:
    return DecisionForm.of(get_request(site(), actor(), request_id), surroundings("")).live_answer()


@blueprint.get("/<int:request_id>/record")
def record(request_id: int) -> str:
    return render_template("requests/record.html", page=RequestPage(request_id))


@blueprint.get("/<int:request_id>/diagram")
def diagram(request_id: int) -> str:
    return diagram_markup(get_request(site(), actor(), request_id).process, view_asked())


@blueprint.get("/files/<key>")
def file(key: str) -> Response:
    """Always as bytes to save, so that no upload can run as a page of this site."""
    found = download_file(site(), actor(), key)
    return streamed(found.name, "application/octet-stream", found.chunks, found.size)
