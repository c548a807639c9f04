"""The colours and shapes of a diagram, and what the legend calls them."""

from typing import NamedTuple

from engine.diagram.overlay import Mark
from engine.messages import say, say_in

FONT = "Helvetica,Arial,sans-serif"  # not a message

# In a page each becomes the CSS variable `--diagram-NAME`, which is found by its value: no two may be equal.
COLOURS = {
    "canvas": "#ffffff",
    "ink": "#1b2733",
    "muted": "#5b6875",
    "caption": "#46535f",
    "arrow": "#7d8a96",
    "line": "#d9dee3",
    "paper": "#fbfaf7",
    "card": "#fefefe",
    "off": "#a9b1ba",
    "off-text": "#6e7781",
    "primary": "#17607d",
    "primary-tint": "#dcedf4",
    "amber": "#d98e04",
    "amber-text": "#8f5c00",
    "amber-tint": "#fdf3dc",
    "complete": "#2b7a4b",
    "complete-tint": "#e2f3e8",
    "denied": "#b3362c",
    "denied-tint": "#fbe8e5",
    "cancelled": "#6b7280",
    "cancelled-tint": "#eceef1",
    "violet": "#6f42c1",
    "violet-tint": "#eee7fa",
}


class Look(NamedTuple):
    meaning: str
    shape: str
    stroke: str
    fill: str
    sign: str = ""
    borders: int = 1
    line: str = "solid"

    @property
    def as_stub(self) -> "Look":
        """Pointed shapes take too much room for a stub, whose sign tells its kind."""
        return self if self.shape == "note" else self._replace(shape="box", borders=1)


NODE_LOOKS = {
    "start": Look(say_in("kind of state", "Start"), "ellipse", "primary", "primary-tint"),
    "normal": Look(say("State"), "box", "muted", "card"),
    "phase": Look(say("Phase, with its states"), "box", "primary", "paper"),
    "routing": Look(say("Routes at once"), "diamond", "amber", "amber-tint"),
    "awaiting": Look(say("Awaits its ending"), "hexagon", "muted", "card"),
    "complete": Look(say("Complete"), "box", "complete", "complete-tint", "✓", borders=2),
    "denied": Look(say("Denied"), "octagon", "denied", "denied-tint", "✕"),
    "cancelled": Look(say("Cancelled"), "parallelogram", "cancelled", "cancelled-tint", "⊘"),
    "jump": Look(say("Continues at"), "box", "off", "paper", "→"),
    "origin": Look("", "box", "off", "paper"),
    "previous": Look("", "box", "off", "paper", "↶"),
    "anywhere": Look("", "tab", "off", "paper"),
    "remark": Look("", "box", "canvas", "canvas"),
    "missing": Look(say("Missing"), "note", "denied", "card", "?", line="dashed"),
    "disabled": Look(say("Disabled"), "box", "off", "canvas", line="dashed"),
}
ARROW_LOOKS = {
    "main": Look("", "arrow", "ink", "ink"),
    "plain": Look("", "arrow", "arrow", "arrow"),
    "timed": Look(say("Timed"), "arrow", "amber", "canvas", line="dotted"),
    "disabled": Look(say("Disabled"), "arrow", "off", "off", line="dashed"),
}
STAYS = Look(say("Stays in the state"), "sign", "muted", "canvas", "↻")
MARK_LOOKS: dict[Mark, Look] = {
    "covered": Look(say("Tested"), "box", "complete", "complete-tint", "✓"),
    "uncovered": Look(say("Not tested"), "box", "amber", "amber-tint", "○"),
    "visited": Look(say("Path so far"), "box", "primary", "primary-tint", "•"),
    "added": Look(say("Added"), "box", "complete", "complete-tint", "+"),
    "removed": Look(say("Removed"), "box", "denied", "denied-tint", "−", line="dashed"),
    "changed": Look(say("Changed"), "box", "violet", "violet-tint", "~"),
    "warning": Look(say("Warning"), "box", "amber", "amber-tint", "!"),
    "error": Look(say("Error"), "box", "denied", "denied-tint", "×"),
    "current": Look(say("Now here"), "box", "violet", "violet-tint", "►"),
    "slowest": Look(say("Slowest step"), "box", "amber", "amber-tint", "▲"),
}


def text_colour(look: Look) -> str:
    """Its stroke's colour, or a darker one where that is too pale to read."""
    return {"amber": "amber-text", "off": "off-text"}.get(look.stroke, look.stroke)
