from dataclasses import replace
from itertools import pairwise

import pytest

from benchmarks.diagram import only_process
from benchmarks.processes import long_process, tangled_process
from engine.diagram.drawing import draw
from engine.diagram.overlay import Overlay
from engine.diagram.view import View
from tests.engine.diagram.samples import CASES, box, groups, heading, page, position, process_of, random_process, words

JOB, PURCHASE, TICKET = CASES["STANDARD_JOB_APPLICATION"], CASES["PURCHASE"], CASES["SUPPORT_TICKET"]
DISABLED = process_of(
    {
        "A": {"kind": "start", "outcomes": {"GO": {"next": ["B", "C"]}, "NO": {"next": "C", "child_disabled": True}}},
        "B": {"child_disabled": True},
        "C": {"kind": "complete"},
    }
)


def state_positions(picture):
    return {group.get("data-place"): position(group) for group in groups(picture, "state")}


def caption_words(picture, place):
    return [words(group) for group in groups(picture, "caption", place)]


def edge_and_sign(picture, key):
    edge, *sign = groups(picture, "state", key)[0].findall("path")
    return edge.get("fill"), tuple(line.get("d") for line in sign)


def keys_of(process):
    outcomes = [(f"{s.key}.{o.key}", o) for s in process.states.values() for o in s.outcomes.values()]
    outcomes += [(f"everywhere:{key}", outcome) for key, outcome in process.everywhere.items()]
    transitions = {f"{place}>{option.path}" for place, outcome in outcomes for option in outcome.options}
    return {*process.states, *(place for place, _ in outcomes)}, transitions


@pytest.mark.parametrize(
    "process",
    [
        *CASES.values(),
        *map(random_process, range(40)),
        only_process(tangled_process(25, 25)),
        only_process(tangled_process(200, 3, phases=8)),
    ],
)
def test_every_state_outcome_and_transition_can_be_clicked_and_marked(process):
    picture = page(process, direction="down" if len(process.states) % 2 else "right")
    places, transitions = keys_of(process)
    places |= {f"track:{path}" for path in process.tracks}
    assert {element.get("data-place") for element in picture.iterfind(".//*[@data-place]")} == places
    marks = {key for element in picture.iterfind(".//*[@data-marks]") for key in element.get("data-marks").split()}
    assert marks == places | transitions
    starts = {element.get("data-place") for element in picture.iterfind(".//*[@data-start]")}
    assert starts == {key for key, state in process.states.items() if state.kind == "start" and not state.track}


@pytest.mark.parametrize(("direction", "across", "along"), [("down", 0, 1), ("right", 1, 0)])
def test_the_main_path_is_straight(direction, across, along):
    path = [state_positions(page(JOB, direction=direction))[key] for key in JOB.states]
    assert all(abs(a[across] - b[across]) < 1 and a[along] < b[along] for a, b in pairwise(path))


def test_the_main_path_avoids_a_refusal_that_is_listed_first():
    start = {"kind": "start", "outcomes": {"NO": {"next": "REFUSED"}, "YES": {"next": "DONE"}}}
    at = state_positions(page(process_of({"A": start, "REFUSED": {"kind": "denied"}, "DONE": {"kind": "complete"}})))
    assert at["A"][0] == at["DONE"][0] != at["REFUSED"][0]


def test_the_main_path_stays_straight_through_a_disabled_step():
    def step(onward, **settings):
        return {"outcomes": {"YES": {"next": onward}, "NO": {"next": "REFUSED"}}, **settings}

    steps = {"A": step("B", kind="start"), "B": step("C", child_disabled=True), "C": step("DONE")}
    at = state_positions(page(process_of({**steps, "DONE": {"kind": "complete"}, "REFUSED": {"kind": "denied"}})))
    assert at["A"][0] == at["B"][0] == at["C"][0] == at["DONE"][0] != at["REFUSED"][0]


def test_kinds_differ_in_sign_and_in_colour():
    states = {kind.upper(): {"kind": kind} for kind in ("start", "normal", "complete", "denied", "cancelled")}
    picture = page(process_of({**states, "ROUTE": {"outcomes": {"ON": {"after": "0", "next": "NORMAL"}}}}))
    colours, signs = zip(*(edge_and_sign(picture, key) for key in (*states, "ROUTE")), strict=True)
    assert len(set(signs)) == len(set(colours)) == 6


