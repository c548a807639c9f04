"""Where attachments are kept, and how large they may be."""

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue

from engine.operations.administration import site_setup
from engine.store.site_settings import MEGABYTE, Bucket
from studio.admin.forms import BucketForm, UploadCapForm
from studio.context import actor, go_to, site

blueprint = Blueprint("storage", __name__, url_prefix="/storage")


def _page(cap: UploadCapForm | None = None, bucket: BucketForm | None = None) -> str:
    settings = site_setup.open_settings(site(), actor())
    return render_template(
        "admin/storage.html",
        settings=settings,
        folder=site().home.files,
        cap=cap or UploadCapForm(formdata=None, megabytes=settings.upload_cap // MEGABYTE),
        bucket=bucket or BucketForm(formdata=None, obj=settings.bucket),
    )


@blueprint.get("")
def index() -> str:
    return _page()


@blueprint.post("/cap")
def save_cap() -> ResponseReturnValue:
    form = UploadCapForm()
    if form.validate():
        with form.showing_errors():
            site_setup.set_upload_cap(site(), actor(), (form.megabytes.data or 0) * MEGABYTE)
            return go_to(url_for(".index"), "Saved the limit.")
    return _page(cap=form), form.status


@blueprint.post("/bucket")
def use_bucket() -> ResponseReturnValue:
    form = BucketForm()
    if form.validate():
        with form.showing_errors():
            bucket = Bucket(**form.data | {"secret_key": form.secret_key.data or ""})
            site_setup.keep_files_in_bucket(site(), actor(), bucket)
            return go_to(url_for(".index"), "The bucket works, and new files go there.")
    return _page(bucket=form), form.status


@blueprint.post("/disk")
def use_disk() -> Response:
    site_setup.keep_files_on_disk(site(), actor())
    return go_to(url_for(".index"), "New files go on the disk.")
