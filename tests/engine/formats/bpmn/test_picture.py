"""The geometry of an export, as its diagram interchange gives it and as bpmn-js draws it."""

from functools import cache
from itertools import combinations, pairwise

import pytest
from lxml import etree

from benchmarks.processes import long_process, tangled_process
from engine.formats.catalog import read_any, write_any
from tests.engine.formats.bpmn.holders import random_holders
from tests.engine.formats.samples import EXAMPLES, TABLES, TESTS, awkward_document, browser_with
from tests.random_processes import random_document

FILES = [
    TESTS / "engine" / "diagram" / "mortgage.yaml",
    TESTS / "engine" / "diagram" / "new_product.csv",
    TESTS / "engine" / "formats" / "bpmn" / "business-trip.yaml",
    *sorted(TABLES.glob("*.csv")),
]


def overlap(one, other):
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def holds(outer, inner):
    return outer[0] < inner[0] and outer[1] < inner[1] and inner[2] < outer[2] and inner[3] < outer[3]


def grown(box, by):
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def box_of(bounds):
    x, y, width, height = (int(bounds.get(name)) for name in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


class Picture:
    def __init__(self, document):
        self.document, self.content = document, write_any(document, "bpmn").content
        root = etree.fromstring(self.content)
        self.elements = {each.get("id"): each for each in root.iter()}
        self.boxes = {each.get("bpmnElement"): box_of(each[0]) for each in root.iter("{*}BPMNShape")}
        self.shapes = {name: box for name, box in self.boxes.items() if not name.startswith(("Pool", "Lane"))}
        self.labels = {each.getparent().get("bpmnElement"): box_of(each[0]) for each in root.iter("{*}BPMNLabel")}
        self.lines = {
            edge.get("bpmnElement"): [(int(p.get("x")), int(p.get("y"))) for p in edge.iter("{*}waypoint")]
            for edge in root.iter("{*}BPMNEdge")
        }
        self.pieces = [
            (flow, (min(x, u), min(y, v), max(x, u), max(y, v)))
            for flow, points in self.lines.items()
            for (x, y), (u, v) in pairwise(points)
        ]
        self.members = [(each.getparent().get("id"), each.text) for each in root.iter("{*}flowNodeRef")]
        pool = next(box for name, box in self.boxes.items() if name.startswith("Pool"))
        self.width, self.height = pool[2] - pool[0], pool[3] - pool[1]

    def ends(self, flow):
        return self.elements[flow].get("sourceRef"), self.elements[flow].get("targetRef")

    def is_in(self, name, shape):
        return any(each.get("id") == shape for each in self.elements[name].iterancestors())

    def strangers(self):
        """Pairs of straight pieces, of flows that have neither their source nor their target in common."""
        for (one, piece), (other, its) in combinations(self.pieces, 2):
            if overlap(grown(piece, 3), its) and all(
                a != b for a, b in zip(*map(self.ends, (one, other)), strict=True)
            ):
                yield piece, its

    def check_labels(self, labels):
        for name, box in labels.items():
            assert not [s for s, its in self.shapes.items() if overlap(box, its) and not self.is_in(name, s)], name
            assert not [flow for flow, piece in self.pieces if overlap(box, piece)], name
        assert not [(a, b) for a, b in combinations(labels, 2) if overlap(labels[a], labels[b])]


@cache
def real():
    documents = {path.stem: read_any(path.read_bytes(), path.name).document for path in FILES}
    each = {f"{name} {key}": doc.only([key]) for name, doc in documents.items() for key in doc.processes}
    return {name: Picture(document) for name, document in {**EXAMPLES, **each}.items()}


@cache
def pictures():
    tangles = (tangled_process(4 + seed, 2 + seed % 3, seed) for seed in range(12))
    made = (
        awkward_document(),
        *map(random_holders, range(15)),
        *(long_process(30, s) for s in range(3)),
        *tangles,
        *map(random_document, range(120)),
    )
    return [*real().values(), *map(Picture, made)]


def test_everything_is_drawn_and_stands_apart_in_its_lane():
    for picture in pictures():
        drawn = {name for name, each in picture.elements.items() if each.tag.endswith(("Task", "Event", "way", "Flow"))}
        assert drawn <= {*picture.shapes, *picture.lines}
        for lane, member in picture.members:
            assert holds(picture.boxes[lane], picture.shapes[member])
            assert holds(picture.boxes[lane], picture.labels.get(member, picture.shapes[member]))
        for (one, box), (other, its) in combinations(picture.shapes.items(), 2):
            if picture.is_in(other, one):
                assert holds(box, its)
            elif picture.elements[other].get("attachedToRef") != one:
                assert not overlap(grown(box, 8), its), (one, other)


def test_flows_run_square_from_edge_to_edge_and_through_no_shape():
    for picture in pictures():
        for flow, points in picture.lines.items():
            for node, point in zip(picture.ends(flow), (points[0], points[-1]), strict=True):
                assert holds(grown(picture.shapes[node], 1), point * 2)
        for flow, piece in picture.pieces:
            assert piece[0] == piece[2] or piece[1] == piece[3]
            assert not [s for s, box in picture.shapes.items() if overlap(piece, box) and not picture.is_in(flow, s)]


def test_unrelated_flows_meet_only_to_cross():
    for picture in pictures():
        for one, other in picture.strangers():
            assert (one[0] == one[2]) != (other[0] == other[2])
            assert overlap(one, other)


def test_no_label_is_over_another_or_a_shape_or_a_flow():
    for picture in pictures():
        picture.check_labels(picture.labels)


def test_nor_is_one_as_bpmn_js_sets_its_words():
    set_words = """async xml => {
        window.viewer ??= new BpmnJS({ container: document.body });
        await viewer.importXML(xml);
        const registry = viewer.get("elementRegistry");
        return Object.fromEntries(registry.filter(each => each.labelTarget).map(label => {
            const { x, y, width, height } = registry.getGraphics(label).querySelector("text").getBBox();
            return [label.labelTarget.id, [label.x + x, label.y + y, label.x + x + width, label.y + y + height]];
        }));
    }"""
    with browser_with("bpmn-js/dist/bpmn-viewer.production.min.js") as evaluate:
        for picture in pictures()[: len(real()) + 2]:
            labels = evaluate(set_words, picture.content.decode())
            assert labels.keys() == picture.labels.keys()
            picture.check_labels({name: grown(box, -1) for name, box in labels.items()})


@pytest.mark.parametrize("name", real())
def test_a_real_process_has_about_the_shape_of_a_sheet_and_few_crossings(name):
    picture = real()[name]
    assert 0.7 < picture.width / picture.height < 3.6
    assert picture.width < (2600 if len(picture.members) < 150 else 3800)
    crossings = {(max(one[0], other[0]), max(one[1], other[1])) for one, other in picture.strangers()}
    assert len(crossings) <= len(picture.lines) / 5


def test_links_and_repeated_ends_are_no_change_to_an_import():
    for picture in pictures()[:60]:
        assert read_any(picture.content, "a.bpmn")[:2] == (picture.document, ())
