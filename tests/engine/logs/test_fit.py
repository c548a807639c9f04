import pytest

from engine.definition.design import Design
from engine.definition.editing.workbench import Workbench
from engine.formats.exporting.xes import Trace, xes_chunks
from engine.formats.process_file import read_document, read_file
from engine.insights.lives import life_of
from engine.logs.adding import add_deviation, obstacle_to
from engine.logs.fit import fit_of
from engine.logs.matching import IGNORED, BadMatch, Corrections
from engine.logs.picture import with_deviations
from engine.operations.data_out.visits import _HOW, _event
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure
from tests.event_logs import log_of
from tests.random_processes import random_walk


def design_of(text):
    return Design.in_document(read_document(f"format: 1\nprocesses:\n  P:\n{text}".encode(), "yaml"), "P")


LINE = design_of("""
    states:
      A: {kind: start, outcomes: {SENT: {next: ROUTE}}}
      ROUTE: {outcomes: {ON: {after: 0, next: B}}}
      B: {outcomes: {AGREED: {next: C}, RETURNED: {next: FIX}, LATE: {after: 7d, ends: cancelled}}}
      C: {outcomes: {SIGNED: {next: D}, RETURNED: {next: FIX}}}
      FIX: {outcomes: {FIXED: {next: previous}}}
      D: {outcomes: {PAID: {next: END}}}
      END: {kind: complete}
      GONE: {kind: cancelled}
    everywhere:
      WITHDRAW: {by: requester, next: GONE}
""")
TRACKS = design_of("""
    fields: {remote: {type: boolean}}
    states:
      A: {kind: start, outcomes: {SENT: {next: PREPARE}}}
      PREPARE:
        tracks:
          IT:
            states:
              ORDER: {kind: start, outcomes: {ORDERED: {next: CHECK}}}
              CHECK: {outcomes: {CHECKED: {next: FIT}}}
              FIT: {outcomes: {READY: {ends: complete}}}
          HR: {states: {SIGN: {kind: start, outcomes: {SIGNED: {ends: complete}}}}}
          ROOM: {when: {remote: {eq: false}}, states: {DESK: {kind: start, outcomes: {GIVEN: {ends: complete}}}}}
        outcomes: {READY: {after: 0, when: {tracks: {all: complete}}, next: D}}
      D: {outcomes: {MET: {ends: complete}}}
""")
WHOLE = {LINE: "A B C D", TRACKS: "A Order Sign Check Desk Fit D"}
DEVIATING = [
    (LINE, "A C D", [("skipped", "A", "C")]),
    (LINE, "B C D", [("skipped", None, "B")]),
    (LINE, "A B B C D", [("repeated", "B", "B")]),
    (LINE, "A B C B D", [("repeated", "C", "B")]),
    (LINE, "A C B D", [("out_of_order", "C", "B")]),
    (LINE, "A B C Fix B C D", [("repeated", "FIX", "B")]),
    (LINE, "A B Call C D", [("unknown", "B", "Call")]),
    (LINE, "A Call Mail B C D", [("unknown", "A", "Call"), ("unknown", "Call", "Mail")]),
    (LINE, "A B Dropped", [("unknown", "B", "Dropped")]),
    (TRACKS, "A Order Sign Fit D", [("skipped", "IT/ORDER", "IT/FIT")]),
    (TRACKS, "A Order Check Sign Check Fit D", [("repeated", "IT/CHECK", "IT/CHECK")]),
]


@pytest.mark.parametrize(
    ("design", "path", "unfinished"),
    [
        *((LINE, path, 0) for path in ("A Route B C D", "A B Fix B C Fix C D", "A Gone")),
        *((LINE, path, 1) for path in ("A", "A B", "A B Fix")),
        (TRACKS, "A Sign Order Check Fit D", 0),
        (TRACKS, "A Desk Order Check", 1),
    ],
)
def test_a_case_fits_if_the_design_has_a_run_with_its_steps(tmp_path, design, path, unfinished):
    assert fit_of(design.process, log_of(tmp_path, {WHOLE[design]: 2, path: 1}))[:4] == (3, 3, unfinished, [])


