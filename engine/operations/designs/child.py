"""Heavy work on a design, in a process of its own, so that it takes neither the web server's GIL nor its memory."""

import os
from collections.abc import Callable
from typing import TypeVar

from engine.children import ChildEnded, Children
from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.garbage_collection import collect_rarely
from engine.messages import say
from engine.operations.errors import Invalid

TIMEOUT_SECONDS = 300

T = TypeVar("T")
_children = Children()


def in_child(work: Callable[[Process], T], design: Design) -> T:
    """`work` is a module's top-level function."""
    try:
        result: T = _children.call(TIMEOUT_SECONDS, _at_low_priority, work, design.text)
    except ChildEnded:
        raise Invalid(say("The search was stopped before it could finish. The server’s log may say why.")) from None
    return result


def _at_low_priority(work: Callable[[Process], T], design_text: str) -> T:
    if hasattr(os, "nice"):
        os.nice(10)
    collect_rarely()
    return work(Design.from_text(design_text).process)
