"""The diagram as a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from engine.definition.compiled import Process
from engine.diagram import picture
from engine.diagram.drawing import Drawing, draw
from engine.diagram.view import View
from engine.formats.errors import FileError, Problem
from engine.formats.writing import ExportOptions, Output


def titled_view(process: Process, options: ExportOptions) -> View:
    view = options.view or View()
    return replace(view, title=view.title or f"{' '.join(process.label.split())}\n{options.version}".strip())


@contextmanager
def laying_out() -> Iterator[None]:
    try:
        yield
    except picture.LayoutError as error:
        raise FileError(Problem(None, str(error))) from error


def write_dot(process: Process, options: ExportOptions) -> Output:
    return _drawing(process, options).dot.encode(), []


def write_svg(process: Process, options: ExportOptions) -> Output:
    with laying_out():
        return picture.svg(_drawing(process, options)).encode(), []


def _drawing(process: Process, options: ExportOptions) -> Drawing:
    return draw(process, titled_view(process, options), options.overlay)
