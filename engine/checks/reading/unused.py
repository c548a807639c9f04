"""An action, activity or group that nothing uses."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.spec.places import SECTIONS, Place
from engine.definition.spec.references import references
from engine.definition.words.parts import place_words
from engine.messages import say

_FIXES = {
    "action": say("Let an outcome need it, or delete it."),
    "activity": say("Run it from an outcome, a state or a reminder, or delete it."),
    "group": say("Let it decide something, or delete it."),
}


def findings(process: Process) -> Iterator[Finding]:
    defined = [Place(section, key) for section in _FIXES for key in getattr(process, SECTIONS[section])]
    if not defined:
        return
    used = {
        (each.target.section, fold(each.target.key))
        for each in references(process.spec)
        if each.target.section in _FIXES and each.source.section != "person"
    }
    for place in defined:
        if (place.section, fold(place.key)) not in used and place not in process.expansion.inherited:
            message = say("%(place)s is not used anywhere.", place=place_words(process, place))
            yield Finding("unused", "warning", place, message, _FIXES[place.section])
