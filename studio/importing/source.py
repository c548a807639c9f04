"""The file being imported. It travels in the preview's form, so that any web process can take the next request."""

import base64
import zlib
from typing import NamedTuple, Self

from flask import request

from engine.formats.errors import FileError
from engine.formats.process_file import MAX_FILE_BYTES
from engine.messages import say, worded

MAX_PACKED_BYTES = 7 * 1024 * 1024  # A form's fields may have 8 MB together.


class Source(NamedTuple):
    name: str
    content: bytes

    @classmethod
    def carried(cls) -> Self:
        name, packed = request.form.get("name", ""), request.form.get("packed", "")
        try:
            return cls(name, zlib.decompressobj().decompress(base64.urlsafe_b64decode(packed), MAX_FILE_BYTES + 1))
        except (ValueError, zlib.error):
            raise FileError(say("The file was damaged on its way back. Choose it again.")) from None

    @classmethod
    def pasted(cls, cells: str) -> Self:
        return cls(worded(say("Pasted table")) + ".tsv", cells.encode())

    def packed(self) -> str:
        text = base64.urlsafe_b64encode(zlib.compress(self.content)).decode()
        if len(text) > MAX_PACKED_BYTES:
            raise FileError(say("This file is too large to preview. Import it with: waypost import FILE"))
        return text
