"""Adding people to a process's groups and roles, and finding users."""

from flask import Blueprint, Response, jsonify, request

from engine.operations.people import members
from engine.operations.people.accounts import search_users
from studio.context import actor, site
from studio.process.opening import ProcessPage
from studio.widgets.picker import Offer
from studio.workspace.views import screen

blueprint = Blueprint("people", __name__)


@blueprint.get("/people/search")
def search() -> Response:
    users = search_users(site(), request.args.get("q", ""))
    offers = (
        Offer(user.name, user.display_name, user.name if user.name != user.display_name else "") for user in users
    )
    return jsonify([offer._asdict() for offer in offers])


@blueprint.post("/processes/<key>/people/<any(add, remove):verb>")
def change(key: str, verb: str) -> Response:
    name, group = request.values.get("name", ""), request.args.get("group")
    role: members.Role = "admin" if request.args.get("role") == "admin" else "tester"
    if verb == "add" and group:
        members.add_members(site(), actor(), key, group, [name])
    elif verb == "add":
        members.grant_role(site(), actor(), key, role, [name])
    elif group:
        members.remove_member(site(), actor(), key, group, name)
    else:
        members.revoke_role(site(), actor(), key, role, name)
    return screen(ProcessPage(key), "people", None, with_panel=False)
