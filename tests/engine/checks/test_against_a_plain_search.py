import os

import pytest

from engine.checks.thorough import check
from engine.scenarios.covering.marks import is_reminder
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget
from engine.scenarios.explore.search import explore
from tests.engine.checks.plain_search import PlainSearch, TooLarge
from tests.engine.checks.small_processes import FLAVOURS, small_process

SEEDS = range(int(os.environ.get("WAYPOST_TEST_SEEDS", "20")))
MOST_STEPS = 8_000


def compare(process, plain, report):
    def places(code):
        return {finding.place for finding in report.findings if finding.code == code}

    assert report.complete
    marks = {mark for edge in explore(process, Budget(DEFAULT_BUDGET)).edges() for mark in edge.marks}
    assert {m for m in marks if not is_reminder(m)} == {m for m in plain.marks() if not is_reminder(m)}
    assert bool(places("automatic_loop")) == plain.has_a_loop()
    assert {int(place.key) for place in places("rule_broken")} == {
        r.number for r in plain.survey.rules if plain.breaks(r)
    }
    stuck, reported = plain.stuck_states(), {place.key for place in places("stuck")}
    assert reported <= stuck and bool(reported) == bool(stuck)
    assert places("condition_gap") == plain.gaps()
    sure, possible = plain.overlaps()
    assert sure <= places("condition_overlap") <= possible
    for key in process.fields:
        edited_in = {f.place.key for f in report.findings if f.code == "bypass_by_edit" and f"field:{key}" in f.about}
        assert plain.bypasses(key, True) <= edited_in <= plain.bypasses(key, False)


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_the_findings_are_those_of_a_plain_search(flavour):
    compared, codes = 0, set()
    for seed in SEEDS:
        process = small_process(seed, flavour)
        report = check(process)
        if any(not finding.scenario and finding.code != "not_proved" for finding in report.errors):
            continue
        try:
            compare(process, PlainSearch(process, MOST_STEPS), report)
        except TooLarge:
            continue
        except AssertionError as error:
            error.add_note(f"Seed {seed}")
            raise
        compared += 1
        codes.update(finding.code for finding in report.findings)
    assert compared > len(SEEDS) / 3
    assert codes >= {"stuck", "rule_broken", "condition_gap", "condition_overlap", "unreachable"}
