"""Listing, inviting, changing and deactivating users."""

from dataclasses import asdict, fields
from typing import Any, Self

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField

from engine.messages import say, sentences
from engine.operations.administration.site_setup import open_settings
from engine.operations.people import absences, users
from engine.operations.people.leaving.deactivating import Leaving, deactivate, preview_leaving
from engine.operations.people.signing_in.links import Link, links_made, new_password_link
from engine.operations.people.teams.showing import all_teams
from engine.operations.seen import Outdated, fingerprint
from engine.store.site.password_links import link_path
from studio.admin import people_file
from studio.admin.forms import line
from studio.context import actor, go_to, number_argument, site
from studio.inputs.picker import UserPicker
from studio.inputs.stored import PeopleForm, StoredForm
from studio.profile.forms import AbsenceForm

blueprint = Blueprint("users", __name__)
blueprint.register_blueprint(people_file.blueprint)


class UserForm(StoredForm):
    display_name = line(say("Full name"))
    email = line(say("Email address"))
    manager = UserPicker(say("Manager"), description=say("Decides wherever a process asks for this person’s manager."))
    is_designer = BooleanField(say("Designer"), description=say("Creates processes and library items."))
    is_admin = BooleanField(say("Site admin"), description=say("Manages users and settings, and edits any process."))

    @classmethod
    def showing(cls, details: users.Details) -> Self:
        return cls.of(fingerprint(details), asdict(details) | {"manager": details.manager or None})

    def details(self) -> users.Details:
        given = self.data | {"manager": self.manager.one or ""}
        return users.Details(*(given[each.name] for each in fields(users.Details)))


class NewUserForm(UserForm):
    name = line(say("User name"), say("For signing in. It has no spaces, and cannot be changed later."), required=True)


class LeavingForm(PeopleForm):
    successor = UserPicker(say("Successor"), description=say("Takes over what is ticked."))


@blueprint.get("/users")
def index() -> str:
    search = request.args.get("q", "")
    page = users.list_users(site(), actor(), search, number_argument("page") or 1)
    return render_template("admin/users.html", page=page, search=search)


@blueprint.route("/invite", methods=["GET", "POST"])
def invite() -> ResponseReturnValue:
    form = NewUserForm()
    if form.validate_on_submit():
        with form.showing_errors():
            return _show_link(users.invite_user(site(), actor(), form.name.data or "", form.details()))
    return render_template("admin/invite.html", form=form), form.status


def _show_link(link: Link) -> str:
    """Shown in the answer itself: a redirect would have to put the secret in a cookie or an address."""
    address = open_settings(site(), actor()).address or request.url_root.rstrip("/")
    return render_template("admin/link.html", link=link, url=address + link_path(link.token))


def _user_page(**given: Any) -> str:
    user = _user_asked()
    return render_template(
        "admin/user.html",
        **{"form": UserForm.showing(user.details), "absence": AbsenceForm(formdata=None)} | given,
        user=user,
        absences=absences.list_absences(site(), actor(), user.name),
        teams=all_teams(site(), actor(), of=user.name),
        links_made=links_made(site(), actor(), user.name),
        dependents=[] if user.active else preview_leaving(site(), actor(), user.name).dependents,
    )


def _user_asked() -> users.User:
    """Not from the path, which cannot hold a user name that is all dots."""
    return users.open_user(site(), actor(), request.values.get("name", ""))


@blueprint.route("/user", methods=["GET", "POST"])
def edit() -> ResponseReturnValue:
    user, form = _user_asked(), UserForm()
    if not form.is_submitted():
        return _user_page()
    if form.validate():
        with form.saving(lambda: UserForm.showing(_user_asked().details)):
            is_invited = users.update_user(site(), actor(), user.name, form.details(), form.seen.data)
            invited = say("Their invitation is being mailed to the new address.") if is_invited else None
            message = sentences(say("Saved %(name)s.", name=user.name), invited)
            stepped_down = user.name == actor().name and not form.is_admin.data
            return go_to(url_for("home.start" if stepped_down else ".index"), message)
    return _user_page(form=form), form.status


@blueprint.post("/user/stand-ins")
def add_stand_in() -> ResponseReturnValue:
    user, form = _user_asked(), AbsenceForm()
    if form.saved_for(user.name):
        return go_to(url_for(".edit", name=user.name, _anchor="stand-in"), say("The stand-in is set."))
    return _user_page(absence=form), form.status


@blueprint.post("/user/stand-ins/<int:number>/remove")
def remove_stand_in(number: int) -> Response:
    absences.remove_absence(site(), actor(), number)
    return go_to(url_for(".edit", name=request.form["name"], _anchor="stand-in"), say("Removed."))


@blueprint.post("/user/link")
def link() -> ResponseReturnValue:
    try:
        return _show_link(new_password_link(site(), actor(), request.form["name"], request.form.get("seen")))
    except Outdated as error:
        return _user_page(failure=str(error)), 409


@blueprint.route("/user/deactivate", methods=["GET", "POST"])
def leave() -> ResponseReturnValue:
    user, form = _user_asked(), LeavingForm()
    chosen, successor = request.form.getlist("chosen"), form.successor.one
    if form.is_submitted():
        with form.showing_errors():
            # Whoever sends no fingerprint has been shown nothing.
            deactivate(site(), actor(), user.name, successor, chosen, request.form.get("seen", Leaving([]).seen))
            done = say("Deactivated %(name)s.", name=user.label)
            message = done if user.active else say("Handed on.") if chosen else ""
            return go_to(url_for(".edit", name=user.name), message)
    leaving = preview_leaving(site(), actor(), user.name, None if form.successor.errors else successor)
    unticked = set(request.form.getlist("listed")).difference(chosen)
    return render_template("admin/leaving.html", user=user, form=form, leaving=leaving, unticked=unticked), form.status


@blueprint.post("/user/reactivate")
def reactivate() -> Response:
    name = request.form["name"]
    users.set_active(site(), actor(), name, True)
    return go_to(url_for(".edit", name=name), say("Reactivated %(name)s.", name=name))
