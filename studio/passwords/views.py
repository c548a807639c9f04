"""The two pages that need no session: asking for a link, and following one."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.messages import say
from engine.operations.administration.site_setup import current_settings
from engine.operations.people.signing_in import links
from studio.auth.sessions import begin_session, public
from studio.auth.views import new_password, user_name
from studio.context import go_to, site
from studio.inputs.base import Form

blueprint = Blueprint("passwords", __name__)


class ForgotForm(Form):
    who = user_name(say("User name or email address"))


class ChoosePasswordForm(Form):
    password = new_password(say("New password"))


@blueprint.route("/forgot-password", methods=["GET", "POST"])
@public
def forgot() -> ResponseReturnValue:
    form = ForgotForm()
    if form.validate_on_submit():
        links.ask_for_reset(site(), form.who.data or "", request.remote_addr or "")
        return go_to(url_for(".forgot", asked=1))
    can_mail, asked = bool(current_settings(site()).smtp), "asked" in request.args
    return render_template("passwords/forgot.html", form=form, can_mail=can_mail, asked=asked), form.status


@blueprint.route("/password/<token>", methods=["GET", "POST"])
@public
def choose(token: str) -> ResponseReturnValue:
    holder, form = links.link_holder(site(), token), ChoosePasswordForm()
    if form.validate_on_submit():
        with form.showing_errors():
            begin_session(links.use_link(site(), token, form.password.data or ""))
            return go_to(url_for("home.start"), say("Your password is set."))
    return render_template("passwords/choose.html", form=form, holder=holder), form.status
