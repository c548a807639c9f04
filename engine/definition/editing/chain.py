"""A first draft from the names of its steps."""

import re
from collections.abc import Sequence
from itertools import pairwise

from engine.definition.editing.endings import is_bare_consent, says_yes, suggested_kind
from engine.definition.editing.workbench import EditError, Workbench, as_edit_error
from engine.definition.keys import fold
from engine.definition.spec.places import Place
from engine.definition.spec.process import Ending
from engine.definition.spec.settings import MAX_LABEL_LENGTH, check_text
from engine.messages import say, worded

USUAL_ENDING = say("Completed")
# Worded as something that has happened, where a step is something to do.
_HAS_HAPPENED = re.compile(
    r"(?:(?<!e)ed|\b(?:paid|sent|done|complete|withdrawn|built|bought|sold|taken|given|made|won|lost|closed))$"
    r"|(?:완료|종료|종결|됨|完了|終了|済み?|完成|结束|結束)$|^已"
)
# "Finance approved" may well be the owner's name for Finance's step.
_OF_A_DECISION = re.compile(
    r"\S\s+(?:reviewed|checked|verified|validated|required|needed)$|검토|결재|확인|確認|審査|决裁|決裁|审[核批]"
)
_LONGEST_WORD_WITHOUT_SPACES = 5
_BETWEEN_NAMES = re.compile("[/／,，、・]")


def ending_named(line: str) -> Ending | None:
    words, kind = fold(line).replace("결재 완료", "결재완료"), suggested_kind(line)
    is_one_word = " " not in words and (words.isascii() or len(words) <= _LONGEST_WORD_WITHOUT_SPACES)
    if kind in ("denied", "cancelled"):
        return kind if is_one_word or _HAS_HAPPENED.search(words) else None
    is_a_step = not is_one_word if says_yes(line) else _OF_A_DECISION.search(words)
    return "complete" if _HAS_HAPPENED.search(words) and not is_a_step else None


def _names_in(line: str) -> list[str]:
    """Several if it lists both verdicts, as 검토/승인/반려 does. Legal/HR review is one step."""
    names = [*filter(None, map(str.strip, _BETWEEN_NAMES.split(check_text(line, MAX_LABEL_LENGTH))))]
    return names if any(map(is_bare_consent, names)) and "denied" in map(ending_named, names) else [line]


def _sorted_out(lines: Sequence[str], last_closes: bool) -> tuple[list[str], dict[str, Ending]]:
    """The way to a good end, that end included, and the other ends."""
    others: dict[str, Ending] = {
        line: kind for line in lines[1:] if (kind := ending_named(line)) and kind != "complete"
    }
    way = [line for line in lines if line not in others]
    is_closed = (last_closes and lines[-1] not in others) or (len(way) > 1 and ending_named(way[-1]))
    # Where words have no tense, as in 승인 / 반려, the refusal that follows shows that consent is an end too.
    refusals = [line for line in lines[lines.index(way[-1]) :] if others.get(line) == "denied"]
    is_verdict = len(way) > 1 and is_bare_consent(way[-1]) and any(not _HAS_HAPPENED.search(fold(r)) for r in refusals)
    return way if is_closed or is_verdict else [*way, worded(USUAL_ENDING)], others


def add_chain(bench: Workbench, lines: Sequence[str], *, approvals: bool, last_closes: bool) -> None:
    """Each step leads to the next. A line that names an end, such as Booked or Rejected, closes the request so.

    Unless `last_closes`, a chain that names no good end gets the usual one. `approvals` may also be rejected.
    """
    if not lines:
        return
    with as_edit_error():
        way, ends = _sorted_out([name for line in lines for name in _names_in(line)], last_closes)
    keys = list(map(bench.state_named, way))
    if len(set(keys)) < len(keys):
        repeated = next(step for number, step in enumerate(way) if keys[number] in keys[:number])
        raise EditError(say("“%(step)s” is there twice. Give each step its own name.", step=repeated))
    if len(keys) < 2:
        return
    bench.put(Place("state", keys[-1]), {"kind": "complete"})
    onward = bench.item_named("outcome", worded(say("Approved") if approvals else say("Done")))
    for key, following in pairwise(keys):
        bench.put(Place("state", key, onward), {"next": following, "type": "approve" if approvals else None})
    if approvals and "denied" not in ends.values():
        ends[worded(say("Rejected"))] = "denied"
    for name, kind in ends.items():
        _add_end(bench, name, kind, keys[:-1])


def _add_end(bench: Workbench, name: str, kind: Ending, steps: list[str]) -> None:
    """Any step may refuse a request, and its requester may call it off."""
    state, outcome = bench.state_named(name), bench.item_named("outcome", name)
    if state in steps:
        raise EditError(say("“%(name)s” ends a request, so it cannot be the first step. Put it last.", name=name))
    bench.put(Place("state", state), {"kind": kind})
    if kind == "cancelled":
        bench.put(Place("everywhere", outcome), {"next": state, "type": "cancel", "by": "requester"})
    for key in steps if kind == "denied" else ():
        bench.put(Place("state", key, outcome), {"next": state, "type": "deny"})
