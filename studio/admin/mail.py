"""The site's address and its mail server."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.operations.administration import site_setup
from engine.operations.errors import Invalid
from engine.operations.seen import Outdated
from studio.admin.forms import saved
from studio.admin.mail_forms import AddressForm, MailForm
from studio.context import actor, go_to, site

blueprint = Blueprint("mail", __name__, url_prefix="/mail")


@blueprint.get("")
def index(address: AddressForm | None = None, server: MailForm | None = None, failure: str = "") -> str:
    settings = site_setup.open_settings(site(), actor())
    return render_template(
        "admin/mail.html",
        settings=settings,
        seen=site_setup.mail_shown(settings),
        address=address or AddressForm.showing(settings),
        server=server or MailForm.showing(settings),
        failure=failure,
    )


@blueprint.post("/address")
def save_address() -> ResponseReturnValue:
    form = AddressForm()
    if form.validate():
        with form.saving(lambda: AddressForm.showing(site_setup.open_settings(site(), actor()))):
            site_setup.set_site_address(site(), actor(), form.address.data or "", form.seen.data)
            return saved(index, "Saved the site’s address.")
    return index(address=form), form.status


@blueprint.post("/server")
def save_server() -> ResponseReturnValue:
    form = MailForm()
    if form.validate():
        with form.saving(lambda: MailForm.showing(site_setup.open_settings(site(), actor()))):
            site_setup.set_up_mail(site(), actor(), form.smtp(), form.seen.data)
            return saved(index, "Saved. Send a test to be sure.")
    return index(server=form), form.status


@blueprint.post("/test")
def test() -> ResponseReturnValue:
    try:
        return saved(index, f"The server accepted a test mail for {site_setup.send_test_mail(site(), actor())}.")
    except Invalid as error:
        return index(failure=f"The test failed. {error}"), 422


@blueprint.post("/off")
def turn_off() -> ResponseReturnValue:
    try:
        site_setup.turn_off_mail(site(), actor(), request.form.get("seen"))
    except Outdated as error:
        return index(failure=f"{error} Look at them again."), 409
    return go_to(url_for(".index"), "Mail is off.")
