"""Setting a site up: its address, mail, and where files are kept.

Each `seen` is what the matching `*_shown` gave when the form was drawn. Secrets are no part of it.
"""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

from sqlalchemy import select

from engine.delivery.files import StorageError, bucket_store
from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.administration.setting_checks import checked_base_address, checked_bucket, checked_smtp
from engine.operations.administration.trial_mail import send_at_once
from engine.operations.errors import Invalid
from engine.operations.people.profile import my_profile
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.site.settings import (
    MEGABYTE,
    Bucket,
    FilePlace,
    SiteSettings,
    Smtp,
    change_settings,
    load_settings,
    lock_settings,
)
from engine.store.tables.delivery import AttachmentRow

MAX_UPLOAD_CAP = 60 * MEGABYTE  # It must fit in the largest body that the web server takes.
CHANGED = "Someone changed these settings while this page was open."


def current_settings(site: Site) -> SiteSettings:
    """For the program's own use: these hold secrets, and only `open_settings` is for showing."""
    with site.database.read_session() as session:
        return load_settings(session.connection())


def open_settings(site: Site, actor: Actor) -> SiteSettings:
    require_site_admin(actor)
    return current_settings(site)


def address_shown(settings: SiteSettings) -> str:
    return fingerprint(settings.address)


def mail_shown(settings: SiteSettings) -> str:
    return fingerprint(
        settings.smtp and settings.smtp.model_dump(exclude={"password": True, "oauth": {"client_secret"}})
    )


def cap_shown(settings: SiteSettings) -> str:
    return fingerprint(settings.upload_cap)


def bucket_shown(settings: SiteSettings) -> str:
    return fingerprint(settings.new_files_in, settings.bucket and settings.bucket.model_dump(exclude={"secret_key"}))


def _save(
    site: Site, actor: Actor, summary: str, seen: str | None, shown: Callable[[SiteSettings], str], **changes: Any
) -> None:
    require_site_admin(actor)
    with site.database.write_session() as session:
        require_as_seen(seen, shown(lock_settings(session)), CHANGED)
        change_settings(session, **changes)
        audit(session, actor, summary)


def set_site_address(site: Site, actor: Actor, address: str, seen: str | None = None) -> None:
    """Links in mail and webhooks begin with it, and never with what a browser claims."""
    require_site_admin(actor)
    address = checked_base_address(address)
    _save(site, actor, f"Set the site's address to {address}", seen, address_shown, address=address)


def set_up_mail(site: Site, actor: Actor, smtp: Smtp, seen: str | None = None) -> None:
    """A blank password or client secret keeps the stored one, if it would go to the same place as it did."""
    settings = open_settings(site, actor)
    require_as_seen(seen, mail_shown(settings), CHANGED)
    if not settings.address:
        raise Invalid("Save the site's address first. Links in mail begin with it.")
    _save(site, actor, f"Set up mail through {smtp.host}", seen, mail_shown, smtp=checked_smtp(smtp, settings.smtp))


def turn_off_mail(site: Site, actor: Actor, seen: str | None = None) -> None:
    _save(site, actor, "Turned mail off", seen, mail_shown, smtp=None)


def send_test_mail(site: Site, actor: Actor) -> str:
    """Sent at once and to the admin, so that the server's answer can be shown. Returns the address."""
    settings, email = open_settings(site, actor), my_profile(site, actor).email
    if not settings.smtp:
        raise Invalid("Save the mail settings first.")
    if not email:
        raise Invalid("The test goes to you, and you have no email address. Add one on your profile.")
    send_at_once(site, settings.smtp, settings.address, actor.name, email)
    return email


def set_upload_cap(site: Site, actor: Actor, size: int, seen: str | None = None) -> None:
    require_site_admin(actor)
    if not 0 < size <= MAX_UPLOAD_CAP:
        raise Invalid(f"The largest file can be from 1 to {MAX_UPLOAD_CAP // MEGABYTE} MB.", "megabytes")
    _save(site, actor, f"Limited uploads to {size / MEGABYTE:g} MB", seen, cap_shown, upload_cap=size)


def keep_files_on_disk(site: Site, actor: Actor) -> None:
    """New files. The bucket's settings stay, for the files that are in it."""
    _save(site, actor, "New files are kept on disk", None, bucket_shown, new_files_in="disk")


def keep_files_in_bucket(site: Site, actor: Actor, bucket: Bucket, seen: str | None = None) -> None:
    """New files. The bucket is tried first. A blank secret key keeps the stored one, if the access key is the same."""
    settings = open_settings(site, actor)
    require_as_seen(seen, bucket_shown(settings), CHANGED)
    bucket = checked_bucket(bucket, settings.bucket)
    _try_bucket(site, bucket)
    summary = f"New files are kept in the bucket {bucket.name}"
    _save(site, actor, summary, seen, bucket_shown, new_files_in="s3", bucket=bucket)


def _try_bucket(site: Site, bucket: Bucket) -> None:
    place: FilePlace = "s3"
    in_use = select(AttachmentRow.key).filter_by(place=place).where(AttachmentRow.size.is_not(None))
    with site.database.read_session() as session:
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
