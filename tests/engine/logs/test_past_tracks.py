"""A case that reaches or leaves a state with tracks by a way that the design lacks."""

import pytest

from engine.definition.editing.workbench import Workbench
from engine.logs.adding import add_deviation
from engine.logs.fit import fit_of
from tests.engine.logs.test_fit import TRACKS, WHOLE, design_of
from tests.event_logs import log_of


@pytest.mark.parametrize(
    ("before", "found"), [("", ("skipped", None, "PREPARE")), ("A Call", ("unknown", "A", "Call"))]
)
def test_it_is_one_deviation_whichever_track_is_first_and_can_be_added(tmp_path, before, found):
    paths = (WHOLE[TRACKS], f"{before} Order Sign Check Fit D", f"{before} Sign Order Check Fit D")
    log = log_of(tmp_path, dict.fromkeys(paths, 1))
    (deviation,) = fit_of(TRACKS.process, log).deviations
    assert (deviation.identity, deviation.cases) == (found, 2)
    add_deviation(bench := Workbench.apart(TRACKS), deviation, log.activities)
    assert fit_of(bench.result().process, log).fitting == 3


def test_a_skipped_step_is_named_though_its_track_might_have_been_refused(tmp_path):
    design = design_of("""
    states:
      BOTH:
        kind: start
        tracks:
          LAW:
            states:
              READ: {kind: start, outcomes: {AGREED: {next: SIGN}, REFUSED: {ends: denied}}}
              SIGN: {outcomes: {SIGNED: {ends: complete}}}
        outcomes: {READY: {after: 0, when: {tracks: {all: complete}}, next: PAY}}
      PAY: {outcomes: {PAID: {ends: complete}}}
""")
    (deviation,) = fit_of(design.process, log_of(tmp_path, {"Read Pay": 1})).deviations
    assert deviation.skipped == ("LAW/SIGN",)
