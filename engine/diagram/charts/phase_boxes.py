"""Keeping the main path straight through the boxes of phases.

Graphviz leads an arrow out of a box by its side at once, unless both of its ends are inside.
"""

from collections import Counter
from dataclasses import replace

from engine.diagram.charts.chart import Chart, Node


def fitted_to_phases(chart: Chart) -> Chart:
    """Stubs join the box of their state where it has room, and the main path gets a joint at the end of a box."""
    in_order = sorted((node for node in chart.nodes if node.phase), key=lambda node: node.rank)
    box_ends = {(node.phase, node.strip): node.rank for node in in_order}
    last_boxes = {strip: phase for phase, strip in box_ends}
    # A box that the flow comes back to cannot end before the next begins.
    last_entries: Counter[str] = Counter()
    for arrow in chart.arrows:
        if arrow.tail.phase != arrow.head.phase and not arrow.backward:
            last_entries[arrow.head.phase] = max(last_entries[arrow.head.phase], arrow.head.rank)
    nodes, arrows = list(chart.nodes), []
    for arrow in chart.arrows:
        tail, head = arrow.tail, arrow.head
        end = box_ends.get((tail.phase, tail.strip), tail.rank)
        if tail.phase and head.stub:
            # A box that grew beside the next one would push it aside.
            if tail.rank < end or tail.phase == last_boxes[tail.strip]:
                head.phase = tail.phase
        elif arrow.main and head.phase != tail.phase and tail.rank < end and last_entries[tail.phase] <= tail.rank:
            nodes.append(joint := Node("", "joint", phase=tail.phase, stub=True, rank=end, strip=tail.strip))
            arrows.append(replace(arrow, head=joint))
            arrow = replace(arrow, tail=joint)
        arrows.append(arrow)
    return Chart(nodes, arrows)
