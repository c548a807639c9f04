"""What the bar of `jobs/progress.html` calls."""

from flask import Blueprint, Response, make_response, render_template, request

from engine.operations.jobs import running
from studio.auth.views import local_or_start
from studio.context import actor, announce, go_to, site

blueprint = Blueprint("jobs", __name__, url_prefix="/jobs")


@blueprint.get("/<key>")
def progress(key: str) -> Response:
    job = running.look(site(), actor(), key)
    if job.is_over and "then" in request.args:
        return go_to(local_or_start(request.args["then"]))
    if job.is_over:
        return announce(make_response("", 204), f"ended-{job.key}")
    return make_response(render_template("jobs/bar.html", job=job))


@blueprint.post("/<key>/stop")
def stop(key: str) -> Response:
    running.stop(site(), actor(), key)
    return make_response("", 204)
