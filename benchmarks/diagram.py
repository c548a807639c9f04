"""How long a diagram takes, and how that compares with Graphviz's default layout of the same process."""

from time import perf_counter

import graphviz

from benchmarks.processes import long_process, tangled_process
from benchmarks.timing import median_seconds, print_table, shown
from engine.definition.compile import compile_document
from engine.diagram.drawing import draw
from engine.diagram.layout import LayoutError, layouts
from engine.diagram.svg.markup import page_markup
from engine.diagram.view import View


def only_process(document):
    (process,) = compile_document(document).values()
    return process


def uncached_picture(process, view):
    drawing = draw(process, view)
    return page_markup(layouts.render(drawing.dot, "svg"), drawing)


def default_dot(process):
    """A node for each state and a labelled edge for each transition, with no settings."""
    graph = graphviz.Digraph()
    for state in process.states.values():
        graph.node(state.key, state.label)
        for outcome in state.outcomes.values():
            for option in outcome.options:
                graph.edge(state.key, option.state, outcome.label)
    return graph.source


def against_default(process, cap):
    """Our time, the default's, and whether the default finished. It is stopped at `cap` times ours."""
    ours = median_seconds(lambda: uncached_picture(process, View()))
    dot, began = default_dot(process), perf_counter()
    try:
        layouts.render(dot, "svg", timeout=cap * ours)
    except LayoutError:
        return ours, perf_counter() - began, False
    return ours, perf_counter() - began, True


def times(name, document):
    process = only_process(document)
    calls = (
        lambda: draw(process),
        lambda: uncached_picture(process, View()),
        lambda: uncached_picture(process, View(direction="right", details=True)),
        lambda: uncached_picture(process, View(thumbnail=True)),
    )
    return [name, *(shown(median_seconds(call, repeats=3)) for call in calls)]


def run(sizes=(10, 50, 200)):
    documents = {f"{size:,} states": long_process(size) for size in sizes}
    documents["200 states, wired at random"] = tangled_process(200, 3)
    documents["The same in 8 scattered phases"] = tangled_process(200, 3, phases=8)
    documents["40 states, 40 outcomes each"] = tangled_process(40, 40)
    header = ["Process", "DOT", "Picture", "Right, details", "Thumbnail"]
    print_table("Diagram, with no cache", header, [times(name, document) for name, document in documents.items()])

    ours, default, finished = against_default(only_process(long_process(200)), cap=25)
    at_least = "" if finished else "over "
    row = ["200 states", shown(ours), at_least + shown(default), f"{at_least}{default / ours:.0f} times"]
    print_table("Against Graphviz's default layout", ["Process", "Waypost", "Default", "Ratio"], [row])
