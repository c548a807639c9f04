"""Setting up sign-on, and which values of a claim fill which groups."""

import re
from contextlib import suppress
from copy import deepcopy

from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.messages import joined, list_of, say, say_number
from engine.operations.access import Actor, audit, process_row, require_site_admin
from engine.operations.administration.setting_checks import MAX_SETTING_LENGTH, checked_texts, checked_url
from engine.operations.administration.site_setup import CHANGED, open_settings, save_settings, settings_shown
from engine.operations.errors import Invalid, NotFound
from engine.operations.inputs import checked_line
from engine.operations.people.members import matrix_in
from engine.operations.people.sign_on.claims import plain_domain
from engine.operations.people.sign_on.provider import discover
from engine.operations.people.teams.naming import existing_team, team_in
from engine.operations.seen import require_as_seen
from engine.operations.site import Site
from engine.store.requests.people_changes import newest_request
from engine.store.site.settings import GroupClaim, GroupRule, Provider, SiteSettings, change_settings, lock_settings

MAX_GROUP_RULES = 2_000
MAX_DOMAINS = 200
_DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")


def redirect_address(settings: SiteSettings) -> str:
    return f"{settings.address}/sign-on/return"


def provider_of(settings: SiteSettings) -> Provider:
    if settings.provider is None:
        raise NotFound(say("This site has no sign-on. Sign in with your password."))
    return settings.provider


def set_up_sign_on(site: Site, actor: Actor, provider: Provider, seen: str | None = None) -> None:
    """The provider is tried first. A blank secret keeps the stored one, if the issuer and client are the same."""
    settings = open_settings(site, actor)
    require_as_seen(seen, settings_shown(settings, "provider"), CHANGED)
    if not settings.address:
        raise Invalid(say("Save the site's address first. The provider sends people back to it."))
    given = checked_texts(provider, settings.provider, "client_secret", "issuer", "client_id")
    url = checked_url(given["issuer"], "issuer")
    if url.query or url.fragment or "/.well-known/" in url.path:
        raise Invalid(say("Give the issuer alone, with no /.well-known, ? or # after it."), "issuer")
    for about in ("label", "client_id", "client_secret"):
        if not given[about]:
            raise Invalid(say("This is needed."), about)
    given["scopes"] = " ".join(dict.fromkeys(["openid", *given["scopes"].split()]))
    provider = provider.model_copy(update={**given, "domains": _domains(provider)})
    discover(provider)
    parts = {"issuer": provider.issuer, "domains": list_of(provider.domains)}
    creating = say("Set up sign-on with %(issuer)s, which creates accounts for %(domains)s", **parts)
    linking = say("Set up sign-on with %(issuer)s, which is for linked accounts only", **parts)
    save_settings(site, actor, creating if provider.creates_accounts else linking, seen, provider=provider)


def _domains(provider: Provider) -> tuple[str, ...]:
    if provider.creates_accounts and not provider.domains:
        raise Invalid(say("List the domains whose people get an account, or strangers could get one."), "domains")
    if len(provider.domains) > MAX_DOMAINS:
        raise Invalid(say("There can be %(most)s domains at most.", most=MAX_DOMAINS), "domains")
    return tuple(dict.fromkeys(map(_domain, provider.domains)))


def _domain(typed: str) -> str:
    with suppress(ValueError):
        if _DOMAIN.fullmatch(domain := plain_domain(typed.removeprefix("@"))):
            return domain
    raise Invalid(say("“%(text)s” is not a domain. Write each in full, like example.com.", text=typed[:60]), "domains")


def turn_off_sign_on(site: Site, actor: Actor) -> None:
    """Accounts keep their links, which work again if the same issuer is set up."""
    save_settings(site, actor, say("Turned sign-on off"), None, provider=None)


def set_group_claim(site: Site, actor: Actor, name: str, rules: str, seen: str | None = None) -> None:
    """`rules` has a line for each, like `finance = PURCHASE.FINANCE` or `finance = team:Finance`."""
    require_site_admin(actor)
    name, lines = checked_line(name, "claim"), [line for line in rules.splitlines() if line.strip()]
    if len(lines) > MAX_GROUP_RULES:
        raise Invalid(say("There can be %(most)s rules at most.", most=say_number(MAX_GROUP_RULES)), "rules")
    if lines and not name:
        raise Invalid(say("Name the claim that lists a person's groups."), "claim")
    with site.database.read_session() as session:
        claim = GroupClaim(name=name, rules=tuple(dict.fromkeys(_rule(site, session, line) for line in lines)))
    with site.database.write_session() as session:
        settings = lock_settings(session)
        require_as_seen(seen, settings_shown(settings, "group_claim"), CHANGED)
        change_settings(session, group_claim=_with_authors(session, actor, settings.group_claim, claim))
        listed = joined("; ", map(str, claim.rules)) or say("none")
        audit(session, actor, say("Set the groups that sign-on fills: %(rules)s", rules=listed))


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
    if value and (team := team_in(target)) is not None:
        return GroupRule(value=value, process="", group=existing_team(session, team, "rules").name)
    key, _, group = target.partition(".")
    if not value or not group:
        raise Invalid(
            say("Write “%(line)s” as: the claim's value = PROCESS.GROUP, or = team:NAME.", line=line.strip()[:60]),
            "rules",
        )
    row = process_row(session, key)
    if row is None:
        raise Invalid(say("There is no process %(key)s.", key=key[:60]), "rules")
    return GroupRule(value=value, process=row.key, group=matrix_in(site, session, row, group, "rules").key)
