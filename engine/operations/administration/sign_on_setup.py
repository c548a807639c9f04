"""Setting up sign-on, and which values of a claim fill which groups."""

import re
from contextlib import suppress
from copy import deepcopy

from sqlalchemy.orm import Session

from engine.definition.keys import KeyMap, fold
from engine.operations.access import Actor, audit, label_of, process_row, require_site_admin
from engine.operations.administration.setting_checks import MAX_SETTING_LENGTH, checked_url
from engine.operations.administration.site_setup import open_settings
from engine.operations.errors import Invalid, NotFound
from engine.operations.inputs import checked_line
from engine.operations.people.sign_on.claims import plain_domain
from engine.operations.people.sign_on.provider import discover
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.requests.people_changes import newest_request
from engine.store.site.settings import GroupClaim, GroupRule, Provider, SiteSettings, change_settings, lock_settings

MAX_GROUP_RULES = 2_000
MAX_DOMAINS = 200
_DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")
_CHANGED = "Someone changed the sign-on settings while this page was open."


def redirect_address(settings: SiteSettings) -> str:
    return f"{settings.address}/sign-on/return"


def provider_of(settings: SiteSettings) -> Provider:
    if settings.provider is None:
        raise NotFound("This site has no sign-on. Sign in with your password.")
    return settings.provider


def provider_shown(settings: SiteSettings) -> str:
    """The `seen` of `set_up_sign_on`."""
    return fingerprint(settings.provider and settings.provider.model_dump(exclude={"client_secret"}))


def set_up_sign_on(site: Site, actor: Actor, provider: Provider, seen: str | None = None) -> None:
    """The provider is tried first. A blank secret keeps the stored one, if the issuer and client are the same."""
    settings = open_settings(site, actor)
    require_as_seen(seen, provider_shown(settings), _CHANGED)
    if not settings.address:
        raise Invalid("Save the site's address first. The provider sends people back to it.")
    given = {about: checked_line(text, about, MAX_SETTING_LENGTH) for about, text in provider if isinstance(text, str)}
    url = checked_url(given["issuer"], "issuer")
    if url.query or url.fragment or "/.well-known/" in url.path:
        raise Invalid("Give the issuer alone, with no /.well-known, ? or # after it.", "issuer")
    before = settings.provider
    if before and (before.issuer, before.client_id) == (given["issuer"], given["client_id"]):
        given["client_secret"] = given["client_secret"] or before.client_secret
    for about in ("label", "client_id", "client_secret"):
        if not given[about]:
            raise Invalid("This is needed.", about)
    given["scopes"] = " ".join(dict.fromkeys(["openid", *given["scopes"].split()]))
    provider = provider.model_copy(update={**given, "domains": _domains(provider)})
    discover(provider)
    with site.database.write_session() as session:
        require_as_seen(seen, provider_shown(lock_settings(session)), _CHANGED)
        change_settings(session, provider=provider)
        if provider.creates_accounts:
            summary = f"Set up sign-on with {provider.issuer}, which creates accounts for {', '.join(provider.domains)}"
        else:
            summary = f"Set up sign-on with {provider.issuer}, which is for linked accounts only"
        audit(session, actor, summary)


def _domains(provider: Provider) -> tuple[str, ...]:
    if provider.creates_accounts and not provider.domains:
        raise Invalid("List the domains whose people get an account. Otherwise strangers could get one.", "domains")
    if len(provider.domains) > MAX_DOMAINS:
        raise Invalid(f"There can be {MAX_DOMAINS} domains at most.", "domains")
    return tuple(dict.fromkeys(map(_domain, provider.domains)))


def _domain(typed: str) -> str:
    with suppress(ValueError):
        if _DOMAIN.fullmatch(domain := plain_domain(typed.removeprefix("@"))):
            return domain
    raise Invalid(f"“{typed[:60]}” is not a domain. Write each in full, like example.com.", "domains")


def turn_off_sign_on(site: Site, actor: Actor) -> None:
    """Accounts keep their links, which work again if the same issuer is set up."""
    require_site_admin(actor)
    with site.database.write_session() as session:
        change_settings(session, provider=None)
        audit(session, actor, "Turned sign-on off")


def set_group_claim(site: Site, actor: Actor, name: str, rules: str, seen: str | None = None) -> None:
    """`rules` has a line for each, like `finance = PURCHASE.FINANCE`."""
    require_site_admin(actor)
    name, lines = checked_line(name, "claim"), [line for line in rules.splitlines() if line.strip()]
    if len(lines) > MAX_GROUP_RULES:
        raise Invalid(f"There can be {MAX_GROUP_RULES:,} rules at most.", "rules")
    if lines and not name:
        raise Invalid("Name the claim that lists a person's groups.", "claim")
    with site.database.read_session() as session:
        claim = GroupClaim(name=name, rules=tuple(dict.fromkeys(_rule(site, session, line) for line in lines)))
    with site.database.write_session() as session:
        before = lock_settings(session).group_claim
        require_as_seen(seen, fingerprint(before), _CHANGED)
        change_settings(session, group_claim=_with_authors(session, actor, before, claim))
        audit(session, actor, f"Set the groups that sign-on fills: {'; '.join(map(str, claim.rules)) or 'none'}")


def _with_authors(session: Session, actor: Actor, before: GroupClaim, after: GroupClaim) -> GroupClaim:
    """Who changes a group's rules has chosen the members that later sign-ons add to it or remove."""
    old, new = set(before.rules), set(after.rules)
    authors, author = deepcopy(before.authors), (actor.name, newest_request(session.connection()))
    for rule in (old ^ new if before.name == after.name else old | new) if actor.name else ():
        authors.setdefault(rule.process, {})[fold(rule.group)] = author
    return after.model_copy(update={"authors": authors})


def _rule(site: Site, session: Session, line: str) -> GroupRule:
    # A directory's names hold `=` too, and keys never do.
    value, _, target = (part.strip() for part in line.rpartition("="))
    checked_line(value, "rules", MAX_SETTING_LENGTH)
    key, _, group = target.partition(".")
    if not value or not group:
        raise Invalid(f"Write “{line.strip()[:60]}” as: the claim's value = PROCESS.GROUP.", "rules")
    row = process_row(session, key)
    if row is None:
        raise Invalid(f"There is no process {key[:60]}.", "rules")
    groups = KeyMap(site.draft(session, row).spec.groups)
    if groups.spelling(group) is None:
        raise Invalid(f"{label_of(row)} has no group {group[:60]}. It has: {', '.join(groups) or 'none'}.", "rules")
    return GroupRule(value=value, process=row.key, group=groups.respell(group))
