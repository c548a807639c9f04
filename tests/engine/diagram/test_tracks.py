"""Holders and their bands, under every switch and in every file."""

import json
from dataclasses import replace

import pytest

from engine.definition.changes.designs import changes
from engine.definition.design import Design
from engine.definition.spec.places import Place, with_part
from engine.diagram.charts.comparison import change_marks, combined
from engine.diagram.drawing import draw
from engine.diagram.overlay import Overlay
from engine.diagram.picture import rendered, svg
from engine.diagram.view import View
from engine.formats.exporting.mermaid import write_mermaid
from engine.formats.exporting.options import ExportOptions
from engine.formats.process_file import read_file
from tests.engine.checks.designs import design
from tests.engine.diagram.samples import TRACKS, box, groups, heading, page, random_process, words
from tests.searches import design_of

DOCUMENT = read_file("tests/engine/diagram/tracks.yaml")


def places(picture, role="state"):
    return {group.get("data-place") for group in groups(picture, role)} - {None}


def said(picture, role, place):
    return " ".join(words(groups(picture, role, place)[0]))


def test_each_state_stands_in_the_band_of_its_track():
    picture = page(TRACKS)
    assert places(picture) == set(TRACKS.states)
    for state in (state for state in TRACKS.states.values() if state.track):
        (band,) = groups(picture, "track", f"track:{state.track}")
        corner, outline = complex(band.get("origin")), band.find("rect")
        left, top, right, bottom = box(groups(picture, "state", state.key)[0])
        assert corner.real < left < right < corner.real + float(outline.get("width"))
        assert corner.imag < top < bottom < corner.imag + float(outline.get("height"))
    assert [each.get("data-place") for each in picture.iter() if "data-start" in each.attrib] == ["PLAN"]


def test_an_exit_just_before_a_holder_ends_above_it_and_not_beyond_it():
    process = design("""
    states:
      ASK: {kind: start, outcomes: {YES: {next: BOTH}, NO: {ends: denied}}}
      BOTH:
        tracks: {IT: {states: {FIT: {kind: start, outcomes: {DONE: {next: END}}}, END: {kind: complete}}}}
        outcomes: {READY: {after: 0, when: {tracks: {all: complete}}, next: OVER}}
      OVER: {kind: complete}
    """)
    picture = page(process)
    (stub,) = groups(picture, "stub")
    assert box(stub)[3] < complex(groups(picture, "state", "BOTH")[0].get("origin")).imag


def test_a_band_says_when_it_runs_and_what_it_uses():
    picture = page(TRACKS)
    assert said(picture, "track", "track:LEASE") == "Lease only if Staff > 50 shared piece: Lease review"
    assert said(picture, "track", "track:PARTY") == "Party (disabled)"
    assert said(picture, "caption", "everywhere:NETWORK/GIVE_UP") == "Give up by IT"
    assert "Holds tracks" in heading(picture)
    assert "track:PARTY" not in places(page(TRACKS, disabled=False), "track")


def test_a_join_reads_as_a_sentence_and_is_no_timer():
    picture = page(TRACKS)
    assert said(picture, "caption", "WORK.READY") == "Ready when every track is complete"
    assert said(picture, "caption", "NETWORK/TEST.PASSED") == "Passed when the track Wifi is complete"
    assert "After a time" not in heading(picture)


@pytest.mark.parametrize("switches", [{"tracks": False}, {"folded": frozenset({"WORK"})}, {"overview": True}])
def test_a_folded_holder_lists_its_tracks_with_the_marks_of_what_they_hide(switches):
    picture = page(TRACKS, Overlay({"NETWORK/WIFI/SURVEY": "error"}, {"NETWORK/CABLE": "3 open"}), **switches)
    assert places(picture) <= {"PLAN", "WORK", "MOVED"}
    assert said(picture, "caption", "track:NETWORK") == "× Network"
    assert "Survey" in groups(picture, "caption", "track:NETWORK")[0].get("data-hides")


