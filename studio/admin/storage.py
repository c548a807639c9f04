"""Where attachments are kept, and how large they may be."""

from typing import Self

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import IntegerField, PasswordField
from wtforms.validators import InputRequired

from engine.operations.administration import site_setup
from engine.store.site.settings import MEGABYTE, Bucket, SiteSettings
from studio.admin.forms import SECRET, line, saved
from studio.context import actor, go_to, site
from studio.inputs.stored import StoredForm

blueprint = Blueprint("storage", __name__, url_prefix="/storage")

_NO_BUCKET = Bucket(name="", access_key="", secret_key="")


class UploadCapForm(StoredForm):
    megabytes = IntegerField(
        "Largest file, in MB", [InputRequired()], render_kw={"min": 1, "max": site_setup.MAX_UPLOAD_CAP // MEGABYTE}
    )

    @classmethod
    def showing(cls, settings: SiteSettings) -> Self:
        return cls.of(site_setup.cap_shown(settings), {"megabytes": settings.upload_cap // MEGABYTE})


class BucketForm(StoredForm):
    name = line("Bucket", required=True)
    region = line("Region", example="us-east-1")
    address = line("Service address", "Leave blank for Amazon S3.", example="https://storage.example.com")
    access_key = line("Access key", required=True)
    secret_key = PasswordField("Secret key", render_kw=SECRET)

    @classmethod
    def showing(cls, settings: SiteSettings) -> Self:
        values = (settings.bucket or _NO_BUCKET).model_dump(exclude={"secret_key"})
        return cls.of(site_setup.bucket_shown(settings), values)


@blueprint.get("")
def index(cap: UploadCapForm | None = None, bucket: BucketForm | None = None) -> str:
    settings = site_setup.open_settings(site(), actor())
    return render_template(
        "admin/storage.html",
        settings=settings,
        folder=site().home.files,
        cap=cap or UploadCapForm.showing(settings),
        bucket=bucket or BucketForm.showing(settings),
    )


@blueprint.post("/cap")
def save_cap() -> ResponseReturnValue:
    form = UploadCapForm()
    if form.validate():
        with form.saving(lambda: UploadCapForm.showing(site_setup.open_settings(site(), actor()))):
            site_setup.set_upload_cap(site(), actor(), (form.megabytes.data or 0) * MEGABYTE, form.seen.data)
            return saved(index, "Saved the limit.")
    return index(cap=form), form.status


@blueprint.post("/bucket")
def use_bucket() -> ResponseReturnValue:
    form = BucketForm()
    if form.validate():
        with form.saving(lambda: BucketForm.showing(site_setup.open_settings(site(), actor()))):
            bucket = Bucket(**form.data | {"secret_key": form.secret_key.data or ""})
            site_setup.keep_files_in_bucket(site(), actor(), bucket, form.seen.data)
            return saved(index, "The bucket works, and new files go there.")
    return index(bucket=form), form.status


@blueprint.post("/disk")
def use_disk() -> Response:
    site_setup.keep_files_on_disk(site(), actor())
    return go_to(url_for(".index"), "New files go on the disk.")
