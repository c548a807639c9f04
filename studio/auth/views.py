"""Signing in and out, and the one-time setup link."""

import re

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.operations.people import accounts
from engine.operations.people.signing_in import passwords
from studio.auth.forms import SetupForm, SignInForm
from studio.auth.sessions import begin_session, leave_session, public
from studio.context import go_to, site

blueprint = Blueprint("auth", __name__)

# Browsers read `//host` and `/\host` as another site, and drop tabs and newlines before they look.
_LOCAL_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\\]*")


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
    needs_setup = accounts.needs_first_admin(site())
    return render_template("auth/sign_in.html", form=form, needs_setup=needs_setup), form.status


@blueprint.post("/sign-out")
def sign_out() -> Response:
    leave_session()
    return go_to(url_for("auth.sign_in"))


@blueprint.route("/setup/<token>", methods=["GET", "POST"])
@public
def setup(token: str) -> ResponseReturnValue:
    accounts.check_setup_token(site(), token)
    form = SetupForm()
    if form.validate_on_submit():
        with form.showing_errors():
            begin_session(accounts.create_first_admin(site(), token, form.name.data or "", form.password.data or ""))
            return go_to(url_for("home.processes"))
    return render_template("auth/setup.html", form=form), form.status
