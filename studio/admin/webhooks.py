"""Webhook endpoints, and the private addresses that they may be at."""

from typing import Self

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import TextAreaField

from engine.operations.administration import endpoints
from engine.operations.administration.site_setup import open_settings
from engine.operations.seen import Outdated
from engine.store.site.settings import Endpoint, SiteSettings
from studio.admin.forms import line, saved
from studio.context import actor, go_to, site
from studio.inputs.base import trimmed
from studio.inputs.stored import StoredForm

blueprint = Blueprint("webhooks", __name__, url_prefix="/webhooks")


class EndpointAddressForm(StoredForm):
    address = line("Address", required=True, example="https://erp.example.com/waypost")

    @classmethod
    def showing(cls, endpoint: Endpoint) -> Self:
        return cls.of(endpoints.endpoint_shown(endpoint), {"address": endpoint.address})


class NewEndpointForm(EndpointAddressForm):
    name = line("Name", "As a process’s webhook activity names it.", required=True)


class NetworksForm(StoredForm):
    networks = TextAreaField(
        "Addresses or ranges",
        filters=[trimmed],
        description="One a line, like 10.1.2.3 or 10.1.0.0/16.",
        render_kw={"rows": 3, "spellcheck": "false"},
    )

    @classmethod
    def showing(cls, settings: SiteSettings) -> Self:
        return cls.of(endpoints.networks_shown(settings), {"networks": "\n".join(settings.private_networks)})


@blueprint.get("")
def index(new: NewEndpointForm | None = None, private: NetworksForm | None = None) -> str:
    settings = open_settings(site(), actor())
    return render_template(
        "admin/webhooks.html",
        endpoints=settings.endpoints,
        site_address=settings.address,
        new=new or NewEndpointForm(formdata=None),
        private=private or NetworksForm.showing(settings),
    )


@blueprint.post("/add")
def add() -> ResponseReturnValue:
    form = NewEndpointForm()
    if form.validate():
        with form.showing_errors():
            endpoint = endpoints.add_endpoint(site(), actor(), form.name.data or "", form.address.data or "")
            return go_to(url_for(".edit", name=endpoint.name), "Added. Give the receiver its secret.")
    return index(new=form), form.status


@blueprint.post("/private")
def save_networks() -> ResponseReturnValue:
    form = NetworksForm()
    with form.saving(lambda: NetworksForm.showing(open_settings(site(), actor()))):
        networks = (form.networks.data or "").replace(",", " ").split()
        endpoints.allow_private_networks(site(), actor(), networks, form.seen.data)
        return saved(index, "Saved the private addresses.")
    return index(private=form), form.status


def _endpoint() -> Endpoint:
    return endpoints.existing_endpoint(open_settings(site(), actor()), request.values.get("name", ""))


def _endpoint_page(form: EndpointAddressForm | None = None, complaint: str = "") -> str:
    endpoint = _endpoint()
    return render_template(
        "admin/endpoint.html",
        endpoint=endpoint,
        form=form or EndpointAddressForm.showing(endpoint),
        secret_seen=endpoints.secret_shown(endpoint),
        complaint=complaint,
    )


@blueprint.route("/endpoint", methods=["GET", "POST"])
def edit() -> ResponseReturnValue:
    form, name = EndpointAddressForm(), _endpoint().name
    if form.validate_on_submit():
        with form.saving(lambda: EndpointAddressForm.showing(_endpoint())):
            endpoints.move_endpoint(site(), actor(), name, form.address.data or "", form.seen.data)
            return go_to(url_for(".index"), f"Saved {name}.")
    return _endpoint_page(form if form.is_submitted() else None), form.status


@blueprint.post("/endpoint/renew")
def renew() -> ResponseReturnValue:
    try:
        endpoints.renew_secret(site(), actor(), request.form["name"], request.form.get("seen"))
    except Outdated as error:
        return _endpoint_page(complaint=str(error)), 409
    return go_to(url_for(".edit", name=request.form["name"]), "Replaced. Give the receiver the new secret.")


@blueprint.post("/endpoint/remove")
def remove() -> ResponseReturnValue:
    try:
        endpoints.remove_endpoint(site(), actor(), request.form["name"], request.form.get("seen"))
    except Outdated as error:
        return _endpoint_page(complaint=f"{error} Look at them again."), 409
    return go_to(url_for(".index"), "Removed.")
