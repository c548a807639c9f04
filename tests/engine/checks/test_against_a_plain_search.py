import os

import pytest

from engine.checks.thorough import check
from engine.scenarios.covering.marks import is_reminder
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget
from engine.scenarios.explore.searching.search import explore
from engine.scenarios.explore.telling_apart.survey import Survey
from tests.engine.checks.designs import replayed
from tests.engine.checks.plain_search import PlainSearch, TooLarge
from tests.engine.checks.small_forms import small_form
from tests.engine.checks.small_lines import PlainLines, small_line
from tests.engine.checks.small_processes import FLAVOURS, small_process
from tests.engine.checks.small_tracks import FLAVOURS as TRACK_FLAVOURS
from tests.engine.checks.small_tracks import small_tracks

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
        assert plain.bypasses(key, True) <= edited_in
        assert not edited_in or edited_in <= plain.bypasses(key, False)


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


@pytest.mark.parametrize("flavour", TRACK_FLAVOURS)
def test_tracks_explored_one_at_a_time_give_the_findings_of_every_interleaving(flavour):
    compared = 0
    for seed in SEEDS[::2]:
        process = small_tracks(seed, flavour)
        report = check(process)
        if any(not finding.scenario and finding.code != "not_proved" for finding in report.errors):
            continue
        try:
            compare(process, (PlainLines if flavour == "lines" else PlainSearch)(process, MOST_STEPS // 2), report)
            compared += 1
        except TooLarge:
            continue
        except AssertionError as error:
            error.add_note(f"Seed {seed}")
            raise
    assert compared > len(SEEDS) / 8


@pytest.mark.parametrize("longer", [0, 1])
def test_lines_give_the_findings_of_a_plain_search_with_longer_ones(longer):
    compared = 0
    for seed in SEEDS[longer::2]:
        process = small_line(seed)
        if Survey(process).lines.length > (2 if "signers" in process.fields else 3):
            continue  # Too many for a plain search.
        report = check(process)
        if any(not finding.scenario and finding.code != "not_proved" for finding in report.errors):
            continue
        try:
            compare(process, PlainLines(process, MOST_STEPS // 2, longer), report)
            compared += 1
        except TooLarge:
            continue
        except AssertionError as error:
            error.add_note(f"Seed {seed}")
            raise
    assert compared > len(SEEDS) / 8


def compare_form(process, plain, report):
    """The search may add runs where a field is computed or bounded, but shows each error or says it is unsure."""
    if not plain.survey.ties.inexact:
        return compare(process, plain, report)

    def places(code):
        return {finding.place for finding in report.findings if finding.code == code}

    marks = {mark for edge in explore(process, Budget(DEFAULT_BUDGET)).edges() for mark in edge.marks}
    assert marks >= plain.marks()
    for finding in filter(lambda finding: finding.scenario, report.findings):
        replayed(process, finding)
    if report.complete:
        assert places("automatic_loop") or not plain.has_a_loop()
        assert {int(p.key) for p in places("rule_broken")} >= {r.number for r in plain.survey.rules if plain.breaks(r)}
        assert places("stuck") or not plain.stuck_states()
        assert plain.overlaps()[0] <= places("condition_overlap")
        for key in process.fields:
            bypasses = (f for f in report.findings if f.code == "bypass_by_edit" and f"field:{key}" in f.about)
            assert plain.bypasses(key, True) <= {finding.place.key for finding in bypasses}
    return None


def test_the_findings_about_a_form_are_those_of_a_plain_search():
    compared, proved = 0, 0
    for seed in range(2 * len(SEEDS)):
        process = small_form(seed)
        report = check(process)
        if any(not finding.scenario and finding.code != "not_proved" for finding in report.errors):
            continue
        try:
            compare_form(process, PlainSearch(process, MOST_STEPS), report)
        except TooLarge:
            continue
        except AssertionError as error:
            error.add_note(f"Seed {seed}")
            raise
        compared += 1
        proved += report.complete
    assert compared > len(SEEDS) and proved > 0.8 * compared
