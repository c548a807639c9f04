"""How long a diagram takes."""

import json
import subprocess
import sys
from statistics import median

from benchmarks.processes import long_process, tangled_process
from benchmarks.released import ROOT, checkout
from benchmarks.timing import median_seconds, print_table, shown
from engine.definition.compile import compile_document
from engine.diagram.arranging.spacing import kept_positions
from engine.diagram.drawing import draw
from engine.diagram.picture import inline_svg
from engine.diagram.view import View

# Both releases have these functions.
_DRAWING = """
import sys, time, psutil
from benchmarks.diagram import View, long_process, only_process, uncached_picture

def clocks():
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return time.perf_counter(), sum(sum(each.cpu_times()[:4]) for each in family)

uncached_picture(only_process(long_process(10)), View())
process, before = only_process(long_process(int(sys.argv[1]))), clocks()
uncached_picture(process, View())
print([now - then for now, then in zip(clocks(), before)])
"""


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


def against_the_release(size, repeats=3):
    """In turns, each in a fresh process whose first picture warms it up."""
    with checkout() as (folder, environment):
        places = {"Today": {"cwd": ROOT}, "0.1.0": {"cwd": folder, "env": environment}}
        command, taken = [sys.executable, "-c", _DRAWING, str(size)], {name: [] for name in places}
        for name, place in [*places.items()] * repeats:
            taken[name].append(json.loads(subprocess.run(command, check=True, capture_output=True, **place).stdout))
    now, then = ([median(each) for each in zip(*times, strict=True)] for times in taken.values())
    rows = [
        [name, shown(a), shown(b), f"{a / b:.2f}"] for name, a, b in zip(("Elapsed", "CPU"), now, then, strict=True)
    ]
    print_table(f"The picture of {size:,} states, with Graphviz's share", ["", *places, "Ratio"], rows)


def run(sizes=(10, 50, 200, 1_000)):
    documents = {f"{size:,} states": long_process(size) for size in sizes}
    documents["200 states, wired at random"] = tangled_process(200, 3)
    documents["The same in 8 scattered phases"] = tangled_process(200, 3, phases=8)
    documents["40 states, 40 outcomes each"] = tangled_process(40, 40)
    header = ["Process", "Picture", "With no box moved", "Right, in lanes", "Thumbnail"]
    print_table("Diagram for a page", header, [times(name, document) for name, document in documents.items()])
    against_the_release(max(sizes))
