"""How a table's cells speak of tracks. They are always in English, so that they read back in any language."""

import re
from collections.abc import Callable

from engine.definition.spec.process import OutcomeSpec
from engine.definition.spec.when import ALL_TRACKS, track_named
from engine.definition.words.parts import TRACK_STATUS_WORDS
from engine.formats.importing.assembly import Plain

BETWEEN = " › "  # a holder and its track
THE_TRACK = "(track)"  # not a message: in place of a state, in a row about the track itself
ALL_COMPLETE = "all tracks complete"  # not a message

_USES = re.compile(r"\(uses\s+(.+)\)", re.IGNORECASE)
_STATUS = f"(?:{'|'.join(TRACK_STATUS_WORDS)})"
_TEST = re.compile(
    rf"(?:(all|every|any) tracks?|track (.+?))(?: is| are)?( not)? ({_STATUS}(?: or {_STATUS})*)", re.IGNORECASE
)


def uses_cell(piece: str) -> str:
    return f"(uses {piece})"  # not a message


def piece_in(cell: str) -> str | None:
    return (match := _USES.fullmatch(cell)) and match[1].strip()


def join_cell(outcome: OutcomeSpec) -> str:  # not a message
    """The condition of an outcome that is taken as soon as its tracks allow. Empty for any other."""
    subjects = [subject for clause in outcome.when for subject in clause]
    if outcome.after != "0" or not all(subject == ALL_TRACKS or track_named(subject) for subject in subjects):
        return ""

    def words(subject: str, test: str, statuses: tuple[str, ...]) -> str:
        about = {"all": "all tracks", "any": "any track"}.get(test) or f"track {track_named(subject)}"
        return f"{about}{' not' * (test in ('ne', 'not_in'))} {' or '.join(statuses)}"

    cell = "; ".join(
        " & ".join(words(subject, *test) for subject, tests in clause.items() for test in tests.items())
        for clause in outcome.when
    )
    return cell if read_join(cell) else ""


def read_join(cell: str, key_of: Callable[[str], str] = str) -> list[Plain] | None:
    clauses: list[Plain] = []
    for text in cell.split(";"):
        clause: Plain = {}
        clauses.append(clause)
        for part in re.split(r"(?i)(?:&| and ) ?(?=all |every |any |track )", " ".join(text.split())):
            if len(part) > 400 or not (match := _TEST.fullmatch(part.strip())) or (match[1] and match[3]):
                return None
            statuses = match[4].lower().split(" or ")
            named = ("not_in" if match[3] else "in") if statuses[1:] else "ne" if match[3] else "eq"
            test = named if match[2] else "any" if match[1].lower() == "any" else "all"
            clause.setdefault(f"track:{key_of(match[2])}" if match[2] else ALL_TRACKS, {})[test] = statuses
    return clauses
