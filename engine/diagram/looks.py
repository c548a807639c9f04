"""The colours and shapes of a diagram, and what the legend calls them."""

from typing import Literal, NamedTuple

from engine.messages import readers_language, say, say_in

# Han characters have a form in each language, and Graphviz cannot be told the language.
_OWN_FONTS = {  # not a message
    "ko": "Noto Sans CJK KR,Apple SD Gothic Neo,Malgun Gothic,",
    "ja": "Noto Sans CJK JP,Hiragino Sans,Yu Gothic,",
}


def font() -> str:
    return f"Helvetica,Arial,{_OWN_FONTS.get(readers_language.get(), '')}sans-serif"  # not a message


# In a page each becomes the CSS variable `--diagram-NAME`.
COLOURS = {
    "canvas": "#ffffff",
    "ink": "#1b2733",
    "muted": "#5b6875",
    "caption": "#46535f",
    "arrow": "#7d8a96",
    "line": "#d9dee3",
    "paper": "#fafbfc",
    "label": "#eff2f5",
    "card": "#ffffff",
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
    stroke: str
    fill: str
    sign: str = ""  # as a character, where it cannot be drawn
    line: str = "solid"


NODE_LOOKS = {
    "start": Look(say_in("kind of state", "Start"), "primary", "card", "►"),
    "normal": Look(say("Someone decides"), "muted", "card"),
    "phase": Look(say("Phase, with its states"), "primary", "card", "≡"),
    "holder": Look(say("Holds tracks"), "primary", "card", "‖"),
    "routing": Look(say("Automatic"), "amber", "card", "◊"),
    "awaiting": Look(say("Closes with its outcome"), "violet", "card", "⚑"),
    "complete": Look(say("Complete"), "complete", "complete-tint", "✓"),
    "denied": Look(say("Denied"), "denied", "denied-tint", "✕"),
    "cancelled": Look(say("Cancelled"), "cancelled", "cancelled-tint", "⊘"),
    "jump": Look(say("Continues at"), "off", "paper", "→"),
    "origin": Look("", "off", "paper"),
    "previous": Look("", "off", "paper", "↶"),
    "again": Look("", "off", "paper", "↻"),
    "anywhere": Look("", "off", "paper"),
    "remark": Look("", "canvas", "canvas"),
    "missing": Look(say("Missing"), "denied", "card", "?", "dashed"),
    "disabled": Look(say("Disabled"), "off", "canvas", line="dashed"),
}
ARROW_LOOKS = {
    "main": Look("", "ink", "ink"),
    "plain": Look("", "arrow", "arrow"),
    "timed": Look(say("After a time"), "amber", "canvas", line="dotted"),
    "disabled": Look(say("Disabled"), "off", "off", line="dashed"),
}
AREA = Look("", "line", "paper")  # of a phase or a track
STAYS = Look(say("Stays in the state"), "muted", "canvas", "↻")
# Where one arrow stands for several marked things, the later mark wins.
Mark = Literal[
    "covered", "uncovered", "missed", "visited", "added", "removed", "changed", "warning", "error", "current", "slowest"
]
MARK_LOOKS: dict[Mark, Look] = {
    "covered": Look(say("Tested"), "complete", "complete-tint", "✓"),
    "uncovered": Look(say("Not tested"), "amber", "amber-tint", "○"),
    "missed": Look(say("A fault would go unnoticed"), "amber", "amber-tint", "!"),
    "visited": Look(say("Path so far"), "primary", "primary-tint", "•"),
    "added": Look(say("Added"), "complete", "complete-tint", "+"),
    "removed": Look(say("Removed"), "denied", "denied-tint", "−", "dashed"),
    "changed": Look(say("Changed"), "violet", "violet-tint", "~"),
    "warning": Look(say("Warning"), "amber", "amber-tint", "!"),
    "error": Look(say("Error"), "denied", "denied-tint", "×"),
    "current": Look(say("Now here"), "violet", "violet-tint", "►"),
    "slowest": Look(say("Slowest step"), "amber", "amber-tint", "▲"),
}


def text_colour(look: Look) -> str:
    """Its stroke's colour, or a darker one where that is too pale to read."""
    return {"amber": "amber-text", "off": "off-text"}.get(look.stroke, look.stroke)
