"""A table over a draft."""

import csv
import io
import random

import pytest

from engine.definition.changes.designs import changes, losses
from engine.definition.design import Design
from engine.definition.editing.merge import merge
from engine.definition.keys import fold
from engine.examples import examples
from engine.formats.catalog import ExportOptions, read_any, write_any
from engine.formats.errors import FileError
from engine.formats.process_file import read_file
from tests.engine.formats.bpmn.holders import random_holders
from tests.engine.formats.samples import EXAMPLES, TESTS, awkward_document, document_of
from tests.random_processes import random_document

PURCHASE = EXAMPLES["PURCHASE_REQUEST"]


def designs(document):
    return {fold(key): Design.in_document(document, key) for key in document.processes}


def imported(document, content, name="a.csv"):
    """The designs afterwards, on a site that has the document."""
    return designs(
        merge(document.library, read_any(content, name, drafts=lambda k: designs(document).get(fold(k))).document)
    )


def edited(old, new, document=PURCHASE):
    table = write_any(document, "csv").content.decode()
    assert old in table
    (before,), (after,) = designs(document).values(), imported(document, table.replace(old, new).encode()).values()
    return after, changes(before, after)


def texts(of):
    return {key: design.text for key, design in of.items()}


@pytest.mark.parametrize(("extension", "shape"), [("csv", "long"), ("csv", "wide"), ("xlsx", "long")])
def test_exporting_and_importing_changes_nothing(extension, shape):
    files = map(read_file, [*(TESTS / "cases").glob("*.yaml"), TESTS / "studio/editor/parts/everything.yaml"])
    for document in (
        *examples(),
        *files,
        awkward_document(),
        *map(random_holders, range(5)),
        *map(random_document, range(40)),
    ):
        content = write_any(document, extension, ExportOptions(shape=shape)).content
        assert texts(imported(document, content, f"a.{extension}")) == texts(designs(document))


def test_one_changed_cell_changes_only_where_its_options_lead():
    for seed in range(60):
        document, chance = random_document(seed), random.Random(seed)
        header, *rows = csv.reader(io.StringIO(write_any(document, "csv").content.decode()))
        states = sorted({row[0] for row in rows} - {"(any state)"})
        if not (arrows := [row for row in rows if row[2] not in ("", "(stays)", "(nowhere)")]):
            continue
        row = chance.choice(arrows)
        row[2] = chance.choice([state for state in states if state != row[2]])
        csv.writer(file := io.StringIO()).writerows([header, *rows])
        (before,), (after,) = designs(document).values(), imported(document, file.getvalue().encode()).values()
        (change,) = changes(before, after)
        assert without_destinations(after.spec.plain()) == without_destinations(before.spec.plain()), (seed, change)


def without_destinations(settings):
    if isinstance(settings, list):
        return list(map(without_destinations, settings))
    if not isinstance(settings, dict):
        return settings
    listed = given if isinstance(given := settings.get("next"), list) else [given]
    options = [{**each, "to": ""} if isinstance(each, dict) else "" for each in listed]
    return {key: options if key == "next" else without_destinations(value) for key, value in settings.items()}


def test_a_condition_goes_with_its_arrow():
    after, (change,) = edited("Approved,Board vote,", "Approved,Rework,")
    first, second = after.spec.states["REVIEW"].outcomes["APPROVED"].plain()["next"]
    assert (first["to"], first["when"], second["otherwise"]) == ("REWORK", {"amount": {"gt": 5000}}, True)
    assert not losses([change])


def test_a_removed_row_is_a_loss_and_a_new_row_brings_its_state_and_role():
    after, found = edited("Review,Expired,Refused,,start", "Review,Ask,Lapsed,Legal,start")
    assert [change.subject for change in losses(found)] == ["Review › Expired"]
    assert after.process.states["LAPSED"].kind == "cancelled"
    assert (after.spec.states["REVIEW"].outcomes["ASK"].by, after.process.groups["LEGAL"]) == (
        ("group:LEGAL",),
        "Legal",
    )


def test_a_replaced_role_takes_over_its_quorum():
    after, _ = edited("Ordered,Finance; Board", "Ordered,Finance; Directors")
    actions = after.process.states["BOARD_VOTE"].outcomes["APPROVED"].actions
    assert [(str(*action.by), action.count) for action in actions] == [("group:FINANCE", 1), ("group:DIRECTORS", 2)]


def test_an_action_that_another_outcome_needs_stays_as_it_is_for_that():
    outcomes = {key: {"needs": "TWO", "ends": "complete"} for key in ("GO", "STOP")}
    actions = {"TWO": {"by": "group:RED", "count": 2}}
    document = document_of(groups=["RED"], actions=actions, states={"A": {"kind": "start", "outcomes": outcomes}})
    after, _ = edited("Go,,Red", "Go,,Blue", document)
    seats = [(str(*each.by), each.count) for o in after.process.states["A"].outcomes.values() for each in o.actions]
    assert seats == [("group:BLUE", 2), ("group:RED", 2)]


def test_a_role_added_beside_several_approvals_is_refused():
    with pytest.raises(FileError, match="Board vote › Approved needs several approvals"):
        edited("Ordered,Finance; Board", "Ordered,Finance; Board; Legal")


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("Over budget; Not needed", "Over budget", "REVIEW.REJECTED"),
        ("Over budget;", "Over budget; Late;", "REVIEW.REJECTED"),
        ("Rework,Manager,start,N", "Rework,Manager,start,Y", "REVIEW.RETURNED"),
        ("Rework,Manager", "Rework,Finance", "REVIEW.RETURNED"),
        ("Withdrawn,,,,cancelled", "Withdrawn,,,,denied", "WITHDRAWN"),
    ],
)
def test_any_other_cell_changes_only_its_part(old, new, place):
    assert [str(change.place) for change in edited(old, new)[1]] == [place]


def test_what_a_table_has_no_column_for_stays():
    rows = csv.reader(io.StringIO(write_any(PURCHASE, "csv").content.decode()))
    table = "\n".join(",".join(row[:3]) for row in rows).encode()
    assert texts(imported(PURCHASE, table, "Purchase request.csv")) == texts(designs(PURCHASE))


def test_a_closing_state_that_gets_a_way_out_no_longer_closes():
    first = b"State,Outcome,Next state\nAsked,Pay,Paid\n"
    (after,) = imported(read_any(first, "a.csv").document, first + b"Paid,File,Filed\n").values()
    assert [state.kind for state in after.process.states.values()] == ["start", "normal", "complete"]


def test_a_new_process_beside_a_draft_takes_nothing_from_it():
    table = write_any(PURCHASE, "csv").content + b"Review,Rejected,Refused,,,,Other\r\n"
    after = imported(PURCHASE, table)
    assert after["purchase_request"].spec == PURCHASE.processes["PURCHASE_REQUEST"]
    assert not after["other"].process.states["REVIEW"].outcomes["REJECTED"].qualifiers