def test_a_closing_state_that_awaits_its_ending_is_not_drawn_as_finished():
    picture = page(JOB)
    assert words(groups(picture, "state", "APPLICATION_CLOSED")[0])[0] == "Application closed"
    assert "complete" not in edge_and_sign(picture, "APPLICATION_CLOSED")[0]
    assert words(groups(picture, "stub", "APPLICATION_CLOSED.HIRED")[0]) == ["Complete"]


def test_preset_endings_show_on_the_arrow_or_on_its_stub():
    picture = page(JOB)
    assert caption_words(picture, "SEEK_REFERENCES.PASSED") == [["Passed", "ends as Hired"]]
    assert ["Not hired", "Application closed"] in map(words, groups(picture, "stub", "APPLICATION_CLOSED"))


def test_outcomes_that_lead_the_same_way_share_an_arrow():
    (arrow,) = groups(page(PURCHASE), "arrow", "REVIEW.REJECTED")
    assert [words(caption) for caption in groups(arrow, "caption")] == [["Rejected"], ["Expired", "after 7 days"]]


def test_staying_and_going_back_need_no_long_arrows():
    picture = page(TICKET)
    assert caption_words(groups(picture, "state", "WORK")[0], "WORK.CLAIM") == [
        ["Claim", "Assignee is blank", "by Agents"]
    ]
    assert words(groups(picture, "stub", "QUESTION.ANSWERED")[0]) == ["Previous state"]


def test_an_everywhere_outcome_is_drawn_once():
    assert len(groups(page(PURCHASE), "arrow", "everywhere:WITHDRAW")) == 1


def test_mistakes_are_visible():
    outcomes = {"GO": {"next": "GONE"}, "WAIT": {}, "BACK": {"next": "A.GO"}}
    picture = page(process_of({"A": {"kind": "start", "outcomes": outcomes}}))
    assert [words(stub) for stub in groups(picture, "stub")] == [["Gone"], ["No next step"], ["This state again"]]
    assert "presets Go, which is no ending" in " ".join(caption_words(picture, "A.BACK")[0])


def test_a_card_says_who_and_by_when_and_an_arrow_its_condition():
    picture = page(PURCHASE)
    assert words(groups(picture, "state", "REVIEW")[0]) == [
        "Review",
        "The requester’s manager",
        "Within 3 working days",
    ]
    assert sorted(caption_words(picture, "REVIEW.APPROVED")) == [
        ["Approved", "Amount > 5,000"],
        ["Approved", "otherwise"],
    ]


def test_an_arrow_names_its_people_only_if_they_are_not_the_cards():
    assert caption_words(page(PURCHASE), "BOARD_VOTE.APPROVED") == [["Approved"]]
    assert caption_words(page(PURCHASE), "BOARD_VOTE.REJECTED") == [["Rejected", "by Board"]]


def test_details_can_be_turned_off():
    picture = page(PURCHASE, details=False)
    assert words(groups(picture, "state", "REVIEW")[0]) == ["Review"]
    assert caption_words(picture, "REVIEW.APPROVED") == [["Approved"]] * 2


def test_disabled_things_are_dashed_or_hidden():
    assert groups(page(DISABLED), "state", "B")[0].find("*[@stroke-dasharray]") is not None
    assert caption_words(page(DISABLED), "A.NO") == [["No (disabled)"]]
    hidden = page(DISABLED, disabled=False)
    assert set(state_positions(hidden)) == {"A", "C"}
    assert [group.get("data-marks") for group in groups(hidden, "caption")] == ["A.GO A.GO>C"]


def test_phases_are_boxes_unless_switched_off():
    process = process_of({"A": {"phase": "One"}, "B": {"phase": "Two"}, "C": {"phase": "One"}})
    assert sorted(map(words, groups(page(process), "phase"))) == [["One"], ["Two"]]
    assert not groups(page(process, phases=False), "phase")


