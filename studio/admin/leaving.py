"""Deactivating a user, and handing on what depends on them."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.messages import say
from engine.operations.people import users
from engine.operations.people.leaving.deactivating import Leaving, deactivate, preview_leaving
from studio.context import actor, go_to, site
from studio.inputs.picker import UserPicker
from studio.inputs.stored import PeopleForm

blueprint = Blueprint("leaving", __name__)


class LeavingForm(PeopleForm):
    successor = UserPicker(say("Successor"), description=say("Takes over what is ticked."))


@blueprint.route("/user/deactivate", methods=["GET", "POST"])
def confirm() -> ResponseReturnValue:
    user, form = users.open_user(site(), actor(), request.values.get("name", "")), LeavingForm()
    chosen, successor = request.form.getlist("chosen"), form.successor.one
    if form.is_submitted():
        with form.showing_errors():
            # Whoever sends no fingerprint has been shown nothing.
            deactivate(site(), actor(), user.name, successor, chosen, request.form.get("seen", Leaving([]).seen))
            done = say("Deactivated %(name)s.", name=user.label)
            message = done if user.active else say("Handed on.") if chosen else ""
            return go_to(url_for("admin.users.edit", name=user.name), message)
    leaving = preview_leaving(site(), actor(), user.name, None if form.successor.errors else successor)
    unticked = set(request.form.getlist("listed")).difference(chosen)
    return render_template("admin/leaving.html", user=user, form=form, leaving=leaving, unticked=unticked), form.status
