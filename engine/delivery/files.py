"""Where the bytes of attachments are kept: in a folder, or in an S3-compatible bucket."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Protocol

from engine.messages import say
from engine.store.database.copying import sync_folder
from engine.store.site.home import Home
from engine.store.site.settings import Bucket, SiteSettings

CHUNK_SIZE = 256 * 1024


class StorageError(Exception):
    """The message is a sentence, and holds no secret. `detail` is for site admins and the log."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


class FileStore(Protocol):
    def put(self, key: str, chunks: Iterable[bytes]) -> None:
        """Once this returns, the bytes survive a crash."""

    def get(self, key: str) -> Iterator[bytes]:
        """Fails now, and not at the first chunk, if the file is missing."""

    def size(self, key: str) -> int:
        """Fails if the file is missing."""

    def delete(self, key: str) -> None:
        """A missing file is no fault."""


def file_store(home: Home, settings: SiteSettings, place: str) -> FileStore:
    if place == "disk":
        return DiskStore(home.files)
    assert settings.bucket  # The settings keep a bucket for as long as any file is in it.
    return bucket_store(settings.bucket)


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    while chunk := file.read(CHUNK_SIZE):
        yield chunk


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(say("The server's disk reported: %(cause)s.", cause=error.strerror), str(error)) from error


class DiskStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, key: str) -> Path:
        return self._folder / key[:2] / key

    def put(self, key: str, chunks: Iterable[bytes]) -> None:
        path = self.path(key)
        with _disk_errors():
            for folder in (self._folder, path.parent):
                if not folder.is_dir():
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                    sync_folder(folder.parent)
            path.touch(mode=0o600, exist_ok=False)
            with path.open("wb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            sync_folder(path.parent)

    def get(self, key: str) -> Iterator[bytes]:
        def read(path: Path) -> Iterator[bytes]:
            with path.open("rb") as file:
                yield from chunks_of(file)

        self.size(key)
        return read(self.path(key))

    def size(self, key: str) -> int:
        with _disk_errors():
            return self.path(key).stat().st_size

    def delete(self, key: str) -> None:
        with _disk_errors():
            self.path(key).unlink(missing_ok=True)


class BucketStore:
    def __init__(self, bucket: Bucket) -> None:
        try:
            from obstore.store import S3Store
        except ImportError:
            raise StorageError(say("S3 storage needs an extra package. Install waypost[s3].")) from None
        region = bucket.region or "us-east-1"
        key = {"access_key_id": bucket.access_key, "secret_access_key": bucket.secret_key, "expires_at": None}
        with self._errors():
            # obstore fills whatever it is not told from AWS_* variables, which may be meant for some other program.
            self._store = S3Store(
                bucket.name,
                prefix="attachments",
                region=region,
                aws_endpoint_url_s3=bucket.address or f"https://s3.{region}.amazonaws.com",
                credential_provider=lambda: key,  # type: ignore[arg-type]
                skip_signature=False,
                virtual_hosted_style_request=False,
                disable_bulk_delete=True,  # Some compatible stores lack it.
                # The default time limit covers a whole transfer, and would cut off a large download.
                client_options={
                    "allow_http": bucket.address.startswith("http:"),
                    "timeout": timedelta(hours=1),
                    "read_timeout": timedelta(seconds=30),
                },
                retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=30)},
            )

    @staticmethod
    @contextmanager
    def _errors() -> Iterator[None]:
        from obstore.exceptions import BaseError

        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            detail = str(error).partition("\n\nDebug source")[0]  # not a message
            raise StorageError(say("The file storage refused, or could not be reached."), detail) from error

    def put(self, key: str, chunks: Iterable[bytes]) -> None:
        # Given a stream, obstore starts a multipart upload, whose parts stay behind if the stream is refused midway.
        with _disk_errors(), TemporaryFile() as whole:
            whole.writelines(chunks)
            whole.seek(0)
            with self._errors():
                self._store.put(key, whole, max_concurrency=2)

    def get(self, key: str) -> Iterator[bytes]:
        with self._errors():
            return map(bytes, self._store.get(key).stream(CHUNK_SIZE))

    def size(self, key: str) -> int:
        with self._errors():
            return self._store.head(key)["size"]

    def delete(self, key: str) -> None:
        with self._errors(), suppress(FileNotFoundError):
            self._store.delete(key)


# A store holds a pool of connections.
bucket_store = lru_cache(maxsize=2)(BucketStore)
