"""Leaving out of an answer what the page still holds of the last one. `js/unchanged.js` puts it back.

The text is cut where its own content says so, and so a change in one place moves no cut elsewhere. The page names the
passages that it holds, and the server remembers nothing.
"""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from zlib import crc32

from flask import Flask, Response, request

HEADER = "Waypost-Passages"
LEAST_BYTES = 16_000
_MARK = b"\x1e"  # before each passage's name, which its text follows unless that is held
_ENDS = (b"\n", b"</g>", b"}, ")  # of a line, a figure and an object in JSON
_USUAL_PASSAGES, _SHORTEST = 256, 1024


def install(app: Flask) -> None:
    app.after_request(_leave_out_what_is_held)


def _leave_out_what_is_held(response: Response) -> Response:
    held = request.headers.get(HEADER)
    if held is None or response.status_code != 200 or response.is_streamed:
        return response
    body, names = response.get_data(), set(held.encode().split())
    if len(body) >= LEAST_BYTES and _MARK not in body:
        named = ((b64encode(sha256(text).digest()[:9]), text) for text in _passages(body))
        response.set_data(b"".join(_MARK + name + (b"" if name in names else text) for name, text in named))
        response.headers[HEADER] = "1"
        response.vary.add(HEADER)
    return response


def _passages(body: bytes) -> Iterator[bytes]:
    # A power of two, so that it seldom differs from one answer to the next.
    usual = max(_SHORTEST, 1 << (len(body) // _USUAL_PASSAGES).bit_length())
    marked, begins, ends, before = body, 0, 0, 0
    for end in _ENDS:
        marked = marked.replace(end, end + _MARK)
    for bit in marked.split(_MARK):
        ends += len(bit)
        # With the bit before it, since much markup is the same all over.
        if crc32(bit, before) % usual < len(bit):
            yield body[begins:ends]
            begins = ends
        before = crc32(bit)
    if begins < ends:
        yield body[begins:]
