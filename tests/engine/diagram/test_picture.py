import json
import re
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from engine.diagram import picture as pictures
from engine.diagram.drawing import draw
from engine.diagram.looks import COLOURS, MARK_LOOKS
from engine.diagram.overlay import MARKS, Overlay
from engine.diagram.text import plain
from engine.diagram.view import View
from tests.engine.diagram.samples import CASES, box, groups, heading, page, process_of, words

STYLESHEET = (Path(__file__).parents[3] / "studio/static/css/diagram.css").read_text(encoding="utf-8")


def labelled(text):
    process = process_of({"A": {"kind": "start", "outcomes": {"GO": {"next": "B"}}}, "B": {}})
    state = process.states["B"]
    process.label = state.label = state.phase = process.states["A"].outcomes["GO"].label = text
    return process


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.text(max_size=12) | st.text("<>&\\\"';#NGnl{}|-", max_size=12))
@example("심사")
@example("面接")
@example("HR: review")
@example("<b>")
@example("a\\")
@example('R&D "x"')
@example("&lt; &#65; \\N \\G")
@example('charset="x"')
@example("a\x00b\ud800")
def test_names_stay_text(name):
    def squeezed(lines):
        return "".join(lines).replace(" ", "")

    picture = page(labelled(name), Overlay(notes={"A": name}), title=name, legend=False)
    shown = [
        [line or "" for line in words(groups(picture, "state", "B")[0])],
        words(groups(picture, "caption")[0]),
        [line for badge in groups(picture, "figures") for line in words(badge)],
        [line for phase in groups(picture, "phase") for line in words(phase)],
        heading(picture),
    ]
    assert set(map(squeezed, shown)) == {squeezed(plain(name))}
    drawing = draw(labelled(name), View(title=name))
    assert json.loads(pictures.rendered(drawing, "json"))["edges"]


def test_a_long_label_wraps_and_an_endless_one_is_cut():
    assert words(groups(page(labelled("Check the supplier and the budget")), "state", "B")[0]) == [
        "Check the supplier",
        "and the budget",
    ]
    lines = words(groups(page(labelled("面" * 50_000)), "state", "B")[0])
    assert len(lines) == 5
    assert lines[-1].endswith("…")


def test_wide_letters_fit_their_card():
    (state,) = groups(page(labelled("표준데이터등록심사신청서접수")), "state", "B")
    left, _, right, _ = box(state)
    ends = [float(text.get("x")) + len(text.text) * float(text.get("font-size")) for text in state.findall("text")]
    assert len(ends) == 2
    assert max(ends) < right - left


def test_markup_for_a_page_is_only_shapes_and_text():
    picture = page(CASES["PURCHASE"], title="Title")
    harmless = {"svg", "g", "path", "polygon", "polyline", "ellipse", "circle", "rect", "text"}
    assert {element.tag for element in picture.iter()} <= harmless
    assert not {name for element in picture.iter() for name in element.attrib} & {"id", "style", "href"}
    assert (picture.get("role"), picture.get("aria-label")) == ("img", "Diagram of Purchase request, 6 states")
    assert picture.get("viewBox") == f"0 0 {picture.get('width')} {picture.get('height')}"


def test_a_file_needs_no_stylesheet():
    text = pictures.svg(draw(CASES["PURCHASE"]))
    assert fromstring(text).tag == "{http://www.w3.org/2000/svg}svg"
    assert "Board vote" in text
    assert "var(" not in text
    assert "data-place" not in text


def test_other_formats_come_from_the_same_drawing():
    drawing = draw(CASES["CONTRACT"])
    assert pictures.rendered(drawing, "png").startswith(b"\x89PNG")
    assert pictures.rendered(drawing, "pdf").startswith(b"%PDF")
    assert len([node for node in json.loads(pictures.rendered(drawing, "json"))["objects"] if node["pos"]]) == 3


@pytest.mark.parametrize("name", ["심사", 'R&D "x"', "a\\", "\\N 5 -x", ""])
def test_a_pdf_holds_every_word_whatever_comes_before_it(name):
    process = labelled(name)
    process.states["B"].label, process.states["A"].label = "Last", name
    (sheet,) = PdfReader(BytesIO(pictures.rendered(draw(process), "pdf"))).pages
    assert "Last" in sheet.extract_text()
    assert name.replace("\\", "\N{SET MINUS}").replace(" ", "") in sheet.extract_text().replace(" ", "")


def test_the_stylesheet_agrees_with_the_looks():
    light, dark = (dict(re.findall(r"--diagram-([\w-]+): (#\w+)", rule)) for rule in STYLESHEET.split("}")[:2])
    assert light.items() <= COLOURS.items()
    assert set(re.findall(r"var\(--diagram-([\w-]+)", STYLESHEET)) <= set(light)
    assert set(dark) == set(COLOURS)
    for rules in STYLESHEET.split("/* Each is named"):  # Their colours, and where those go.
        assert set(re.findall(r"\.mark-(\w+)", rules)) >= set(MARKS)
    assert tuple(MARK_LOOKS) == MARKS


def test_a_remembered_diagram_belongs_to_its_own_process_and_view():
    for label in ("First", "Second", "Third"):
        process = labelled(label)
        for view in (View(), View(direction="right"), View()):
            assert pictures.inline_diagram(process, view) == pictures.inline_svg(draw(process, view))
