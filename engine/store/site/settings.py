"""What a site admin sets up: the site's address, sign-on, mail, webhook endpoints and where files are kept."""

from copy import deepcopy
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import Connection, select
from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.store.database import counters
from engine.store.tables.site import SiteSetting

MEGABYTE = 1_000_000
# Wherever a user or a group may be named, this comes before a team's name.
TEAM = "team:"
_NAME = "settings"
_LOAD = select(SiteSetting.value).filter_by(name=_NAME)

Security = Literal["starttls", "tls", "none"]
FilePlace = Literal["disk", "s3"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)


class OAuthClient(_Frozen):
    """An application that gets its own tokens, with no person present."""

    token_address: str
    client_id: str
    client_secret: str = Field(repr=False)
    scope: str = "https://outlook.office365.com/.default"


class Smtp(_Frozen):
    host: str
    port: int = 587
    security: Security = "starttls"
    sender: str
    username: str = ""
    password: str = Field(default="", repr=False)
    oauth: OAuthClient | None = None  # In place of the password. The user name is then the mailbox.


class Endpoint(_Frozen):
    name: str
    address: str = Field(repr=False)  # Some receivers put a secret in the path.
    secret: str = Field(repr=False)
    former_secret: str = Field(default="", repr=False)
    former_secret_until: datetime | None = None
    is_gone: bool = False  # Its receiver answered 410.

    def secrets(self, now: datetime) -> list[str]:
        """A replaced one signs for a while too, so that the receiver can change over without refusing a call."""
        overlaps = self.former_secret_until and now < self.former_secret_until
        return [self.secret, self.former_secret] if overlaps else [self.secret]


class Bucket(_Frozen):
    name: str
    address: str = ""  # Blank for AWS.
    region: str = ""
    access_key: str
    secret_key: str = Field(repr=False)


class Provider(_Frozen):
    label: str
    issuer: str
    client_id: str
    client_secret: str = Field(repr=False)
    scopes: str = "openid profile email"  # not a message
    creates_accounts: bool = False
    domains: tuple[str, ...] = ()  # Whose people get an account. With none, nobody does.


class GroupRule(_Frozen):
    """Without a process, `group` is a team's name."""

    value: str
    process: str
    group: str

    @property
    def team(self) -> str | None:
        return None if self.process else self.group

    def __str__(self) -> str:
        return f"{self.value} = {TEAM}{self.team}" if self.team else f"{self.value} = {self.process}.{self.group}"


class GroupClaim(_Frozen):
    name: str = "groups"
    rules: tuple[GroupRule, ...] = ()
    # By process and folded group: the admin who last changed its rules, and the newest request at the time.
    authors: dict[str, dict[str, tuple[str, int]]] = {}

    def with_team_renamed(self, old: str, new: str | None) -> "GroupClaim":
        """Without a new name, its rules go."""
        kept = (rule for rule in self.rules if new or rule.team != old)
        rules = tuple(rule.model_copy(update={"group": new}) if rule.team == old else rule for rule in kept)
        authors = deepcopy(self.authors)
        if (author := authors.get("", {}).pop(fold(old), None)) and new:
            authors[""][fold(new)] = author
        return self.model_copy(update={"rules": rules, "authors": authors})


class SiteSettings(_Frozen):
    address: str = ""  # With no slash at the end.
    provider: Provider | None = None
    group_claim: GroupClaim = GroupClaim()
    smtp: Smtp | None = None
    endpoints: tuple[Endpoint, ...] = ()
    private_networks: tuple[str, ...] = ()  # Those that webhooks may reach.
    upload_cap: int = 25 * MEGABYTE
    new_files_in: FilePlace = "disk"
    bucket: Bucket | None = None

    def endpoint(self, name: str) -> Endpoint | None:
        return next((endpoint for endpoint in self.endpoints if fold(endpoint.name) == fold(name)), None)

    def working_endpoint(self, name: str) -> Endpoint | None:
        endpoint = self.endpoint(name)
        return endpoint if endpoint and not endpoint.is_gone else None

    def request_url(self, request_id: int) -> str:
        return f"{self.address}/requests/{request_id}"


def load_settings(connection: Connection) -> SiteSettings:
    """One statement. The result is good while the `people` counter stands."""
    return SiteSettings.model_validate_json(connection.scalar(_LOAD) or "{}")


def lock_settings(session: Session) -> SiteSettings:
    """They stay as given until the transaction ends."""
    counters.lock(session, "people")
    return load_settings(session.connection())


def change_settings(session: Session, **changes: object) -> SiteSettings:
    # Raising the counter first locks it, so that two admins cannot overwrite each other's change.
    counters.advance(session, "people")
    settings = SiteSettings.model_validate({**dict(load_settings(session.connection())), **changes})
    session.merge(SiteSetting(name=_NAME, value=settings.model_dump_json()))
    session.flush()
    return settings


def change_endpoint(session: Session, endpoint: Endpoint, **changes: object) -> None:
    """Nothing changes if it has been edited or removed since it was read."""
    endpoints = lock_settings(session).endpoints
    change_settings(session, endpoints=[e.model_copy(update=changes) if e == endpoint else e for e in endpoints])
