"""How long a diagram takes."""

from benchmarks.processes import long_process, tangled_process
from benchmarks.timing import median_seconds, print_table, shown
from engine.definition.compile import compile_document
from engine.diagram.arranging.spacing import kept_positions
from engine.diagram.drawing import draw
from engine.diagram.picture import inline_svg
from engine.diagram.view import View


def only_process(document):
    (process,) = compile_document(document).values()
    return process


def uncached_picture(process, view):
    kept_positions.clear()
    return inline_svg(draw(process, view))


def times(name, document):
    process = only_process(document)
    calls = (
        lambda: uncached_picture(process, View()),
        lambda: inline_svg(draw(process)),
        lambda: uncached_picture(process, View(direction="right", lanes=True)),
        lambda: uncached_picture(process, View(thumbnail=True)),
    )
    return [name, *(shown(median_seconds(call, repeats=3)) for call in calls)]


def run(sizes=(10, 50, 200, 1_000)):
    documents = {f"{size:,} states": long_process(size) for size in sizes}
    documents["200 states, wired at random"] = tangled_process(200, 3)
    documents["The same in 8 scattered phases"] = tangled_process(200, 3, phases=8)
    documents["40 states, 40 outcomes each"] = tangled_process(40, 40)
    header = ["Process", "Picture", "With no box moved", "Right, in lanes", "Thumbnail"]
    print_table("Diagram for a page", header, [times(name, document) for name, document in documents.items()])
