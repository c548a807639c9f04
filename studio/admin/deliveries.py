"""Mail and webhooks that failed, are held, are on their way or were sent."""

from flask import Blueprint, Response, render_template, url_for

from engine.operations.administration import deliveries
from engine.store.outbox import Status
from studio.context import actor, go_to, number_argument, site

blueprint = Blueprint("deliveries", __name__, url_prefix="/deliveries")


@blueprint.get("")
@blueprint.get("/<any(held, pending, sent, failed):status>")
def index(status: Status = "failed") -> str:
    page = deliveries.list_deliveries(site(), actor(), status, number_argument("page") or 1)
    return render_template("admin/deliveries.html", page=page, status=status)


@blueprint.post("/<any(failed, held):status>/retry")
@blueprint.post("/<any(failed, held):status>/<int:number>/retry")
def retry(status: Status, number: int | None = None) -> Response:
    count = deliveries.retry_deliveries(site(), actor(), status, number)
    message = f"Queued {count:,} for sending." if count else "Nothing was queued. Set up mail, or the endpoint, first."
    return go_to(url_for(".index", status=status), message)


@blueprint.post("/<any(failed, held):status>/discard")
@blueprint.post("/<any(failed, held):status>/<int:number>/discard")
def discard(status: Status, number: int | None = None) -> Response:
    count = deliveries.discard_deliveries(site(), actor(), status, number)
    return go_to(url_for(".index", status=status), f"Discarded {count:,}.")
