"""Checking the addresses, mail server and bucket that an admin has typed."""

import re
from email.utils import parseaddr
from urllib.parse import SplitResult, urlsplit

from pydantic import BaseModel

from engine.definition.addresses import ascii_address, ascii_host
from engine.messages import say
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
        raise Invalid(say("Write a whole address, beginning with https:// or http://."), about)
    if url.username is not None:
        raise Invalid(say("An address cannot hold a user name or password."), about)
    return url


def checked_base_address(text: str) -> str:
    url = checked_url(text, "address")
    if url.query or url.fragment:
        raise Invalid(say("Leave out everything from the ? or # onwards."), "address")
    return url.geturl().rstrip("/")


def checked_smtp(smtp: Smtp, before: Smtp | None) -> Smtp:
    """A blank password or client secret keeps the stored one, if it would go to the same place as it did."""
    if not _is_host(smtp.host):
        raise Invalid(say("Write only the server's name, like smtp.example.com."), "host")
    if not 0 < smtp.port < 2**16:
        raise Invalid(say("A port is a number from 1 to 65535."), "port")
    sender = checked_line(smtp.sender, "sender", MAX_SETTING_LENGTH)
    with checking("sender"):
        ascii_address(parseaddr(sender)[1] or sender)
    before = before if before and before.host == smtp.host else None
    password = smtp.password if smtp.username and not smtp.oauth else ""
    if before and not password and not smtp.oauth and before.username == smtp.username:
        password = before.password
    for about, text in (("username", smtp.username), ("password", password)):
        if not text.isascii() or not text.isprintable() or len(text) > MAX_SETTING_LENGTH:
            raise Invalid(say("Signing in to a mail server takes plain ASCII characters."), about)
    if smtp.oauth and not smtp.username:
        raise Invalid(say("Give the address of the mailbox that sends."), "username")
    if smtp.username and not password and not smtp.oauth:
        raise Invalid(say("Give the password for this user name."), "password")
    if smtp.username and smtp.security == "none":
        raise Invalid(say("The password or token would travel unencrypted. Choose STARTTLS or TLS."), "security")
    oauth = smtp.oauth and _checked_client(smtp.oauth, before.oauth if before else None)
    return smtp.model_copy(update={"sender": sender, "password": password, "oauth": oauth})


def checked_texts(setting: BaseModel, before: BaseModel | None, secret: str, *goes_to: str) -> dict[str, str]:
    """A blank `secret` keeps the stored one, if the parts that say where it goes are as they were."""
    given = {about: checked_line(text, about, MAX_SETTING_LENGTH) for about, text in setting if isinstance(text, str)}
    if before and not given[secret] and all(getattr(before, about) == given[about] for about in goes_to):
        given[secret] = getattr(before, secret)
    return given


def _checked_client(client: OAuthClient, before: OAuthClient | None) -> OAuthClient:
    given = checked_texts(client, before, "client_secret", "token_address", "client_id")
    url = checked_url(given["token_address"], "token_address")
    if not url.geturl().isascii():
        raise Invalid(say("Write the token address in plain ASCII characters."), "token_address")
    if url.scheme != "https" and url.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise Invalid(say("The client secret would travel unencrypted. Give an https:// address."), "token_address")
    if missing := next((about for about, text in given.items() if not text), None):
        raise Invalid(say("This is needed."), missing)
    return OAuthClient(**given)


def checked_bucket(bucket: Bucket, before: Bucket | None) -> Bucket:
    given = checked_texts(bucket, before, "secret_key", "access_key")
    for about, pattern, message in (
        ("name", r"[A-Za-z0-9._-]+", say("A bucket's name has letters, digits, dots and hyphens.")),
        ("region", r"[A-Za-z0-9-]*", say("Write a region like eu-west-1.")),
        ("access_key", r"[!-~]+", say("Give the access key.")),
        ("secret_key", r".+", say("Give the secret key.")),
    ):
        if not re.fullmatch(pattern, given[about]):
            raise Invalid(message, about)
    return Bucket(**given | {"address": given["address"] and checked_base_address(given["address"])})
