"""How long a diagram takes."""

from benchmarks.processes import long_process, tangled_process
from benchmarks.timing import median_seconds, print_table, shown
from engine.definition.compile import compile_document
from engine.diagram.drawing import draw
from engine.diagram.layout import lay_out
from engine.diagram.svg.markup import page_markup
from engine.diagram.view import View


def only_process(document):
    (process,) = compile_document(document).values()
    return process


def uncached_picture(process, view):
    drawing = draw(process, view)
    return page_markup(lay_out(drawing.dot, "svg"), drawing)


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
