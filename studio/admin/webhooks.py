"""Webhook endpoints, and the private addresses that they may be at."""

from typing import Any, Self

from flask import Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import TextAreaField

from engine.messages import say
from engine.operations.administration import endpoints
from engine.operations.administration.site_setup import open_settings
from engine.operations.seen import Outdated
from engine.store.site.settings import Endpoint, SiteSettings
from studio.admin.forms import SettingsForm, SettingsPage, line
from studio.context import actor, go_to, site
from studio.inputs.base import trimmed
from studio.inputs.stored import StoredForm

_ADDRESS = line(say("Address"), required=True, example="https://erp.example.com/waypost")


class EndpointForm(StoredForm):
    address = _ADDRESS

    @classmethod
    def showing(cls, endpoint: Endpoint) -> Self:
        return cls.of(endpoints.endpoint_shown(endpoint), {"address": endpoint.address})


class NewEndpointForm(SettingsForm):
    name = line(say("Name"), say("As a process’s webhook activity names it."), required=True)
    address = _ADDRESS

    def save(self) -> Response:
        endpoint = endpoints.add_endpoint(site(), actor(), self.data["name"], self.data["address"])
        return go_to(url_for(".edit", name=endpoint.name), say("Added. Give the receiver its secret."))


class NetworksForm(SettingsForm):
    changes = ("private_networks",)
    networks = TextAreaField(
        say("Addresses or ranges"), filters=[trimmed], description=say("One a line, like 10.1.2.3 or 10.1.0.0/16.")
    )

    @staticmethod
    def values(settings: SiteSettings) -> dict[str, Any]:
        return {"networks": "\n".join(settings.private_networks)}

    def save(self) -> str:
        networks = self.data["networks"].replace(",", " ").split()
        endpoints.allow_private_networks(site(), actor(), networks, self.seen.data)
        return say("Saved the private addresses.")


blueprint = SettingsPage("webhooks", add=NewEndpointForm, private=NetworksForm)
blueprint.register_error_handler(Outdated, lambda error: (_endpoint_page(failure=str(error)), 409))


def _endpoint() -> Endpoint:
    return endpoints.existing_endpoint(open_settings(site(), actor()), request.values.get("name", ""))


def _endpoint_page(**given: Any) -> str:
    endpoint = _endpoint()
    shown = {"form": EndpointForm.showing(endpoint), "secret_seen": endpoints.secret_shown(endpoint)}
    return render_template("admin/endpoint.html", endpoint=endpoint, **shown | given)


@blueprint.route("/endpoint", methods=["GET", "POST"])
def edit() -> ResponseReturnValue:
    form, name = EndpointForm(), _endpoint().name
    if form.validate_on_submit():
        with form.saving(lambda: form.showing(_endpoint())):
            endpoints.move_endpoint(site(), actor(), name, form.data["address"], form.seen.data)
            return go_to(url_for(".index"), say("Saved %(name)s.", name=name))
    return (_endpoint_page(form=form), form.status) if form.is_submitted() else _endpoint_page()


@blueprint.post("/endpoint/renew")
def renew() -> Response:
    endpoints.renew_secret(site(), actor(), request.form["name"], request.form.get("seen"))
    return go_to(url_for(".edit", name=request.form["name"]), say("Replaced. Give the receiver the new secret."))


@blueprint.post("/endpoint/remove")
def remove() -> Response:
    endpoints.remove_endpoint(site(), actor(), request.form["name"], request.form.get("seen"))
    return go_to(url_for(".index"), say("Removed."))
