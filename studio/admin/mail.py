"""The site's address and its mail server."""

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.operations.administration import site_setup
from engine.operations.errors import Invalid
from engine.store.site_settings import Smtp
from studio.admin.forms import AddressForm, MailForm
from studio.context import actor, go_to, site

blueprint = Blueprint("mail", __name__, url_prefix="/mail")


def _page(address: AddressForm | None = None, server: MailForm | None = None, failure: str = "") -> str:
    settings = site_setup.open_settings(site(), actor())
    return render_template(
        "admin/mail.html",
        settings=settings,
        address=address or AddressForm(formdata=None, address=settings.address or request.url_root.rstrip("/")),
        server=server or MailForm(formdata=None, obj=settings.smtp),
        failure=failure,
    )


@blueprint.get("")
def index() -> str:
    return _page()


@blueprint.post("/address")
def save_address() -> ResponseReturnValue:
    form = AddressForm()
    if form.validate():
        with form.showing_errors():
            site_setup.set_site_address(site(), actor(), form.address.data or "")
            return go_to(url_for(".index"), "Saved the site’s address.")
    return _page(address=form), form.status


@blueprint.post("/server")
def save_server() -> ResponseReturnValue:
    form = MailForm()
    if form.validate():
        with form.showing_errors():
            site_setup.set_up_mail(site(), actor(), Smtp(**form.data | {"password": form.password.data or ""}))
            return go_to(url_for(".index"), "Saved. Send a test to be sure.")
    return _page(server=form), form.status


@blueprint.post("/test")
def test() -> ResponseReturnValue:
    try:
        return go_to(
            url_for(".index"), f"The server accepted a test mail for {site_setup.send_test_mail(site(), actor())}."
        )
    except Invalid as error:
        return _page(failure=str(error)), 422


@blueprint.post("/off")
def turn_off() -> Response:
    site_setup.turn_off_mail(site(), actor())
    return go_to(url_for(".index"), "Mail is off.")
