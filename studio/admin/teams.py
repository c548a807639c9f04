"""Listing, adding, changing and deleting teams."""

from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.definition.keys import fold_for_search
from engine.messages import say
from engine.operations.errors import Forbidden, Invalid
from engine.operations.people.teams import keeping, showing
from studio.admin.forms import line
from studio.context import actor, go_to, number_argument, site
from studio.display import page_of
from studio.errors import status_of
from studio.inputs.picker import UserPicker
from studio.inputs.stored import PeopleForm

blueprint = Blueprint("teams", __name__, url_prefix="/teams")

MEMBERS_A_PAGE = 50


class NameForm(PeopleForm):
    name = line(say("Name"), required=True, example=say("Finance"))


class AddForm(PeopleForm):
    add = UserPicker(say("Add people"), many=True)


@blueprint.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form, search = NameForm(), request.args.get("q", "")
    if form.validate_on_submit():
        with form.showing_errors():
            return go_to(url_for(".edit", number=keeping.create_team(site(), actor(), form.name.data or "")))
    page = showing.list_teams(site(), actor(), search, number_argument("page") or 1)
    return render_template("admin/teams.html", page=page, search=search, form=form), form.status


def _team_page(number: int, **given: Any) -> str:
    team, search = showing.open_team(site(), actor(), number), request.args.get("q", "")
    wanted = fold_for_search(search.strip())
    found = [each for each in team.members if wanted in fold_for_search(f"{each.name} {each.display_name}")]
    forms = {"naming": NameForm(formdata=None, name=team.name), "adding": AddForm(formdata=None)}
    return render_template(
        "admin/team.html", team=team, page=page_of(found, MEMBERS_A_PAGE), search=search, **forms | given
    )


@blueprint.get("/<int:number>")
def edit(number: int) -> str:
    return _team_page(number)


@blueprint.post("/<int:number>/name")
def rename(number: int) -> ResponseReturnValue:
    form = NameForm()
    if form.validate():
        with form.showing_errors():
            keeping.change_team(site(), actor(), number, name=form.name.data or "")
            return go_to(url_for(".edit", number=number), say("Saved."))
    return _team_page(number, naming=form), form.status


@blueprint.post("/<int:number>/add")
def add(number: int) -> ResponseReturnValue:
    form = AddForm()
    with form.showing_errors():
        keeping.change_team(site(), actor(), number, add=form.add.data)
        return go_to(url_for(".edit", number=number), say("Saved."))
    return _team_page(number, adding=form), form.status


@blueprint.post("/<int:number>/remove")
def remove(number: int) -> ResponseReturnValue:
    name = request.form.get("name", "")
    try:
        keeping.change_team(site(), actor(), number, remove=[name])
    except (Forbidden, Invalid) as error:
        return _team_page(number, failure=str(error)), status_of(error)
    return go_to(url_for(".edit", number=number), say("Removed %(name)s.", name=name))


@blueprint.post("/<int:number>/delete")
def delete(number: int) -> ResponseReturnValue:
    try:
        keeping.delete_team(site(), actor(), number, even_if_used="is_used" in request.form)
    except (Forbidden, Invalid) as error:
        return _team_page(number, failure=str(error)), status_of(error)
    return go_to(url_for(".index"), say("Deleted the team."))
