"""Adding people to a process's groups and roles, and finding users."""

from flask import Blueprint, Response, jsonify, request, url_for

from engine.messages import say
from engine.operations.people import members
from engine.operations.people.accounts import search_users
from engine.operations.people.teams.naming import search_teams
from engine.store.site.settings import TEAM
from studio.context import actor, go_to, site
from studio.editor.page.opening import ProcessPage
from studio.editor.tabs.views import screen
from studio.inputs.picker import Offer, user_offer
from studio.people import grid_views
from studio.people.board import Removed, members_of

blueprint = Blueprint("people", __name__)
blueprint.register_blueprint(grid_views.blueprint)


@blueprint.get("/people/search")
def search() -> Response:
    users = search_users(site(), request.args.get("q", ""))
    teams = search_teams(site(), request.args.get("q", "")) if "teams" in request.args else []
    offers = (*(Offer(TEAM + name, name, say("team")) for name in teams), *map(user_offer, users))
    return jsonify([offer._asdict() for offer in offers])


@blueprint.post("/processes/<key>/people/<any(add,remove):verb>")
def change(key: str, verb: str) -> Response:
    name, group = request.values.get("name", ""), request.args.get("group")
    role: members.Role = "admin" if request.args.get("role") == "admin" else "tester"
    removed = None
    if verb == "add" and group:
        members.add_members(site(), actor(), key, group, [name], by_claim="by_claim" in request.args)
    elif verb == "add":
        members.grant_role(site(), actor(), key, role, [name])
    elif group:
        removed = Removed({"group": group}, name, members.remove_member(site(), actor(), key, group, name, {}))
    else:
        members.revoke_role(site(), actor(), key, role, name)
        if role == "admin" and name == actor().name and not actor().is_admin:
            return go_to(url_for("home.processes"), say("You are no longer an admin of that process."))
        removed = Removed({"role": role}, name)
    here = ProcessPage(key)
    return screen(here, "people", None, with_panel=False, **members_of(here, removed))
