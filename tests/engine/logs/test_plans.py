from datetime import timedelta

from engine.formats.exporting.xes import Trace, written, xes_chunks
from engine.formats.logs.observed import plan_from_log
from engine.logs.matching import Corrections
from engine.simulation.plan import seconds_of
from tests.engine.checks.designs import design
from tests.event_logs import MONDAY, log_of

HOUR = 3600
BOTH = design("""
    states:
      ASK: {kind: start, outcomes: {ASKED: {next: BOTH}}}
      BOTH:
        tracks:
          IT: {states: {FIT: {kind: start, outcomes: {FITTED: {ends: complete}}}}}
          HR: {states: {SIGN: {kind: start, outcomes: {SIGNED: {ends: complete}}}}}
        outcomes: {READY: {after: 0, when: {tracks: {all: complete}}, next: PAY}}
      PAY: {outcomes: {PAID: {ends: complete}}}
""")


def test_a_step_in_a_track_has_waited_since_its_holder_was_entered(tmp_path):
    steps = list(enumerate(("Ask", "Fit", "Sign", "Pay")))
    rows = (f"{case},{name},{MONDAY + timedelta(hours=hour)}\n" for case in range(20) for hour, name in steps)
    log = log_of(tmp_path, "Case,Activity,Time\n" + "".join(rows))
    states = plan_from_log(BOTH, log, Corrections()).plan.states
    hours = {key: seconds_of(BOTH, states[key].delay) / HOUR for key in ("IT/FIT", "HR/SIGN", "PAY")}
    assert hours == {"IT/FIT": 1, "HR/SIGN": 2, "PAY": 1}


def test_a_visit_in_our_own_log_is_not_all_work(tmp_path):
    visit = MONDAY, MONDAY + timedelta(hours=4), written({"concept:name": "Ask", "state": "ASK"})
    log = log_of(tmp_path, b"".join(xes_chunks("Own", [Trace({}, [visit])])), name="own.xes")
    asking = plan_from_log(BOTH, log, Corrections()).plan.states["ASK"]
    assert seconds_of(BOTH, asking.work) == 0 < seconds_of(BOTH, asking.delay)
