"""A chart with one box for each phase, which is what a slide holds of a large process."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from math import ceil

from engine.diagram.charts.chart import Arrow, Caption, Chart, Node
from engine.diagram.charts.flow import arrange
from engine.diagram.charts.folding import even_folds
from engine.diagram.overlay import Overlay
from engine.messages import say, say_count

MAX_STATES_LISTED = 8
MAX_OUTCOMES_LISTED = 3
MAX_STRETCHES = 6
_STATES_A_STRETCH = 4


def overview(chart: Chart) -> Chart:
    """Of an arranged chart. Closing states and those with no phase stay as they are, so the ends are in sight."""
    if not any(node.phase for node in chart.nodes):
        _name_stretches(chart)
    members: defaultdict[str, list[Node]] = defaultdict(list)
    for node in sorted(chart.nodes, key=lambda node: node.look != "start"):
        if node.phase and not node.closing:
            members[node.phase].append(node)
    boxes = {name: _box(name, states) for name, states in members.items()}
    box_of = {state: boxes[name] for name, states in members.items() for state in states}
    arrows = _between(chart, box_of)
    heads = {arrow.head for arrow in arrows}
    others = [node for node in chart.nodes if node not in box_of and (node in heads or not node.stub)]
    for node in others:
        node.rank, node.phase = 0, ""
    collapsed = Chart([*boxes.values(), *others], arrows)
    arrange(collapsed)
    return collapsed


def _name_stretches(chart: Chart) -> None:
    """Where there are no phases, stretches of the flow that few arrows leave stand in for them."""
    states = [node for node in chart.nodes if not (node.stub or node.closing or node.look == "anywhere")]
    if len(states) <= MAX_STRETCHES:
        return
    length = 1 + max(node.rank for node in states)
    ends = even_folds(chart, length, min(MAX_STRETCHES, length, ceil(len(states) / _STATES_A_STRETCH)))
    on_main_path = {arrow.tail for arrow in chart.arrows if arrow.main}
    stretches: defaultdict[int, list[Node]] = defaultdict(list)
    for node in sorted(states, key=lambda node: node.rank):
        stretches[bisect_right(ends, node.rank)].append(node)
    for members in (members for members in stretches.values() if members[1:]):
        named = [node for node in members if node in on_main_path]
        named = named if named[1:] else members
        name = say("%(first)s to %(last)s", first=named[0].label, last=named[-1].label)
        for node in members:
            node.phase = name


def overlay_on(chart: Chart, overlay: Overlay | None) -> Overlay:
    """An overview has room only for the notes of what is marked."""
    if overlay and any(node.look == "phase" for node in chart.nodes):
        return replace(overlay, notes={key: note for key, note in overlay.notes.items() if key in overlay.marks})
    return overlay or Overlay()


def _box(phase: str, states: list[Node]) -> Node:
    names = [Caption(state.label, state.place, _with_tracks(state), disabled=state.disabled) for state in states]
    keys = tuple(key for name in names for key in name.keys)
    listed = _at_most(MAX_STATES_LISTED, names)
    return Node(phase, "phase", keys=keys, captions=listed, disabled=all(each.disabled for each in states))


def _with_tracks(state: Node) -> tuple[str, ...]:
    return (*state.keys, *(key for caption in state.captions if caption.is_track for key in caption.keys))


def _between(chart: Chart, box_of: dict[Node, Node]) -> list[Arrow]:
    """The main path's come first, so that it stays the main path."""
    entered_from_outside = {a.head for a in chart.arrows if box_of.get(a.tail) is not box_of.get(a.head)}
    stubs: dict[tuple[Node, str, str], Node] = {}
    captions: defaultdict[tuple[Node, Node, str], list[Caption]] = defaultdict(list)
    for arrow in sorted(chart.arrows, key=lambda arrow: not arrow.main):
        tail, head = box_of.get(arrow.tail, arrow.tail), box_of.get(arrow.head, arrow.head)
        goes_back_within = head.look == "previous" and arrow.tail not in entered_from_outside
        if arrow.tail in box_of and (head is tail or goes_back_within):
            continue
        head = stubs.setdefault((tail, head.label, head.look), head) if head.stub else head
        captions[tail, head, arrow.captions[0].preset] += arrow.captions
    return [Arrow(tail, head, _summary(each)) for (tail, head, _), each in captions.items()]


def _summary(captions: list[Caption]) -> list[Caption]:
    """Each outcome's name once. Who decides, and on what condition, differs from state to state."""
    namesakes: defaultdict[tuple[str, bool], list[Caption]] = defaultdict(list)
    for caption in captions:
        namesakes[caption.text, caption.disabled].append(caption)
    return _at_most(MAX_OUTCOMES_LISTED, list(map(_as_one, namesakes.values())))


def _as_one(captions: list[Caption]) -> Caption:
    return replace(
        captions[0],
        keys=tuple(key for caption in captions for key in caption.keys),
        timer=captions[0].timer if len({caption.timer for caption in captions}) == 1 else "",
        condition="",
        remarks=(),
        disabled=all(caption.disabled for caption in captions),
    )


def _at_most(most: int, captions: list[Caption]) -> list[Caption]:
    if len(captions) <= most:
        return captions
    rest = captions[most - 1 :]
    return [
        *captions[: most - 1],
        replace(_as_one(rest), text=say_count("and %(count)s more", "and %(count)s more", len(rest))),
    ]
