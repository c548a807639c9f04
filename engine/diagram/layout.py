"""Running Graphviz in child processes: it holds the GIL, has no time limit and can crash."""

from collections.abc import Callable
from typing import Literal, TypeVar

from engine.children import ChildEnded, Children, TimedOut
from engine.diagram.layout_job import positions_across, run_graphviz
from engine.messages import say, say_count, sentences

Format = Literal["svg", "png", "pdf", "json"]
T = TypeVar("T")

TIMEOUT_SECONDS = 20
MAX_IDLE_CHILDREN = 2
_ADVICE = say("Show the neighbourhood of one state, turn off phases or details, or use the table view.")

children = Children(MAX_IDLE_CHILDREN, quiet=True)


class LayoutError(Exception):
    """Its text is a sentence for the user."""


def lay_out(dot: str, output_format: Format) -> bytes:
    return in_child(run_graphviz, dot, output_format)


def in_child(job: Callable[..., T], *arguments: object) -> T:
    try:
        return children.call(TIMEOUT_SECONDS, job, *arguments)
    except TimedOut:
        too_slow = say_count(
            "The diagram took more than %(count)s second to lay out.",
            "The diagram took more than %(count)s seconds to lay out.",
            TIMEOUT_SECONDS,
        )
        raise LayoutError(sentences(too_slow, _ADVICE)) from None
    except ChildEnded:
        raise LayoutError(sentences(say("Graphviz could not lay out the diagram."), _ADVICE)) from None
    except OSError as error:
        problem = say("Graphviz could not be started (%(cause)s). Try again in a moment.", cause=error.strerror)
        raise LayoutError(problem) from error


def warm_up() -> None:
    """Spares the first diagram the start of a child."""
    in_child(positions_across, ["digraph { 0 }"])
