"""A file between its preview and its confirmation. It is an upload that is in no request, and expires like one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from sqlalchemy import select

from engine.delivery.files import DiskStore, StorageError, chunks_of, file_store
from engine.messages import say
from engine.operations.access import Actor
from engine.operations.errors import NotFound
from engine.operations.requests.attachments import keep_upload, storage_failure
from engine.operations.site import Site
from engine.store.tables.delivery import AttachmentRow


@dataclass(frozen=True)
class Kept:
    key: str
    name: str
    size: int
    place: str


def keep(site: Site, actor: Actor, name: str, content: IO[bytes], max_bytes: int) -> Kept:
    return find(site, actor, keep_upload(site, actor, name, chunks_of(content), max_bytes).key)


def find(site: Site, actor: Actor, key: str) -> Kept:
    own = select(AttachmentRow).filter_by(key=key, uploaded_by=actor.id, request_id=None)
    with site.database.read_session() as session:
        row = session.scalar(own) if key.isascii() and key.isalnum() else None
        if row is None or row.size is None:
            raise NotFound(say("The file is no longer kept. Choose it again."))
        return Kept(row.key, row.name, row.size, row.place)


@contextmanager
def on_disk(site: Site, kept: Kept) -> Iterator[Path]:
    """Only to be read. A file in a bucket is copied here for the while."""
    try:
        store = file_store(site.home, site.settings(), kept.place)
        if isinstance(store, DiskStore):
            store.size(kept.key)
            yield store.path(kept.key)
            return
        with TemporaryDirectory() as folder:
            copy = DiskStore(Path(folder))
            copy.put(kept.key, store.get(kept.key))
            yield copy.path(kept.key)
    except StorageError as error:
        raise storage_failure(kept.key, say("“%(name)s” could not be read.", name=kept.name), error) from error
