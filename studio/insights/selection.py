"""A selection of requests in an address, which is how a figure leads to its requests in the inbox."""

from datetime import datetime
from typing import Any

import msgspec
from flask import request
from markupsafe import Markup

from engine.definition.keys import label_from_key
from engine.operations.errors import Invalid
from engine.run.history.why_closed import Ending
from engine.store.requests.selection import Selection
from studio.display import moment


def as_arguments(selection: Selection) -> dict[str, Any]:
    given = selection.given().items()
    return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in given}


def selection_asked() -> Selection:
    try:
        return msgspec.convert({name: text for name, text in request.args.items() if text}, Selection, strict=False)
    except msgspec.ValidationError as error:
        raise Invalid(f"This link from Insights has been changed or cut short. {str(error)[:200]}.") from None


def selection_words(selection: Selection) -> Markup:
    """To follow "requests that"."""
    parts: list[str] = [f"are on version {selection.version}"] if selection.version else []
    for words, when in (("on or after", selection.since), ("before", selection.before)):
        parts += [Markup("were started {} {}").format(words, moment(when))] if when else []
    if selection.path is not None:
        parts.append("took the chosen path")
    if selection.ending is not None:
        why = ": ".join(label_from_key(key) for key in Ending.read(selection.ending) if key)
        parts.append(f"ended with {why}" if why else "were closed by an admin’s move")
    move = (("from", selection.left), ("by", selection.by), ("to", selection.to))
    if steps := [f"{word} {label_from_key(key)}" for word, key in move if key]:
        parts.append(f"moved on {' '.join(steps)}")
    return Markup(", and ").join(parts)
