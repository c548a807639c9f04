"""Cutting arrows short. Long ones clutter a picture, and Graphviz's time explodes with their total length."""

from collections import Counter
from dataclasses import replace

from engine.diagram.chart import Arrow, Caption, Chart, Node

MAX_ARROWS_INTO_CLOSING_STATE = 3
MAX_SPAN = 10  # ranks
MAX_STUBS_OF_STATE = 4
# The ranks that optional arrows may cross in all: this many, and one more for each node.
SPAN_ALLOWANCE = 90


def with_stubs(chart: Chart, ranks: dict[Node, int]) -> Chart:
    """Ends each arrow that is not worth its length in a small node that names where it leads."""
    cut = _too_long(chart, ranks)
    nodes, arrows = list(chart.nodes), []
    for tail, leaving in chart.leaving().items():
        short = [stub for arrow in leaving if arrow in cut for stub in _stub_arrows(arrow)]
        arrows += [arrow for arrow in leaving if arrow not in cut]
        if len(short) > MAX_STUBS_OF_STATE:
            tail.captions += [_listed(caption, arrow.head) for arrow in short for caption in arrow.captions]
        else:
            arrows += short
            nodes += [arrow.head for arrow in short]
    return Chart(nodes, arrows)


def _too_long(chart: Chart, ranks: dict[Node, int]) -> set[Arrow]:
    spans = {arrow: abs(ranks[arrow.head] - ranks[arrow.tail]) for arrow in chart.arrows}
    anchors = _anchors(chart, spans)
    arriving = Counter(arrow.head for arrow in chart.arrows if arrow.tail.look != "anywhere")
    optional = [arrow for arrow in chart.arrows if arrow not in anchors]
    cut = {
        arrow
        for arrow in optional
        if arrow.tail.look == "anywhere"
        or (
            arrow.head.closing and arrow.head is not arrow.tail and arriving[arrow.head] > MAX_ARROWS_INTO_CLOSING_STATE
        )
    }
    counts = Counter(spans[arrow] for arrow in optional if arrow not in cut)
    allowance = SPAN_ALLOWANCE + len(chart.nodes)
    reach = 0
    while reach < MAX_SPAN and (allowance := allowance - (reach + 1) * counts[reach + 1]) >= 0:
        reach += 1
    return cut | {arrow for arrow in optional if spans[arrow] > reach}


def _anchors(chart: Chart, spans: dict[Arrow, int]) -> set[Arrow]:
    """For each node, the one arrow into it that holds it in its place."""
    forward = [arrow for arrow in chart.arrows if not arrow.backward and spans[arrow]]
    forward.sort(key=lambda arrow: (not arrow.main, spans[arrow], arrow.tail.look == "anywhere", arrow.disabled))
    return set({arrow.head: arrow for arrow in reversed(forward)}.values())


def _stub_arrows(arrow: Arrow) -> list[Arrow]:
    """One for each ending that the arrow presets, which the stub then shows instead of the caption."""
    by_ending: dict[tuple[str, str], list[Caption]] = {}
    for caption in arrow.captions:
        by_ending.setdefault((caption.preset, caption.closes_as), []).append(replace(caption, preset=""))
    arrows = []
    for (preset, closes_as), captions in by_ending.items():
        state = arrow.head
        stub = Node(preset or state.label, closes_as or "jump", state.place, stub=True)
        short = Arrow(arrow.tail, stub, captions)
        stub.remarks = (state.label,) if preset else ()
        stub.keys, stub.disabled = short.keys, short.disabled
        arrows.append(short)
    return arrows


def _listed(caption: Caption, stub: Node) -> Caption:
    return replace(caption, text=f"{caption.text} → {' › '.join((*stub.remarks, stub.label))}")
