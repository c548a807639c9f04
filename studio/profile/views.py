"""The profile page and its forms."""

from typing import Any

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.messages import readers_language, say
from engine.operations.people import absences, tokens
from engine.operations.people.profile import Profile, my_profile, update_profile
from engine.operations.people.sign_on.linking import ways_in
from engine.operations.people.signing_in.passwords import change_password
from engine.operations.seen import fingerprint
from studio.auth.sessions import begin_session
from studio.context import actor, go_to, site
from studio.language import browsers_language
from studio.profile.forms import AbsenceForm, ChangePasswordForm, ProfileForm, TokenForm

blueprint = Blueprint("profile", __name__, url_prefix="/profile")
_TYPED = ("display_name", "email", "wants_waiting_mail", "language")


def _details() -> ProfileForm:
    profile = my_profile(site(), actor())
    typed = {name: getattr(profile, name) for name in _TYPED}
    return ProfileForm.of(fingerprint(profile), typed | {"wants_digest": bool(profile.digest_zone)})


def _page(**given: Any) -> str:
    """`given` holds the form that was sent, or the token that was made."""
    forms = {
        "details": _details(),
        "password": ChangePasswordForm(formdata=None),
        "absence": AbsenceForm(formdata=None),
        "token": TokenForm(formdata=None),
    } | given
    held = tokens.list_tokens(site(), actor())
    forms["token"].seen.data = fingerprint(held)
    return render_template(
        "profile/page.html",
        **forms,
        absences=absences.list_absences(site(), actor(), actor().name),
        tokens=held,
        ways=ways_in(site(), actor()),
        mail_is_on=bool(site().settings().smtp),
    )


@blueprint.get("")
def show() -> str:
    return _page()


@blueprint.post("")
def save() -> ResponseReturnValue:
    form = ProfileForm()
    with form.saving(_details):
        profile = Profile(**{name: form.data[name] for name in _TYPED})
        profile = profile._replace(digest_zone=form.digest_zone(my_profile(site(), actor()).digest_zone))
        update_profile(site(), actor(), profile, form.current.data or "", request.remote_addr or "", form.seen.data)
        readers_language.set(profile.language or browsers_language())
        return go_to(url_for(".show"), say("Saved."))
    return _page(details=form), form.status


@blueprint.post("/password")
def set_password() -> ResponseReturnValue:
    form = ChangePasswordForm()
    if form.validate():
        with form.showing_errors():
            current, new = form.current.data or "", form.password.data or ""
            address = request.remote_addr or ""
            begin_session(change_password(site(), actor(), current, new, address, keep_tokens=form.keep_tokens.data))
            return go_to(url_for(".show"), say("Your password is changed, and you are signed out everywhere else."))
    return _page(password=form), form.status


@blueprint.post("/stand-ins")
def add_stand_in() -> ResponseReturnValue:
    form = AbsenceForm()
    if form.saved_for(actor().name):
        return go_to(url_for(".show", _anchor="stand-in"), say("Your stand-in is set."))
    return _page(absence=form), form.status


@blueprint.post("/stand-ins/<int:number>/remove")
def remove_stand_in(number: int) -> Response:
    absences.remove_absence(site(), actor(), number)
    return go_to(url_for(".show", _anchor="stand-in"), say("Removed."))


@blueprint.post("/tokens")
def create_token() -> ResponseReturnValue:
    form = TokenForm()
    if form.validate():
        with form.showing_errors():
            made = tokens.create_token(site(), actor(), form.label.data or "", seen=form.seen.data or None)
            return _page(new_token=made)
    return _page(token=form), form.status


@blueprint.post("/tokens/<int:number>/revoke")
def revoke_token(number: int) -> Response:
    tokens.revoke_token(site(), actor(), number)
    return go_to(url_for(".show", _anchor="tokens"), say("Revoked."))
