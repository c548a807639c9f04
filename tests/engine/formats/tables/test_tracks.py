"""The Track column."""

import pytest

from engine.checks.quick import quick_findings
from engine.definition.compile import compile_document
from engine.definition.design import Design
from engine.definition.spec.scenario import Step
from engine.formats.catalog import ExportOptions, read_any, write_any
from engine.formats.errors import FileError
from engine.scenarios.playing.dry_run import DryRun
from tests.engine.formats.samples import CONTRACTS, ONBOARDING, only_process, transitions

TYPED = """State,Track,Outcome,Next state,Role
Prepare,,Ready,Started,
,,Failed,Refused,
Order,{it},Ordered,Set up,IT
,,Rejected,,IT
Set up,{it},Done,,IT
Assign,{desk},Assigned,,Facilities
"""


def outline(process):
    joins = {
        (state.key, each.key, each.when)
        for state in process.states.values()
        for each in state.outcomes.values()
        if state.tracks and each.is_instant
    }
    tracks = [(each.key, each.label, each.holder, each.uses, each.disabled) for each in process.tracks.values()]
    return transitions(process), tracks, joins


@pytest.mark.parametrize(("extension", "shape"), [("csv", "long"), ("csv", "wide"), ("xlsx", "long")])
@pytest.mark.parametrize("document", [ONBOARDING, CONTRACTS])
def test_tracks_pieces_and_joins_come_back(document, extension, shape):
    back = read_any(write_any(document, extension, ExportOptions(shape=shape)).content, f"a.{extension}").document
    before, after = ({key: outline(p) for key, p in compile_document(each).items()} for each in (document, back))
    assert after == before


@pytest.mark.parametrize("holder", ["Prepare › ", "prepare / ", "PREPARE/", "Prepare > ", ""])
def test_a_typed_table_runs_its_tracks_and_joins_them(holder):
    reading = read_any(TYPED.format(it=f"{holder}IT", desk=f"{holder}Desk").encode(), "a.csv")
    process = only_process(reading.document)
    assert not quick_findings(process)
    assert ("Put in the state above" in " ".join(reading.notes)) == (not holder)
    for decisions, state in (("IT/ORDERED DESK/ASSIGNED IT/DONE", "STARTED"), ("IT/REJECTED", "REFUSED")):
        run = DryRun(process)
        run.play(Step(start={}))
        for name in decisions.split():
            assert run.request.state == "PREPARE"
            run.play(Step.model_validate({"decide": name, "as": "it_1" if "IT" in name else "facilities_1"}))
        assert run.request.state == state


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("IT,Order,Done,", "Line 2: It is not clear which state holds this track"),
        (",(uses Legal),,", "Line 2: This row is about a track"),
        ("A › L,(uses Legal),,\nA › L,Review,Done,Other", "Line 3: The track “A › L” uses a piece"),
        (" › ".join("AB" * 6) + ",Review,Done,", "nested more than 5 deep"),
    ],
)
def test_rows_that_cannot_be_placed_are_refused(rows, problem):
    with pytest.raises(FileError, match=problem):
        read_any(f"Track,State,Outcome,Next state\n{rows}".encode(), "a.csv")


def over_the_draft(table):
    draft = Design.in_document(ONBOARDING, "ONBOARDING")
    after = read_any(table.encode(), "onboarding.csv", drafts=lambda key: draft).document
    return draft.spec.states["PREPARE"].tracks, after.processes["ONBOARDING"].states["PREPARE"].tracks


def test_a_cell_changed_in_a_track_changes_only_that():
    table = write_any(ONBOARDING, "csv").content.decode()
    was, now = over_the_draft(table.replace("Assigned,,Facilities", "Assigned,,IT").replace("Prepare › IT,", "IT,"))
    assert now["DESK"].states["ASSIGN"].outcomes["ASSIGNED"].by == ("group:IT",)
    assert (now["DESK"].when, now["IT"], now["PAY"]) == (was["DESK"].when, was["IT"], was["PAY"])


def test_a_track_goes_with_its_rows_and_new_rows_add_one():
    rows = [row for row in write_any(ONBOARDING, "csv").content.decode().splitlines() if "› PAY" not in row]
    _, now = over_the_draft("\n".join([*rows, "Prepare › Badge,Print,Printed,,Security"]))
    assert list(now) == ["IT", "DESK", "BADGE"]
    assert now["BADGE"].states["PRINT"].plain()["kind"] == "start"


def test_a_table_with_no_track_column_leaves_the_tracks():
    was, now = over_the_draft("State,Outcome,Next state\nPreparing,All prepared,Ready to start")
    assert now == was


def test_a_row_switches_an_outcome_of_a_piece_and_keeps_the_rest_of_its_context():
    row = "Checks › Legal,Review,Waived,,,,Y"
    table = write_any(CONTRACTS, "csv").content.decode()
    assert row in table
    drafts = {key: Design.in_document(CONTRACTS, key) for key in CONTRACTS.processes}
    after = read_any(table.replace(row, row.replace("Waived", "Refused")).encode(), "a.csv", drafts=drafts.get)
    review = compile_document(after.document)["SUPPLIER_CONTRACT"].states["LEGAL/REVIEW"]
    assert [key for key, outcome in review.outcomes.items() if outcome.disabled] == ["REFUSED"]
    assert str(review.due_in) == "2bd"


GUARDED = """State,Track,Outcome,Next state,Role,Condition
Prepare,,Ready,Started,,
(track),Prepare › IT,,,,{condition}
Order,Prepare › IT,Ordered,,IT,
Assign,Prepare › Desk,Assigned,,Facilities,
Started,,,,,by Monday
"""


def test_a_comparison_in_the_row_of_a_track_says_when_it_starts():
    document = read_any(GUARDED.format(condition="cost > 100").encode(), "a.csv").document
    for cost, state in ((100, "STARTED"), (101, "PREPARE")):
        run = DryRun(only_process(document))
        run.play(Step(start={"data": {"cost": cost}}))
        run.play(Step.model_validate({"as": "facilities_1", "decide": "DESK/ASSIGNED"}))
        assert run.request.state == state
    assert "in a new process they always would: “IT”." in " ".join(write_any(document, "csv").notes)


def test_no_condition_is_left_out_unsaid():
    notes = " ".join(read_any(GUARDED.format(condition="for new staff").encode(), "a.csv").notes)
    assert "when a track starts: “for new staff”" in notes
    assert "have no outcome: “by Monday”" in notes
