"""Parts of a chart: a phase, the neighbourhood of a state, and the beginning that a thumbnail has room for."""

from dataclasses import replace

from engine.definition.compiled import Process, State
from engine.definition.keys import fold
from engine.definition.spec.places import Place
from engine.diagram.charts.chart import Arrow, Band, Caption, Chart, Node
from engine.diagram.charts.flow import arrange
from engine.diagram.charts.folding import fold_at
from engine.diagram.charts.holders import fold_as_asked, fold_holder
from engine.diagram.charts.overview import overview
from engine.diagram.charts.parties import into_lanes
from engine.diagram.charts.stubs import shortened, too_long
from engine.diagram.view import View
from engine.messages import say, say_count

THUMBNAIL_STATES = 9
THUMBNAIL_ARROWS = 24
THUMBNAIL_ROW = 3  # ranks


def part_in_view(chart: Chart, process: Process, view: View) -> Chart:
    """Arranged. The smallest part that is asked for wins, and one that does not exist gives the whole."""
    centre = process.states.find(view.around) if view.around else None
    keys = {state.key for state in states_of_phase(process, view.phase)} if view.phase and not centre else set()
    is_overview = view.overview and not (centre or _holding(chart, keys))
    chart = _around(chart, centre) if centre and _holding(chart, {centre.key}) else chart
    for level in chart.levels():
        arrange(level)
        if view.lanes and not is_overview:
            into_lanes(level, process)
    chart = _of_phase(chart, keys) if _holding(chart, keys) else chart
    fold_as_asked(chart, replace(view, tracks=False, folded=frozenset()) if is_overview or view.thumbnail else view)
    return overview(chart) if is_overview else chart


def _holding(chart: Chart, places: set[str]) -> list[Node]:
    """The states of this level that are among these, or hold one of them."""
    states = (node for node in chart.nodes if places and not node.stub)
    return [node for node in states if node.place in places or _bands_holding(node, places)]


def _bands_holding(node: Node, places: set[str]) -> list[tuple[Band, Chart]]:
    return [(band, band.chart) for band in node.bands if band.chart and _holding(band.chart, places)]


def _of_phase(chart: Chart, places: set[str]) -> Chart:
    """A holder of another phase keeps only what belongs to this one."""
    states = _holding(chart, places)
    for node in (node for node in states if node.place not in places):
        node.bands = [Band(band.heading, _of_phase(inner, places)) for band, inner in _bands_holding(node, places)]
    return _with_ways_in_and_out(chart, states)


def _around(chart: Chart, state: State) -> Chart:
    """A state in a track is shown in its band, within the holders round it."""
    (node,) = _holding(chart, {state.key})
    if node.place == state.key:
        return _neighbourhood(chart, node, state)
    node.bands = [Band(band.heading, _around(inner, state)) for band, inner in _bands_holding(node, {state.key})]
    node.captions = []
    return Chart([node], [])


def states_of_phase(process: Process, phase: str) -> list[State]:
    return [state for state in process.states.values() if fold(state.phase) == fold(phase)]


def _with_ways_in_and_out(chart: Chart, states: list[Node]) -> Chart:
    """The states at the far end of those ways shrink to stubs. A box around the rest would say nothing."""
    inside, arrows = set(states), []
    for arrow in chart.arrows:
        tail, head = arrow.tail, arrow.head
        if tail in inside:
            arrows.append(arrow if head in inside or head.stub else shortened(arrow))
        elif head in inside:
            label = tail.label if tail.look == "anywhere" else say("From %(state)s", state=tail.label)
            origin = Node(label, "origin", tail.place, disabled=arrow.disabled, stub=True, rank=head.rank - 1)
            origin.lane = head.lane
            arrows.append(Arrow(origin, head, arrow.captions, arrow.main))
    nodes = list(dict.fromkeys([*states, *(end for arrow in arrows for end in (arrow.tail, arrow.head))]))
    first = min(node.rank for node in states)
    for node in nodes:
        node.rank, node.phase = node.rank - first, ""
    return Chart(nodes, arrows)


def _neighbourhood(chart: Chart, centre: Node, state: State) -> Chart:
    """The arrows into and out of a state, and the `everywhere` outcomes that it offers."""
    is_open = state.status_on_arrival == "open"
    offered = {str(Place.of_outcome(None, o.name)) for o in state.while_open.values() if o.everywhere and is_open}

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
    nodes = [node for node in chart.nodes if node in shown or node.captions]
    for node in (node for node in nodes if node is not centre):
        fold_holder(node)
    return Chart(nodes, arrows)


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
        node.captions = []
        node.who = node.due = node.phase = node.lane = ""
    arrows = [arrow for arrow in arrows if arrow.tail in nodes]
    shown = list({(a.tail, a.head): a for a in reversed(arrows) if a.head in nodes}.values())[::-1][:THUMBNAIL_ARROWS]
    if rest:
        label = say_count("%(count)s more state", "%(count)s more states", len(rest))
        nodes.append(more := Node(label, "remark", rank=nodes[-1].rank + 1))
        shown += [replace(arrow, head=more) for arrow in arrows if arrow.head in rest][:1]
    return _in_rows(Chart(nodes, shown))


def _in_rows(chart: Chart) -> Chart:
    """Wrapped like a line of text, since one long row would shrink until it cannot be read."""
    length = 1 + max((node.rank for node in chart.nodes), default=0)
    fold_at(chart, list(range(THUMBNAIL_ROW, length - 1, THUMBNAIL_ROW)))
    nodes, arrows = list(chart.nodes), []
    for arrow in chart.arrows:
        if arrow.tail.strip == arrow.head.strip:
            arrows.append(arrow)
        elif arrow.main:
            nodes.append(row_end := Node("…", "remark", stub=True, rank=length, strip=arrow.tail.strip))
            arrows.append(replace(arrow, head=row_end))
    return Chart(nodes, arrows)
