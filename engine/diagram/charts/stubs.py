"""Cutting arrows short. Long ones clutter a picture, and Graphviz's time explodes with their total length."""

from collections import Counter
from dataclasses import replace

from engine.diagram.charts.chart import Arrow, Caption, Chart, Node
from engine.messages import joined

MAX_SOURCES_OF_CLOSING_STATE = 3
MAX_SPAN = 8  # ranks
MAX_SPAN_TO_CLOSING_STATE = 4
MAX_STUBS_OF_STATE = 4
# The ranks that optional arrows may cross in all: this many, and one more for each node.
SPAN_ALLOWANCE = 90


def with_stubs(chart: Chart) -> Chart:
    """Ends each arrow that is not worth its length in a small node that names where it leads."""
    cut = too_long(chart) | {arrow for arrow in chart.arrows if arrow.tail.strip != arrow.head.strip}
    nodes, arrows = list(chart.nodes), []
    for tail, leaving in chart.leaving().items():
        short = [shortened(arrow) for arrow in leaving if arrow in cut]
        arrows += [arrow for arrow in leaving if arrow not in cut]
        if len(short) > MAX_STUBS_OF_STATE:
            tail.captions += [_listed(each, arrow.head) for arrow in short if not arrow.main for each in arrow.captions]
            short = [arrow for arrow in short if arrow.main]
        arrows += short
        nodes += [arrow.head for arrow in short]
    return Chart(nodes, arrows)


def too_long(chart: Chart) -> set[Arrow]:
    anchors = _anchors(chart)
    arriving = Counter(
        head for tail, head in {(arrow.tail, arrow.head) for arrow in chart.arrows} if tail.look != "anywhere"
    )
    optional = [arrow for arrow in chart.arrows if arrow not in anchors]
    cut = {
        arrow
        for arrow in optional
        if arrow.tail.look == "anywhere" or _is_better_as_an_exit(arrow, arriving[arrow.head])
    }
    counts = Counter(arrow.span for arrow in optional if arrow not in cut)
    allowance = SPAN_ALLOWANCE + len(chart.nodes)
    reach = 0
    while reach < MAX_SPAN and (allowance := allowance - (reach + 1) * counts[reach + 1]) >= 0:
        reach += 1
    return cut | {arrow for arrow in optional if arrow.span > reach}


def _is_better_as_an_exit(arrow: Arrow, sources: int) -> bool:
    if not arrow.head.closing:
        return False
    longest = 1 if arrow.tail.look == "phase" else MAX_SPAN_TO_CLOSING_STATE
    return sources > MAX_SOURCES_OF_CLOSING_STATE or arrow.span > longest


def _anchors(chart: Chart) -> set[Arrow]:
    """For each node, the one arrow into it that holds it in its place."""
    forward = [arrow for arrow in chart.arrows if not arrow.backward and arrow.span and arrow.head.look != "start"]
    forward += [arrow for arrow in chart.arrows if arrow.main]
    forward.sort(key=lambda arrow: (not arrow.main, arrow.span, arrow.tail.look == "anywhere", arrow.disabled))
    return set({arrow.head: arrow for arrow in reversed(forward)}.values())


def shortened(arrow: Arrow) -> Arrow:
    """The stub shows a preset ending, so the captions need not."""
    state, first = arrow.head, arrow.captions[0]
    stub = Node(
        first.preset or state.label,
        first.closes_as or "jump",
        state.place,
        arrow.keys,
        remarks=(state.label,) if first.preset else (),
        lane=arrow.tail.lane,
        disabled=arrow.disabled,
        stub=True,
        rank=arrow.tail.rank + 1,
        strip=arrow.tail.strip,
    )
    return Arrow(arrow.tail, stub, [replace(caption, preset="") for caption in arrow.captions], arrow.main)


def _listed(caption: Caption, stub: Node) -> Caption:
    text = joined(" → ", (caption.text, joined(" › ", (*stub.remarks, stub.label))))
    return replace(caption, text=text, is_sole=False)
