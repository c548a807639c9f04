"""Pages of settings, and their forms. What is typed is checked by the operations."""

from typing import Any, ClassVar, Self

from flask import Blueprint, Response, make_response, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import PasswordField, StringField
from wtforms.validators import InputRequired

from engine.operations.administration.site_setup import open_settings, settings_shown
from engine.operations.seen import Outdated
from engine.store.site.settings import SiteSettings
from studio.context import actor, announce, go_to, htmx, site
from studio.inputs.base import trimmed
from studio.inputs.stored import StoredForm

# Browsers would otherwise fill in the admin's own name.
_NOT_MINE = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}


def line(label: str, description: str = "", *, required: bool = False, example: str = "") -> StringField:
    attributes = _NOT_MINE | {"placeholder": example or False}
    validators = [InputRequired()] if required else []
    return StringField(label, validators, filters=[trimmed], description=description, render_kw=attributes)


def secret(label: str, description: str = "") -> PasswordField:
    not_mine = {"autocomplete": "new-password"}
    return PasswordField(label, filters=[lambda text: text or ""], description=description, render_kw=not_mine)


class SettingsForm(StoredForm):
    changes: ClassVar[tuple[str, ...]] = ()  # the names of the settings that saving it replaces

    @classmethod
    def showing(cls, settings: SiteSettings) -> Self:
        return cls.of(settings_shown(settings, *cls.changes), cls.values(settings))

    @staticmethod
    def values(settings: SiteSettings) -> dict[str, Any]:
        return {}

    def save(self) -> str | Response:
        """Gives what to tell the admin, or another page to go to."""
        raise NotImplementedError


class SettingsPage(Blueprint):
    """Each of its forms has the same name in the page's template, in its own address and as an endpoint."""

    def __init__(self, name: str, **forms: type[SettingsForm]) -> None:
        super().__init__(name, __name__, url_prefix=f"/{name.replace('_', '-')}")
        self._forms = forms
        self.add_url_rule("", "index", self.draw)
        self.register_error_handler(Outdated, lambda error: (self.draw(failure=str(error)), 409))
        for each in forms:
            self.add_url_rule(f"/{each}", each, self._save, defaults={"name": each}, methods=["POST"])

    def draw(self, **given: Any) -> str:
        settings = open_settings(site(), actor())
        forms = {name: form.showing(settings) for name, form in self._forms.items()}
        return render_template(f"admin/{self.name}.html", settings=settings, **forms | given)

    def saved(self, message: str) -> Response:
        """htmx takes only the saved form from the page, so what is typed in the others stays."""
        if htmx:
            return announce(make_response(self.draw()), "toast", message=message)
        return go_to(url_for(".index"), message)

    def _save(self, name: str) -> ResponseReturnValue:
        form = self._forms[name]()
        if form.validate():
            with form.saving(lambda: form.showing(open_settings(site(), actor()))):
                answer = form.save()
                return self.saved(answer) if isinstance(answer, str) else answer
        return self.draw(**{name: form}), form.status
