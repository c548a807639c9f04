"""The site's address and its mail server."""

from typing import Any

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import IntegerField, RadioField
from wtforms.validators import InputRequired

from engine.messages import say, say_in, sentences
from engine.operations.administration import site_setup
from engine.operations.administration.trial_mail import send_test_mail
from engine.operations.errors import Invalid
from engine.store.site.settings import OAuthClient, SiteSettings, Smtp
from studio.admin.forms import SettingsForm, SettingsPage, line, secret
from studio.context import actor, go_to, site


class AddressForm(SettingsForm):
    changes = ("address",)
    address = line(say("Address"), say("Links in mail and webhooks begin with it."), required=True)

    @staticmethod
    def values(settings: SiteSettings) -> dict[str, Any]:
        return {"address": settings.address or request.url_root.rstrip("/")}

    def save(self) -> str:
        site_setup.set_site_address(site(), actor(), self.data["address"], self.seen.data)
        return say("Saved the site’s address.")


class ServerForm(SettingsForm):
    changes = ("smtp",)
    host = line(say("Server"), required=True, example="smtp.example.com")
    port = IntegerField(say("Port"), [InputRequired()])
    security = RadioField(
        say("Encryption"),
        choices={"starttls": "STARTTLS", "tls": "TLS", "none": say_in("encryption", "None")},
        default="starttls",
        description=say("Usually STARTTLS on port 587, or TLS on port 465."),
    )
    method = RadioField(
        say("Sign in with"),
        choices={"password": say("A password"), "oauth": say("OAuth, as Microsoft 365 needs")},
        default="password",
    )
    username = line(say("User name"))
    password = secret(say("Password"), say("Leave the user name and password blank if the server asks for none."))
    token_address = line(
        say("Token address"), say("For Microsoft 365: https://login.microsoftonline.com/TENANT-ID/oauth2/v2.0/token")
    )
    client_id = line(say("Client ID"))
    client_secret = secret(say("Client secret"))
    scope = line(say("Scope"))
    sender = line(say("Sent from"), required=True, example=say("Waypost <waypost@example.com>"))

    @staticmethod
    def values(settings: SiteSettings) -> dict[str, Any]:
        smtp = settings.smtp or Smtp(host="", sender="")
        client = smtp.oauth or OAuthClient(token_address="", client_id="", client_secret="")
        server = smtp.model_dump(exclude={"password", "oauth"}) | {"method": "oauth" if smtp.oauth else "password"}
        return server | client.model_dump(exclude={"client_secret"})

    def save(self) -> str:
        smtp = Smtp(**self.data, oauth=OAuthClient(**self.data) if self.method.data == "oauth" else None)
        site_setup.set_up_mail(site(), actor(), smtp, self.seen.data)
        return say("Saved. Send a test to be sure.")


blueprint = SettingsPage("mail", address=AddressForm, server=ServerForm)


@blueprint.post("/test")
def test() -> ResponseReturnValue:
    try:
        email = send_test_mail(site(), actor())
    except Invalid as error:
        return blueprint.draw(failure=sentences(say("The test failed."), str(error))), 422
    return blueprint.saved(say("The server accepted a test mail for %(address)s.", address=email))


@blueprint.post("/off")
def turn_off() -> Response:
    site_setup.turn_off_mail(site(), actor(), request.form.get("seen"))
    return go_to(url_for(".index"), say("Mail is off."))