def test_each_state_is_in_its_own_box_even_where_phases_interleave():
    process = only_process(tangled_process(20, 2, phases=3))
    picture = page(process)
    boxes = [(" ".join(words(phase)), *box(phase)) for phase in groups(picture, "phase")]
    for key, (x, y) in state_positions(picture).items():
        around = [name for name, left, top, right, bottom in boxes if left < x < right and top < y < bottom]
        assert around == [process.states[key].phase]


def test_a_neighbourhood_holds_what_leads_in_and_out():
    assert set(state_positions(page(PURCHASE, around="rework"))) == {"REVIEW", "REWORK", "WITHDRAWN", None}
    assert set(state_positions(page(PURCHASE, around="REFUSED"))) == {"REVIEW", "BOARD_VOTE", "REFUSED"}
    assert draw(PURCHASE, View(around="DELETED")).dot == draw(PURCHASE).dot


def test_the_heading_has_the_title_and_a_legend_of_what_occurs():
    assert heading(page(CASES["CONTRACT"], title="계약\nVersion 2")) == [
        "계약",
        "Version 2",
        "Start",
        "Someone decides",
        "Complete",
    ]
    assert heading(page(PURCHASE, legend=False)) == []


def test_an_overlay_is_drawn_with_signs_notes_and_legend_entries():
    overlay = Overlay({"REVIEW": "visited", "REVIEW.APPROVED>ORDERED": "error"}, {"REVIEW": "12 open"})
    picture = page(PURCHASE, overlay)
    (card,), (bare,) = groups(picture, "state", "REVIEW"), groups(page(PURCHASE), "state", "REVIEW")
    assert [words(groups(card, role)[0]) for role in ("mark", "figures")] == [["•"], ["12 open"]]
    assert card.find("rect").attrib.items() >= {(size, bare.find("rect").get(size)) for size in ("width", "height")}
    assert sorted(first for first, _ in caption_words(picture, "REVIEW.APPROVED")) == ["Approved", "× Approved"]
    assert heading(picture)[-2:] == ["Path so far", "Error"]


def test_an_empty_process_says_so():
    assert list(page(process_of({})).itertext()) == ["No states yet"]


def test_a_thumbnail_shows_the_beginning_and_counts_the_rest():
    picture = page(only_process(long_process(300)), thumbnail=True)
    said = [text for text in picture.itertext() if text != "…"]
    assert said == [*(f"Step {number}" for number in range(1, 10)), "291 more states"]
    assert float(picture.get("width")) / float(picture.get("height")) < 3, "It wraps, to fill its card."
    assert picture.find(".//*[@data-place]") is None


@pytest.mark.parametrize("phased", [False, True])
@pytest.mark.parametrize(("direction", "across"), [("down", 0), ("right", 1)])
def test_a_long_process_folds_in_reading_order_to_the_shape_of_a_slide(direction, across, phased):
    process = only_process(long_process(40))
    for index, state in enumerate(process.states.values()):
        state.phase = f"Phase {index // 5}" if phased else ""
    picture = page(process, direction=direction)
    assert 0.7 < float(picture.get("width")) / float(picture.get("height")) < 2
    levels = [state_positions(picture)[f"STEP_{number}"][across] for number in (1, 20, 38)]
    assert levels == sorted(set(levels))


def test_a_new_label_moves_no_arrow_to_the_other_side():
    def sides(process):
        picture = page(process)
        axis = state_positions(picture)["INTERVIEW"][0]
        return {group.get("data-marks"): position(group)[0] < axis for group in groups(picture, "caption")}

    states = {**JOB.states, "MAKE_OFFER": replace(JOB.states["MAKE_OFFER"], label="Make a written offer at once")}
    assert sides(replace(JOB, states=type(JOB.states)(states))) == sides(JOB)


@pytest.mark.parametrize("switches", [{"thumbnail": True}, {"direction": "right"}])
def test_a_narrow_card_grows_rather_than_break_a_word(switches):
    process = process_of({"A": {"kind": "start", "label": "Recommendation of Development"}})
    (card,) = groups(page(process, **switches), "state")
    assert " ".join(words(card)).startswith("Recommendation of Development")
