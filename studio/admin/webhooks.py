"""Webhook endpoints, and the private addresses that they may be at."""

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from engine.operations.administration import endpoints
from engine.operations.administration.site_setup import open_settings
from studio.admin.forms import EndpointAddressForm, NetworksForm, NewEndpointForm
from studio.context import actor, go_to, site

blueprint = Blueprint("webhooks", __name__, url_prefix="/webhooks")


def _page(new: NewEndpointForm | None = None, private: NetworksForm | None = None) -> str:
    settings = open_settings(site(), actor())
    return render_template(
        "admin/webhooks.html",
        endpoints=settings.endpoints,
        site_address=settings.address,
        new=new or NewEndpointForm(formdata=None),
        private=private or NetworksForm(formdata=None, networks="\n".join(settings.private_networks)),
    )


@blueprint.get("")
def index() -> str:
    return _page()


@blueprint.post("/add")
def add() -> ResponseReturnValue:
    form = NewEndpointForm()
    if form.validate():
        with form.showing_errors():
            endpoint = endpoints.add_endpoint(site(), actor(), form.name.data or "", form.address.data or "")
            return go_to(url_for(".edit", name=endpoint.name), "Added. Give the receiver its secret.")
    return _page(new=form), form.status


@blueprint.post("/private")
def save_networks() -> ResponseReturnValue:
    form = NetworksForm()
    with form.showing_errors():
        endpoints.allow_private_networks(site(), actor(), (form.networks.data or "").replace(",", " ").split())
        return go_to(url_for(".index"), "Saved the private addresses.")
    return _page(private=form), form.status


@blueprint.route("/endpoint", methods=["GET", "POST"])
def edit() -> ResponseReturnValue:
    endpoint = endpoints.existing_endpoint(open_settings(site(), actor()), request.args.get("name", ""))
    form = EndpointAddressForm(obj=endpoint)
    if form.validate_on_submit():
        with form.showing_errors():
            endpoints.move_endpoint(site(), actor(), endpoint.name, form.address.data or "")
            return go_to(url_for(".index"), f"Saved {endpoint.name}.")
    return render_template("admin/endpoint.html", endpoint=endpoint, form=form), form.status


@blueprint.post("/endpoint/renew")
def renew() -> Response:
    endpoints.renew_secret(site(), actor(), request.form["name"])
    return go_to(url_for(".edit", name=request.form["name"]), "Replaced. Give the receiver the new secret.")


@blueprint.post("/endpoint/remove")
def remove() -> Response:
    endpoints.remove_endpoint(site(), actor(), request.form["name"])
    return go_to(url_for(".index"), "Removed.")
