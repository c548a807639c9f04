"""Setting a site up: its address, mail, and where files are kept."""

import re
from email.utils import parseaddr
from typing import Any
from urllib.parse import SplitResult, urlsplit
from uuid import uuid4

from sqlalchemy import select

from engine.delivery.attempts import NotDelivered, ascii_host
from engine.delivery.files import StorageError, bucket_store
from engine.delivery.mail import Mail, ascii_address, send_mail
from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.errors import Invalid
from engine.operations.inputs import checked_line, checking
from engine.operations.people.profile import my_profile
from engine.operations.site import Site
from engine.store.site_settings import MEGABYTE, Bucket, FilePlace, SiteSettings, Smtp, change_settings, load_settings
from engine.store.tables.delivery import AttachmentRow

MAX_UPLOAD_CAP = 60 * MEGABYTE  # It must fit in the largest body that the web server takes.
MAX_SETTING_LENGTH = 2_000
TEST_MAIL_PATIENCE_SECONDS = 30

_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-fA-F:.]*:[0-9a-fA-F:.]*")


def current_settings(site: Site) -> SiteSettings:
    """For the program's own use: these hold secrets, and only `open_settings` is for showing."""
    with site.database.read() as session:
        return load_settings(session.connection())


def open_settings(site: Site, actor: Actor) -> SiteSettings:
    require_site_admin(actor)
    return current_settings(site)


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


def _base_address(text: str) -> str:
    url = checked_url(text, "address")
    if url.query or url.fragment:
        raise Invalid("Leave out everything from the ? or # onwards.", "address")
    return url.geturl().rstrip("/")


def _save(site: Site, actor: Actor, summary: str, **changes: Any) -> None:
    with site.database.write() as session:
        change_settings(session, **changes)
        audit(session, actor, summary)


def set_site_address(site: Site, actor: Actor, address: str) -> None:
    """Links in mail and webhooks begin with it, and never with what a browser claims."""
    require_site_admin(actor)
    address = _base_address(address)
    _save(site, actor, f"Set the site's address to {address}", address=address)


def set_up_mail(site: Site, actor: Actor, smtp: Smtp) -> None:
    """A blank password keeps the stored one, if the server and user name are the same."""
    settings = open_settings(site, actor)
    if not settings.address:
        raise Invalid("Save the site's address first. Links in mail begin with it.")
    if not _is_host(smtp.host):
        raise Invalid("Write only the server's name, like smtp.example.com.", "host")
    if not 0 < smtp.port < 2**16:
        raise Invalid("A port is a number from 1 to 65535.", "port")
    sender = checked_line(smtp.sender, "sender", MAX_SETTING_LENGTH)
    with checking("sender"):
        ascii_address(parseaddr(sender)[1] or sender)
    before, password = settings.smtp, smtp.password if smtp.username else ""
    if before and not password and (before.host, before.username) == (smtp.host, smtp.username):
        password = before.password
    for about, text in (("username", smtp.username), ("password", password)):
        if not text.isascii() or not text.isprintable() or len(text) > MAX_SETTING_LENGTH:
            raise Invalid("Signing in to a mail server takes plain ASCII characters.", about)
    if smtp.username and not password:
        raise Invalid("Give the password for this user name.", "password")
    if smtp.username and smtp.security == "none":
        raise Invalid("The password would travel unencrypted. Choose STARTTLS or TLS.", "security")
    saved = smtp.model_copy(update={"sender": sender, "password": password})
    _save(site, actor, f"Set up mail through {smtp.host}", smtp=saved)


def turn_off_mail(site: Site, actor: Actor) -> None:
    require_site_admin(actor)
    _save(site, actor, "Turned mail off", smtp=None)


def send_test_mail(site: Site, actor: Actor) -> str:
    """Sent at once and to the admin, so that the server's answer can be shown. Returns the address."""
    settings, email = open_settings(site, actor), my_profile(site, actor).email
    if not settings.smtp:
        raise Invalid("Save the mail settings first.")
    if not email:
        raise Invalid("The test goes to you, and you have no email address. Add one on your profile.")
    mail = Mail(uuid4().hex, site.now(), email, "A test from Waypost", f"Mail from {settings.address} works.")
    try:
        send_mail(settings.smtp, settings.address, mail, TEST_MAIL_PATIENCE_SECONDS)
    except NotDelivered as failure:
        raise Invalid(str(failure)) from None
    return email


def set_upload_cap(site: Site, actor: Actor, size: int) -> None:
    require_site_admin(actor)
    if not 0 < size <= MAX_UPLOAD_CAP:
        raise Invalid(f"The largest file can be from 1 to {MAX_UPLOAD_CAP // MEGABYTE} MB.", "megabytes")
    _save(site, actor, f"Limited uploads to {size / MEGABYTE:g} MB", upload_cap=size)


def keep_files_on_disk(site: Site, actor: Actor) -> None:
    """New files. The bucket's settings stay, for the files that are in it."""
    require_site_admin(actor)
    _save(site, actor, "New files are kept on disk", new_files_in="disk")


def keep_files_in_bucket(site: Site, actor: Actor, bucket: Bucket) -> None:
    """New files. The bucket is tried first. A blank secret key keeps the stored one, if the access key is the same."""
    before = open_settings(site, actor).bucket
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
    bucket = Bucket(**given | {"address": given["address"] and _base_address(given["address"])})
    _try_bucket(site, bucket)
    _save(site, actor, f"New files are kept in the bucket {bucket.name}", new_files_in="s3", bucket=bucket)


def _try_bucket(site: Site, bucket: Bucket) -> None:
    place: FilePlace = "s3"
    in_use = select(AttachmentRow.key).filter_by(place=place).where(AttachmentRow.size.is_not(None))
    with site.database.read() as session:
        newest = session.scalar(in_use.order_by(AttachmentRow.uploaded_at.desc()).limit(1))
    try:
        store, trial = bucket_store(bucket), f"trial-{uuid4().hex}"
        store.put(trial, [b"trial"])
        store.get(trial)
        store.delete(trial)
    except StorageError as error:
        raise Invalid(f"{error} {error.detail[:400]}".strip()) from None
    try:
        if newest:
            store.size(newest)
    except StorageError:
        raise Invalid(
            "This bucket lacks the files that are in the present one. Copy them over first.", "name"
        ) from None
