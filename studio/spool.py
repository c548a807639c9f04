"""Where a request's body waits. A full disk must not lose it, or what was typed beside a file would go with it."""

from io import BytesIO, IOBase
from tempfile import TemporaryFile
from threading import Lock
from typing import IO, Any
from weakref import WeakSet

from flask import Flask, Request, request

from engine.messages import say
from studio.errors import failure

IN_MEMORY_BYTES = 512 * 1024
# For all the bodies of a process that the disk had no room for. The largest is held twice, as sent and as parsed.
SPARE_MEMORY_BYTES = 192 * 1024 * 1024
# The header by which the server tells the application that it had no room for the body.
LEFT_OUT = "WAYPOST_BODY_LEFT_OUT"


class NoRoom(OSError):
    """Neither on the disk nor in memory."""


class Spool(IOBase):
    """Written to its end, and then read. It is in memory while it is small, and when the disk fails."""

    _off_disk: "WeakSet[Spool]" = WeakSet()
    _lock = Lock()

    def __init__(self) -> None:
        self._file: IO[bytes] = BytesIO()
        self._size, self._is_on_disk, self._has_disk_failed = 0, False, False

    def __len__(self) -> int:
        return self._size

    def __bool__(self) -> bool:
        return True

    def write(self, data: bytes) -> int:
        self._size += len(data)
        if self._size > IN_MEMORY_BYTES and not self._has_disk_failed:
            try:
                self._write_to_disk(data)
                return len(data)
            except OSError:
                self._leave_disk(self._size - len(data))
        if self._has_disk_failed:
            self._claim_memory()
        return self._file.write(data)

    def _write_to_disk(self, data: bytes) -> None:
        if not self._is_on_disk:
            file = TemporaryFile(buffering=0)  # noqa: SIM115 (`close` does)
            self._file.seek(0)
            _write_whole(file, self._file.read())
            self._file, self._is_on_disk = file, True
        _write_whole(self._file, data)

    def _leave_disk(self, good_bytes: int) -> None:
        self._has_disk_failed = True
        self._claim_memory()
        with self._file as old:
            old.seek(0)
            self._file = BytesIO(old.read()[:good_bytes])
        self._file.seek(good_bytes)

    def _claim_memory(self) -> None:
        with self._lock:
            self._off_disk.add(self)
            if sum(map(len, self._off_disk)) > SPARE_MEMORY_BYTES:
                raise NoRoom

    def read(self, size: int = -1) -> bytes:
        return self._file.read(size)

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def readable(self) -> bool:
        return True

    writable = seekable = readable

    def close(self) -> None:
        self._size = 0
        self._file.close()
        super().close()


def _write_whole(file: IO[bytes], data: bytes) -> None:
    while data:
        data = data[file.write(data) :]


class _Request(Request):
    def _get_file_stream(self, *_: Any, **__: Any) -> Any:
        return Spool()

    def _load_form_data(self) -> None:
        """Werkzeug files a part that has no name under None, where every reader expects text."""
        super()._load_form_data()
        for kind in ("form", "files"):
            if None in (parts := vars(self)[kind]):
                vars(self)[kind] = type(parts)([(name or "", value) for name, value in parts.items(multi=True)])


def _refuse_if_left_out() -> None:
    if f"HTTP_{LEFT_OUT}" in request.environ:
        raise NoRoom


def install(app: Flask) -> None:
    app.request_class = _Request
    app.before_request_funcs.setdefault(None, []).insert(0, _refuse_if_left_out)
    full = say("The server’s disk is full, so nothing was saved. Go back to what you typed, and tell a site admin.")
    app.register_error_handler(NoRoom, lambda _: failure(503, full))
