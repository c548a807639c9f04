"""The bundled processes, which a new site starts with."""

from functools import cache
from importlib.resources import files

from engine.definition.spec.document import Document
from engine.formats.process_file import read_document

# Simplest first, which is the order in which a new user meets them.
_FILES = (
    "job-applications.yaml",
    "purchase-request.yaml",
    "leave-request.yaml",
    "expense-claim.yaml",
    "signing-limits.yaml",
    "change-request.yaml",
    "onboarding.yaml",
    "contracts.yaml",
    "ringi.yaml",
    "registrations.yaml",
)


def examples() -> list[Document]:
    """One document a file, in the order in which to install them."""
    return [_read(name) for name in _FILES]


@cache
def _read(name: str) -> Document:
    return read_document(files(__name__).joinpath(name).read_bytes())
