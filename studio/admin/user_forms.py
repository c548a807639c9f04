"""The forms for inviting and changing a user. What is typed is checked by the operations."""

from dataclasses import asdict
from typing import Any, Self

from flask import url_for
from wtforms import BooleanField, StringField

from engine.operations.people.users import Details
from engine.operations.seen import fingerprint
from studio.admin.forms import line
from studio.inputs.base import trimmed
from studio.inputs.picker import Picker
from studio.inputs.stored import StoredForm


class UserForm(StoredForm):
    display_name = StringField("Full name", filters=[trimmed], render_kw={"autocomplete": "off"})
    email = line("Email address")
    manager = Picker("Manager", description="Decides wherever a process asks for this person’s manager.")
    is_designer = BooleanField("Designer", description="Creates processes and library items.")
    is_admin = BooleanField("Site admin", description="Manages users and settings, and can edit every process.")

    def __init__(self, **more: Any) -> None:
        super().__init__(**more)
        self.manager.url = url_for("people.search")

    @classmethod
    def showing(cls, details: Details) -> Self:
        return cls.of(fingerprint(details), asdict(details) | {"manager": details.manager or None})

    def details(self) -> Details:
        given = self.data
        return Details(
            given["display_name"], given["email"], self.manager.one or "", given["is_admin"], given["is_designer"]
        )


class NewUserForm(UserForm):
    name = line("User name", "For signing in. It has no spaces, and cannot be changed later.", required=True)
