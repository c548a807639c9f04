"""The OpenID Connect provider, and the groups that it fills."""

import re
from typing import Any

from flask import Response, url_for
from wtforms import BooleanField, TextAreaField

from engine.messages import say
from engine.operations.administration import sign_on_setup
from engine.store.site.settings import Provider, SiteSettings
from studio.admin.forms import SettingsForm, SettingsPage, line, secret
from studio.context import actor, go_to, site
from studio.inputs.base import trimmed


class ProviderForm(SettingsForm):
    changes = ("provider",)
    issuer = line(
        say("Issuer"), say("Exactly as the provider spells it."), required=True, example="https://example.com"
    )
    client_id = line(say("Client ID"), required=True)
    client_secret = secret(say("Client secret"))
    label = line(say("Name"), say("The sign-in button shows it."), required=True, example=say("Company login"))
    scopes = line(say("Scopes"))
    creates_accounts = BooleanField(say("Create an account for anyone from these domains who signs on"))
    domains = line(
        say("Domains"),
        say("The provider must vouch for the domain: by Google’s hd claim, or by a verified email address."),
        example="example.com, example.co.kr",
    )

    @staticmethod
    def values(settings: SiteSettings) -> dict[str, Any]:
        provider = settings.provider or Provider(label="", issuer="", client_id="", client_secret="")
        return provider.model_dump(exclude={"client_secret"}) | {"domains": ", ".join(provider.domains)}

    def save(self) -> str:
        provider = Provider(**self.data | {"domains": re.findall(r"[^\s,;，、]+", self.data["domains"])})
        sign_on_setup.set_up_sign_on(site(), actor(), provider, self.seen.data)
        return say("The provider answers. Link your own account on your profile to try it.")


class GroupsForm(SettingsForm):
    changes = ("group_claim",)
    claim = line(say("Claim"), say("The one that lists a person’s groups or roles."))
    rules = TextAreaField(
        say("Rules"), filters=[trimmed], description=say("One a line: value = PROCESS.GROUP, or value = team:NAME.")
    )

    @staticmethod
    def values(settings: SiteSettings) -> dict[str, Any]:
        return {"claim": settings.group_claim.name, "rules": "\n".join(map(str, settings.group_claim.rules))}

    def save(self) -> str:
        sign_on_setup.set_group_claim(site(), actor(), self.data["claim"], self.data["rules"], self.seen.data)
        return say("Saved. Each person’s groups follow at their next sign-on.")


blueprint = SettingsPage("sign_on", provider=ProviderForm, groups=GroupsForm)
blueprint.context_processor(lambda: {"redirect_address": sign_on_setup.redirect_address})


@blueprint.post("/off")
def turn_off() -> Response:
    sign_on_setup.turn_off_sign_on(site(), actor())
    return go_to(url_for(".index"), say("Sign-on is off."))
