"""What the admin pages share, stuck requests, the audit log, and making a restored copy live."""

from flask import Blueprint, Response, current_app, render_template, request, url_for

from engine.messages import say
from engine.operations.access import require_site_admin
from engine.operations.administration import going_live
from engine.operations.administration.audit_log import audit_log
from engine.operations.administration.deliveries import delivery_counts
from engine.operations.administration.stuck_requests import troubled_processes
from engine.operations.background import worker_is_alive
from engine.operations.people.sign_on.claimed_groups import with_groups_unread
from studio.admin import deliveries, mail, sign_on, storage, teams, users, webhooks
from studio.context import actor, go_to, number_argument, site

blueprint = Blueprint("admin", __name__, url_prefix="/admin")
for section in (users, teams, sign_on, mail, webhooks, storage, deliveries):
    blueprint.register_blueprint(section.blueprint)


@blueprint.before_request
def _admins_only() -> None:
    require_site_admin(actor())


@blueprint.context_processor
def _for_the_side_menu() -> dict[str, object]:
    return {
        "unsent": lambda: delivery_counts(site(), actor()),
        "groups_unread": lambda: with_groups_unread(site(), actor()),
    }


@blueprint.app_template_global()
def no_worker() -> bool:
    return not worker_is_alive(site())


@blueprint.get("")
def start() -> Response:
    return go_to(url_for("admin.users.index"))


@blueprint.get("/stuck")
def stuck() -> str:
    return render_template("admin/stuck.html", troubles=troubled_processes(site(), actor()))


@blueprint.get("/audit")
def audit() -> str:
    search = request.args.get("q", "")
    page = audit_log(site(), actor(), search, number_argument("page") or 1)
    return render_template("admin/audit.html", page=page, search=search)


@blueprint.app_template_global()
def is_a_copy() -> bool:
    """Once the site has been seen live, only the pages of site admins spend a statement on asking again."""
    if actor().is_admin or not current_app.extensions.get("seen_live"):
        current_app.extensions["seen_live"] = going_live.is_live(site())
    return not current_app.extensions["seen_live"]


@blueprint.post("/go-live")
def go_live() -> Response:
    going_live.go_live(site(), actor())
    return go_to(url_for("admin.deliveries.index", status="pending"), say("This is now the live site."))
