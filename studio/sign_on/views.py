"""Going to the provider and coming back, to sign in or to link an account."""

from flask import Blueprint, Response, make_response, render_template, request, session, url_for
from flask_login import current_user

from engine.messages import say
from engine.operations.administration.sign_on_setup import provider_of, redirect_address
from engine.operations.errors import Invalid
from engine.operations.people.sign_on import linking, provider
from engine.operations.people.signing_in.links import link_holder
from engine.operations.people.signing_in.passwords import confirm_password
from studio.auth.sessions import begin_session, public
from studio.auth.views import local_or_start
from studio.context import actor, go_to, site

blueprint = Blueprint("sign_on", __name__, url_prefix="/sign-on")

_KEPT = "sign_on"
_LONGEST_NEXT = 1_500  # It travels in the cookie, and browsers drop one that passes 4 kB.


@blueprint.app_template_global()
def sign_on_offer() -> dict[str, str] | None:
    settings = site().settings()
    # The provider returns to the site's own address, so the cookie must be set there and not under another name.
    return {"label": settings.provider.label, "url": f"{settings.address}/sign-on"} if settings.provider else None


def _begin(**purpose: str) -> str:
    settings = site().settings()
    url, attempt = provider.begin(provider_of(settings), redirect_address(settings))
    session[_KEPT] = [list(attempt), purpose]
    return url


def _leave_after_a_form(**purpose: str) -> Response:
    """Our content policy lets no form lead to another site, even by a redirect. So a page of ours goes on from here."""
    url = _begin(**purpose)
    onward = {"Refresh": f"0; url={url}"}  # not a message
    return make_response(render_template("sign_on/leaving.html", url=url), onward)


@blueprint.get("")
@public
def start() -> Response:
    wanted = request.args.get("next", "")
    return go_to(_begin(next=wanted if len(wanted) <= _LONGEST_NEXT else ""))


@blueprint.post("/link")
def link() -> Response:
    """It takes the password, or a borrowed browser would be enough for a lasting way in."""
    confirm_password(site(), actor(), request.form.get("current", ""), request.remote_addr or "")
    return _leave_after_a_form(link=current_user.get_id())


@blueprint.post("/invitation/<token>")
@public
def accept_invitation(token: str) -> Response:
    link_holder(site(), token)
    return _leave_after_a_form(invitation=token)


@blueprint.post("/unlink")
def unlink() -> Response:
    linking.unlink_account(site(), actor())
    return go_to(url_for("profile.show"), say("Unlinked. Sign in with your password from now on."))


@blueprint.get("/return")
@public
def come_back() -> Response:
    settings = site().settings()
    attempt, purpose = session.pop(_KEPT, (None, {}))
    identity = provider.finish(
        provider_of(settings), redirect_address(settings), attempt and provider.Attempt(*attempt), request.args
    )
    if "link" in purpose:
        if purpose["link"] != current_user.get_id():
            raise Invalid(say("You are no longer signed in as the person who began this. Sign in and try again."))
        linking.link_account(site(), actor(), identity)
        return go_to(url_for("profile.show"), say("Your account is linked."))
    if "invitation" in purpose:
        begin_session(linking.link_by_invitation(site(), purpose["invitation"], identity))
    else:
        begin_session(linking.sign_on(site(), identity))
    return go_to(local_or_start(purpose.get("next", "")))
