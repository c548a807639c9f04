"""What the words on a way out of a step say: a comparison, a yes, a refusal or a withdrawal."""

import re
from collections.abc import Mapping

from engine.definition.editing.endings import verdict_in
from engine.definition.spec.process import Ending
from engine.formats.bpmn.graph import GATEWAYS, Flow, Node
from engine.formats.importing.expressions import Expression, Logic, compares, read_caption
from engine.formats.importing.regions import Listing
from engine.formats.importing.steps import REFUSALS
from engine.formats.importing.words import AGAIN, APPROVING, NEEDING, NO, VERDICT, YES, words_of
from engine.messages import joined, say

VERDICT_LABELS = {"complete": say("Approved"), "denied": say("Rejected"), "cancelled": say("Withdrawn")}
_NOT_REFUSED = {"denied": say("Not rejected"), "cancelled": say("Not withdrawn")}
_ASKING = re.compile(r"[?？]|是否|可否|여부|[吗嗎か]$")


def read_drawn(flow: Flow, source: Node) -> Expression | None:
    """A model that was never run has its comparisons in captions: `days > 3`, or `Days > 3?` and then `Yes`."""
    question = source.name.rstrip("?？ ") if source.tag in GATEWAYS else ""
    answers = YES.are(flow.name) or NO.are(flow.name)
    text = question if answers else f"{question} {flow.name}" if compares(flow.name[:1]) else flow.name
    expression = read_caption(text) if compares(text) else None
    return Logic("not", (expression,)) if expression and NO.are(flow.name) else expression


def verdict_of_flow(flow: Flow, source: Node, step: Node) -> Ending | None:
    """A plain No refuses under "Approved?", but not under "Urgent?"."""
    if not (YES.are(flow.name) or NO.are(flow.name)):
        return verdict_in(flow.name)
    has_question = source.tag in GATEWAYS and source.name and "gateway" not in source.name.lower()
    return _verdict_of_reply(source.name if has_question else step.name, YES.are(flow.name))


def _verdict_of_reply(question: str, yes: bool) -> Ending | None:
    if NEEDING.occur_in(question):
        return None
    if AGAIN.occur_in(question):
        return None if yes else "cancelled"
    asked = verdict_in(_ASKING.sub(" ", question))
    if asked in REFUSALS:
        return asked if yes else None
    if asked or ((VERDICT.occur_in(question) or APPROVING.occur_in(question)) and not re.search(r"\d", question)):
        return "complete" if yes else "denied"
    return None


def answer_words(given: Mapping[str, tuple[Listing, int]]) -> str:
    """A label for these values of a decider's variables. `hrOk and not itOk` is a refusal."""
    said = [_words(name, scale, cells) for name, (scale, cells) in given.items()]
    telling = [words for words, holds in said if holds and verdict_in(words) != "complete"]
    refusing = [words for words, _ in said if verdict_in(words) in REFUSALS]
    holding = [words for words, holds in said if holds]
    return joined(", ", dict.fromkeys(telling or refusing or holding or (words for words, _ in said)))


def _words(name: str, scale: Listing, cells: int) -> tuple[str, bool]:
    """And whether they say what is so, rather than what is not."""
    negated = bool(cells & scale.other)
    values, subject = scale.among(~cells if negated else cells), words_of(name).capitalize()
    if len(values) == 1 and (YES.are(values[0]) or NO.are(values[0])):
        yes = YES.are(values[0]) != negated
        if not yes and (refusal := verdict_in(subject)) and refusal in REFUSALS:
            return _NOT_REFUSED[refusal], False
        verdict = _verdict_of_reply(subject, yes)
        return (VERDICT_LABELS[verdict] if verdict else joined(": ", (subject, say("yes") if yes else say("no")))), yes
    words = " / ".join(words_of(value) or value for value in values)
    if negated:
        return (
            say("Not %(answer)s", answer=words) if len(values) == 1 and not words.isdigit() else say("Other")
        ), False
    # Models disagree on whether 0 or 1 is a yes, so a number is not put beside a word such as "approve".
    return (say("Answer %(number)s", number=words) if words.isdigit() else words.capitalize()), True
