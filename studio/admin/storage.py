"""Where attachments are kept, and how large they may be."""

from typing import Any

from flask import Response, url_for
from wtforms import IntegerField
from wtforms.validators import InputRequired

from engine.messages import say, say_in
from engine.operations.administration import site_setup
from engine.store.site.settings import MEGABYTE, Bucket, SiteSettings
from studio.admin.forms import SettingsForm, SettingsPage, line, secret
from studio.context import actor, go_to, site

_RANGE = {"min": 1, "max": site_setup.MAX_UPLOAD_CAP // MEGABYTE}


class UploadCapForm(SettingsForm):
    changes = ("upload_cap",)
    megabytes = IntegerField(say("Largest file, in MB"), [InputRequired()], render_kw=_RANGE)

    @staticmethod
    def values(settings: SiteSettings) -> dict[str, Any]:
        return {"megabytes": settings.upload_cap // MEGABYTE}

    def save(self) -> str:
        site_setup.set_upload_cap(site(), actor(), self.data["megabytes"] * MEGABYTE, self.seen.data)
        return say("Saved the limit.")


class BucketForm(SettingsForm):
    changes = ("new_files_in", "bucket")
    name = line(say("Bucket"), required=True)
    region = line(say_in("storage", "Region"), example="us-east-1")
    address = line(say("Service address"), say("Leave blank for Amazon S3."), example="https://storage.example.com")
    access_key = line(say("Access key"), required=True)
    secret_key = secret(say("Secret key"))

    @staticmethod
    def values(settings: SiteSettings) -> dict[str, Any]:
        return (settings.bucket or Bucket(name="", access_key="", secret_key="")).model_dump(exclude={"secret_key"})

    def save(self) -> str:
        site_setup.keep_files_in_bucket(site(), actor(), Bucket(**self.data), self.seen.data)
        return say("The bucket works, and new files go there.")


blueprint = SettingsPage("storage", cap=UploadCapForm, bucket=BucketForm)
blueprint.context_processor(lambda: {"folder": site().home.files})


@blueprint.post("/disk")
def use_disk() -> Response:
    site_setup.keep_files_on_disk(site(), actor())
    return go_to(url_for(".index"), say("New files go on the disk."))
