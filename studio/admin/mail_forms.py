"""The forms of the Mail page."""

from typing import Self

from flask import request
from wtforms import IntegerField, PasswordField, RadioField, SelectChoice
from wtforms.validators import InputRequired

from engine.operations.administration.site_setup import address_shown, mail_shown
from engine.store.site.settings import OAuthClient, SiteSettings, Smtp
from studio.admin.forms import SECRET, line
from studio.inputs.stored import StoredForm

_NO_SERVER = Smtp(host="", sender="")
_NO_CLIENT = OAuthClient(token_address="", client_id="", client_secret="")


class AddressForm(StoredForm):
    address = line("Address", "Links in mail and webhooks begin with it.", required=True)

    @classmethod
    def showing(cls, settings: SiteSettings) -> Self:
        return cls.of(address_shown(settings), {"address": settings.address or request.url_root.rstrip("/")})


class MailForm(StoredForm):
    host = line("Server", required=True, example="smtp.example.com")
    port = IntegerField("Port", [InputRequired()])
    security = RadioField(
        "Encryption",
        choices=[SelectChoice("starttls", "STARTTLS"), SelectChoice("tls", "TLS"), SelectChoice("none", "None")],
        default="starttls",
        description="Usually STARTTLS on port 587, or TLS on port 465.",
    )
    method = RadioField(
        "Sign in with",
        choices=[SelectChoice("password", "A password"), SelectChoice("oauth", "OAuth")],
        default="password",
        description="Exchange Online, in Microsoft 365, needs OAuth.",
    )
    username = line("User name", "With OAuth, the address of the mailbox. Leave it blank if the server asks for none.")
    password = PasswordField("Password", render_kw=SECRET)
    token_address = line(
        "Token address",
        "For Exchange Online: https://login.microsoftonline.com/TENANT-ID/oauth2/v2.0/token",
    )
    client_id = line("Client ID")
    client_secret = PasswordField("Client secret", render_kw=SECRET)
    scope = line("Scope")
    sender = line("Sent from", required=True, example="Waypost <waypost@example.com>")

    @classmethod
    def showing(cls, settings: SiteSettings) -> Self:
        smtp = settings.smtp or _NO_SERVER
        server = smtp.model_dump(exclude={"password", "oauth"}) | {"method": "oauth" if smtp.oauth else "password"}
        return cls.of(mail_shown(settings), server | (smtp.oauth or _NO_CLIENT).model_dump(exclude={"client_secret"}))

    def smtp(self) -> Smtp:
        given = self.data | {"password": self.password.data or "", "client_secret": self.client_secret.data or ""}
        return Smtp(**given, oauth=OAuthClient(**given) if self.method.data == "oauth" else None)
