import pytest

from benchmarks.processes import long_process
from engine.diagram.overlay import Overlay
from engine.diagram.view import View
from engine.formats.catalog import ExportOptions, write_any
from tests.engine.formats.samples import AWKWARD, EXAMPLES, awkward_document, browser_with, document_of
from tests.random_processes import random_document

PURCHASE = EXAMPLES["PURCHASE_REQUEST"]


@pytest.fixture(scope="module")
def in_mermaid():
    with browser_with("mermaid/dist/mermaid.min.js") as evaluate:
        yield evaluate


def exported(document, overlay=None, **switches):
    return write_any(document, "mmd", ExportOptions(View(**switches), overlay, version="Draft")).content.decode()


def test_mermaid_parses_every_export(in_mermaid):
    overlay = Overlay({"REVIEW": "current", "REVIEW.APPROVED": "visited"}, {"REVIEW": "3 open: 50%"})
    for document in (*EXAMPLES.values(), document_of(states={}), *map(random_document, range(10))):
        text = exported(document, overlay, details=True)
        assert in_mermaid("text => mermaid.parse(text)", text)["diagramType"].startswith("flowchart")


def test_mermaid_shows_awkward_names_as_they_are(in_mermaid):
    draw = "async text => { document.body.innerHTML = (await mermaid.render('picture', text)).svg }"
    in_mermaid(draw, exported(awkward_document()))
    shown = in_mermaid("document.body.textContent").replace(" ", "")  # It wraps lines where it likes.
    for name in AWKWARD:
        assert shown.count(name.replace(" ", "")) >= 3, name  # as a state, an outcome and a phase
    assert '=A"b":<cd="e">#1·Draft' in shown


def test_the_switches_are_honoured():
    technical, change = EXAMPLES["TECHNICAL_JOB_APPLICATION"], EXAMPLES["CHANGE_REQUEST"]
    assert "flowchart LR" in exported(PURCHASE, direction="right")
    assert ["manager" in exported(PURCHASE, details=on) for on in (True, False)] == [True, False]
    assert ["subgraph" in exported(change, phases=on) for on in (True, False)] == [True, False]
    assert ["Candidate cancelled" in exported(technical, disabled=on) for on in (True, False)] == [True, False]
    assert "Application received" not in exported(technical, around="MAKE_OFFER")


def test_a_diagram_past_mermaids_limits_says_so():
    assert "maxEdges" in write_any(long_process(300), "mmd").notes[-1]
