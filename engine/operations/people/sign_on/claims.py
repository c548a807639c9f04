"""Reading what a provider says about a person."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

from engine.definition.addresses import ascii_address
from engine.operations.errors import Invalid
from engine.operations.inputs import checked_email, checked_line
from engine.operations.people.sign_on.provider import Identity

Claims = Mapping[str, Any]
Unread = Literal["missing", "overage"]

_GOOGLE = "https://accounts.google.com"


def text_claim(claims: Claims, name: str) -> str:
    """Blank if it is unfit to keep, which is no reason to keep someone out."""
    with suppress(Invalid):
        if isinstance(claims.get(name), str):
            return checked_line(claims[name], name)
    return ""


def email_claim(claims: Claims) -> str:
    with suppress(Invalid):
        if claims.get("email_verified") not in (False, "false"):
            return checked_email(text_claim(claims, "email"))
    return ""


def plain_domain(domain: str) -> str:
    """As it is compared. Raises ValueError for what is no domain."""
    return ascii_address(f"anyone@{domain}").rpartition("@")[2].lower()


def proven_domain(identity: Identity) -> str | None:
    """The organization that the provider vouches for."""
    claims = identity.claims
    domain = text_claim(claims, "hd")
    # Entra marks a verified address by `xms_edov`.
    is_verified = any(claims.get(name) in (True, "true", "1") for name in ("email_verified", "xms_edov"))
    # A private Google account can carry a work address, and keeps it after its owner has left.
    if not domain and is_verified and identity.issuer != _GOOGLE:
        domain = email_claim(claims).rpartition("@")[2]
    with suppress(ValueError):
        return plain_domain(domain)
    return None


def group_values(claims: Claims, name: str) -> set[str] | Unread:
    """Dots reach into an object, as in `realm_access.roles`, unless a claim has just that name."""
    # Past 200 groups, Entra says where to fetch them instead.
    elsewhere = claims.get("_claim_names")
    if (isinstance(elsewhere, Mapping) and name in elsewhere) or (name == "groups" and claims.get("hasgroups")):
        return "overage"
    found: Any = claims
    for part in [name] if name in claims else name.split("."):
        found = found.get(part) if isinstance(found, Mapping) else None
    if isinstance(found, list):
        return {value for value in found if isinstance(value, str)}
    return {found} if isinstance(found, str) else "missing"
