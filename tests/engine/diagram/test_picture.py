import json
import re
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine.children import Children
from engine.diagram import picture as pictures
from engine.diagram.dot.looks import COLOURS, MARK_LOOKS
from engine.diagram.dot.text import plain
from engine.diagram.drawing import draw
from engine.diagram.layout_job import run_graphviz
from engine.diagram.overlay import MARKS, Overlay
from engine.diagram.svg.geometry import Box
from engine.diagram.svg.markup import page_markup
from engine.diagram.view import View
from tests.engine.diagram.samples import CASES, groups, heading, page, process_of, words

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
        words(groups(picture, "state", "B")[0]),
        words(groups(picture, "caption")[0]),
        words(groups(picture, "state", "A")[0])[1:],
        [line for phase in groups(picture, "phase") for line in words(phase)],
        heading(picture),
    ]
    assert set(map(squeezed, shown)) == {squeezed(plain(name))}


def test_a_long_label_wraps_and_an_endless_one_is_cut():
    assert words(groups(page(labelled("Check the supplier and the budget")), "state", "B")[0]) == [
        "Check the supplier",
        "and the budget",
    ]
    lines = words(groups(page(labelled("面" * 50_000)), "state", "B")[0])
    assert len(lines) == 5
    assert lines[-1].endswith("…")


def test_wide_letters_fit_on_a_server_without_fonts(tmp_path, monkeypatch):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    drawing, fontless = draw(labelled("표준데이터등록심사신청")), Children()
    picture = fromstring(page_markup(fontless.call(20, run_graphviz, drawing.dot, "svg"), drawing))
    (state,) = groups(picture, "state", "B")
    box, text = Box.around(state.find("rect")), state.find("text")
    assert box.width > len(text.text) * float(text.get("font-size"))
    assert float(text.get("x")) == pytest.approx(box.centre[0], abs=1)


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
    nodes = json.loads(pictures.rendered(drawing, "json"))["objects"]
    assert {drawing.parts[node["name"]].place for node in nodes if node["pos"]} == {"SIGN_OFF", "BOARD_VOTE", "DONE"}


def test_the_stylesheet_agrees_with_the_looks():
    light, dark = (dict(re.findall(r"--diagram-([\w-]+): (#\w+)", rule)) for rule in STYLESHEET.split("}")[:2])
    assert light.items() <= COLOURS.items()
    assert set(re.findall(r"var\(--diagram-([\w-]+)", STYLESHEET)) <= set(light)
    assert set(dark) == set(COLOURS)
    assert len(set(COLOURS.values())) == len(COLOURS)
    signs = re.findall(r"\.mark-(\w+) \{[^}]*--mark-sign: (\d+)", STYLESHEET)
    assert signs == [(mark, str(index)) for index, mark in enumerate(MARK_LOOKS)]
    assert tuple(MARK_LOOKS) == MARKS


def test_a_remembered_diagram_belongs_to_its_own_process_and_view():
    for label in ("First", "Second", "Third"):
        process = labelled(label)
        for view in (View(), View(direction="right"), View()):
            assert pictures.inline_diagram(process, view) == pictures.inline_svg(draw(process, view))
