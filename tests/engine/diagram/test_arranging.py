"""Where things stand: nothing covers anything else, and little is laid out again."""

from dataclasses import replace
from io import BytesIO
from itertools import combinations, pairwise

import pytest
from pypdf import PdfReader

from benchmarks.diagram import only_process
from benchmarks.processes import long_process, tangled_process
from engine.diagram.arranging import spacing
from engine.diagram.arranging.scene import scene_of
from engine.diagram.drawing import draw
from engine.diagram.figures.shapes import Text
from engine.diagram.output.pages import LEAST_SCALE, parts_of
from engine.diagram.overlay import Overlay
from engine.diagram.picture import rendered
from engine.diagram.view import View
from tests.engine.diagram.samples import CASES, TRACKS, box, groups, page, position, random_process, words
from tests.engine.diagram.test_slides import MORTGAGE

PURCHASE = CASES["PURCHASE"]
NESTED = [random_process(depth, depth) for depth in (1, 2, 5)]
VIEWS = [View(direction=way, lanes=lanes) for way in ("down", "right") for lanes in (False, True)]


def extents(scene, *roles):
    found = [(at + shape.corner, shape) for at, shape in scene.within() if getattr(shape, "role", "") in roles]
    return [(corner, corner + shape.size, shape) for corner, shape in found]


def texts(scene):
    for at, text in scene.within():
        if isinstance(text, Text) and text.colour != "canvas":
            corner = at + text.at - text.width / 2 * text.centred - text.size * 0.8j
            yield corner, corner + complex(text.width, text.size), text


def overlap(one, other):
    (a, b, *_), (c, d, *_) = one, other
    return a.real + 1 < d.real and c.real + 1 < b.real and a.imag + 1 < d.imag and c.imag + 1 < b.imag


def is_within(one, other):
    """Or else round it."""
    (a, b, *_), (c, d, *_) = sorted((one, other), key=lambda each: abs(each[1] - each[0]))
    return c.real <= a.real and c.imag <= a.imag and b.real <= d.real and b.imag <= d.imag


@pytest.mark.parametrize("process", [*CASES.values(), MORTGAGE, TRACKS, *map(random_process, range(20)), *NESTED])
def test_no_words_cards_or_lines_cover_each_other(process):
    for number, view in enumerate(VIEWS):
        notes = dict.fromkeys(list(process.states)[number::4], "median 3 days\n12 open")
        scene = scene_of(draw(process, replace(view, title="Title"), Overlay(notes=notes)))
        solid, written = extents(scene, "state", "stub", "label"), list(texts(scene))
        boxes = [(low, high) for low, high, _ in extents(scene, "holder")]
        assert all(is_within(each, around) for around in boxes for each in solid if overlap(each, around))
        solid = [each for each in solid if each[:2] not in boxes]
        assert not [pair for things in (solid, written) for pair in combinations(things, 2) if overlap(*pair)]
        assert all(overlap(each, (0, scene.size)) for each in written)
        for corner, _, arrow in extents(scene, "arrow"):
            own = {id(shape) for _, shape in arrow.within()}
            others = [each for each in (*solid, *written) if id(each[2]) not in own]
            for ends in pairwise(corner + point for point in arrow.shapes[0].points):
                line = sorted(ends, key=lambda point: point.real + point.imag)
                assert not [each for each in others if overlap(line, each)]


@pytest.mark.parametrize("direction", ["down", "right"])
def test_each_state_stands_in_the_lane_of_those_who_decide_it(direction):
    picture = page(PURCHASE, lanes=True, direction=direction)
    lanes = {" ".join(words(lane)): box(lane) for lane in groups(picture, "lane")}

    def lane_of(key):
        x, y = position(groups(picture, "state", key)[0])
        return [name for name, (left, top, right, bottom) in lanes.items() if left < x < right and top < y < bottom]

    assert list(lanes) == ["The requester’s manager", "The requester", "Finance and Board"]
    assert [lane_of(key) for key in ("REVIEW", "REWORK", "BOARD_VOTE")] == [[name] for name in lanes]
    assert lane_of("ORDERED") == ["Finance and Board"]


@pytest.fixture
def laid_out(monkeypatch):
    pieces, in_child = [], spacing.in_child
    monkeypatch.setattr(spacing, "kept_positions", {})
    monkeypatch.setattr(spacing, "in_child", lambda job, dots: pieces.extend(dots) or in_child(job, dots))
    return pieces


def test_a_change_that_moves_no_box_needs_no_layout(laid_out):
    page(PURCHASE)
    assert laid_out
    laid_out.clear()
    renamed = replace(PURCHASE.states["REVIEW"], label="A review by the head of the department", due_in=None)
    picture = page(replace(PURCHASE, states=type(PURCHASE.states)({**PURCHASE.states, "REVIEW": renamed})))
    assert (laid_out, words(groups(picture, "state", "REVIEW")[0])[0]) == ([], "A review by the head")


def test_only_the_strip_that_changed_is_laid_out_again(laid_out):
    process = only_process(long_process(200))
    page(process)
    laid_out.clear()
    next(iter(process.states["STEP_100"].outcomes.values())).label = "Approved with a much longer name"
    page(process)
    assert len(laid_out) == 1


@pytest.mark.parametrize("process", [MORTGAGE, only_process(tangled_process(30, 3))])
@pytest.mark.parametrize("view", VIEWS)
def test_print_is_split_so_that_every_state_shows_in_large_enough_print(process, view):
    room = 500 + 605j
    parts = parts_of(scene_of(draw(process, view)), room)
    assert all(each.size.real * LEAST_SCALE <= 501 and each.size.imag * LEAST_SCALE <= 606 for each in parts)
    shown = {card.place for part in parts for *ends, card in extents(part, "state") if overlap(ends, (0, part.size))}
    assert shown >= set(process.states)
    assert min(text.size for part in parts for *_, text in texts(part)) * LEAST_SCALE >= 7


def test_a_pdf_too_large_for_a_sheet_takes_several():
    small, large = (PdfReader(BytesIO(rendered(draw(each), "pdf"))).pages for each in (PURCHASE, MORTGAGE))
    assert len(small) == 1
    assert {tuple(sheet.mediabox[2:]) for sheet in large} == {(595, 842)}
    assert ["Application received" in sheet.extract_text() for sheet in large].count(True) == 1
    assert "Account opened" in "".join(sheet.extract_text() for sheet in large[-2:])
