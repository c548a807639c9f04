"""Parts of a chart: the neighbourhood of a state, and the beginning that a thumbnail has room for."""

from dataclasses import replace

from engine.definition.compiled import State
from engine.definition.places import Place
from engine.definition.wording import counted
from engine.diagram.chart import Caption, Chart, Node
from engine.diagram.stubs import too_long

THUMBNAIL_STATES = 9
THUMBNAIL_ARROWS = 24


def neighbourhood(chart: Chart, state: State) -> Chart:
    """The arrows into and out of a state, and the `everywhere` outcomes that it offers. All, if it is hidden."""
    place = str(Place("state", state.key))
    centre = next((node for node in chart.nodes if node.place == place), None)
    if centre is None:
        return chart
    is_open = state.status_on_arrival == "open"
    offered = {str(Place.of_outcome(None, key)) for key, o in state.while_open.items() if o.everywhere and is_open}

    def offered_among(captions: list[Caption]) -> list[Caption]:
        return [caption for caption in captions if caption.place in offered]

    arrows = []
    for arrow in chart.arrows:
        if centre in (arrow.tail, arrow.head):
            arrows.append(arrow)
        elif captions := offered_among(arrow.captions):
            arrows.append(replace(arrow, captions=captions))
    shown = {centre, *(arrow.tail for arrow in arrows), *(arrow.head for arrow in arrows)}
    for node in chart.nodes:
        if node is not centre:
            node.captions = offered_among(node.captions)
    return Chart([node for node in chart.nodes if node in shown or node.captions], arrows)


def beginning(chart: Chart) -> Chart:
    """The first states, bare, with the short arrows between them and a count of the rest."""
    cut = too_long(chart)
    arrows = [a for a in chart.arrows if a not in cut and not a.head.stub and a.tail.look != "anywhere"]
    arrows.sort(key=lambda arrow: (not arrow.main, arrow.span))
    joined = {node for arrow in arrows for node in (arrow.tail, arrow.head)}
    states = [node for node in chart.nodes if not node.stub and node.look != "anywhere"]
    states = sorted((node for node in states if node in joined or not joined), key=lambda node: node.rank)
    nodes, rest = states[:THUMBNAIL_STATES], set(states[THUMBNAIL_STATES:])
    for node in nodes:
        node.captions, node.remarks, node.phase = [], (), ""
    arrows = [arrow for arrow in arrows if arrow.tail in nodes]
    shown = list({(a.tail, a.head): a for a in reversed(arrows) if a.head in nodes}.values())[::-1][:THUMBNAIL_ARROWS]
    if rest:
        nodes.append(more := Node(counted(len(rest), "more state"), "remark"))
        shown += [replace(arrow, head=more) for arrow in arrows if arrow.head in rest][:1]
    return Chart(nodes, shown)
