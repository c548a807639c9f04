"""The banner of a site that is not the live one, and its button."""

from flask import Blueprint, Response, current_app, url_for

from engine.messages import say
from engine.operations.administration import going_live
from studio.context import actor, go_to, site

blueprint = Blueprint("going_live", __name__)


@blueprint.app_template_global()
def is_a_copy() -> bool:
    """Once the site has been seen live, only the pages of site admins spend a statement on asking again."""
    if actor().is_admin or not current_app.extensions.get("seen_live"):
        current_app.extensions["seen_live"] = going_live.is_live(site())
    return not current_app.extensions["seen_live"]


@blueprint.post("/admin/go-live")
def go_live() -> Response:
    going_live.go_live(site(), actor())
    return go_to(url_for("admin.deliveries.index", status="pending"), say("This is now the live site."))
