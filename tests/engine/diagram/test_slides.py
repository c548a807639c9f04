"""A large process, whole and in parts."""

from itertools import pairwise
from pathlib import Path

import pytest

from engine.definition.compile import compile_document
from engine.diagram.drawing import draw
from engine.diagram.view import View
from engine.formats.process_file import read_file
from tests.engine.diagram.samples import groups, page, position, random_process, words

MORTGAGE = compile_document(read_file(Path(__file__).with_name("mortgage.yaml")))["MORTGAGE"]


@pytest.mark.parametrize("direction", ["down", "right"])
def test_folds_fall_between_phases(direction):
    boxes = [words(box)[0] for box in groups(page(MORTGAGE, direction=direction), "phase")]
    assert len(boxes) == len(set(boxes)) == 7


def test_a_fold_leaves_no_closing_state_on_its_own():
    picture = page(MORTGAGE)
    (tail,), (head,) = (groups(picture, "state", key) for key in ("TITLE_REMEDY", "DECLINED"))
    assert 0 < position(head)[1] - position(tail)[1] < 200


def test_the_main_path_stays_straight_past_side_branches():
    picture = page(MORTGAGE)
    keys = ["IDENTITY_CHECK", "SANCTIONS_SCREENING", "CREDIT_SEARCH", "INCOME_VERIFICATION", "AFFORDABILITY_CHECK"]
    across = [position(groups(picture, "state", key)[0])[0] for key in keys]
    assert all(abs(a - b) < 10 for a, b in pairwise(across))


def test_one_phase_is_drawn_with_its_ways_in_and_out():
    picture = page(MORTGAGE, phase="offer")
    assert {state.get("data-place") for state in groups(picture, "state")} == {
        key for key, state in MORTGAGE.states.items() if state.phase == "Offer"
    }
    stubs = {" ".join(words(stub)) for stub in groups(picture, "stub")}
    assert stubs >= {"From Underwriting", "From Credit committee", "→ Solicitor instructed", "⊘ Lapsed"}
    assert draw(MORTGAGE, View(phase="Deleted")).dot == draw(MORTGAGE).dot


@pytest.mark.parametrize("seed", range(15))
def test_any_phase_and_any_thumbnail_can_be_drawn(seed):
    process = random_process(seed)
    inside = {key for key, state in process.states.items() if state.phase == "a"}
    drawn = {state.get("data-place") for state in groups(page(process, phase="a"), "state")} - {None}
    assert drawn == (inside or set(process.states))
    assert list(page(process, thumbnail=True, direction="right").itertext())
