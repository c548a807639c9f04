"""Each answers 200 or 503, to anyone, and says nothing about the site's contents."""

from flask import Blueprint, Response

from engine.operations.administration.going_live import is_live
from engine.operations.background import worker_is_alive
from engine.store.database.outages import DatabaseUnavailable
from engine.store.database.schema import require_current
from studio.auth.sessions import public
from studio.context import site
from studio.errors import without_database

blueprint = Blueprint("health", __name__, url_prefix="/health")
blueprint.register_error_handler(DatabaseUnavailable, without_database)


@blueprint.get("")
@public
def web() -> Response:
    """Asked afresh each time, so that a host drops out when another has upgraded the database."""
    require_current(site().database)
    return Response("ok", mimetype="text/plain")


@blueprint.get("/worker")
@public
def worker() -> Response:  # not a message
    if not is_live(site()):
        return Response("This is not the live site, so no worker does anything.", 503, mimetype="text/plain")
    if worker_is_alive(site()):
        return Response("ok", mimetype="text/plain")
    return Response("No worker is running.", 503, mimetype="text/plain")
