"""Checking the addresses, mail server and bucket that an admin has typed."""

import re
from email.utils import parseaddr
from urllib.parse import SplitResult, urlsplit

from engine.definition.addresses import ascii_address, ascii_host
from engine.operations.errors import Invalid
from engine.operations.inputs import checked_line, checking
from engine.store.site.settings import Bucket, OAuthClient, Smtp

MAX_SETTING_LENGTH = 2_000

_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-fA-F:.]*:[0-9a-fA-F:.]*")


def _is_host(text: str) -> bool:
    try:
        return bool(_HOST.fullmatch(text) and ascii_host(text))
    except UnicodeError:
        return False


def checked_url(text: str, about: str) -> SplitResult:
    text = checked_line(text, about, MAX_SETTING_LENGTH)
    try:
        url = urlsplit(text)
        is_good = url.scheme in ("http", "https") and _is_host(url.hostname or "") and url.port != 0
    except ValueError:
        is_good = False
    if not is_good or " " in text or not text.isprintable():
        raise Invalid("Write a whole address, beginning with https:// or http://.", about)
    if url.username is not None:
        raise Invalid("An address cannot hold a user name or password.", about)
    return url


def checked_base_address(text: str) -> str:
    url = checked_url(text, "address")
    if url.query or url.fragment:
        raise Invalid("Leave out everything from the ? or # onwards.", "address")
    return url.geturl().rstrip("/")


def checked_smtp(smtp: Smtp, before: Smtp | None) -> Smtp:
    """A blank password or client secret keeps the stored one, if it would go to the same place as it did."""
    if not _is_host(smtp.host):
        raise Invalid("Write only the server's name, like smtp.example.com.", "host")
    if not 0 < smtp.port < 2**16:
        raise Invalid("A port is a number from 1 to 65535.", "port")
    sender = checked_line(smtp.sender, "sender", MAX_SETTING_LENGTH)
    with checking("sender"):
        ascii_address(parseaddr(sender)[1] or sender)
    before = before if before and before.host == smtp.host else None
    password = smtp.password if smtp.username and not smtp.oauth else ""
    if before and not password and not smtp.oauth and before.username == smtp.username:
        password = before.password
    for about, text in (("username", smtp.username), ("password", password)):
        if not text.isascii() or not text.isprintable() or len(text) > MAX_SETTING_LENGTH:
            raise Invalid("Signing in to a mail server takes plain ASCII characters.", about)
    if smtp.oauth and not smtp.username:
        raise Invalid("Give the address of the mailbox that sends.", "username")
    if smtp.username and not password and not smtp.oauth:
        raise Invalid("Give the password for this user name.", "password")
    if smtp.username and smtp.security == "none":
        raise Invalid("The password or token would travel unencrypted. Choose STARTTLS or TLS.", "security")
    oauth = smtp.oauth and _checked_client(smtp.oauth, before.oauth if before else None)
    return smtp.model_copy(update={"sender": sender, "password": password, "oauth": oauth})


def _checked_client(client: OAuthClient, before: OAuthClient | None) -> OAuthClient:
    given = {about: checked_line(text, about, MAX_SETTING_LENGTH) for about, text in client}
    url = checked_url(given["token_address"], "token_address")
    if not url.geturl().isascii():
        raise Invalid("Write the token address in plain ASCII characters.", "token_address")
    if url.scheme != "https" and url.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise Invalid("The client secret would travel unencrypted. Give an https:// address.", "token_address")
    if before and (before.token_address, before.client_id) == (given["token_address"], given["client_id"]):
        given["client_secret"] = given["client_secret"] or before.client_secret
    if missing := next((about for about, text in given.items() if not text), None):
        raise Invalid("This is needed.", missing)
    return OAuthClient(**given)


def checked_bucket(bucket: Bucket, before: Bucket | None) -> Bucket:
    """A blank secret key keeps the stored one, if the access key is the same."""
    given = {about: checked_line(text, about, MAX_SETTING_LENGTH) for about, text in bucket}
    if before and not given["secret_key"] and given["access_key"] == before.access_key:
        given["secret_key"] = before.secret_key
    for about, pattern, message in (
        ("name", r"[A-Za-z0-9._-]+", "A bucket's name has letters, digits, dots and hyphens."),
        ("region", r"[A-Za-z0-9-]*", "Write a region like eu-west-1."),
        ("access_key", r"[!-~]+", "Give the access key."),
        ("secret_key", r".+", "Give the secret key."),
    ):
        if not re.fullmatch(pattern, given[about]):
            raise Invalid(message, about)
    return Bucket(**given | {"address": given["address"] and checked_base_address(given["address"])})
