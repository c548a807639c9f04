"""Mail and webhooks that failed, are held, are on their way or were sent."""

from datetime import timedelta

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.delivery.courier import BACKOFF
from engine.delivery.tidying import KEEP_SENT
from engine.messages import say, say_count
from engine.operations.administration import deliveries
from engine.operations.errors import Conflict
from engine.store.deliveries.outbox import Status
from studio.context import actor, go_to, number_argument, site

blueprint = Blueprint("deliveries", __name__, url_prefix="/deliveries")


@blueprint.get("")
@blueprint.get("/<any(held,pending,sent,failed):status>")
def index(status: Status = "failed", failure: str = "") -> str:
    return render_template(
        "admin/deliveries.html",
        seen=deliveries.deliveries_seen(site(), actor(), status),
        page=deliveries.list_deliveries(site(), actor(), status, number_argument("page") or 1),
        status=status,
        failure=failure,
        most_tries=len(BACKOFF) + 1,
        days_tried=sum(BACKOFF, timedelta()).days,
        days_listed=KEEP_SENT.days,
    )


@blueprint.errorhandler(Conflict)
def _refused(error: Conflict) -> ResponseReturnValue:
    return index((request.view_args or {})["status"], str(error)), 409


@blueprint.post("/<any(failed,held,pending):status>/retry")
@blueprint.post("/<any(failed,held,pending):status>/<int:number>/retry")
def retry(status: Status, number: int | None = None) -> Response:
    count = deliveries.retry_deliveries(site(), actor(), status, number)
    queued = say_count("Queued %(count)s for sending now.", "Queued %(count)s for sending now.", count)
    nothing = say("Nothing was queued. Either it has gone out meanwhile, or mail or its endpoint must be set up first.")
    return go_to(url_for(".index", status=status), queued if count else nothing)


@blueprint.post("/<any(failed,held,pending):status>/discard")
@blueprint.post("/<any(failed,held,pending):status>/<int:number>/discard")
def discard(status: Status, number: int | None = None) -> Response:
    count = deliveries.discard_deliveries(site(), actor(), status, number, request.form.get("seen"))
    return go_to(url_for(".index", status=status), say_count("Discarded %(count)s.", "Discarded %(count)s.", count))
