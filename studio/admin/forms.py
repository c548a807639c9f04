"""The forms of the admin pages. What is typed is checked by the operations."""

from typing import Any

from flask import url_for
from flask_wtf.file import FileField, FileRequired
from wtforms import BooleanField, IntegerField, PasswordField, RadioField, SelectChoice, StringField, TextAreaField
from wtforms.validators import InputRequired

from engine.operations.administration.site_setup import MAX_UPLOAD_CAP
from engine.operations.people.users import Details
from engine.store.site_settings import MEGABYTE, Provider
from studio.widgets.base import Form, trimmed
from studio.widgets.picker import Picker

# Browsers would fill these with the admin's own name and password.
_NOT_MINE = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}
_SECRET = {"autocomplete": "new-password"}


def _line(label: str, description: str = "", *, required: bool = False, example: str = "") -> StringField:
    attributes = _NOT_MINE | ({"placeholder": example} if example else {})
    validators = [InputRequired()] if required else []
    return StringField(label, validators, filters=[trimmed], description=description, render_kw=attributes)


class UserForm(Form):
    display_name = StringField("Full name", filters=[trimmed], render_kw={"autocomplete": "off"})
    email = _line("Email address")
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
    name = _line("User name", "For signing in. It has no spaces, and cannot be changed later.", required=True)


class PeopleFileForm(Form):
    file = FileField(
        "CSV or Excel file", [FileRequired("Choose a file.")], render_kw={"accept": ".csv,.tsv,.txt,.xlsx"}
    )


class AddressForm(Form):
    address = _line("Address", "Links in mail and webhooks begin with it.", required=True)


class MailForm(Form):
    host = _line("Server", required=True, example="smtp.example.com")
    port = IntegerField("Port", [InputRequired()], default=587)
    security = RadioField(
        "Encryption",
        choices=[SelectChoice("starttls", "STARTTLS"), SelectChoice("tls", "TLS"), SelectChoice("none", "None")],
        default="starttls",
        description="Usually STARTTLS on port 587, or TLS on port 465.",
    )
    username = _line("User name", "Leave blank if the server asks for none.")
    password = PasswordField("Password", render_kw=_SECRET)
    sender = _line("Sent from", required=True, example="Waypost <waypost@example.com>")


class ProviderForm(Form):
    issuer = _line("Issuer", "Exactly as the provider spells it.", required=True, example="https://login.example.com")
    client_id = _line("Client ID", required=True)
    client_secret = PasswordField("Client secret", render_kw=_SECRET)
    label = _line("Name", "The button reads “Sign in with” and this.", required=True, example="Company login")
    scopes = StringField(
        "Scopes", default=Provider.model_fields["scopes"].default, filters=[trimmed], render_kw=_NOT_MINE
    )
    creates_accounts = BooleanField(
        "Create an account for anyone whom the provider lets in",
        description="Leave this off unless the provider admits only your own people.",
    )


class GroupClaimForm(Form):
    claim = _line("Claim", "The one that lists a person’s groups or roles.")
    rules = TextAreaField(
        "Rules",
        filters=[trimmed],
        description="One a line: the claim’s value = PROCESS.GROUP.",
        render_kw={"rows": 5, "spellcheck": "false", "placeholder": "finance = PURCHASE_REQUEST.FINANCE"},
    )


class EndpointAddressForm(Form):
    address = _line("Address", required=True, example="https://erp.example.com/waypost")


class NewEndpointForm(EndpointAddressForm):
    name = _line("Name", "As a process’s webhook activity names it.", required=True)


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
    name = _line("Bucket", required=True)
    region = _line("Region", example="us-east-1")
    address = _line("Service address", "Leave blank for Amazon S3.", example="https://storage.example.com")
    access_key = _line("Access key", required=True)
    secret_key = PasswordField("Secret key", render_kw=_SECRET)
