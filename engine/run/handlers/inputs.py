"""Reading notes and titles, and words that several refusals share."""

from collections.abc import Iterable

from engine.definition.conditions import Condition
from engine.definition.spec.settings import MAX_TEXT_LENGTH, check_text, with_plain_line_ends
from engine.definition.targets import InField
from engine.definition.words.parts import referent_label
from engine.messages import list_of, say
from engine.run.moving.conditions import blank_target, first_unknown
from engine.run.refusal import Refusal
from engine.run.request import Data
from engine.run.situation import Situation


def read_text(text: str, about: str, longest: int = MAX_TEXT_LENGTH) -> str:
    try:
        return check_text(with_plain_line_ends(text).strip(), longest)
    except ValueError as error:
        raise Refusal("invalid_value", str(error), about) from None


def choose_from(labels: Iterable[str]) -> str:
    """A hint after a refusal. Empty if there is nothing to choose."""
    choices = list_of(labels, "or")
    return choices and say("Choose %(choices)s.", choices=choices)


def unknown_refusal(situation: Situation, condition: Condition, data: Data) -> Refusal:
    situation = situation.unrecorded()
    test = first_unknown(situation, condition, data)
    if test.fault:
        message = say("A condition here cannot be tested: %(fault)s The design needs mending.", fault=test.fault)
        return Refusal("missing_value", message)
    blank = InField(test.subject) if isinstance(test.subject, str) else blank_target(situation, test, data)
    assert blank
    return Refusal("missing_value", blank.why_unknown(referent_label(situation.process, blank)), blank.field)
