"""What the scripts must know of each part to begin a gesture without asking the server."""

from typing import Any

from engine.definition.compiled import Outcome, State
from engine.definition.design import Design
from engine.definition.editing.arrows import way_on
from engine.definition.fields import Field
from engine.definition.keys import KeyMap
from engine.definition.paths import TOP
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import OutcomeSpec, StateSpec
from engine.definition.targets import read_target
from engine.definition.words.parts import role_words
from engine.messages import worded
from engine.operations.designs.shown import form_fingerprint
from studio.editor.gestures.conditions import as_typed, field_facts, testable_in


def facts_of(design: Design) -> dict[str, Any]:
    process, testable, parts = design.process, testable_in(design.process), {}

    def note(place: Place, part: State | Outcome) -> None:
        spec = part_at(process.spec, place)
        own = _of_state(part, spec) if isinstance(part, State) else _of_outcome(testable, part, spec)
        by = [(text, worded(role_words(process, read_target(text)))) for text in spec.by]
        seen = form_fingerprint(design, place)
        parts[str(place)] = {"name": part.label, "seen": seen, "off": spec.child_disabled, "by": by, **own}

    for key, state in process.states.items():
        note(Place("state", key), state)
        for name, outcome in state.outcomes.items():
            note(Place("state", key, name), outcome)
    for outcome in (each for level in (TOP, *process.tracks) for each in process.everywhere_in(level).values()):
        note(Place("everywhere", outcome.name), outcome)
    for place, track in ((Place("track", path), track) for path, track in process.tracks.items()):
        own = {"isTrack": True, "isEmpty": not (track.states or track.uses)}
        parts[str(place)] = {"name": track.label, "seen": form_fingerprint(design, place), "off": track.disabled, **own}
    for place in (place for place in process.expansion.inherited if str(place) in parts):
        parts[str(place)]["isInherited"] = True
    return {"parts": parts, "fields": field_facts(process)}


def _of_state(state: State, spec: StateSpec) -> dict[str, Any]:
    """A next step usually goes on the `onward` outcome."""
    onward = state.outcomes.get(way_on(spec) or "")
    return {
        "isState": True,
        "holds": bool(state.tracks),
        "closes": state.is_closing,
        "due": (f"{state.due_in.amount.normalize():f}", state.due_in.unit) if state.due_in else None,
        "isDueByDate": state.due_date is not None,
        "onward": onward.label if onward and len(onward.options) < 2 else "",
    }


def _of_outcome(testable: KeyMap[Field], outcome: Outcome, spec: OutcomeSpec) -> dict[str, Any]:
    whens = [option.when for option in spec.next] or [spec.when]
    return {
        "paths": [option.path for option in outcome.options],
        "conditions": [as_typed(testable, when) for when in whens],
        "stays": spec.stays,
        "hasOwnRules": bool(spec.needs) or spec.after is not None,
    }
