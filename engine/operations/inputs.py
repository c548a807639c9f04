"""Checking what was typed into an operation."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.definition.addresses import MAX_ADDRESS_LENGTH, ascii_address
from engine.definition.keys import MAX_KEY_LENGTH
from engine.definition.spec.settings import MAX_TEXT_LENGTH, check_text, with_plain_line_ends
from engine.operations.errors import Invalid


@contextmanager
def checking(about: str) -> Iterator[None]:
    """Turns a ValueError into a refusal of that input."""
    try:
        yield
    except ValueError as error:
        raise Invalid(str(error), about) from None


def checked_line(text: str, about: str, longest: int = MAX_KEY_LENGTH) -> str:
    with checking(about):
        return " ".join(check_text(text, longest).split())


def checked_text(text: str, about: str, longest: int = MAX_TEXT_LENGTH) -> str:
    with checking(about):
        return check_text(with_plain_line_ends(text).strip(), longest)


def checked_email(text: str) -> str:
    email = checked_line(text, "email", MAX_ADDRESS_LENGTH)
    if email:
        with checking("email"):
            ascii_address(email)
    return email


def storable(text: str, longest: int = MAX_ADDRESS_LENGTH) -> str:
    """What was typed, fit to be looked up in either database."""
    return text.strip()[:longest].replace("\0", "").encode(errors="replace").decode()
