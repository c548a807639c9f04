"""The diagram's switches and marks, as a request gives them."""

from flask import request
from pydantic import TypeAdapter, ValidationError

from engine.diagram.overlay import Mark, Overlay
from engine.diagram.view import View

OVERVIEW = "(overview)"  # in place of a phase

_MARKS = TypeAdapter(dict[str, Mark])
_NOTES = TypeAdapter(dict[str, str])


def view_asked() -> View:
    """A checkbox that is off sends nothing, so the form's `direction` says that the others were sent too."""
    asked = request.values
    if "direction" not in asked:
        return View()
    phase = asked.get("phase") or None
    return View(
        direction="right" if asked["direction"] == "right" else "down",
        details="details" in asked,
        lanes="lanes" in asked,
        phases="phases" in asked,
        disabled="disabled" in asked,
        legend="legend" in asked,
        tracks="listed" not in asked,
        folded=frozenset(asked.getlist("folded")),
        around=asked.get("around") or None,
        phase=None if phase == OVERVIEW else phase,
        overview=phase == OVERVIEW,
    )


def overlay_asked() -> Overlay | None:
    try:
        marks = _MARKS.validate_json(request.values.get("marks") or "{}")
        notes = _NOTES.validate_json(request.values.get("notes") or "{}")
    except ValidationError:
        return None
    return Overlay(marks, notes) if marks or notes else None
