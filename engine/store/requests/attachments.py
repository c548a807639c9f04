"""Uploaded files as request data."""

import secrets
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, and_, or_, update

from engine.definition.fields.file import REFERENCE
from engine.messages import say
from engine.store.tables.delivery import AttachmentRow


class FileRef(NamedTuple):
    name: str
    key: str

    def __str__(self) -> str:
        return f"{self.name} [{self.key}]"


class UnknownAttachment(ValueError):
    def __init__(self, reference: str) -> None:
        found = read_reference(reference)
        name = found.name if found else reference[:60]
        super().__init__(
            say("“%(name)s” is not a file that you uploaded for this request. Attach it again.", name=name)
        )
        self.reference = reference


def new_key() -> str:
    return secrets.token_hex(8)


def read_reference(text: str) -> FileRef | None:
    """None for any other text, such as the made-up file names of a dry run."""
    match = REFERENCE.fullmatch(text)
    return FileRef(match[1], match[2]) if match else None


def bind(connection: Connection, request_id: int, user_id: int | None, references: Iterable[str]) -> None:
    """Tie uploads to a request, in one statement or none. Files that it has already may be among them.

    On `UnknownAttachment` the transaction must roll back.
    """
    wanted = {reference: read_reference(reference) for reference in references}
    if not wanted:
        return
    own_and_unused = and_(AttachmentRow.request_id.is_(None), AttachmentRow.uploaded_by == user_id)
    bound = connection.execute(
        update(AttachmentRow)
        .where(AttachmentRow.key.in_([file.key for file in wanted.values() if file]), AttachmentRow.size.is_not(None))
        .where(or_(AttachmentRow.request_id == request_id, own_and_unused))
        .values(request_id=request_id)
        .returning(AttachmentRow.name, AttachmentRow.key)
    )
    found = {FileRef(*row) for row in bound}
    for reference, file in wanted.items():
        if file not in found:
            raise UnknownAttachment(reference)
