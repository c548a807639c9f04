"""An action, activity or group that nothing uses."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.spec.places import SECTIONS, Place
from engine.definition.spec.references import references
from engine.definition.words.parts import place_words

_USES = {
    "action": "Let an outcome need it",
    "activity": "Run it from an outcome, a state or a reminder",
    "group": "Let it decide something",
}


def findings(process: Process) -> Iterator[Finding]:
    defined = [Place(section, key) for section in _USES for key in getattr(process, SECTIONS[section])]
    if not defined:
        return
    used = {
        (each.target.section, fold(each.target.key))
        for each in references(process.spec)
        if each.target.section in _USES and each.source.section != "person"
    }
    for place in defined:
        if (place.section, fold(place.key)) not in used:
            message = f"{place_words(process, place)} is not used anywhere."
            yield Finding("unused", "warning", place, message, f"{_USES[place.section]}, or delete it.")
