"""The fields that conditions test, and what is said of both."""

import re
from collections.abc import Iterable

from engine.definition.keys import MAX_KEY_LENGTH, RESERVED_FIELD_KEYS, unused_key
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.formats.importing.assembly import Plain, some_of
from engine.formats.importing.regions import Listing, Scale
from engine.formats.importing.words import words_of
from engine.messages import say, worded

READ = say("These became conditions on fields")
NOT_READ = say("Conditions are not run in these cases. Each is in its outcome’s description, and a person chooses")
NOT_COMPARED = say("These comparisons were not read as conditions, so a person chooses")
REQUIRED = say("Conditions route by these new fields, which the requester fills in")


def condition_line(condition: str) -> str:
    """For a description, where one that is not run is kept."""
    return worded(say("Condition: %(condition)s", condition=condition))


def field_key(variable: str, taken: Iterable[str]) -> str:
    wanted = re.sub(r"\W+", "_", variable).strip("_")[: MAX_KEY_LENGTH - 10] or "value"
    return unused_key(wanted, taken, RESERVED_FIELD_KEYS)


def field_settings(variable: str, scale: Listing | Scale, has_other_values: bool) -> Plain:
    """`has_other_values` says that a way is open for values that no condition names."""
    label = words_of(variable).capitalize()[:MAX_LABEL_LENGTH]
    if isinstance(scale, Scale) or scale.is_boolean:
        return {"label": label, "type": "number" if isinstance(scale, Scale) else "boolean"}
    if not has_other_values:
        return {"label": label, "type": "choice", "choices": scale.values}
    if all(re.fullmatch(r"-?[1-9][0-9]*|0", each) for each in scale.values):
        return {"label": label, "type": "number"}
    hint = say("The route depends on whether this is exactly one of: %(values)s.", values=some_of(scale.values))
    return {"label": label, "type": "text", "help": worded(hint)}
