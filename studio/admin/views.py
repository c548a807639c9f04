"""What the admin pages share, stuck requests, and the audit log."""

from flask import Blueprint, Response, render_template, request, url_for

from engine.operations.access import require_site_admin
from engine.operations.administration.audit_log import audit_log
from engine.operations.administration.deliveries import delivery_counts
from engine.operations.administration.stuck_requests import troubled_processes
from engine.operations.background import worker_is_alive
from engine.operations.people.sign_on.claimed_groups import with_groups_unread
from studio.admin import deliveries, mail, sign_on, storage, users, webhooks
from studio.context import actor, go_to, number_argument, site

blueprint = Blueprint("admin", __name__, url_prefix="/admin")
for section in (users, sign_on, mail, webhooks, storage, deliveries):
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
