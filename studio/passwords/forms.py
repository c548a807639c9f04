"""The forms for asking for a link and for choosing a password."""

from wtforms import PasswordField, StringField
from wtforms.validators import InputRequired

from engine.operations.people.accounts import MIN_PASSWORD_LENGTH
from studio.widgets.base import Form, trimmed


class ForgotForm(Form):
    who = StringField(
        "User name or email address",
        [InputRequired()],
        filters=[trimmed],
        render_kw={"autocomplete": "username", "autocapitalize": "none", "autofocus": True},
    )


class ChoosePasswordForm(Form):
    password = PasswordField(
        "New password",
        [InputRequired()],
        description=f"At least {MIN_PASSWORD_LENGTH} characters.",
        render_kw={"autocomplete": "new-password", "minlength": MIN_PASSWORD_LENGTH},
    )
