"""The forms of the profile page."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from wtforms import BooleanField, DateField, HiddenField, PasswordField, SelectField, StringField
from wtforms.validators import InputRequired

from engine.definition.time.calendar import timezones
from engine.messages import language_name, languages, say
from engine.operations.errors import Invalid
from engine.operations.people.absences import add_absence
from studio.auth.views import ChoosePasswordForm
from studio.context import actor, site
from studio.inputs.base import Form, trimmed
from studio.inputs.picker import UserPicker
from studio.inputs.stored import PeopleForm, StoredForm

_CURRENT = {"autocomplete": "current-password"}


def _languages() -> list[tuple[str, str, dict[str, str]]]:
    named = ((code, language_name(code), {"lang": code.replace("_", "-"), "translate": "no"}) for code in languages())
    return [("", say("As my browser asks"), {}), *named]


def _browsers_zone(field: HiddenField) -> str:
    return field.data if field.data and field.data in timezones() else "UTC"


class ProfileForm(StoredForm):
    display_name = StringField(say("Full name"), filters=[trimmed], render_kw={"autocomplete": "name"})
    email = StringField(say("Email address"), filters=[trimmed], render_kw={"autocomplete": "email"})
    current = PasswordField(say("Your password"), description=say("To confirm the new address."), render_kw=_CURRENT)
    language = SelectField(say("Language"), choices=_languages, default="", description=say("Of pages and mail."))
    wants_waiting_mail = BooleanField(say("Mail me when a request begins to wait for me"))
    wants_digest = BooleanField(say("Mail me a list of all that waits, at 8 each morning"))
    zone = HiddenField(render_kw={"data-own-zone": True})

    def digest_zone(self, before: str) -> str:
        """The browser's, when it is turned on."""
        return (before or _browsers_zone(self.zone)) if self.wants_digest.data else ""


class ChangePasswordForm(ChoosePasswordForm):
    current = PasswordField(say("Current password"), [InputRequired()], render_kw=_CURRENT)
    keep_tokens = BooleanField(say("Keep my API tokens working"), description=say("Not if your password leaked."))


class AbsenceForm(PeopleForm):
    stand_in = UserPicker(say("Who stands in"))
    begins = DateField(say("First day away"), [InputRequired()])
    ends = DateField(say("Last day away"), [InputRequired()])
    zone = HiddenField(render_kw={"data-own-zone": True})

    def saved_for(self, person: str) -> bool:
        if self.validate():
            with self.showing_errors():
                if not self.stand_in.one:
                    raise Invalid(say("Choose who stands in."), "stand_in")
                add_absence(site(), actor(), person, self.stand_in.one, *self._span())
                return True
        return False

    def _span(self) -> tuple[datetime, datetime]:
        """From the start of the first day to the end of the last."""
        first, last, zone = self.data["begins"], self.data["ends"], ZoneInfo(_browsers_zone(self.zone))
        if not first <= last < date.max:
            raise Invalid(say("The last day cannot come before the first."), "ends")
        return datetime.combine(first, time(), zone), datetime.combine(last + timedelta(days=1), time(), zone)


class TokenForm(Form):
    seen = HiddenField()
    label = StringField(say("What a new token is for"), [InputRequired()], filters=[trimmed])
