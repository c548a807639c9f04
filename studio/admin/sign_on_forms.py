"""The forms of the sign-on page. What is typed is checked by the operations."""

import re
from typing import Self

from wtforms import BooleanField, PasswordField, StringField, TextAreaField

from engine.operations.administration.sign_on_setup import provider_shown
from engine.operations.seen import fingerprint
from engine.store.site.settings import Provider, SiteSettings
from studio.admin.forms import NOT_MINE, SECRET, line
from studio.inputs.base import trimmed
from studio.inputs.stored import StoredForm

_UNSET = Provider(label="", issuer="", client_id="", client_secret="")


class ProviderForm(StoredForm):
    issuer = line("Issuer", "Exactly as the provider spells it.", required=True, example="https://login.example.com")
    client_id = line("Client ID", required=True)
    client_secret = PasswordField("Client secret", render_kw=SECRET)
    label = line("Name", "The button reads “Sign in with” and this.", required=True, example="Company login")
    scopes = StringField("Scopes", default=_UNSET.scopes, filters=[trimmed], render_kw=NOT_MINE)
    creates_accounts = BooleanField("Create an account for anyone from these domains who signs on")
    domains = line(
        "Domains",
        "The provider must vouch for the domain: by Google’s hd claim, or by a verified email address.",
        example="example.com, example.co.kr",
    )

    @classmethod
    def showing(cls, settings: SiteSettings) -> Self:
        provider = settings.provider or _UNSET
        values = provider.model_dump(exclude={"client_secret"}) | {"domains": ", ".join(provider.domains)}
        return cls.of(provider_shown(settings), values)

    def provider(self) -> Provider:
        domains = re.findall(r"[^\s,;，、]+", self.data["domains"])
        return Provider(**self.data | {"client_secret": self.client_secret.data or "", "domains": domains})


class GroupClaimForm(StoredForm):
    claim = line("Claim", "The one that lists a person’s groups or roles.")
    rules = TextAreaField(
        "Rules",
        filters=[trimmed],
        description="One a line: the claim’s value = PROCESS.GROUP.",
        render_kw={"rows": 5, "spellcheck": "false", "placeholder": "finance = PURCHASE_REQUEST.FINANCE"},
    )

    @classmethod
    def showing(cls, settings: SiteSettings) -> Self:
        claim = settings.group_claim
        return cls.of(fingerprint(claim), {"claim": claim.name, "rules": "\n".join(map(str, claim.rules))})
