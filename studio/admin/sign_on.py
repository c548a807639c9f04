"""The OpenID Connect provider, and the groups that it fills."""

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue

from engine.operations.administration import sign_on_setup
from engine.operations.administration.site_setup import open_settings
from studio.admin.sign_on_forms import GroupClaimForm, ProviderForm
from studio.context import actor, go_to, site

blueprint = Blueprint("sign_on", __name__, url_prefix="/sign-on")


def _page(provider: ProviderForm | None = None, groups: GroupClaimForm | None = None) -> str:
    settings = open_settings(site(), actor())
    return render_template(
        "admin/sign_on.html",
        settings=settings,
        redirect_address=sign_on_setup.redirect_address(settings),
        provider=provider or ProviderForm.showing(settings),
        groups=groups or GroupClaimForm.showing(settings),
    )


@blueprint.get("")
def index() -> str:
    return _page()


@blueprint.post("/provider")
def save_provider() -> ResponseReturnValue:
    form = ProviderForm()
    if form.validate():
        with form.saving(lambda: ProviderForm.showing(open_settings(site(), actor()))):
            sign_on_setup.set_up_sign_on(site(), actor(), form.provider(), form.seen.data)
            return go_to(url_for(".index"), "The provider answers. Link your own account on your profile to try it.")
    return _page(provider=form), form.status


@blueprint.post("/groups")
def save_groups() -> ResponseReturnValue:
    form = GroupClaimForm()
    with form.saving(lambda: GroupClaimForm.showing(open_settings(site(), actor()))):
        sign_on_setup.set_group_claim(site(), actor(), form.claim.data or "", form.rules.data or "", form.seen.data)
        return go_to(url_for(".index"), "Saved. Each person’s groups follow at their next sign-on.")
    return _page(groups=form), form.status


@blueprint.post("/off")
def turn_off() -> Response:
    sign_on_setup.turn_off_sign_on(site(), actor())
    return go_to(url_for(".index"), "Sign-on is off.")
