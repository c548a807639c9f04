"""The handbook: one HTML file that needs nothing else, and prints."""

from dataclasses import replace
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from engine.definition.compiled import Process
from engine.definition.wording import rule_words
from engine.diagram.drawing import draw
from engine.diagram.picture import svg
from engine.diagram.view import View
from engine.formats.handbook import sentences
from engine.formats.pictures import laying_out
from engine.formats.responsibilities import responsibilities, taken_in
from engine.formats.writing import ExportOptions, Output


@cache
def _template() -> Template:
    loader = PackageLoader("engine.formats.handbook", ".")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True).get_template(
        "handbook.html"
    )


def write_handbook(process: Process, options: ExportOptions) -> Output:
    # The text covers every enabled state, and so must the picture.
    view = replace(options.view or View(), title="", around=None, phase=None, overview=False, disabled=False)
    with laying_out():
        _declaration, _, diagram = svg(draw(process, view, options.overlay)).partition("?>")
    states = [state for state in process.states.values() if not state.disabled]
    page = _template().render(
        process=process,
        version=options.version,
        diagram=diagram,
        states=states,
        roles=responsibilities(process),
        taken_in=taken_in,
        rules=[rule_words(process, rule) for rule in process.spec.rules],
        say=sentences,
    )
    outcomes = [*(outcome for state in states for outcome in state.outcomes.values()), *process.everywhere.values()]
    hides = len(states) < len(process.states) or any(outcome.disabled for outcome in outcomes)
    return page.encode(), ["The handbook leaves out what is disabled."] if hides else []
