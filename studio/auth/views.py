"""Signing in and out, and the one-time links that make the first admin or set a password."""

import re

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import PasswordField, StringField
from wtforms.validators import InputRequired

from engine.messages import say
from engine.operations.people import accounts, first_admin
from engine.operations.people.signing_in import links, passwords
from studio.auth.sessions import begin_session, leave_session, public
from studio.context import go_to, site
from studio.inputs.base import Form, trimmed

blueprint = Blueprint("auth", __name__)

# Browsers read `//host` and `/\host` as another site, and drop tabs and newlines before they look.
_LOCAL_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\\]*")


def user_name(label: str) -> StringField:
    attributes = {"autocomplete": "username", "autocapitalize": "none", "autofocus": True}
    return StringField(label, [InputRequired()], filters=[trimmed], render_kw=attributes)


def new_password(label: str) -> PasswordField:
    least = accounts.MIN_PASSWORD_LENGTH
    advice = say("At least %(least)s characters.", least=least)
    attributes = {"autocomplete": "new-password", "minlength": least}
    return PasswordField(label, [InputRequired()], description=advice, render_kw=attributes)


class SignInForm(Form):
    name = user_name(say("User name"))
    password = PasswordField(say("Password"), [InputRequired()], render_kw={"autocomplete": "current-password"})


class SetupForm(SignInForm):
    password = new_password(say("Password"))


class ForgotForm(Form):
    who = user_name(say("User name or email address"))


class ChoosePasswordForm(Form):
    password = new_password(say("New password"))


def local_or_start(wanted: str) -> str:
    return wanted if _LOCAL_PATH.fullmatch(wanted) else url_for("home.start")


@blueprint.route("/sign-in", methods=["GET", "POST"])
@public
def sign_in() -> ResponseReturnValue:
    form = SignInForm()
    if form.validate_on_submit():
        with form.showing_errors():
            name, password = form.name.data or "", form.password.data or ""
            begin_session(passwords.sign_in(site(), name, password, request.remote_addr or ""))
            return go_to(local_or_start(request.args.get("next", "")))
    needs_setup = first_admin.needs_first_admin(site())
    return render_template("auth/sign_in.html", form=form, needs_setup=needs_setup), form.status


@blueprint.post("/sign-out")
def sign_out() -> Response:
    leave_session()
    return go_to(url_for("auth.sign_in"))


@blueprint.route("/setup/<token>", methods=["GET", "POST"])
@public
def setup(token: str) -> ResponseReturnValue:
    first_admin.check_setup_token(site(), token)
    form = SetupForm()
    if form.validate_on_submit():
        with form.showing_errors():
            begin_session(first_admin.create_first_admin(site(), token, form.name.data or "", form.password.data or ""))
            return go_to(url_for("home.processes"))
    return render_template("auth/setup.html", form=form), form.status


@blueprint.route("/forgot-password", methods=["GET", "POST"])
@public
def forgot() -> ResponseReturnValue:
    form = ForgotForm()
    if form.validate_on_submit():
        links.ask_for_reset(site(), form.who.data or "", request.remote_addr or "")
        return go_to(url_for(".forgot", asked=1))
    can_mail, asked = bool(site().settings().smtp), "asked" in request.args
    return render_template("auth/forgot.html", form=form, can_mail=can_mail, asked=asked), form.status


@blueprint.route("/password/<token>", methods=["GET", "POST"])
@public
def choose(token: str) -> ResponseReturnValue:
    holder, form = links.link_holder(site(), token), ChoosePasswordForm()
    if form.validate_on_submit():
        with form.showing_errors():
            begin_session(links.use_link(site(), token, form.password.data or ""))
            return go_to(url_for("home.start"), say("Your password is set."))
    return render_template("auth/choose.html", form=form, holder=holder), form.status
