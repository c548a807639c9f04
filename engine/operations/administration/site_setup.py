"""Setting a site up: its address, mail, and where files are kept.

Each `seen` is what `settings_shown` gave, when the form was drawn, for the settings that the operation changes.
"""

from uuid import uuid4

from sqlalchemy import select

from engine.delivery.files import StorageError, bucket_store
from engine.messages import say, sentences
from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.administration.setting_checks import checked_base_address, checked_bucket, checked_smtp
from engine.operations.errors import Invalid
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.site.settings import (
    MEGABYTE,
    Bucket,
    SiteSettings,
    Smtp,
    change_settings,
    lock_settings,
)
from engine.store.tables.delivery import AttachmentRow

MAX_UPLOAD_CAP = 60 * MEGABYTE  # It must fit in the largest body that the web server takes.
CHANGED = say("Someone changed these settings while this page was open.")


def open_settings(site: Site, actor: Actor) -> SiteSettings:
    require_site_admin(actor)
    return site.settings()


def settings_shown(settings: SiteSettings, *names: str) -> str:
    """Secrets are no part of it, since they are no part of a setting's `repr`."""
    return fingerprint({repr((name, getattr(settings, name))) for name in names})


def save_settings(site: Site, actor: Actor, summary: str, seen: str | None, **changes: object) -> None:
    require_site_admin(actor)
    with site.database.write_session() as session:
        require_as_seen(seen, settings_shown(lock_settings(session), *changes), CHANGED)
        change_settings(session, **changes)
        audit(session, actor, summary)


def set_site_address(site: Site, actor: Actor, address: str, seen: str | None = None) -> None:
    """Links in mail and webhooks begin with it, and never with what a browser claims."""
    require_site_admin(actor)
    address = checked_base_address(address)
    save_settings(site, actor, say("Set the site's address to %(address)s", address=address), seen, address=address)


def set_up_mail(site: Site, actor: Actor, smtp: Smtp, seen: str | None = None) -> None:
    """A blank password or client secret keeps the stored one, if it would go to the same place as it did."""
    settings = open_settings(site, actor)
    require_as_seen(seen, settings_shown(settings, "smtp"), CHANGED)
    if not settings.address:
        raise Invalid(say("Save the site's address first. Links in mail begin with it."))
    smtp = checked_smtp(smtp, settings.smtp)
    save_settings(site, actor, say("Set up mail through %(host)s", host=smtp.host), seen, smtp=smtp)


def turn_off_mail(site: Site, actor: Actor, seen: str | None = None) -> None:
    save_settings(site, actor, say("Turned mail off"), seen, smtp=None)


def set_upload_cap(site: Site, actor: Actor, size: int, seen: str | None = None) -> None:
    require_site_admin(actor)
    if not 0 < size <= MAX_UPLOAD_CAP:
        most = MAX_UPLOAD_CAP // MEGABYTE
        raise Invalid(say("The largest file can be from 1 to %(most)s MB.", most=most), "megabytes")
    summary = say("Limited uploads to %(size)s MB", size=format(size / MEGABYTE, "g"))
    save_settings(site, actor, summary, seen, upload_cap=size)


def keep_files_on_disk(site: Site, actor: Actor) -> None:
    """New files. The bucket's settings stay, for the files that are in it."""
    save_settings(site, actor, say("New files are kept on disk"), None, new_files_in="disk")


def keep_files_in_bucket(site: Site, actor: Actor, bucket: Bucket, seen: str | None = None) -> None:
    """New files. The bucket is tried first. A blank secret key keeps the stored one, if the access key is the same."""
    settings = open_settings(site, actor)
    require_as_seen(seen, settings_shown(settings, "new_files_in", "bucket"), CHANGED)
    bucket = checked_bucket(bucket, settings.bucket)
    _try_bucket(site, bucket)
    summary = say("New files are kept in the bucket %(name)s", name=bucket.name)
    save_settings(site, actor, summary, seen, new_files_in="s3", bucket=bucket)


def _try_bucket(site: Site, bucket: Bucket) -> None:
    in_use = select(AttachmentRow.key).filter_by(place="s3").where(AttachmentRow.size.is_not(None))
    with site.database.read_session() as session:
        newest = session.scalar(in_use.order_by(AttachmentRow.uploaded_at.desc()).limit(1))
    try:
        store, trial = bucket_store(bucket), f"trial-{uuid4().hex}"
        store.put(trial, [b"trial"])
        store.get(trial)
        store.delete(trial)
    except StorageError as error:
        raise Invalid(sentences(str(error), error.detail[:400])) from None
    try:
        if newest:
            store.size(newest)
    except StorageError:
        lacking = say("This bucket lacks the files that are in the present one. Copy them over first.")
        raise Invalid(lacking, "name") from None
