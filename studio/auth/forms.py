"""The forms for signing in and for creating the first admin."""

from wtforms import PasswordField, StringField
from wtforms.validators import InputRequired

from engine.operations.people.accounts import MIN_PASSWORD_LENGTH
from studio.inputs.base import Form, trimmed

_NAME = {"autocomplete": "username", "autocapitalize": "none", "autofocus": True}


class SignInForm(Form):
    name = StringField("User name", [InputRequired()], filters=[trimmed], render_kw=_NAME)
    password = PasswordField("Password", [InputRequired()], render_kw={"autocomplete": "current-password"})


def new_password(label: str) -> PasswordField:
    return PasswordField(
        label,
        [InputRequired()],
        description=f"At least {MIN_PASSWORD_LENGTH} characters.",
        render_kw={"autocomplete": "new-password", "minlength": MIN_PASSWORD_LENGTH},
    )


class SetupForm(SignInForm):
    password = new_password("Password")