def test_one_band_folds_by_itself():
    picture = page(TRACKS, folded=frozenset({"track:NETWORK"}))
    assert places(picture) == {"PLAN", "WORK", "MOVED", "LEASE/READ", "PARTY/INVITE"}
    assert "NETWORK/CABLE.LAID" in groups(picture, "track", "track:NETWORK")[0].get("data-marks").split()


def test_an_excerpt_keeps_the_holders_round_it():
    assert places(page(TRACKS, around="NETWORK/WIFI/SURVEY")) == {"WORK", "NETWORK/TEST", "NETWORK/WIFI/SURVEY"}
    assert places(page(TRACKS, around="PLAN")) == {"PLAN", "WORK"}
    assert places(page(TRACKS, phase="Wiring")) == {"WORK", "NETWORK/CABLE"}


def test_lanes_are_drawn_within_each_band():
    lanes = [" ".join(words(lane)) for lane in groups(page(TRACKS, lanes=True), "lane")]
    assert {"Several parties", "IT", "Lawyers"} <= set(lanes)


def test_a_folded_holder_lies_in_the_lane_of_those_who_still_decide():
    process = design("""
        groups: {OPS: {label: Operators}}
        states:
          WORK:
            kind: start
            tracks:
              T:
                states:
                  DO: {kind: start, by: group:OPS, outcomes: {DONE: {ends: complete}}}
                  OLD: {child_disabled: true, by: manager, outcomes: {DONE: {ends: complete}}}
            outcomes: {OVER: {after: 0, when: {tracks: {all: complete}}, ends: complete}}
    """)
    assert [words(lane) for lane in groups(page(process, lanes=True, tracks=False), "lane")] == [["Operators"]]


def test_files_have_no_buttons():
    assert groups(page(TRACKS), "chevron")
    assert "chevron" not in svg(draw(TRACKS))


def test_graphviz_nests_the_clusters():
    objects = json.loads(rendered(draw(TRACKS), "json"))["objects"]
    wifi, network = (next(o for o in objects if f"<b>{name}</b>" in o["label"]) for name in ("Wifi", "Network"))
    assert set(wifi["nodes"]) < set(network["nodes"])


def test_mermaid_nests_the_boxes():
    lines = write_mermaid(TRACKS, ExportOptions())[0].decode().splitlines()
    work, network, wifi = (next(line for line in lines if name in line) for name in ("Work", "Network", '"Wifi'))
    assert work.index("subgraph") < network.index("subgraph") < wifi.index("subgraph")


@pytest.mark.parametrize("seed", range(6))
def test_any_draft_is_drawn_under_any_switch(seed):
    process = random_process(seed, depth=seed % 3 + 1)
    assert rendered(draw(process), "json")
    for switches in ({"disabled": False}, {"thumbnail": True}, {"overview": True}, {"phase": "a", "lanes": True}):
        assert svg(draw(process, View(**switches)))
    for key in process.states:
        assert key in places(page(process, around=key))


def test_a_comparison_shows_a_track_that_was_removed():
    before = Design.in_document(DOCUMENT, "MOVE")
    after = replace(before, spec=with_part(before.spec, Place("track", "NETWORK/WIFI"), None))
    marks = change_marks(before, after, changes(before, after))
    assert {marks[key] for key in ("track:NETWORK/WIFI", "NETWORK/WIFI/SURVEY", "NETWORK/WIFI/SURVEY.GOOD")} == {
        "removed"
    }
    assert places(page(combined(before, after).process)) == set(TRACKS.states)


def test_a_comparison_marks_an_option_however_it_spells_its_state():
    def leading(*options):
        ends = {key: {"kind": "complete"} for key in ("PAID", "FILED", "SENT")}
        return design_of({"states": {"CHECK": {"kind": "start", "outcomes": {"OK": {"next": options}}}, **ends}})

    before, after = leading("paid", "filed"), leading("PAID", "sent")
    marks = change_marks(before, after, changes(before, after))
    assert marks == {"CHECK.OK>FILED": "removed", "CHECK.OK>SENT": "added"}
    options = combined(before, after).process.states["CHECK"].outcomes["OK"].options
    assert [option.path for option in options] == ["PAID", "SENT", "FILED"]
