"""The forms for asking for a link and for choosing a password."""

from wtforms import StringField
from wtforms.validators import InputRequired

from studio.auth.forms import new_password
from studio.inputs.base import Form, trimmed


class ForgotForm(Form):
    who = StringField(
        "User name or email address",
        [InputRequired()],
        filters=[trimmed],
        render_kw={"autocomplete": "username", "autocapitalize": "none", "autofocus": True},
    )


class ChoosePasswordForm(Form):
    password = new_password("New password")