@pytest.mark.parametrize(("design", "path", "found"), DEVIATING)
def test_a_deviation_is_named_and_adding_it_makes_the_case_fit(tmp_path, design, path, found):
    log = log_of(tmp_path, {WHOLE[design]: 2, path: 3})
    fit = fit_of(design.process, log)
    assert [(each.identity, each.cases, each.examples) for each in fit.deviations] == [
        (each, 3, ["c2", "c3", "c4"]) for each in found
    ]
    assert fit.fitting == 2 and with_deviations(design, fit.deviations, log.activities)[1].marks
    add_deviation(bench := Workbench.apart(design), fit.deviations[0], log.activities)
    assert fit_of(bench.result().process, log)[:3] == (5, 5, 0)


def test_a_join_waits_for_its_tracks_and_no_arrow_can_leave_one(tmp_path):
    (deviation,) = fit_of(TRACKS.process, log_of(tmp_path, {WHOLE[TRACKS]: 1, "A Order Check Fit D": 1})).deviations
    assert (deviation.kind, deviation.skipped, deviation.after.state) == ("skipped", ("HR/SIGN",), "D")
    (deviation,) = fit_of(TRACKS.process, log_of(tmp_path, {WHOLE[TRACKS]: 1, "A Sign Check Fit D": 1})).deviations
    assert deviation.skipped == ("IT/ORDER",) and obstacle_to(TRACKS.process, deviation)


def test_a_log_of_outcomes(tmp_path):
    log = log_of(tmp_path, {"Sent Agreed Returned Fixed Signed Paid": 4, "Sent Withdraw": 2, "Sent Signed Paid": 1})
    fit = fit_of(LINE.process, log)
    assert fit[:3] == (7, 6, 0) and [each.identity for each in fit.deviations] == [("skipped", "A", "C")]
    add_deviation(bench := Workbench.apart(LINE), fit.deviations[0], log.activities)
    assert fit_of(bench.result().process, log).fitting == 7


def test_the_analyst_corrects_the_matches(tmp_path):
    log = log_of(tmp_path, {"A Comment Check D": 1})
    matches = {"comment": IGNORED, "Check": "b"}
    assert fit_of(LINE.process, log, Corrections(matches)).deviations[0].skipped == ("C",)
    assert fit_of(LINE.process, log, Corrections(matches, ("C",)))[:3] == (1, 1, 0)
    with pytest.raises(BadMatch, match="no state or outcome Z"):
        fit_of(LINE.process, log, Corrections({"Check": "Z"}))


def assert_own_log_fits(tmp_path, runs):
    traces = []
    for run in runs:
        stays = life_of(run.process, run.request, run.history).stays
        events = [(stay.began, stay.ended, _event(run.process, _HOW(stay), stay.deciders)) for stay in stays]
        traces.append(Trace({"requester": "r", "version": 1, "status": run.request.status}, events))
    fit = fit_of(run.process, log_of(tmp_path, b"".join(xes_chunks("Own", traces))))
    assert fit[:4] == (len(runs), len(runs), sum(run.request.status == "open" for run in runs), [])


@pytest.mark.parametrize("seeds", [range(40), range(40, 80)])
def test_the_log_of_whatever_the_step_does_fits_its_design(tmp_path, seeds):
    for seed in seeds:
        if runs := [run.fork() for run, _ in random_walk(seed)]:
            assert_own_log_fits(tmp_path, runs)


@pytest.mark.parametrize("case", ["onboarding", "contracts", "ringi", "signing-limits", "job-applications", "purchase"])
def test_the_log_of_every_scenario_fits_its_design(tmp_path, case):
    document = read_file(f"tests/cases/{case}.yaml")
    for key in document.processes:
        process, runs = Design.in_document(document, key).process, []
        for steps in process.spec.scenarios.values():
            run = DryRun(process)
            assert first_failure(run, steps) is None
            runs += [run] if run.request else []
        if runs:
            assert_own_log_fits(tmp_path, runs)
