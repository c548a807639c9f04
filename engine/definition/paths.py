"""A part inside a track goes by its path: `IT/ORDER`, `OUTER/INNER/STATE`. A plain key means the top level."""

from engine.definition.keys import MAX_KEY_LENGTH, NEXT_IN_LINE, PREVIOUS, fold, is_key

TOP = ""  # the path of the top level
MAX_DEPTH = 5


def path_in(track: str, key: str) -> str:
    return f"{track}/{key}" if track else key


def destination_in(track: str, to: str) -> str:
    """Of an option of this level. The ways that name no state are the same in every level."""
    return to if fold(to) in (PREVIOUS, NEXT_IN_LINE) else path_in(track, to)


def track_of(path: str) -> str:
    return path.rpartition("/")[0]


def key_of(path: str) -> str:
    """As its own level names it."""
    return path.rpartition("/")[2]


def is_within(path: str, track: str) -> bool:
    """Whether a level is this one, or lies inside it however deep."""
    return not track or path == track or path.startswith(f"{track}/")


def is_path(text: str) -> bool:
    if "/" not in text:
        return is_key(text) and len(text) <= MAX_KEY_LENGTH
    return text.count("/") <= MAX_DEPTH and all(map(is_path, text.split("/")))
