"""Sending an export as it is made."""

from flask import Response

from engine.operations.data_out.exporting import Export
from studio.context import download


def streamed(export: Export) -> Response:
    response = download(b"", export.name, export.media_type)
    response.response = export.chunks
    del response.headers["Content-Length"]
    response.headers["Cache-Control"] = "no-store"
    return response
