"""How many people a multi-instance task takes."""

import re
from decimal import Decimal
from fractions import Fraction
from xml.etree.ElementTree import Element

from engine.definition.spec.process import MAX_COUNT
from engine.definition.targets import Group
from engine.formats.bpmn.graph import HUMAN_TASKS, MODEL, Node, Quorum
from engine.formats.importing.assembly import Remarks
from engine.formats.importing.expressions import Comparison, Expression, Logic, read_expression
from engine.messages import say

_NUMBER = re.compile(r"(?:[$#]\{|=)?\s*([1-9][0-9]{0,4})\s*\}?")
_DONE, _ALL = r"\b(?:nr|number)OfCompletedInstances", r"\b(?:nr|number)OfInstances\b"
_RESPELLINGS = (
    (rf"{_DONE}(?:\s*\*\s*1\.0)?\s*/\s*{_ALL}", "share"),
    (r"\(\s*share\s*\)", "share"),
    (rf"{_DONE}\s*(>=?)\s*\(?{_ALL}\s*/\s*2\b\)?|{_DONE}\s*\*\s*2\s*(>=?)\s*{_ALL}", r"share \1\2 0.5"),
    (rf"{_DONE}\s*(>=?)\s*{_ALL}\s*\*\s*([0-9.]+)", r"share \1 \2"),
    (rf"{_DONE}\s*(?:==?|>=)\s*{_ALL}|{_ALL}\s*(?:==?|<=)\s*{_DONE}", "share >= 1"),
    (_DONE, "done"),
)
_HALF = Fraction(1, 2)


def count_people(element: Element, task: Node, remarks: Remarks, ours: bool) -> None:
    for loop in (child for child in element if child.tag.endswith("LoopCharacteristics")):
        is_for_several = "multiInstance" in loop.tag and task.tag in HUMAN_TASKS and not ours
        if is_for_several and (len(task.people) != 1 or task.people[0].group):
            task.quorum = _quorum(loop, task, remarks)
            if not task.people:
                task.people = (Group(task.name or task.id),)
                remarks.add(say("Its people became a group that is named after it"), str(task))
        else:
            remarks.add(say("Done once, though marked to repeat"), str(task))


def _quorum(loop: Element, task: Node, remarks: Remarks) -> Quorum:
    number = _NUMBER.fullmatch(loop.findtext(f"{{{MODEL}}}loopCardinality", "").strip())
    size = min(int(number[1]), MAX_COUNT) if number else None
    condition = text = loop.findtext(f"{{{MODEL}}}completionCondition", "").strip()
    for pattern, plain in _RESPELLINGS:
        text = re.sub(pattern, plain, text)
    enough = _enough(read_expression(text))
    if condition and not enough:
        remarks.add(say("Everyone has to agree, since the completion condition does not count them"), str(task))
    if loop.get("isSequential") == "true":
        remarks.add(say("Its people decide in any order, where the model has them take turns"), str(task))
    if enough is None:
        return Quorum(size or "all", 1)
    limit, beyond = Fraction(Decimal(str(enough.value))), enough.test == "gt"
    if enough.variable == "done" or size:
        least = limit if enough.variable == "done" else limit * (size or 0)
        count = max(1, min(least // 1 + 1 if beyond else -(-least // 1), size or MAX_COUNT))
        return Quorum(count, size - count + 1 if size and count > 1 else 1)
    if limit <= 0 or limit >= 1:
        return Quorum("all" if limit > 0 else 1, 1)
    if (limit, beyond) != (_HALF, True):
        heading = say("The share of people that it needs became a majority, or everyone if it is over 60%%")
        remarks.add(heading, str(task))
    return Quorum("all", 1) if limit > Fraction(3, 5) else Quorum("majority", "majority")


def _enough(expression: Expression | None) -> Comparison | None:
    """The part that counts. Any other part, as in `share >= 1 || rejected`, ends the vote early with a refusal."""
    parts = expression.parts if isinstance(expression, Logic) and expression.joint == "or" else (expression,)
    counts = (part for part in parts if isinstance(part, Comparison) and part.variable in ("done", "share"))
    return next((each for each in counts if isinstance(each.value, Decimal) and each.test in ("eq", "ge", "gt")), None)
