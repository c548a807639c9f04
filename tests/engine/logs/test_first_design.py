import random

import pytest

from engine.checks import thorough
from engine.formats.logs.choices import LogChoices
from engine.formats.logs.first_design import first_design
from engine.logs.fit import fit_of
from engine.operations.logs.digesting import digest_of
from engine.scenarios.playing.runner import run_scenarios
from tests.event_logs import CLAIMS, csv_of, log_of


@pytest.mark.parametrize(
    ("percent", "paths", "fitting"), [(1, 1, 14), (70, 1, 14), (71, 2, 18), (90, 2, 18), (100, 4, 20)]
)
def test_the_commonest_paths_are_kept_until_they_cover_the_share(tmp_path, percent, paths, fitting):
    log = log_of(tmp_path, CLAIMS)
    process = first_design(log, percent).design.process
    assert (len(process.spec.scenarios), fit_of(process, log).fitting) == (paths, fitting)


def test_roles_become_groups_and_the_picture_has_the_counts(tmp_path):
    drawn = first_design(log_of(tmp_path, CLAIMS), 100)
    states = {key: (state.kind, state.by) for key, state in drawn.design.spec.states.items()}
    assert states == {
        "SUBMIT": ("start", ("group:EMPLOYEE",)),
        "REVIEW": ("normal", ("group:MANAGER",)),
        "PAY": ("complete", ("group:FINANCE",)),
        "REJECTED": ("denied", ()),
    }
    assert (drawn.counts.notes["REVIEW"], drawn.counts.notes["REVIEW.DONE>SUBMIT"]) == ("23 times", "4 times")


@pytest.mark.parametrize("seed", range(12))
def test_a_design_from_any_log_passes_its_checks_and_tests_and_fits_it(tmp_path, seed):
    chance = random.Random(seed)
    names = ["Submit", "Review", "Pay", "Done", "Close", "previous", "Rejected", "반려", "A&B", "A+B", "<b>", "!", "?"]
    names = chance.sample(names, 6)
    paths = {" ".join(chance.choices(names, k=chance.randint(1, 5))): chance.randint(1, 3) for _ in range(6)}
    lines = [f"{line},complete" for line in csv_of(paths).splitlines()[1:]]
    running = [f"c{number},Waiting,2025-01-01T00:00Z,,start" for number in chance.sample(range(6), 2)]
    log = log_of(tmp_path, "\n".join(["Case,Activity,Time,Role,Lifecycle", *lines, *running]))
    process = first_design(log, 100).design.process
    assert thorough.check(process).findings == []
    assert [result.failure for result in run_scenarios(process) if result.failure] == []
    assert fit_of(process, log)[:4] == (log.case_count, log.case_count, 2, [])


def test_a_logs_times_and_paths(tmp_path):
    (path := tmp_path / "claims.csv").write_text(csv_of(CLAIMS))
    figures = digest_of(lambda *_: True, path, path.name, LogChoices(), True).figures
    assert figures.statuses == {"complete": 19, "denied": 1}
    assert (figures.states["REVIEW"].stays, figures.states["REVIEW"].times.median) == (23, 3_600)
    assert [(path.requests, path.times.median / 3_600) for path in figures.paths[:2]] == [(14, 2), (4, 4)]
    assert figures.loops == [(("SUBMIT", "REVIEW"), 4, 4)]
