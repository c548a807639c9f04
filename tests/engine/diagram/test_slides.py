"""A large process, whole and in parts."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

from benchmarks.diagram import only_process
from benchmarks.processes import long_process
from engine.definition.compile import compile_document
from engine.diagram.drawing import draw
from engine.diagram.overlay import Overlay
from engine.diagram.view import View
from engine.formats.catalog import read_any
from engine.formats.process_file import read_file
from tests.engine.diagram.samples import groups, page, position, process_of, random_process, words

MORTGAGE = compile_document(read_file(Path(__file__).with_name("mortgage.yaml")))["MORTGAGE"]


@pytest.mark.parametrize("direction", ["down", "right"])
def test_folds_fall_between_phases(direction):
    boxes = [" ".join(words(box)) for box in groups(page(MORTGAGE, direction=direction), "phase")]
    assert len(boxes) == len(set(boxes)) == 7


@pytest.mark.parametrize("direction", ["down", "right"])
def test_no_side_state_is_parted_from_its_phase(direction):
    table = Path(__file__).with_name("new_product.csv")
    process = compile_document(read_any(table.read_bytes(), table.name).document)["NEW_PRODUCT"]
    assert len(groups(page(process, direction=direction), "phase")) == 5


def test_a_fold_leaves_no_closing_state_on_its_own():
    picture = page(MORTGAGE)
    (tail,), (head,) = (groups(picture, "state", key) for key in ("TITLE_REMEDY", "DECLINED"))
    assert 0 < position(head)[1] - position(tail)[1] < 200


def test_a_rework_state_stays_by_the_step_that_it_repeats():
    states = {f"S{n}": {"outcomes": {"ON": {"next": f"S{n + 1}"}}} for n in range(14)}
    states["S0"]["kind"] = "start"
    for key in ("S1", "S13"):
        states[key]["outcomes"]["REDO"] = {"next": "REWORK"}
    states |= {"S14": {"kind": "complete"}, "REWORK": {"outcomes": {"DONE": {"next": "S0"}}}}
    picture = page(process_of(states))
    assert position(groups(picture, "state", "REWORK")[0])[1] == position(groups(picture, "state", "S2")[0])[1]
    assert [words(stub) for stub in groups(picture, "stub")] == [["Rework"]]


def test_the_main_path_stays_straight_past_side_branches():
    picture = page(MORTGAGE)
    keys = ["IDENTITY_CHECK", "SANCTIONS_SCREENING", "CREDIT_SEARCH", "INCOME_VERIFICATION", "AFFORDABILITY_CHECK"]
    across = [position(groups(picture, "state", key)[0])[0] for key in keys]
    assert all(abs(a - b) < 10 for a, b in pairwise(across))


@pytest.mark.parametrize(("direction", "across"), [("down", 0), ("right", 1)])
def test_the_main_path_stays_straight_where_a_phase_ends_in_a_side_branch(direction, across):
    states = {
        "A": {"kind": "start", "phase": "One", "outcomes": {"ON": {"next": "B"}, "ASK": {"next": "SIDE"}}},
        "SIDE": {"phase": "One", "outcomes": {"BACK": {"next": "A"}}},
        "B": {"phase": "Two", "outcomes": {"ON": {"next": "C"}}},
        "C": {"kind": "complete"},
    }
    picture = page(process_of(states), direction=direction)
    assert len({position(groups(picture, "state", key)[0])[across] for key in "ABC"}) == 1
    assert [words(caption) for caption in groups(picture, "caption", "A.ON")] == [["On"]]


def test_an_overview_has_a_box_for_each_phase_and_only_the_arrows_between_them():
    overlay = Overlay({"PRICING": "slowest"}, {"PRICING": "median 9 days", "OFFER_SENT": "median 1 day"})
    picture = page(MORTGAGE, overlay, overview=True, direction="right", phases=False)
    boxes = sorted((box for box in groups(picture, "state") if groups(box, "caption")), key=position)
    names = ["Intake", "Assessment", "Valuation", "Underwriting", "Offer", "Legal", "Completion"]
    assert [words(box)[0] for box in boxes] == names
    listed = [words(caption) for caption in groups(boxes[4], "caption")]
    assert listed == [["▲ Pricing", "median 9 days"], ["Offer drafted"], ["Offer check"], ["Offer sent"]]
    assert groups(picture, "arrow", "OFFER_SENT.ACCEPTED")
    assert not groups(picture, "arrow", "PRICING.PRICED")
    assert groups(picture, "state", "COMPLETED")


def test_an_overview_counts_what_it_has_no_room_for_and_can_still_mark_it():
    states = {f"S{n}": {"phase": "All", "outcomes": {f"O{n}": {"next": [f"S{n + 1}", "END"]}}} for n in range(12)}
    picture = page(process_of({**states, "S12": {"phase": "All"}, "END": {"kind": "complete"}}), overview=True)
    counts = {words(each)[0]: each.get("data-marks") for each in groups(picture, "caption") if "more" in words(each)[0]}
    assert (counts["and 6 more"], "S10.O10>END" in counts["and 10 more"]) == ("S7 S8 S9 S10 S11 S12", True)


def test_a_process_without_phases_has_an_overview_of_its_stretches():
    picture = page(only_process(long_process(40)), overview=True)
    boxes = sorted(
        (box for box in groups(picture, "state") if groups(box, "caption")), key=lambda box: position(box)[1]
    )
    assert len(boxes) == 6
    assert re.fullmatch(r"Step 1 to Step \d", " ".join(words(boxes[0])))


def test_one_phase_is_drawn_with_its_ways_in_and_out():
    picture = page(MORTGAGE, phase="offer")
    assert {state.get("data-place") for state in groups(picture, "state")} == {
        key for key, state in MORTGAGE.states.items() if state.phase == "Offer"
    }
    stubs = {" ".join(words(stub)) for stub in groups(picture, "stub")}
    assert stubs >= {"From Underwriting", "From Credit committee", "Solicitor instructed", "Lapsed"}
    assert draw(MORTGAGE, View(phase="Deleted")).dot == draw(MORTGAGE).dot


@pytest.mark.parametrize("seed", range(15))
def test_any_phase_overview_and_thumbnail_can_be_drawn(seed):
    process = random_process(seed)
    inside = {key for key, state in process.states.items() if state.phase == "a"}
    drawn = {state.get("data-place") for state in groups(page(process, phase="a"), "state")} - {None}
    assert drawn == (inside or set(process.states))
    named = {element.get("data-place") for element in page(process, overview=True).iterfind(".//*[@data-place]")}
    marked = " ".join(each.get("data-marks", "") for each in page(process, overview=True).iter()).split()
    assert named | set(marked) >= set(process.states)
    assert list(page(process, thumbnail=True, direction="right").itertext())
