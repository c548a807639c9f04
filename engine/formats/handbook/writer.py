"""The handbook: one HTML file that needs nothing else, and prints."""

from dataclasses import replace
from functools import cache, partial

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from engine.definition.compiled import Outcome, Process, State
from engine.definition.words.fields import about_field
from engine.definition.words.parts import full_path_words, rule_words
from engine.diagram.drawing import draw
from engine.diagram.picture import svg_for_print
from engine.diagram.view import View
from engine.formats.exporting.omissions import has_disabled_parts
from engine.formats.exporting.options import ExportOptions, Output
from engine.formats.exporting.pictures import laying_out
from engine.formats.exporting.responsibilities import enabled_tracks, responsibilities, taken_in
from engine.formats.handbook import sentences
from engine.formats.importing.assembly import grouped
from engine.messages import FOR_TEMPLATES, readers_language, say
from engine.scenarios.covering.parts import enabled_states

_PRINTED_PAGE = 500 + 605j  # points that handbook.css leaves a picture, on A4 and on Letter
_MOST_STATES_A_PAGE = 15
_MOST_CHAPTERS = 30  # Each takes a layout.


@cache
def _template() -> Template:
    loader = PackageLoader("engine.formats.handbook", ".")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["paragraph"] = sentences.paragraph
    return environment.get_template("handbook.html", globals=FOR_TEMPLATES)


@laying_out()
def write_handbook(process: Process, options: ExportOptions) -> Output:
    # The text covers every enabled state, and so must the pictures.
    view = replace(options.view or View(), title="", around=None, phase=None, overview=False, disabled=False)
    view = replace(view, tracks=True, folded=frozenset())
    view = replace(view, direction="down")  # A page is upright, and would shrink a wide picture past reading.

    def picture(view: View) -> tuple[list[str], str]:
        return svg_for_print(draw(process, view, options.overlay), _PRINTED_PAGE)

    states = list(enabled_states(process))
    chapters = _chapters(states) if view.phases else {"": [each for each in states if not each.track]}
    # The overview folds its holders, and those with no phase are in no chapter's picture.
    folded = [state for state in chapters.get("", ()) if enabled_tracks(state)] if len(chapters) > 1 else []
    page = _template().render(
        process=process,
        version=options.version,
        diagram=picture(replace(view, overview=True) if len(chapters) > 1 else view),
        chapters=chapters,
        pictures={phase: picture(replace(view, phase=phase)) for phase in chapters if phase},
        holders={state.key: picture(replace(view, around=state.key)) for state in folded[:_MOST_CHAPTERS]},
        roles={role: _duties(process, by_state, states) for role, by_state in responsibilities(process).items()},
        rules=[rule_words(process, rule) for rule in process.spec.rules],
        states=states,
        taken_in=taken_in,
        enabled_tracks=enabled_tracks,
        full_name=partial(full_path_words, process),
        about_field=about_field,
        explain=sentences,
        language=readers_language.get(),
    )
    hides = has_disabled_parts(process)
    return page.encode(), [say("The handbook leaves out what is disabled.")] if hides else []


def _chapters(states: list[State]) -> dict[str, list[State]]:
    """By phase, if one picture of all the states would be too small to read. Those with no phase come last."""
    outermost = [state for state in states if not state.track]
    chapters = grouped((state.phase, state) for state in sorted(outermost, key=lambda state: not state.phase))
    is_long = len(states) > _MOST_STATES_A_PAGE
    return chapters if is_long and 1 < len(chapters) <= _MOST_CHAPTERS else {"": outermost}


def _duties(process: Process, by_state: dict[State, list[Outcome]], states: list[State]) -> list[tuple[str, list[str]]]:
    """What a role may decide in every open state is listed once."""
    of_open = [by_state.get(state, ()) for state in states if state.status_on_arrival == "open" and not state.track]
    keys = [{outcome.key for outcome in outcomes if outcome.everywhere} for outcomes in of_open]
    general = [each for each in of_open[0] if all(each.key in offered for offered in keys)] if of_open else []
    said = {outcome.name for outcome in general}
    rows = [
        (full_path_words(process, state.key), [o.label for o in outcomes if not (o.everywhere and o.name in said)])
        for state, outcomes in by_state.items()
    ]
    return [row for row in (*rows, (say("Any open state"), [each.label for each in general])) if row[1]]
