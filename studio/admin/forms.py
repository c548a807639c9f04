"""The forms of the admin pages. What is typed is checked by the operations."""

from typing import Any

from flask import url_for
from wtforms import BooleanField, IntegerField, PasswordField, RadioField, SelectChoice, StringField, TextAreaField
from wtforms.validators import InputRequired

from engine.operations.administration.site_setup import MAX_UPLOAD_CAP
from engine.operations.people.users import Details
from engine.store.site_settings import MEGABYTE, Provider
from studio.widgets.base import Form, trimmed
from studio.widgets.picker import Picker

# Browsers would fill these with the admin's own name and password.
NOT_MINE = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}
SECRET = {"autocomplete": "new-password"}


def line(label: str, description: str = "", *, required: bool = False, example: str = "") -> StringField:
    attributes = NOT_MINE | ({"placeholder": example} if example else {})
    validators = [InputRequired()] if required else []
    return StringField(label, validators, filters=[trimmed], description=description, render_kw=attributes)


class UserForm(Form):
    display_name = StringField("Full name", filters=[trimmed], render_kw={"autocomplete": "off"})
    email = line("Email address")
    manager = Picker("Manager", description="Decides wherever a process asks for this person’s manager.")
    is_designer = BooleanField("Designer", description="Creates processes and library items.")
    is_admin = BooleanField("Site admin", description="Manages users and settings, and can edit every process.")

    def __init__(self, **more: Any) -> None:
        super().__init__(**more)
        self.manager.url = url_for("people.search")

    def details(self) -> Details:
        given = self.data
        return Details(
            given["display_name"], given["email"], self.manager.one or "", given["is_admin"], given["is_designer"]
        )


class NewUserForm(UserForm):
    name = line("User name", "For signing in. It has no spaces, and cannot be changed later.", required=True)


class AddressForm(Form):
    address = line("Address", "Links in mail and webhooks begin with it.", required=True)


class MailForm(Form):
    host = line("Server", required=True, example="smtp.example.com")
    port = IntegerField("Port", [InputRequired()], default=587)
    security = RadioField(
        "Encryption",
        choices=[SelectChoice("starttls", "STARTTLS"), SelectChoice("tls", "TLS"), SelectChoice("none", "None")],
        default="starttls",
        description="Usually STARTTLS on port 587, or TLS on port 465.",
    )
    username = line("User name", "Leave blank if the server asks for none.")
    password = PasswordField("Password", render_kw=SECRET)
    sender = line("Sent from", required=True, example="Waypost <waypost@example.com>")


class ProviderForm(Form):
    issuer = line("Issuer", "Exactly as the provider spells it.", required=True, example="https://login.example.com")
    client_id = line("Client ID", required=True)
    client_secret = PasswordField("Client secret", render_kw=SECRET)
    label = line("Name", "The button reads “Sign in with” and this.", required=True, example="Company login")
    scopes = StringField(
        "Scopes", default=Provider.model_fields["scopes"].default, filters=[trimmed], render_kw=NOT_MINE
    )
    creates_accounts = BooleanField(
        "Create an account for anyone whom the provider lets in",
        description="Leave this off unless the provider admits only your own people.",
    )


class GroupClaimForm(Form):
    claim = line("Claim", "The one that lists a person’s groups or roles.")
    rules = TextAreaField(
        "Rules",
        filters=[trimmed],
        description="One a line: the claim’s value = PROCESS.GROUP.",
        render_kw={"rows": 5, "spellcheck": "false", "placeholder": "finance = PURCHASE_REQUEST.FINANCE"},
    )


class EndpointAddressForm(Form):
    address = line("Address", required=True, example="https://erp.example.com/waypost")


class NewEndpointForm(EndpointAddressForm):
    name = line("Name", "As a process’s webhook activity names it.", required=True)


class NetworksForm(Form):
    networks = TextAreaField(
        "Addresses or ranges",
        filters=[trimmed],
        description="One a line, like 10.1.2.3 or 10.1.0.0/16.",
        render_kw={"rows": 3, "spellcheck": "false"},
    )


class UploadCapForm(Form):
    megabytes = IntegerField(
        "Largest file, in MB", [InputRequired()], render_kw={"min": 1, "max": MAX_UPLOAD_CAP // MEGABYTE}
    )


class BucketForm(Form):
    name = line("Bucket", required=True)
    region = line("Region", example="us-east-1")
    address = line("Service address", "Leave blank for Amazon S3.", example="https://storage.example.com")
    access_key = line("Access key", required=True)
    secret_key = PasswordField("Secret key", render_kw=SECRET)
