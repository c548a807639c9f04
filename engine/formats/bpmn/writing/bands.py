"""The picture inside a holder: a band for each track, one under another, between the split and the join."""

from itertools import groupby

from engine.formats.bpmn.graph import TASKS, Node, Pool
from engine.formats.bpmn.writing.sizes import Box, Layout, label_size, shape_size

_MARGIN, _TOP, _BOTTOM = 20, 34, 34  # There is a name at the top, and there are events at the bottom.
_STEP = 30  # the length of a short flow
_GAP = 18
_LABEL_GAP = 4


def lay_out_block(pool: Pool, inside: dict[str, Layout]) -> Layout:
    """`inside` has the layouts of its tracks."""
    layout, leaving = Layout(inside=inside), pool.leaving()

    def line_from(identifier: str) -> list[Node]:
        nodes = [pool.nodes[identifier]]
        while len(leaving[nodes[-1].id]) == 1:
            nodes.append(pool.nodes[leaving[nodes[-1].id][0].target])
        return nodes

    def size(node: Node) -> tuple[int, int]:
        return (inside[node.id].width, inside[node.id].height) if node.id in inside else shape_size(node, 0)

    def put_in_a_row(nodes: list[Node], left: int, y: int) -> int:
        for node in nodes:
            width, height = size(node)
            layout.shapes[node.id] = Box(left + width // 2, y, width, height)
            left += width + _STEP
        return left

    start = pool.tagged("startEvent")[0]
    head = [start] if (first := pool.nodes[leaving[start.id][0].target]).tag in TASKS else [start, first]
    branches = leaving[head[-1].id]
    tail = line_from(branches[0].target)[1:]
    rows = [[node for node in line_from(flow.target) if node not in tail] for flow in branches]
    heights = [
        max(2 * (label_size(flow.caption)[1] + _LABEL_GAP), 0, *(size(node)[1] for node in row))
        for flow, row in zip(branches, rows, strict=True)
    ]
    bottom = _TOP + sum(heights) + _GAP * (len(heights) - 1)
    ys = [_TOP + sum(heights[:place]) + _GAP * place + height // 2 for place, height in enumerate(heights)]
    middle = ys[(len(ys) - 1) // 2] if len(ys) % 2 else (ys[0] + ys[-1]) // 2
    middle = next((y for y in ys if abs(y - middle) < 2 * _STEP), middle)
    label_width = max(label_size(flow.caption)[0] for flow in branches)
    left = put_in_a_row(head, _MARGIN, middle) + label_width
    widest = max(size(node)[0] for row in rows for node in row)
    for each in inside.values():
        each.width = widest
    right = max([put_in_a_row(row, left, y) for row, y in zip(rows, ys, strict=True)])
    layout.width = put_in_a_row(tail, right, middle) - _STEP + _MARGIN
    layout.height = bottom + _BOTTOM
    levels = {flow.id: y for flow, y in zip(branches, ys, strict=True)}
    for flow in pool.flows.values():
        source, target = layout.shapes[flow.source], layout.shapes[flow.target]
        y = levels.get(flow.id, source.y)
        points = [*_end(source, y, 1), *reversed(_end(target, y, -1))]
        layout.lines[flow.id] = [point for point, _ in groupby(points)]
        if flow.caption:
            width, height = label_size(flow.caption)
            layout.labels[flow.id] = Box(left - (_STEP + label_width) // 2, y - _LABEL_GAP - height // 2, width, height)
    return layout


def _end(box: Box, y: int, side: int) -> list[tuple[int, int]]:
    """From the shape's edge to the flow's height."""
    if y == box.y:
        return [(box.x + side * box.width // 2, y)]
    return [(box.x, box.y + (box.height if y > box.y else -box.height) // 2), (box.x, y)]
