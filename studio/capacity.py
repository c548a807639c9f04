"""Long work never takes the threads that decisions and /health need."""

from collections.abc import Callable
from typing import Any, TypeVar

View = TypeVar("View", bound=Callable[..., Any])

LONG_VIEWS: set[Callable[..., Any]] = set()


def long_work(view: View) -> View:
    """For a view that may take seconds. Put it right below the route."""
    LONG_VIEWS.add(view)
    return view
