"""The files of requests."""

from typing import Annotated

from flask import Response
from msgspec import Struct
from werkzeug.datastructures import FileStorage

from engine.operations.access import Actor
from engine.operations.requests.attachments import download_file, upload_file
from engine.store.requests.attachments import read_reference
from studio.api.calls import Resource
from studio.api.wire import told
from studio.context import site, streamed

resource = Resource("files", "Files", "Upload a file, then put its reference in a file field.")

BYTES = "application/octet-stream"


class Upload(Struct):
    """A stored file."""

    reference: Annotated[str, told("What a file field holds: the name, then the key in square brackets.")]
    name: str
    key: str


@resource.call("POST /files", 201, failures=[409, 429, 503], once=True)
def upload(caller: Actor, file: FileStorage) -> Upload:
    """Upload a file

    Only you can use the reference, and for one request. A file that joins no request is removed after two days.
    """
    reference = upload_file(site(), caller, file.filename or "", file.stream)
    stored = read_reference(reference)
    assert stored is not None
    return Upload(reference, stored.name, stored.key)


@resource.call("GET /files/<key>", failures=[503], media_types=[BYTES])
def download(caller: Actor, key: str) -> Response:
    """Download a file

    For whoever may see its request.
    """
    file = download_file(site(), caller, key)
    return streamed(file.name, BYTES, file.chunks, file.size)
